"""Finds the explorers in the labs, and makes code that shows each one on the reference answers."""

import re
from dataclasses import dataclass

import nbformat

from autograder.paths import SOLUTIONS

SHOW = re.compile(r"(from labkit\.explorers\.\w+ import (\w+))$.*^\2\.show\((.*)\)", re.M | re.S)


@dataclass
class Found:
    """`preamble` is the lab's set-up and answers, and the explorer's import."""

    name: str
    preamble: str
    arguments: str

    def show(self) -> str:
        return f"{self.name}.show({self.arguments})"


def explorers() -> list[Found]:
    found = []
    for path in sorted(SOLUTIONS.glob("**/[0-9]*.ipynb")):
        code = [cell for cell in nbformat.read(path, 4).cells if cell.cell_type == "code"]
        # Set-up and answer cells are nbgrader's, and have no points.
        given = [c.source for c in code if c.metadata.get("nbgrader", {}).get("grade") is False]
        matches = filter(None, (SHOW.search(cell.source) for cell in code))
        found += [Found(one[2], "\n".join([*given, one[1], ""]), one[3]) for one in matches]
    return found
