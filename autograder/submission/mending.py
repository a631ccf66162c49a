"""Makes whole, runnable cells of ones that were split, or that would only work in an editor."""

import re
from dataclasses import replace

from autograder.lab.statements import statements
from autograder.submission.reading import Cell

INSTALL = re.compile(
    r"^([ \t]*)[%!]\s*(?:\S*python\S* -m |\{[\w.]+\} -m |uv )?(?:pip3?|conda|mamba)\b.*", re.M
)
# These wrap a whole cell without changing what it defines.
WRAPPER = re.compile(r"\A\s*%%(?:time|capture)\b.*\n")
METHOD = re.compile(r"(?:@.*\n\s*)*def \w+\(\s*self\b")
# A function, or a class's last method, that ends by leaving. Lines after that are no part of it.
FINISHED = re.compile(r"\n {4}(return|raise)\b.*\Z|\Aclass (?s:.*)\n {8}(return|raise)\b.*\Z")
LONGEST_SPLIT = 12


def without_magics(cells: list[Cell], repairs: list[str]) -> list[Cell]:
    if any(cell.is_code and INSTALL.search(cell.source) for cell in cells):
        repairs.append("A line that installs packages was skipped: grading has no network.")
    return [
        replace(
            cell,
            source=INSTALL.sub(r"\1pass  # Installing was skipped.", WRAPPER.sub("", cell.source)),
        )
        if cell.is_code
        else cell
        for cell in cells
    ]


def rejoin(cells: list[Cell], repairs: list[str]) -> list[Cell]:
    """Join each code cell to those after it that only make sense as its continuation."""
    cells = [cell for cell in cells if cell.source.strip()]
    whole, start = [], 0
    while start < len(cells):
        source, end = _longest_join(cells, start)
        if end > start + 1:
            repairs.append("Code that was split across cells was joined up again.")
        whole.append(replace(cells[start], source=source))
        start = end
    return whole


def _longest_join(cells: list[Cell], start: int) -> tuple[str, int]:
    best = cells[start].source, start + 1
    if not cells[start].is_code:
        return best
    drafts, last = [cells[start].source], cells[start].source
    for end, cell in enumerate(cells[start + 1 : start + LONGEST_SPLIT], start + 2):
        is_open = statements(drafts[0]) is None
        if not cell.is_code or not (is_open or _continues(last, cell.source, cells[end : end + 1])):
            break
        drafts = [
            draft + glue + cell.source
            for draft in drafts[:3]
            for glue in _glues(draft, cell.source)
        ]
        last = drafts[0]
        if valid := [draft for draft in drafts if statements(draft) is not None]:
            drafts, best = valid[:1], (valid[0], end)
    return best


def _continues(before: str, source: str, following: list[Cell]) -> bool:
    """Whether `source` belongs inside the function or class with which `before` ends."""
    parts = statements(before)
    if not parts or not parts[-1].defines:
        return False
    if METHOD.match(source.lstrip()) or re.match(r"\n* +(def |@)", source):
        return "class " in parts[-1].key or not FINISHED.search(parts[-1].key)
    if FINISHED.search(parts[-1].key) or re.match(r"\n*(def |class |@)", source):
        return False
    if statements(source) is None or source.lstrip("\n")[:1].isspace():
        return True
    # A line that lost its indentation in the split, between two halves of a function.
    return any(
        cell.is_code and re.match(r"\n*\s+\S", cell.source) and "return" in cell.source
        for cell in following
    )


def _glues(before: str, after: str) -> list[str]:
    """What a split may have removed: a line break, the next line's indentation too, or nothing."""
    if after.lstrip("\n")[:1].isspace() or not after.strip():
        return ["\n", ""]
    if METHOD.match(after):
        return ["\n    "]
    last = before.rstrip().rpartition("\n")[2]
    depth = len(last) - len(last.lstrip()) + 4 * last.endswith(":")
    indents = ["\n" + " " * width for width in range(depth, 0, -4)]
    # A `return` that opens a cell ends its function, so it goes as far left as fits.
    if after.startswith("return"):
        indents = [glue for glue in indents[::-1] if len(glue) > (5 if "class " in before else 1)]
    return [*indents, "", "\n"] if statements(after) is None or before.endswith(" ") else ["\n", ""]
