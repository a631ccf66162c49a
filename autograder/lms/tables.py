"""The plain CSV files that we write ourselves."""

import csv
import io
from pathlib import Path

from nbgrader.api import Assignment, Gradebook, MissingEntry, Student

from autograder.course.folders import Course, Lab
from autograder.course.gradebook import LabBook
from autograder.course.standing import Standing, standings
from autograder.files import write_whole

NBGRADER_COLUMNS = (
    "assignment duedate timestamp student_id last_name first_name email raw_score "
    "late_submission_penalty score max_score"
)


def _write(path: Path, rows: list[list]) -> None:
    def as_text(value: object) -> object:
        """A spreadsheet runs a cell that starts like a formula, but not after an apostrophe."""
        is_formula = isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@"))
        return f"'{value}" if is_formula else value

    text = io.StringIO()
    csv.writer(text).writerows([as_text(value) for value in row] for row in rows)
    write_whole(path, text.getvalue())


def write_lab_table(lab: Lab, everyone: list[Standing], path: Path) -> None:
    names = [exercise.name for exercise in lab.exercises]
    rows: list[list] = [
        ["student_id", "name", *names, "late_penalty", "total", "max_score", "status"]
    ]
    for one in everyone:
        marks = one.marks if one.is_autograded else None
        scores = [
            f"{sum(marks.scores[name] for name in e.cells):g}"
            if marks and not e.cells.keys() & marks.unmarked
            else ""
            for e in lab.exercises
        ]
        final = (
            [f"{marks.late_penalty:g}", f"{marks.total:g}"]
            if marks and one.state == "graded"
            else ["", ""]
        )
        rows.append([one.student, one.name, *scores, *final, f"{lab.points:g}", one.explanation])
    _write(path, rows)


def write_course_table(
    course: Course, book: Gradebook, path: Path, assignments: list[str], students: list[str]
) -> None:
    """nbgrader's own columns, and a status. Empty lists mean all assignments, and all students."""
    rows: list[list] = [[*NBGRADER_COLUMNS.split(), "status"]]
    for assignment in book.assignments:
        if assignments and assignment.name not in assignments:
            continue
        is_lab = course.has_lab(assignment.name)
        states = (
            {s.student: s for s in standings(LabBook(book, course.lab(assignment.name)))}
            if is_lab
            else {}
        )
        for student in book.students:
            if (not students or student.id in students) and (student.id in states or not is_lab):
                rows.append(_row(book, assignment, student, states.get(student.id)))
    _write(path, rows)


def _row(
    book: Gradebook, assignment: Assignment, student: Student, standing: Standing | None
) -> list:
    timestamp = None
    scores: list[float | None] = [None] * 3
    status = standing.explanation if standing else ""
    try:
        work = book.find_submission(assignment.name, student.id)
        timestamp, penalty = work.timestamp, work.late_submission_penalty
        if standing is None or standing.is_autograded:
            scores = [work.score, penalty, max(0.0, work.score - penalty)]
    except MissingEntry:
        status = status or "did not submit"
    who = [student.id, student.last_name, student.first_name, student.email]
    return [
        assignment.name,
        assignment.duedate,
        timestamp,
        *who,
        *scores,
        assignment.max_score,
        status,
    ]
