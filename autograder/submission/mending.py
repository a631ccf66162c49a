"""Makes whole, runnable code of cells that were split, or that became text."""

import re
from dataclasses import dataclass
from functools import cached_property

from autograder.lab.statements import Statement, statements
from autograder.lab.template import Template
from autograder.submission.recognising import DEFINITION, Piece

FENCED = re.compile(r"^```\w*\n((?:(?!```).*\n)*)```", re.M)
METHOD = re.compile(r"\s*(?:@.*\n\s*)*def \w+\(\s*self\b")
LEAVES = re.compile(r"( +)(return|raise)\b")
LONGEST_SPLIT, MOST_DRAFTS = 12, 3
# Joining parses drafts. It gives up after this many characters of them, and as many again as the
# notebook has, which is far more than any real split needs.
SPARE_CHARACTERS = 1_000_000


@dataclass
class Unit:
    """Code that can be read as a whole, from one piece or from several."""

    source: str
    pieces: list[Piece]

    @property
    def first(self) -> Piece:
        return self.pieces[0]

    @cached_property
    def parts(self) -> tuple[Statement, ...]:
        return statements(self.source) or ()

    @property
    def was_text(self) -> bool:
        return not self.first.cell.is_code


def mend(pieces: list[Piece], template: Template) -> list[Unit]:
    """All of the notebook's code, in order."""
    joiner = _Joiner(SPARE_CHARACTERS + sum(len(piece.own) for piece in pieces))
    # A note or a provided cell may have come between the halves of a split one.
    own = [piece for piece in pieces if piece.cell.is_code and not piece.copy_of]
    places = {piece.number: place for place, piece in enumerate(own)}
    units, taken = [], set[int]()
    for piece in pieces:
        if not piece.cell.is_code:
            units += _answers_in_text(piece, template)
        elif piece.copy_of:
            units.append(Unit(piece.cell.source, [piece]))
        elif piece.number not in taken:
            start = places[piece.number]
            units.append(joiner.longest(own[start : start + LONGEST_SPLIT]))
            taken.update(one.number for one in units[-1].pieces)
    return units


def _answers_in_text(piece: Piece, template: Template) -> list[Unit]:
    drafts = (Unit(text, [piece]) for text in [piece.own, *FENCED.findall(piece.own)])
    named = (unit for unit in drafts if template.answers.keys() & DEFINITION.findall(unit.source))
    return [unit for unit in named if unit.parts]


class _Joiner:
    def __init__(self, characters: int) -> None:
        self.characters = characters

    def longest(self, pieces: list[Piece]) -> Unit:
        """The first piece, with those after it that only make sense as its continuation."""
        best = Unit(pieces[0].own, pieces[:1])
        drafts = [best.source]
        for end, piece in enumerate(pieces[1:], 2):
            following = "".join(one.own for one in pieces[end : end + 1])
            if self.characters < 0 or not _continues(drafts[0], piece.own, following):
                break
            drafts = [
                draft + glue + piece.own
                for draft in drafts[:MOST_DRAFTS]
                for glue in _glues(draft, piece.own)
            ]
            self.characters -= sum(map(len, drafts))
            if valid := next((draft for draft in drafts if statements(draft) is not None), None):
                drafts, best = [valid], Unit(valid, pieces[:end])
        return best


def _continues(before: str, code: str, following: str) -> bool:
    """Whether `code` belongs inside whatever `before` ends with."""
    parts = statements(before)
    if parts is None:
        return True
    if not parts or not parts[-1].defines:
        return False
    is_class = parts[-1].key.startswith("class ") or "\nclass " in parts[-1].key
    leaves = LEAVES.match(parts[-1].key.rpartition("\n")[2])
    is_finished = bool(leaves and len(leaves[1]) == (8 if is_class else 4))
    if METHOD.match(code) or re.match(r" +(def |@)", code):
        return is_class or not is_finished
    if is_finished or code.startswith(("def ", "class ", "@")):
        return False
    # A line that lost its indentation in the split may stand between two halves of a function.
    is_between = following[:1].isspace() and "return" in following
    return code[:1].isspace() or statements(code) is None or is_between


def _glues(before: str, after: str) -> list[str]:
    """What a split may have removed: a line break, the next line's indentation too, or nothing."""
    if after[:1].isspace():
        return ["\n", ""]
    if METHOD.match(after):
        return ["\n    "]
    last = before.rstrip().rpartition("\n")[2]
    depth = min(len(last) - len(last.lstrip()) + 4 * last.endswith(":"), 32)
    indents = ["\n" + " " * width for width in range(depth, 0, -4)]
    # A `return` that opens a cell ends its function, so it goes as far left as fits.
    if after.startswith("return"):
        indents = [glue for glue in indents[::-1] if len(glue) > (5 if "class " in before else 1)]
    return [*indents, "", "\n"] if statements(after) is None or before.endswith(" ") else ["\n", ""]
