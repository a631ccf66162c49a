"""Goes through a submitted notebook, and tells the student's own work from what was provided."""

import re
from dataclasses import dataclass

from autograder.lab.cells import CHECK_CALL
from autograder.lab.statements import statements
from autograder.lab.template import Provided, Template, lines_of
from autograder.submission.reading import Cell

DEFINITION = re.compile(r"^(?:async def|def|class) +(\w+)", re.M)
PLACEHOLDER = re.compile(r"^[ \t]*YOUR ANSWER HERE[ \t]*$", re.M)


@dataclass
class Piece:
    """Cell `number` of the submission. It stands at or just after the lab's cell `after`.

    `copy_of` is set if the student has not changed it. Otherwise `own` is its text less the lab's
    prose, and `named` is the place that its metadata claims.
    """

    number: int
    cell: Cell
    after: int
    copy_of: Provided | None = None
    own: str = ""
    named: int | None = None

    def is_copy_of(self, *roles: str) -> bool:
        return self.copy_of is not None and self.copy_of.role in roles


def recognise(cells: list[Cell], template: Template) -> list[Piece]:
    pieces, after = [], -1
    for number, cell in enumerate(cells):
        piece = Piece(number, cell, after, named=template.named(cell.names))
        piece.copy_of = _original(piece, template)
        places = [piece.copy_of.place] if piece.copy_of else _describe_own(piece, template)
        piece.after = after = next((place for place in places if place is not None), after)
        if cell.source.strip() or piece.copy_of:
            pieces.append(piece)
    return pieces


def _original(piece: Piece, template: Template) -> Provided | None:
    """Cells can be alike, so prefer the one that it is named as, and then the next one due."""
    copies = template.copies(piece.cell.source, is_code=piece.cell.is_code)
    if named := [copy for copy in copies if piece.named is not None and copy.place == piece.named]:
        return named[0]
    if not (statements(piece.cell.source) if piece.cell.is_code else piece.cell.source.strip()):
        return None
    return min(copies, key=lambda copy: (copy.place or 0) <= piece.after, default=None)


def _describe_own(piece: Piece, template: Template) -> list[int | None]:
    """Set `own`, and return the places that the piece may stand at, likeliest first."""
    source, named = piece.cell.source, piece.named
    is_valid_code = piece.cell.is_code and statements(source) is not None
    is_written = named is not None and template.roles[named] == "written"
    prose = [] if is_valid_code else template.prose_within(source)
    if is_written and named is not None:  # Only a neighbour can have been merged into an answer.
        prose = [one for one in prose if one.place in (named - 1, named + 1)]
    theirs = {line for one in prose for line in lines_of(one.source)}
    own = "\n".join(line for line in source.split("\n") if line.strip() not in theirs)
    piece.own = own.strip("\n") if is_valid_code else PLACEHOLDER.sub("", own).strip("\n")
    if not (piece.cell.is_code or is_written) and set(lines_of(piece.own)) <= template.lines:
        piece.own = ""  # Half of a text cell that was split, or a code cell that became text.
    by_prose = [one.place for one in reversed(prose)]
    if not piece.cell.is_code:
        return [named] if is_written else by_prose
    checks = [template.by_name.get(f"{name}-{prop}") for _, name, prop in CHECK_CALL.findall(own)]
    defined = [template.answers.get(name) for name in DEFINITION.findall(own)]
    return [*reversed(checks), *reversed(defined), *by_prose, named]
