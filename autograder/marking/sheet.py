"""Reads the CSV that a marking page saves, also after a spreadsheet has saved it again."""

import re
from dataclasses import dataclass
from pathlib import Path
from unicodedata import normalize

from autograder.errors import UserError
from autograder.spreadsheets import Rows, cell, plain, read_table

COLUMNS = ("marker", "answer", "lines", "points", "version", "comment")


class BadRow(ValueError):
    """One row cannot be taken. The others can."""


@dataclass(frozen=True)
class Row:
    """`where` names the file and the row, as a spreadsheet numbers it."""

    where: str
    cells: dict[str, str]
    surplus: str

    def __getitem__(self, column: str) -> str:
        """The page puts an apostrophe before text that a spreadsheet would run or convert."""
        return re.sub(r"^'(?![A-Za-z])", "", self.cells.get(column, "")).replace("\r\n", "\n")

    def points(self) -> float:
        text = normalize("NFKC", self["points"]).replace("−", "-")
        if not re.fullmatch(r"[-+]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d\d?)?", text, re.A):
            raise BadRow(f"its points are {text!r}, which is not a number")
        return float(text.replace(",", "."))

    def ticks(self, lines: int) -> tuple[int, ...]:
        """Lines are written "L1 L3", which no spreadsheet takes for a date."""
        named = set(re.findall(r"[^\s,;]+", self["lines"].upper()))
        ticks = tuple(place for place in range(lines) if f"L{place + 1}" in named)
        if len(ticks) < len(named):
            raise BadRow(f"its lines are {self['lines']!r}, and the scheme has {lines}: L1, L2...")
        return ticks

    def version(self) -> tuple[str, int]:
        """The browser that the mark was made in, and how often it was changed there."""
        found = re.fullmatch(r"(v\w+)-(\d{1,9})", self["version"].lower())
        if not found or self.surplus:
            raise BadRow("it is cut short, or its cells have moved")
        return found[1], int(found[2])


def read_rows(path: Path) -> list[Row]:
    wanted = "`answer` and `points`. Give the file that Download marks saved"
    table = read_table(path, _header, wanted=wanted)
    header = table.header
    if missing := [name for name in COLUMNS if header.count(name) != 1]:
        raise UserError(f"{path} must have one column each for: {', '.join(missing)}.")
    rows = [
        Row(
            where=f"{path}, row {number}",
            cells={title: cell(row, place) for place, title in enumerate(header)},
            surplus="".join(row[len(header) :]).strip(),
        )
        for number, row in enumerate(table.rows[table.top + 1 :], table.top + 2)
        if not _is_header(row)  # Files may have been pasted together.
    ]
    return [row for row in rows if row["answer"] or row["version"]]  # Not a row of totals.


def _is_header(row: list[str]) -> bool:
    return {"answer", "points"} <= set(map(plain, row))


def _header(rows: Rows) -> int | None:
    return next((number for number, row in enumerate(rows) if _is_header(row)), None)
