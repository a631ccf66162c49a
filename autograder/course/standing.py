"""Where each student stands on a lab. The summary, the exports and the report all ask here."""

from dataclasses import dataclass, field
from typing import Literal

from autograder.course import records
from autograder.course.folders import Lab
from autograder.course.gradebook import LabBook, Marks
from autograder.course.records import Record
from autograder.course.upload import Upload
from autograder.lab.cells import exercise_of
from autograder.submission.reading import Unusable, digest, read_folder

State = Literal[
    "graded", "awaits manual marks", "needs attention", "not graded yet", "did not submit"
]


@dataclass
class Standing:
    """Only in the state "graded" is `marks.total` a final score."""

    student: str
    name: str
    state: State
    marks: Marks | None = None
    record: Record = field(default_factory=Record)
    reasons: list[str] = field(default_factory=list)

    @property
    def is_autograded(self) -> bool:
        return self.state in ("graded", "awaits manual marks")

    @property
    def label(self) -> str:
        return f"{self.student} ({self.name})" if self.name else self.student

    @property
    def explanation(self) -> str:
        return f"{self.state}: {'; '.join(self.reasons)}" if self.reasons else self.state


def submission_digest(lab: Lab, student: str) -> str:
    try:
        return digest(read_folder(lab.path("submitted", student)))
    except (Unusable, OSError) as problem:
        return str(problem)


def standings(book: LabBook, digests: dict[str, str] | None = None) -> list[Standing]:
    """`digests` saves reading again the submissions that the caller has just read."""
    lab, marks = book.lab, book.marks()
    names = {s.id: " ".join(filter(None, (s.first_name, s.last_name))) for s in book.book.students}
    handed_in = set(lab.course.submitters(lab.name))
    found = []
    for student in sorted(names.keys() | handed_in):
        one = Standing(student, names.get(student, ""), "did not submit", marks.get(student))
        if student in handed_in or one.marks:
            one.record = records.load(lab, student)
            now = one.record.submission
            if student in handed_in:
                now = (digests or {}).get(student) or submission_digest(lab, student)
            one.state, one.reasons = _state(one.marks, one.record, now)
        elif _is_id_of_another_lab(lab, student):
            continue
        found.append(one)
    return found


def _state(marks: Marks | None, record: Record, submission: str) -> tuple[State, list[str]]:
    if not record.submission or record.submission != submission or not (marks or record.problem):
        return "not graded yet", []
    if marks is None:
        return "needs attention", [record.problem]
    reasons = []
    if marks.flagged:
        kept = [f"{record.problem} (the earlier result is kept)"] if record.problem else []
        reasons += [*kept, *record.attention] or ["flagged in the Formgrader"]
    stale = sorted({exercise_of(name) for name in marks.stale})
    reasons += [f"`{name}` changed after it was marked by hand" for name in stale]
    if reasons:
        return "needs attention", reasons
    return ("awaits manual marks", sorted(marks.unmarked)) if marks.unmarked else ("graded", [])


def _is_id_of_another_lab(lab: Lab, student: str) -> bool:
    """Moodle gives a student a new id for each assignment."""
    folders = lab.path("submitted", student).parent.glob("*")
    return any(Upload.load(folder).lms == "Moodle" for folder in folders)
