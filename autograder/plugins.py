"""What a course's nbgrader_config.py plugs into nbgrader, so that its commands grade as ours do."""

from pathlib import Path
from typing import Any

from nbconvert.exporters import HTMLExporter, NotebookExporter
from nbformat import NotebookNode
from nbgrader.api import Gradebook
from nbgrader.converters import Autograde, NbGraderException
from nbgrader.plugins import ExportPlugin

from autograder.commands.grading.batch import grade
from autograder.commands.grading.summary import needing_attention, summary
from autograder.course import records
from autograder.course.folders import Course
from autograder.course.gradebook import LabBook
from autograder.errors import UserError
from autograder.judging.score import OUR_KEY
from autograder.lms.tables import write_course_table
from autograder.pages.feedback import feedback_page


class Grader(NotebookExporter):
    """Grades the labs when `nbgrader autograde`, or the Formgrader, makes its exporter.

    That is the last moment before nbgrader's own loop, which deletes an earlier result, enters a
    0 and skips a renamed file before any preprocessor runs. So the labs are graded here and taken
    off its list. It goes on to grade the course's other assignments as it always does.
    """

    def __init__(self, parent: Autograde, **kwargs: Any) -> None:
        super().__init__(parent=parent, **kwargs)
        course = Course(parent.coursedir, parent.config)
        sources = (course.root / course.folders.source_directory).glob(course.folders.assignment_id)
        try:
            labs = [path.name for path in sources if course.has_lab(path.name)]
            unresolved = sum(_autograde(parent, course, lab) for lab in labs)
        except UserError as error:
            parent.log.error("%s", error)
            raise NbGraderException(str(error)) from None
        if unresolved and not parent.assignments:
            raise NbGraderException(f"{unresolved} submission(s) need attention.")


def _autograde(converter: Autograde, course: Course, name: str) -> int:
    everyone, folders = course.submitters(name), course.folders
    ours = {course.path("submitted", name, student) for student in everyone}
    converter.assignments = {k: v for k, v in converter.assignments.items() if Path(k) not in ours}
    wanted = (s for s in everyone if s == folders.student_id or Path(s).match(folders.student_id))
    students = [s for s in wanted if s not in folders.student_id_exclude.split(",")]
    if not converter.create_student:
        with course.gradebook() as book:
            if unknown := set(students) - {student.id for student in book.students}:
                raise UserError(f"The gradebook has no student {', '.join(sorted(unknown))}.")
    lab = course.lab(name)
    converter.run_pre_convert_hook()
    outcome = grade(lab, students, force=converter.force, feedback=False)
    converter.run_post_convert_hook()
    unresolved = len(needing_attention(outcome))
    (converter.log.warning if unresolved else converter.log.info)("%s", summary(lab, outcome))
    return unresolved


class Feedback(HTMLExporter):
    """Gives `nbgrader generate_feedback` the same page that `grade` writes."""

    def from_notebook_node(
        self, nb: NotebookNode, resources: Any = None, **kwargs: Any
    ) -> tuple[Any, Any]:
        converter: Any = self.parent
        course, where = Course(converter.coursedir, converter.config), resources["nbgrader"]
        if not course.has_lab(where["assignment"]):
            return super().from_notebook_node(nb, resources, **kwargs)
        if OUR_KEY not in nb.metadata:
            raise NbGraderException(f"Grade {where['student']} again in this course first.")
        lab, student = course.lab(where["assignment"]), where["student"]
        with course.gradebook() as book:
            marks = LabBook(book, lab).marks(student)[student]
        page = feedback_page(lab, student, marks, records.load(lab, student), nb.cells)
        return page, resources | {"output_extension": ".html"}


class Export(ExportPlugin):
    """`nbgrader export`, with names kept as text and no 0 for work that was not graded."""

    def export(self, gradebook: Gradebook) -> None:
        app: Any = self.parent
        course, path = Course(app.coursedir, app.config), Path(self.to or "grades.csv")
        only = [str(name) for name in self.assignment], [str(name) for name in self.student]
        try:
            write_course_table(course, gradebook, path, *only)
        except UserError as error:
            app.fail("%s", error)
        self.log.info("Exported grades to %s", path)
