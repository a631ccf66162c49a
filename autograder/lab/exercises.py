"""Groups a lab's graded cells into exercises."""

import re
from dataclasses import dataclass

from nbformat import NotebookNode

from autograder.lab.cells import exercise_of, grade_id, points, role


@dataclass(frozen=True)
class Exercise:
    """`cells` maps the grade_id of each cell that carries points to those points."""

    name: str
    title: str
    section: str
    statement: str
    is_written: bool
    cells: dict[str, float]

    @property
    def points(self) -> float:
        return sum(self.cells.values())


def exercises(cells: list[NotebookNode]) -> list[Exercise]:
    found: dict[str, Exercise] = {}
    section, statement = "", ""
    for cell in cells:
        if role(cell) == "prose":
            section = [section, *re.findall(r"^## (.+)", cell.source, re.M)][-1]
            statement = cell.source[max(cell.source.rfind("### "), 0) :]
        if points(cell):
            name = exercise_of(grade_id(cell))
            heading = re.match(r"### (.+?)(?: \(\d+ points?\))?\n", statement)
            title = heading[1] if heading else f"`{name}`"
            text = statement[heading.end() :] if heading else statement
            exercise = Exercise(name, title, section, text, role(cell) != "test", {})
            found.setdefault(name, exercise).cells[grade_id(cell)] = points(cell)
    return list(found.values())
