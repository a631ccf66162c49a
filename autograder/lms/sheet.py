"""A Canvas gradebook or Moodle worksheet, read so that it can be written back as it was."""

import csv
import io
import re
from pathlib import Path

from autograder.errors import UserError
from autograder.files import MB

MOST_BYTES = 20 * MB
ID_HEADERS = ("id", "identifier")
# "Participant 123" in any language.
PARTICIPANT = re.compile(r"[^\d,;\t]+?(\d+)")
NUMBER = re.compile(r"\d+(?:([.,])(\d+))?")
ASSIGNMENT_ID = re.compile(r"\s*\(\d+\)$")


def plain(text: str) -> str:
    return " ".join(text.casefold().split())


class Sheet:
    def __init__(self, path: Path, known: set[str]) -> None:
        """`known` holds the course's student ids."""
        self.path = path
        if not path.is_file() or path.stat().st_size > MOST_BYTES:
            raise UserError(f"{path} is not a file, or is over the limit of {MOST_BYTES // MB} MB.")
        # Ids and numbers are ASCII. Bytes that are not UTF-8 pass through untouched.
        text = path.read_bytes().decode("utf-8", "surrogateescape")
        self.bom = "\ufeff" * text.startswith("\ufeff")
        self.newline = next(iter(re.findall(r"\r\n|\n|\r", text)), "\n")
        self.delimiter, self.rows, self.top, self.id_column = self._parse(
            text.removeprefix(self.bom)
        )
        self.header = [plain(cell) for cell in self.rows[self.top]]
        self.known = known
        self.body = [row for row in self.rows[self.top + 1 :] if self.cell(row, self.id_column)]
        # In another language, a Moodle worksheet is known only by the form of its ids.
        ids = [self.cell(row, self.id_column) for row in self.body]
        is_translated = known.isdisjoint(ids) and any(map(PARTICIPANT.fullmatch, ids[:1]))
        self.is_moodle = "identifier" in self.header or is_translated
        if self.is_moodle:  # A row of totals is nobody's.
            self.body = [
                row for row, id in zip(self.body, ids) if id in known or PARTICIPANT.fullmatch(id)
            ]

    def _parse(self, text: str) -> tuple[str, list[list[str]], int, int]:
        for find in (_named_header, _translated_header):
            for delimiter in ",;\t|":
                try:
                    rows = list(
                        csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, strict=True)
                    )
                except csv.Error:
                    continue
                if found := find(rows):
                    return delimiter, rows, *found
        raise UserError(
            f"{self.path} has no header row with Canvas's `ID` or Moodle's `Identifier` column, "
            "or has "
            "a quotation mark that is never closed. Export it from the LMS again, or save it as "
            "CSV UTF-8."
        )

    @staticmethod
    def cell(row: list[str], column: int) -> str:
        return row[column].strip() if column < len(row) else ""

    def student(self, row: list[str]) -> str:
        value = self.cell(row, self.id_column)
        participant = (
            PARTICIPANT.fullmatch(value) if self.is_moodle and value not in self.known else None
        )
        return participant[1] if participant else value

    def column(self, lab: str, asked: str | None) -> int:
        titles = {
            i: ASSIGNMENT_ID.sub("", title)
            for i, title in enumerate(self.header)
            if title and i != self.id_column
        }
        graded = {i: title for i, title in titles.items() if title != self.header[i]} or titles
        if asked:
            found = [i for i in titles if plain(asked) in (titles[i], self.header[i])]
        else:
            found = [i for i in titles if self.is_moodle and titles[i] == "grade"] or _titled(
                graded, lab
            )
        if len(found) != 1:
            choices = ", ".join(repr(self.rows[self.top][i]) for i in found or graded)
            problem = "more than one column" if found else "no column"
            raise UserError(
                f"{self.path} has {problem} for {asked or lab}. Name one with --column: {choices}"
            )
        return found[0]

    def maximum(self, column: int) -> float | None:
        """The column's full marks, if the sheet says."""
        if self.is_moodle:
            if "scale" in self.header:
                raise UserError(f"{self.path} grades on a scale. Set the assignment to use points.")
            # Whatever the language, Moodle puts the maximum just after the grade.
            where = (
                self.header.index("maximum grade") if "maximum grade" in self.header else column + 1
            )
            values = {self.cell(row, where) for row in self.body}
            stated = "maximum grade" in self.header or (
                "grade" not in self.header and all(map(NUMBER.fullmatch, values))
            )
            return self._one_number(values - {""}) if stated else None
        # Canvas's "Points Possible" row is the one with no id, wherever sorting has put it.
        others = (row for row in self.rows[self.top + 1 :] if not self.cell(row, self.id_column))
        named = [
            row for row in others if any(self.cell(row, i) for i in range(len(row)) if i != column)
        ]
        labelled = [row for row in named if "points possible" in map(plain, row)]
        unlabelled = [
            row
            for row in named
            if row in self.rows[self.top + 1 : self.top + 3]
            and NUMBER.fullmatch(self.cell(row, column))
        ]
        return self._one_number({self.cell(row, column) for row in labelled or unlabelled} - {""})

    def _one_number(self, texts: set[str]) -> float | None:
        numbers = set()
        for text in texts:
            found = NUMBER.fullmatch(text)
            if not found or len(found[2] or "") == 3 or not float(text.replace(",", ".")):
                raise UserError(
                    f"{self.path} gives the maximum as {text!r}. Write it as a plain number over "
                    "0, such as 25 or 25.00."
                )
            numbers.add(float(text.replace(",", ".")))
        if len(numbers) > 1:
            raise UserError(
                f"{self.path} gives several maximum grades: {', '.join(sorted(texts))}."
            )
        return numbers.pop() if numbers else None

    def decimal_mark(self) -> str:
        numbers = (
            NUMBER.fullmatch(cell.strip()) for row in self.rows[self.top + 1 :] for cell in row
        )
        marks = (found[1] for found in numbers if found and found[1] and len(found[2]) != 3)
        return next(marks, "," if self.delimiter == ";" else ".")

    def encode(self) -> bytes:
        text = io.StringIO()
        csv.writer(text, delimiter=self.delimiter, lineterminator=self.newline).writerows(self.rows)
        return (self.bom + text.getvalue()).encode("utf-8", "surrogateescape")


def _named_header(rows: list[list[str]]) -> tuple[int, int] | None:
    for top, row in enumerate(rows):
        header = [plain(cell) for cell in row]
        if sum(map(bool, header)) > 1 and (
            name := next((n for n in ID_HEADERS[::-1] if n in header), None)
        ):
            return top, header.index(name)
    return None


def _translated_header(rows: list[list[str]]) -> tuple[int, int] | None:
    """The full row above the first participant."""
    full = [number for number, row in enumerate(rows) if sum(map(bool, row)) >= 3]
    for above, number in zip(full, full[1:2]):
        if PARTICIPANT.fullmatch(rows[number][0].strip()):
            return above, 0
    return None


def _titled(titles: dict[int, str], lab: str) -> list[int]:
    """Columns that bear the lab's name, or failing that its words, or failing that "Lab 3"."""
    number, _, words = lab.casefold().partition("_")
    spelled = r"[\W_]*".join(map(re.escape, words.split("_")))
    numbered = rf"\blab\W*0*{number.lstrip('0')}\b" if number.isdecimal() else re.escape(lab)
    for pattern in (rf"{re.escape(number)}[\W_]*{spelled}", spelled or numbered, numbered):
        if found := [i for i, title in titles.items() if re.search(pattern, title)]:
            return found
    return []
