"""What all kinds of grade sheet share. Each LMS's module says where its own differs."""

import re
import unicodedata
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

from autograder.course.upload import Upload
from autograder.errors import UserError
from autograder.lms.columns import choose_column
from autograder.spreadsheets import NUMBER, Rows, Table, cell, plain


def words(name: str) -> tuple[str, ...]:
    """A name without its case, or the punctuation that a file's name may have lost."""
    parts = re.split(r"[\s_]+", unicodedata.normalize("NFC", name).casefold())
    kept = ("".join(c for c in part if unicodedata.category(c)[0] in "LMN") for part in parts)
    return tuple(filter(None, kept))


@dataclass(eq=False)
class Row:
    """A student's row. `keys` are their ids in it, and `cells` is the table's own list."""

    cells: list[str]
    keys: tuple[str, ...]
    name: str

    @property
    def label(self) -> str:
        return f"{self.keys[0]} ({self.name})" if self.name else self.keys[0]


@dataclass
class Match:
    """The rows that a submission's score is for, or, with a doubt, those that it might be for."""

    rows: list[Row]
    doubt: str = ""

    @classmethod
    def of_one_person(cls, rows: list[Row]) -> "Match":
        people = {(row.keys, row.name) for row in rows}
        return cls(rows, "more than one row could be theirs" if len(people) > 1 else "")


class Sheet:
    kind: str
    # The headers of the columns that identify a student, and of those that name one.
    key_titles: tuple[str, ...]
    name_titles: tuple[str, ...] = ("first name", "last name")
    # What becomes of a score over the maximum, and whether the LMS drops it unless it is cut.
    over_maximum = "it is over the maximum"
    needs_cap = False
    # What a cell holds when there is no mark yet.
    placeholders: tuple[str, ...] = ("", "-")
    # What to do when no row is any student's, and what to know after filling.
    if_none_match = "Is it the sheet of another course?"
    advice = ""

    def __init__(self, table: Table) -> None:
        self.table, self.path, self.header = table, table.path, table.header

    @staticmethod
    def fits(header: list[str]) -> bool:
        return False

    @staticmethod
    def resembles(rows: Rows, known: set[str]) -> int | None:
        """Where its header is, in a sheet that no kind fits. `known` holds the course's ids."""
        return None

    def titles(self) -> dict[int, str]:
        """The columns that take a score, each with its title as the instructor gave it."""
        raise NotImplementedError

    def maximum(self, column: int) -> float | None:
        """The column's full marks, if the sheet says."""
        raise NotImplementedError

    def column(self, lab: str, asked: str | None) -> int:
        return choose_column(self.table, [r.cells for r in self.rows], self.titles(), lab, asked)

    def refusal(self, row: Row, column: int) -> str:
        """Why this cell must stay as it is, if it must."""
        is_excused = plain(cell(row.cells, column)) in ("ex", "excused", "exempt")
        return "excused" if is_excused else ""

    def remark(self, row: Row, column: int) -> str:
        """What the instructor should know of a row that is filled."""
        return ""

    def match(self, uploads: dict[str, Upload], column: int) -> dict[str, Match]:
        """The rows of the students whose work came through this sheet's own LMS."""
        return {student: self.keyed(upload.key) for student, upload in uploads.items()}

    def keys(self, cells: list[str]) -> tuple[str, ...]:
        return self.values(cells, self.key_titles)

    def name(self, cells: list[str]) -> str:
        return " ".join(self.values(cells, self.name_titles))

    def values(self, cells: list[str], titles: tuple[str, ...]) -> tuple[str, ...]:
        found = (cell(cells, self.header.index(title)) for title in titles if title in self.header)
        return tuple(filter(None, found))

    @cached_property
    def rows(self) -> list[Row]:
        below = (cells for cells in self.table.body if list(map(plain, cells)) != self.header)
        return [Row(cells, keys, self.name(cells)) for cells in below if (keys := self.keys(cells))]

    @cached_property
    def rows_by_key(self) -> dict[str, list[Row]]:
        found = defaultdict(list)
        for row in self.rows:
            for key in set(map(plain, row.keys)):
                found[key].append(row)
        return dict(found)

    def keyed(self, key: str) -> Match:
        return Match.of_one_person(self.rows_by_key.get(plain(key), []))

    def one_number(self, texts: set[str]) -> float | None:
        """The maximum that these cells agree on. `1.000` is a thousand in half of the world."""
        numbers = set()
        for text in texts - {""}:
            found = NUMBER.fullmatch(text)
            if not found or len(found[2] or "") == 3 or not float(text.replace(",", ".")):
                raise UserError(
                    f"{self.path} gives the maximum as {text!r}. Write it as a plain number over "
                    "0, such as 25 or 25.00."
                )
            numbers.add(float(text.replace(",", ".")))
        if len(numbers) > 1:
            raise UserError(
                f"{self.path} gives several maximum grades: {', '.join(sorted(texts - {''}))}."
            )
        return numbers.pop() if numbers else None
