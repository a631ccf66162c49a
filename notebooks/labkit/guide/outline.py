"""The lab's notebook as it was last saved. A kernel sees only the cells that it has run."""

import json
import os
import re
import symtable
import warnings
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from IPython.core.inputtransformer2 import TransformerManager

CHECK_CALL = re.compile(r"""^\s*labkit\.check\(["'](.+?)["'],\s*["'](.+?)["']""", re.M)
HEADING = re.compile(r"^#+ +(.+?)(?: \([\d.]+ points?\))?$", re.M)
# Where the notebook is not a file, as on Colab, this copy of the blank lab stands in for it.
RELEASED = ".released.ipynb"


@dataclass(frozen=True)
class Cell:
    """`marks` is the cell's nbgrader metadata, and `heading` is the last one above it."""

    is_code: bool
    source: str
    marks: dict[str, Any]
    heading: str

    @property
    def checks(self) -> list[tuple[str, str]]:
        return CHECK_CALL.findall(self.source) if self.is_code else []

    def line_that_defines(self, name: str) -> str:
        """The first line that mentions `name`, if running the cell would define it."""
        with suppress(SyntaxError, ValueError, KeyError), warnings.catch_warnings(action="ignore"):
            code = TransformerManager().transform_cell(self.source if self.is_code else "")
            symbol = symtable.symtable(code, "<cell>", "exec").lookup(name)
            if symbol.is_assigned() or symbol.is_imported():
                lines = (line.partition("#")[0].strip() for line in self.source.splitlines())
                return next((line for line in lines if name in re.findall(r"\w+", line)), name)
        return ""


@dataclass(frozen=True)
class Outline:
    """`is_theirs` is false if the cells are those of the blank lab."""

    cells: list[Cell]
    is_theirs: bool = True

    def above(self, source: str) -> list[Cell]:
        """The cells above the one with this source. All of them, if that one is not saved yet."""
        sources = [cell.source.strip() for cell in self.cells]
        return self.cells[: sources.index(source.strip()) if source.strip() in sources else None]


def read_outline(folder: Path) -> Outline:
    """The notebook that this kernel was started for, or else the lab's most recently saved."""
    session = Path(os.environ.get("JPY_SESSION_NAME", "")).name
    # A single-file lab unpacks its folder elsewhere, and the notebook stays where Python started.
    own = [Path(session)] if (folder / RELEASED).is_file() else []
    paths = sorted(
        (path for path in (*own, *folder.glob("*.ipynb")) if path.is_file()),
        key=lambda path: (path.name != session, path.name == RELEASED, -path.stat().st_mtime),
    )
    for path in paths:
        # A notebook that cannot be read costs the student some advice, and must not stop a check.
        with suppress(OSError, ValueError, LookupError, TypeError):
            cells = _cells(json.loads(path.read_bytes())["cells"])
            if any(cell.checks for cell in cells):
                return Outline(cells, is_theirs=path.name != RELEASED)
    return Outline([])


def _cells(saved: list[dict[str, Any]]) -> list[Cell]:
    cells, heading = [], ""
    for cell in saved:
        source, marks = "".join(cell["source"]), cell["metadata"].get("nbgrader", {})
        cells.append(Cell(cell["cell_type"] == "code", source, marks, heading))
        if cell["cell_type"] == "markdown" and not marks.get("solution"):
            heading = [heading, *HEADING.findall(source)][-1]
    return cells
