"""Generating an assignment's release, and what must happen before and after nbgrader does it."""

import logging
from contextlib import chdir

from nbgrader.converters import GenerateAssignment, NbGraderException
from nbgrader.utils import temp_attrs

from autograder.course import history, reshaping
from autograder.course.layout import Layout
from autograder.course.source import Source, read_files
from autograder.errors import UserError


def read_release(course: Layout, name: str) -> dict[str, bytes]:
    notebooks = course.notebooks("release", name).values()
    files = read_files(course, course.path("release", name))
    return {path.name: path.read_bytes() for path in notebooks} | files


def make_way(course: Layout, name: str, *, uses_gradebook: bool, is_strict: bool) -> None:
    """nbgrader deletes the old release first. So keep that, and refuse now what would fail."""
    if any((course.path("source", name) / "private").glob("hidden*")):
        raise UserError(
            f"source/{name}/private holds hidden inputs, and all that is in source/{name} is "
            f"released. Move that folder to private/{name}."
        )
    if is_strict:
        source = Source.read(course, name)
        for stem in source.notebooks:
            source.blank(course, stem)
    with course.lock():
        history.keep(course, name, read_release(course, name))
        if uses_gradebook:
            with course.gradebook() as book:
                reshaping.follow_notebooks(course, book, name)


def generate(course: Layout, name: str) -> None:
    log = logging.getLogger(__name__)  # Its errors reach the terminal, and its chatter not.
    with course.importable(), chdir(course.root), temp_attrs(course.folders, assignment_id=name):
        try:
            GenerateAssignment(course.folders, config=course.config, force=True, log=log).start()
        except NbGraderException:
            raise UserError(f"nbgrader could not generate {name}, for the reason above.") from None
