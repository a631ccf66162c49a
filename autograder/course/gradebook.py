"""Reads and writes one lab's part of nbgrader's gradebook, in few queries and few commits."""

from dataclasses import dataclass, field
from datetime import datetime

from nbformat.v4 import new_notebook
from nbgrader.api import (
    BaseCell,
    Comment,
    Grade,
    Gradebook,
    MissingEntry,
    Student,
    SubmittedAssignment,
    SubmittedNotebook,
)
from nbgrader.preprocessors import AssignLatePenalties
from sqlalchemy.orm import Query

from autograder.course.folders import Lab
from autograder.errors import UserError
from autograder.judging.score import Scored
from autograder.lab.cells import exercise_of


@dataclass
class Marks:
    """One student's marks, by grade_id. `stale` marks were given by hand to an earlier answer."""

    flagged: bool = False
    late_penalty: float = 0
    scores: dict[str, float] = field(default_factory=dict)
    unmarked: list[str] = field(default_factory=list)
    stale: list[str] = field(default_factory=list)
    comments: dict[str, str] = field(default_factory=dict)

    @property
    def total(self) -> float:
        return max(0, sum(self.scores.values()) - self.late_penalty)


class LabBook:
    def __init__(self, book: Gradebook, lab: Lab) -> None:
        self.book, self.lab = book, lab
        try:
            notebook = book.find_notebook(lab.name, lab.name)
            cells = [*notebook.grade_cells, *notebook.task_cells]
        except MissingEntry:
            cells = []
        wanted = {name: worth for e in lab.exercises for name, worth in e.cells.items()}
        if {cell.name: cell.max_score for cell in cells if cell.max_score} != wanted:
            raise UserError(
                f"The gradebook does not have the tests and points of source/{lab.name}. "
                f"Run `nbgrader generate_assignment {lab.name} --force` first."
            )
        self.notebook_id, self.assignment_id = notebook.id, notebook.assignment_id
        self.graded_cells = [cell.id for cell in cells]
        self.answer_cells = [cell.id for cell in (*notebook.solution_cells, *notebook.task_cells)]
        self.due = notebook.assignment.duedate
        self.names = dict(
            book.db.query(BaseCell.id, BaseCell.name).filter_by(notebook_id=self.notebook_id).all()
        )

    def _of(self, query: Query, student: str | None) -> Query:
        query = query.join(SubmittedAssignment).filter(
            SubmittedNotebook.notebook_id == self.notebook_id
        )
        return query.filter(SubmittedAssignment.student_id == student) if student else query

    def marks(self, student: str | None = None) -> dict[str, Marks]:
        who, query = SubmittedAssignment.student_id, self.book.db.query
        heads = query(who, SubmittedNotebook.flagged, SubmittedNotebook.late_submission_penalty)
        rows = self._of(heads.select_from(SubmittedNotebook), student)
        found = {name: Marks(flagged, penalty or 0) for name, flagged, penalty in rows}
        grades = query(
            who, Grade.cell_id, Grade.score, Grade.manual_score, Grade.needs_manual_grade
        )
        for name, cell, score, manual, waits in self._of(
            grades.select_from(Grade).join(SubmittedNotebook), student
        ):
            found[name].scores[self.names[cell]] = score
            if waits:
                (found[name].unmarked if manual is None else found[name].stale).append(
                    self.names[cell]
                )
        comments = query(who, Comment.cell_id, Comment.manual_comment).select_from(Comment)
        for name, cell, text in self._of(comments.join(SubmittedNotebook), student):
            if text:
                found[name].comments[self.names[cell]] = text
        return found

    def _submitted(self, student: str) -> SubmittedNotebook | None:
        return self._of(self.book.db.query(SubmittedNotebook), student).one_or_none()

    def enrol(self, student: str) -> None:
        try:
            self.book.find_student(student)
        except MissingEntry:
            self.book.add_student(student)

    def flag(self, student: str, flagged: bool = True) -> None:
        if submitted := self._submitted(student):
            submitted.flagged = flagged
            self.book.db.commit()

    def record(
        self,
        student: str,
        scored: Scored,
        changed: set[str],
        flagged: bool,
        handed_in: datetime | None,
    ) -> None:
        """Write all of a student's automatic scores in one transaction. Manual ones stay."""
        submitted = self._submitted(student) or self._add(student)
        for grade in submitted.grades:
            name = self.names[grade.cell_id]
            score = scored.scores.get(name, 0)
            if grade.manual_score is None:
                grade.needs_manual_grade = score is None
            elif exercise_of(name) in changed or score != grade.auto_score:
                grade.needs_manual_grade = True
            grade.auto_score = score
        submitted.flagged, submitted.late_submission_penalty = flagged, None
        submitted.assignment.timestamp = handed_in
        self.book.db.commit()
        if self.due and handed_in and handed_in > self.due:
            self._penalise(student)

    def _add(self, student: str) -> SubmittedNotebook:
        """As `Gradebook.add_submission`, but inside our transaction, so none is ever half made."""
        db = self.book.db
        if db.get(Student, student) is None:
            db.add(Student(id=student))
        submitted = SubmittedNotebook(
            notebook_id=self.notebook_id,
            assignment=SubmittedAssignment(assignment_id=self.assignment_id, student_id=student),
            grades=[Grade(cell_id=cell) for cell in self.graded_cells],
            comments=[Comment(cell_id=cell) for cell in self.answer_cells],
        )
        db.add(submitted)
        return submitted

    def _penalise(self, student: str) -> None:
        lab, course = self.lab.name, self.lab.course
        where = {
            "notebook": lab,
            "assignment": lab,
            "student": student,
            "db_url": course.folders.db_url,
        }
        AssignLatePenalties(config=course.config).preprocess(new_notebook(), {"nbgrader": where})
