"""A student's feedback page: their scores, then their own work with each check's verdict."""

import hashlib
from dataclasses import dataclass, field
from pathlib import Path

from nbformat import NotebookNode

from autograder.course import records
from autograder.course.folders import Lab
from autograder.course.plain_feedback import NO_SCORE, plain_page
from autograder.course.standing import Standing
from autograder.files import write_whole
from autograder.judging.scored import OUR_KEY
from autograder.lab.cells import grade_id, role
from autograder.lab.exercises import Exercise
from autograder.pages.render import render
from autograder.submission.reading import EXCHANGE_FILES
from autograder.submission.work import is_own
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


def feedback_page(lab: Lab, standing: Standing, cells: list[NotebookNode]) -> str:
    if not (standing.is_current and (marks := standing.marks)):
        return NO_SCORE
    parts = {
        exercise.name: Part(
            exercise,
            sum(marks.scores.get(name, 0) for name in exercise.cells),
            any(name in marks.unmarked for name in exercise.cells),
            [text for name, text in marks.comments.items() if name in exercise.names],
        )
        for exercise in lab.exercises
    }
    part = next(iter(parts.values()))
    for cell in cells:
        part = parts.get(lab.exercise_of(grade_id(cell)), part)
        if role(cell) == "test":
            part.checks.append((grade_id(cell), Verdict(**cell.metadata[OUR_KEY])))
        elif role(cell) in ("answer", "written") or is_own(cell):
            part.cells.append(cell)
    title = lab.template.cells[0].source.partition("\n")[0].lstrip("# ")
    return render(
        "feedback.html",
        title=title,
        lab=lab,
        student=standing.student,
        standing=standing,
        marks=marks,
        record=standing.record,
        parts=list(parts.values()),
    )


def refresh_feedback(lab: Lab, standing: Standing, cells: list[NotebookNode] | None = None) -> None:
    """Write a page for each graded notebook, unless they already show this standing."""
    student, record = standing.student, standing.record
    graded = lab.course.notebooks("autograded", lab.name, student).keys() & lab.stems
    pages = {stem: lab.notebook("feedback", student, stem).with_suffix(".html") for stem in graded}
    shown = standing.state, standing.is_current, standing.marks, record.problem, lab.exercises
    digest = hashlib.sha256(repr(shown).encode()).hexdigest()
    if not pages or (record.feedback == digest and all(map(Path.is_file, pages.values()))):
        return
    for stem, path in pages.items():
        if lab.is_lab:
            page = feedback_page(lab, standing, cells or lab.cells("autograded", student))
        else:
            page = plain_page(lab, standing, stem)
        write_whole(path, page)
    for name in EXCHANGE_FILES:  # `nbgrader release_feedback` looks for these beside the page.
        if (path := lab.path("autograded", student) / name).is_file():
            write_whole(lab.path("feedback", student) / name, path.read_bytes())
    record.feedback = digest
    records.save(lab, student, record)
