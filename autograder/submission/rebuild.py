"""Puts the student's work into the lab's own notebook."""

from dataclasses import dataclass, field

from nbformat import NotebookNode, from_dict

from autograder.lab.cells import grade_id
from autograder.lab.statements import join, statements
from autograder.lab.template import Template
from autograder.submission.sorting import Piece, Work

NO_ANSWER = "# No answer was found for this exercise."


@dataclass
class Rebuilt:
    """`rivals` are exercises with two different answers. `unwritten` are blank questions."""

    cells: list[NotebookNode] = field(default_factory=list)
    repairs: list[str] = field(default_factory=list)
    rivals: list[str] = field(default_factory=list)
    unwritten: list[str] = field(default_factory=list)
    attempted: bool = False
    files: dict[str, bytes] = field(default_factory=dict)
    attachments: dict[str, dict] = field(default_factory=dict)


def is_own(cell: NotebookNode) -> bool:
    return cell.get("id", "").startswith("own-")


def rebuild(work: Work, template: Template) -> Rebuilt:
    result = Rebuilt(repairs=[*work.repairs, *_layout_repairs(work, template)])
    filled = {
        place: _answer(name, work, template, result) for name, place in template.answers.items()
    }
    filled |= {place: _written(place, work) for place in template.places("written")}
    loose = [piece for piece in work.pieces if piece.source.strip()]
    for place in range(-1, len(template.cells)):
        if place >= 0:
            cell = NotebookNode(template.cells[place])
            cell.metadata = NotebookNode(cell.metadata)  # Scoring adds to it.
            cell.source = filled.get(place) or cell.source
            result.cells.append(cell)
        for piece in (piece for piece in loose if piece.after == place):
            result.cells.append(_own_cell(piece, len(result.cells)))
    # A stray note may be the missing answer, so only without any is a blank question surely blank.
    if not any(piece.kind == "text" for piece in loose):
        blank = (place for place in template.places("written") if not filled[place])
        result.unwritten = [grade_id(template.cells[place]) for place in blank]
    result.attempted |= any(filled[place] for place in template.places("written"))
    result.repairs = list(dict.fromkeys(result.repairs))
    return result


def _own_cell(piece: Piece, number: int) -> NotebookNode:
    cell = {"id": f"own-{number}", "metadata": {}, "source": piece.source}
    if piece.kind == "text":
        return from_dict(cell | {"cell_type": "markdown"})
    return from_dict(cell | {"cell_type": "code", "outputs": [], "execution_count": None})


def _layout_repairs(work: Work, template: Template) -> list[str]:
    seen = [place for place in work.seen if template.roles[place] in ("answer", "test", "setup")]
    firsts = list(dict.fromkeys(seen))
    found = [
        (len(firsts) < len(seen), "Cells that appear more than once were counted once."),
        (firsts != sorted(firsts), "Cells were put back in the lab's order."),
        (
            set(template.places("test", "setup")) - set(seen),
            "Missing provided cells were put back.",
        ),
    ]
    return [text for happened, text in found if happened]


def _take(piece: Piece) -> str:
    """A piece's text, which then no longer stands in a cell of its own."""
    source, piece.source = piece.source, ""
    return source


def _written(place: int, work: Work) -> str:
    """All the text between a question and whatever follows its answer cell."""
    mine = [p for p in work.pieces if p.kind == "text" and p.after in (place - 1, place)]
    return "\n\n".join(dict.fromkeys(_take(piece) for piece in mine if piece.source))


def _answer(name: str, work: Work, template: Template, result: Rebuilt) -> str:
    versions = [(i, piece) for i, piece in enumerate(work.pieces) if piece.exercise == name]
    tried = [(i, p) for i, p in versions if not (p.definition and template.is_stub(p.definition))]
    tried = [(i, piece) for i, piece in tried if piece.runnable] or tried
    chosen = _last_checked(tried, work.checked_at.get(name, [])) if tried else _bound(name, work)
    result.attempted |= chosen is not None
    if chosen is None:
        chosen = versions[0][1] if versions else None
    if chosen is None:
        result.repairs.append(f"No cell defines `{name}`.")
        return NO_ANSWER
    if len({piece.definition and piece.definition.key for _, piece in tried}) > 1:
        result.rivals.append(name)
        result.repairs.append(
            f"`{name}` is defined in different ways. The last version above its check was graded."
        )
    elif chosen.definition and not chosen.runnable:
        result.repairs.append(f"`{name}` was in a text cell, and was run as code.")
    elif not chosen.in_place:
        result.repairs.append("Answers that were not in their marked cells were found by name.")
    _set_aside([piece for _, piece in versions], chosen)
    return _take(chosen)


def _last_checked(tried: list[tuple[int, Piece]], checks: list[int]) -> Piece:
    """The version that the check sees when the notebook is run from top to bottom."""
    check = min((at for at in checks if at > tried[0][0]), default=tried[-1][0] + 1)
    return [piece for at, piece in tried if at < check][-1]


def _bound(name: str, work: Work) -> Piece | None:
    """Code that gives the name a value with no `def`: an import, say, or a lambda."""
    for piece in reversed(work.pieces):
        parts = statements(piece.source) if piece.kind == "code" and not piece.exercise else None
        if any(name in part.binds for part in parts or ()):
            return piece
    return None


def _set_aside(versions: list[Piece], chosen: Piece) -> None:
    """Other versions lose their definition but keep the rest, which may be a helper."""
    extends_itself = chosen.definition and chosen.exercise in chosen.definition.uses_now
    is_earlier = True
    for piece in versions:
        if piece is chosen:
            is_earlier = False
            continue
        parts = statements(piece.source) if piece.runnable and piece.source != chosen.source else ()
        if not (is_earlier and extends_itself):
            piece.source = join([part for part in parts or () if part.defines != piece.exercise])
        piece.after -= is_earlier
