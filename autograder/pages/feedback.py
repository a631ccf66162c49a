"""A student's feedback page: their scores, then their own work with each check's verdict."""

import hashlib
from dataclasses import dataclass, field

import nbformat
from nbformat import NotebookNode

from autograder.course import records
from autograder.course.folders import Lab
from autograder.course.gradebook import Marks
from autograder.course.records import Record
from autograder.files import write_whole
from autograder.judging.score import OUR_KEY
from autograder.lab.cells import exercise_of, grade_id, role
from autograder.lab.exercises import Exercise
from autograder.pages.render import render
from autograder.submission.reading import EXCHANGE_FILES
from autograder.submission.rebuild import is_own
from labkit.verdict import Verdict


@dataclass
class Part:
    """One exercise on the page. `cells` are the student's: the answer, and what they added."""

    exercise: Exercise
    score: float
    is_unmarked: bool
    comments: list[str]
    cells: list[NotebookNode] = field(default_factory=list)
    checks: list[tuple[str, Verdict]] = field(default_factory=list)


def feedback_page(
    lab: Lab, student: str, marks: Marks, record: Record, cells: list[NotebookNode]
) -> str:
    parts = {
        exercise.name: Part(
            exercise,
            sum(marks.scores.get(name, 0) for name in exercise.cells),
            any(name in marks.unmarked for name in exercise.cells),
            [text for name, text in marks.comments.items() if exercise_of(name) == exercise.name],
        )
        for exercise in lab.exercises
    }
    part = next(iter(parts.values()))
    for cell in cells:
        part = parts.get(exercise_of(grade_id(cell)), part)
        if role(cell) == "test":
            part.checks.append((grade_id(cell), Verdict(**cell.metadata[OUR_KEY])))
        elif role(cell) in ("answer", "written") or is_own(cell):
            part.cells.append(cell)
    title = lab.template.cells[0].source.partition("\n")[0].lstrip("# ")
    return render(
        "feedback.html",
        title=title,
        lab=lab,
        student=student,
        marks=marks,
        record=record,
        parts=list(parts.values()),
    )


def refresh_feedback(
    lab: Lab,
    student: str,
    marks: Marks | None,
    record: Record,
    cells: list[NotebookNode] | None = None,
) -> None:
    """Write the page, unless it already shows these marks and comments."""
    page, graded = (
        lab.notebook("feedback", student).with_suffix(".html"),
        lab.notebook("autograded", student),
    )
    if marks is None or not record.submission or not graded.is_file():
        return
    shown = (sorted(marks.scores.items()), sorted(marks.comments.items()), sorted(marks.unmarked))
    digest = hashlib.sha256(repr((shown, marks.late_penalty, record.problem)).encode()).hexdigest()
    if record.feedback == digest and page.is_file():
        return
    cells = cells or nbformat.read(graded, as_version=4).cells
    write_whole(page, feedback_page(lab, student, marks, record, cells))
    for name in EXCHANGE_FILES:  # `nbgrader release_feedback` looks for these beside the page.
        if graded.with_name(name).is_file():
            write_whole(page.with_name(name), graded.with_name(name).read_bytes())
    record.feedback = digest
    records.save(lab, student, record)
