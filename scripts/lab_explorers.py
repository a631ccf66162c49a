"""Finds the explorers in the labs, and makes code that shows each one on the reference answers."""

import re
from dataclasses import dataclass

from autograder.lab import rehearsal
from autograder.lab.shipped import lab_names

SHOW = re.compile(r"(from labkit\.explorers\.\w+ import (\w+))\s+\2\.show\((.*)\)")


@dataclass
class Found:
    lab: str
    name: str
    imports: str
    arguments: str

    def preamble(self) -> str:
        return (
            "from autograder.lab import "
            f"rehearsal\nglobals().update(rehearsal.load({self.lab!r}))\n{self.imports}\n"
        )

    def show(self) -> str:
        return f"{self.name}.show({self.arguments})"


def explorers() -> list[Found]:
    cells = (
        (lab, SHOW.search(cell.source)) for lab in lab_names() for cell in rehearsal.lab_cells(lab)
    )
    return [Found(lab, match[2], match[1], match[3]) for lab, match in cells if match]
