"""Moodle: folders named `Name_id_assignsubmission_file`, and the grading worksheet.

In a group assignment the name and the id are the group's. Only the worksheet tells which it is.
"""

import re
from collections import defaultdict
from pathlib import Path

from autograder.course.upload import Upload
from autograder.errors import UserError
from autograder.lms.archive import Entry
from autograder.lms.sheet import Match, Row, Sheet, words
from autograder.lms.system import Lms, NoFeedback, Reading
from autograder.spreadsheets import NUMBER, Rows, cell, plain

# Students who are in no group share a folder that has no id.
NAME = re.compile(
    r"(?P<prefix>(?P<name>.*?)(?:_(?P<key>\d+))?_assignsubmission_(?P<kind>[a-z]+)_?)(?P<file>.*)"
)
# "Participant 123" in any language.
PARTICIPANT = re.compile(r"([^\d,;\t|]+?)(\d+)")
NO = re.compile(r"no|nein|non|não|nee|nej|nei|nie|ne|ei|ez|nem|nu|hayır|нет|ні|否|いいえ|아니오")
DRAFT = re.compile(r"draft|entwurf|brouillon|borrador|bozza|rascunho|esborrany|utkast")
LATE = re.compile(r"(?<= - )[^-]* late\b")


def _whose(upload: Upload) -> tuple[str, str]:
    """The name and the id. They are read from the prefix, which a note of any format has."""
    found = NAME.match(upload.prefix)
    return (found["name"], found["key"] or "") if found else ("", upload.key)


def _as_folder(group: str) -> str:
    """Moodle takes some characters out of a group's name to make its folder's."""
    return plain(re.sub(r"&?amp;|[&<>\"`|':\\/*?]", "", group).replace("_", " "))


class Worksheet(Sheet):
    kind, name_titles = "a Moodle worksheet", ("full name",)
    over_maximum, needs_cap = "it was cut to the maximum, as Moodle would drop more", True
    if_none_match = "Is it the worksheet of another assignment?"

    @staticmethod
    def fits(header: list[str]) -> bool:
        return "identifier" in header and "grade" in header

    @staticmethod
    def resembles(rows: Rows, known: set[str]) -> int | None:
        """In another language: the full row above the first participant."""
        full = [number for number, row in enumerate(rows) if sum(map(bool, row)) >= 3]
        for above, number in zip(full[:5], full[1:]):
            if PARTICIPANT.fullmatch(cell(rows[number], 0)):
                return above if known.isdisjoint(cell(row, 0) for row in rows) else None
        return None

    def _place(self, title: str, translated: int) -> int:
        """Where a column is. A translated worksheet has them in Moodle's own order."""
        if not self.fits(self.header):
            return translated
        return self.header.index(title) if title in self.header else len(self.header)

    def keys(self, cells: list[str]) -> tuple[str, ...]:
        found = PARTICIPANT.fullmatch(identifier := cell(cells, self._place("identifier", 0)))
        return (found[2], identifier) if found else (identifier,) * identifier.isdecimal()

    def name(self, cells: list[str]) -> str:
        return cell(cells, self._place("full name", 1))

    def titles(self) -> dict[int, str]:
        is_english = self.fits(self.header)
        titles = enumerate(self.header)
        return {
            i: title for i, title in titles if (title == "grade" if is_english else i and title)
        }

    def column(self, lab: str, asked: str | None) -> int:
        return super().column(lab, asked or ("grade" if self.fits(self.header) else None))

    def maximum(self, column: int) -> float | None:
        """Moodle puts either the maximum or the words of a scale just after the grade."""
        where = self._place("maximum grade", column + 1)
        texts = {cell(row.cells, where) for row in self.rows} - {""}
        if "scale" in self.header or any("\n" in text or "\r" in text for text in texts):
            raise UserError(f"{self.path} grades on a scale. Set the assignment to use points.")
        if not self.fits(self.header) and not (texts and all(map(NUMBER.fullmatch, texts))):
            raise UserError(
                f"{self.path} has no maximum grade after {self.header[column]!r}. Either that is "
                "not the grade's column, or it is a scale: set the assignment to use points."
            )
        return self.one_number(texts)

    def refusal(self, row: Row, column: int) -> str:
        # With a marking workflow, its state comes between the maximum and this column.
        places = {self._place("grade can be changed", column + step) for step in (2, 3)}
        is_locked = any(NO.fullmatch(plain(cell(row.cells, place))) for place in places)
        return "the grade is locked in Moodle, which would drop a score" if is_locked else ""

    def remark(self, row: Row, column: int) -> str:
        status = [cell(row.cells, self._place("status", place)) for place in range(2, column + 1)]
        if draft := next((text for text in status if DRAFT.match(plain(text))), ""):
            return f"it is a draft that was never submitted ({draft})"
        late = LATE.search(plain(cell(row.cells, self._place("status", len(self.header)))))
        return f"Moodle has it {late[0]}" if late else ""

    def match(self, uploads: dict[str, Upload], column: int) -> dict[str, Match]:
        whose = {student: _whose(upload) for student, upload in uploads.items()}
        found = {student: self.keyed(key) for student, (_, key) in whose.items()}
        agree = [self._is_named(whose[s][0], row) for s in found for row in found[s].rows]
        # In a translated worksheet the column before the grade may be the marker's instead.
        for place in sorted({self._place("group", column - step) for step in (1, 2)}):
            members = defaultdict(list)
            for row in self.rows if place > 1 or self.fits(self.header) else ():
                members[_as_folder(cell(row.cells, place))].append(row)
            groups = {
                s: members[_as_folder(name)] if name else [] for s, (name, _) in whose.items()
            }
            if sum(map(bool, groups.values())) >= max(1, sum(agree) + ("group" not in self.header)):
                return {student: self._group(rows, place) for student, rows in groups.items()}
        if 2 * sum(agree) < len(agree):
            raise UserError(
                f"The participants in {self.path} have this lab's ids, but other names, so the "
                "download may be of groups. Use the assignment's own worksheet, with its Group "
                "column, and saved as UTF-8. Nothing was written."
            )
        return found

    def _group(self, rows: list[Row], place: int) -> Match:
        groups = {cell(row.cells, place) for row in rows}
        return Match(rows, "more than one group could have that folder" * (len(groups) > 1))

    def _is_named(self, name: str, row: Row) -> bool:
        """Under blind marking a folder is named `Participant`, as its row is."""
        ours, theirs = words(name), words(row.name)
        if ours == words(row.keys[-1].rstrip("0123456789")) or name == "Participant":
            return True
        if not theirs:
            return "group" not in self.header
        # A site may add a username, or turn the name round.
        shorter, longer = sorted((ours, theirs), key=lambda parts: len("".join(parts)))
        return set(shorter) <= set(longer) or " ".join(longer).endswith(" ".join(shorter))


class Moodle(Lms):
    name, sheet = "Moodle", Worksheet
    misfit = "its name has no Moodle participant id"
    feedback_advice = (
        "Upload the worksheet first, and this after it: once feedback has changed a student's "
        "record, Moodle skips their row."
    )

    def readings(self, entries: list[Entry]) -> list[Reading]:
        reading = Reading(self, "moodle")
        for entry in entries:
            if not (found := NAME.match(entry.parts[0])):
                continue
            if found["kind"] != "file":
                why = f"it is Moodle's {found['kind']}, not an uploaded file"
                reading.passed_over[entry.name] = why
                continue
            upload = Upload(
                self.name,
                key=found["key"] or found["name"],
                name="" if found["name"] == "Participant" else found["name"],
                is_of_one_lab=True,
                order=entry.modified,
                prefix=found["prefix"] + ("" if found["file"] else "/"),
            )
            reading.place(entry, found["file"], upload)
        return [reading]

    def sign_in_course(self, upload: Upload) -> str:
        """Groups and participants are numbered apart, so one number can be two of them."""
        return "_".join(_whose(upload))

    def feedback(self, upload: Upload, pages: dict[str, bytes], folder: Path) -> dict[str, bytes]:
        if not _whose(upload)[1]:
            raise NoFeedback("Moodle takes none back for students who are in no group")
        return super().feedback(upload, pages, folder)


LMS = Moodle()
