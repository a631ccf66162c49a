"""Decides which of a rebuilt notebook's cells to run, and in what order."""

import builtins
from dataclasses import dataclass, field

from nbformat import NotebookNode

from autograder.lab.cells import exercise_of, grade_id, hidden_part, role, visible_part
from autograder.lab.statements import statements
from autograder.sandbox.job import Step


@dataclass
class _Names:
    binds: set[str] = field(default_factory=set)
    now: set[str] = field(default_factory=set)
    later: set[str] = field(default_factory=set)


def plan(cells: list[NotebookNode]) -> list[Step]:
    """Top to bottom, less the demonstrations that nothing uses.

    A cell that defines what an earlier one needs is run early. Hidden tests come last, so that
    nothing that a student's cell prints can have been learned from them.
    """
    names = {i: _names(cell.source) for i, cell in enumerate(cells) if cell.cell_type == "code"}
    roles = {i: role(cells[i]) for i in names}

    def providers(i: int, used: set[str]) -> list[int]:
        found = set()
        for name in used:
            binders = [j for j in names if j != i and name in names[j].binds]
            earlier = [j for j in binders if j < i]
            later = [
                j for j in binders if j > i and roles[j] != "test" and name not in vars(builtins)
            ]
            found.update(earlier[-1:] or sorted(later, key=lambda j: roles[j] == "demo")[:1])
        return sorted(found)

    needed, waiting = set(), [i for i in names if roles[i] != "demo"]
    while waiting:
        if (i := waiting.pop()) not in needed:
            needed.add(i)
            waiting += providers(i, names[i].now | names[i].later)

    order: list[int] = []
    visited: set[int] = set()

    def visit(i: int) -> None:
        if i not in visited:
            visited.add(i)
            for j in providers(i, names[i].now):
                visit(j)
            order.append(i)
            for j in providers(i, names[i].later):
                visit(j)

    for i in sorted(needed):
        visit(i)
    return _steps(cells, order)


def _names(source: str) -> _Names:
    names = _Names()
    for part in statements(source) or ():
        names.now |= part.uses_now - names.binds
        names.later |= part.uses_when_called
        names.binds |= part.binds
    names.later -= names.binds
    return names


def _steps(cells: list[NotebookNode], order: list[int]) -> list[Step]:
    first, last = [], []
    for i in order:
        source = cells[i].source
        if role(cells[i]) != "test":
            first.append(Step(i, source))
            continue
        exercise = exercise_of(grade_id(cells[i]))
        first.append(Step(i, visible_part(source), exercise))
        if hidden := hidden_part(source):
            last.append(Step(i, hidden, exercise, hidden=True))
    return first + last
