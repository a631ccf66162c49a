"""Undoes what made a lab a single file. Grading has its own copy of what that unpacks."""

import re
from dataclasses import replace

from autograder.lab.template import Template, lines_of
from autograder.submission.reading import Cell
from autograder.submission.recognising import DEFINITION

CELL_ID = "unpack-the-lab"
TITLE = "Run this cell first. It unpacks the lab's data and checks."
# From the first line that only this cell has to the last. Editors lose ids, and split cells.
OURS = re.compile(rf"^.*(?:{re.escape(TITLE)}|_packed_lab\b)(?:(?s:.*)_packed_lab\b)?.*", re.M)
# What comes before the address of a picture, and that address.
PICTURE = re.compile(r"""(!\[[^\]]*\]\(<?|<img\b[^>]*\bsrc=["'])([^\s"'<>)]+)""")
ADDED_TO = "What was added to the cell that unpacks the lab was not run."


def without_unpacking(cells: list[Cell], template: Template) -> tuple[list[Cell], list[str]]:
    """The other cells, and a notice if one is due. A cell that was merged into it is kept."""
    kept, notices = [], []
    for cell in cells:
        if not (CELL_ID in cell.names or TITLE in cell.source or "_packed_lab" in cell.source):
            kept.append(_as_released(cell, template))
            continue
        rest = OURS.sub("", cell.source).strip("\n")
        defined = template.answers.keys() & DEFINITION.findall(rest)
        if defined or template.lines.intersection(lines_of(rest)):
            kept.append(replace(cell, source=rest))
        elif rest.strip():
            notices = [ADDED_TO]
    return kept, notices


def _as_released(cell: Cell, template: Template) -> Cell:
    """The lab's own text, if this is that with its pictures written into it."""
    if cell.is_code or "data:image/" not in cell.source:
        return cell
    words = PICTURE.sub(r"\1", cell.source).split()
    texts = (
        one.source for one in template.cells if PICTURE.sub(r"\1", one.source).split() == words
    )
    return replace(cell, source=next(texts, cell.source))
