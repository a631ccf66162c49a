"""An nbgrader course on disk, and a lab as that course's source folder has it."""

import hashlib
import json
import os
import sys
import sysconfig
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path

import nbformat
from filelock import FileLock, Timeout
from nbgrader.api import Gradebook
from nbgrader.coursedir import CourseDirectory
from traitlets.config import Config

from autograder.errors import UserError
from autograder.lab.cells import points, role
from autograder.lab.exercises import Exercise, exercises
from autograder.lab.package import Package
from autograder.lab.release import blank_notebook
from autograder.lab.template import Template
from autograder.submission.reading import is_notebook, read_folder

CONFIG_FILE = "nbgrader_config.py"


class Course:
    def __init__(self, folders: CourseDirectory, config: Config) -> None:
        self.folders, self.config = folders, config
        self.root = Path(folders.root).resolve()
        # nbgrader runs `alembic` to make a gradebook, and our environment may not be activated.
        scripts, path = sysconfig.get_path("scripts"), os.environ.get("PATH", "")
        if scripts not in path.split(os.pathsep):
            os.environ["PATH"] = os.pathsep.join([scripts, path])

    @classmethod
    def at(cls, root: Path) -> "Course":
        """The course in `root`, configured as a stock nbgrader command run there would be."""
        from nbgrader.apps import NbGrader

        if not (root / CONFIG_FILE).is_file():
            raise UserError(
                f"{root.resolve()} is not a course: it has no {CONFIG_FILE}. Run this in the "
                "course's folder, or make one with `ensemble-labs init DIR`."
            )
        root, before = root.resolve(), os.getcwd()
        os.chdir(root)
        try:
            app = NbGrader(raise_config_file_errors=True)
            app.load_config_file()
            folders = CourseDirectory(config=app.config)
            folders.root = os.path.abspath(folders.root)
        except Exception as error:
            raise UserError(f"{CONFIG_FILE} could not be read: {error}") from None
        finally:
            os.chdir(before)
        return cls(folders, app.config)

    def path(self, step: str, lab: str, student: str = ".") -> Path:
        """`step` is one of nbgrader's: source, release, submitted, autograded or feedback."""
        return Path(
            self.folders.format_path(getattr(self.folders, f"{step}_directory"), student, lab)
        )

    def submitters(self, lab: str) -> list[str]:
        parent = self.root / self.folders.submitted_directory
        names = (path.name for path in parent.glob("[!.]*"))
        return sorted(name for name in names if self.path("submitted", lab, name).is_dir())

    def gradebook(self) -> Gradebook:
        return Gradebook(self.folders.db_url, self.folders.course_id)

    def has_lab(self, name: str) -> bool:
        """Whether this is one of our labs, and not an ordinary assignment of the instructor's."""
        source = self.path("source", name)
        return (source / f"{name}.ipynb").is_file() and (source / "labkit").is_dir()

    def lab(self, name: str) -> "Lab":
        name = name.rstrip("/\\")
        if not self.has_lab(name):
            sources = (self.root / self.folders.source_directory).glob("*")
            known = ", ".join(sorted(path.name for path in sources if self.has_lab(path.name)))
            raise UserError(
                f"This course has no lab called {name!r}. Its labs are: {known or 'none'}."
            )
        return Lab(self, name)

    @contextmanager
    def lock(self) -> Iterator[None]:
        """One writer at a time. The system frees the lock however its holder ends."""
        (self.root / "grading").mkdir(exist_ok=True)
        lock = FileLock(self.root / "grading" / ".lock")
        try:
            lock.acquire(timeout=0)
        except Timeout:
            print("Waiting for another command that is working on this course...", file=sys.stderr)
            lock.acquire()
        try:
            yield
        finally:
            lock.release()


class Lab:
    def __init__(self, course: Course, name: str) -> None:
        self.course, self.name = course, name

    def path(self, step: str, student: str = ".") -> Path:
        return self.course.path(step, self.name, student)

    def notebook(self, step: str, student: str = ".") -> Path:
        return self.path(step, student) / f"{self.name}.ipynb"

    @cached_property
    def template(self) -> Template:
        try:
            source = nbformat.read(self.notebook("source"), as_version=4)
            return Template(self.name, blank_notebook(source, self.course.config))
        except (ValueError, RuntimeError) as error:
            raise UserError(f"{self.notebook('source')} cannot be used: {error}") from None

    @cached_property
    def files(self) -> dict[str, bytes]:
        return {
            name: data
            for name, data in read_folder(self.path("source")).items()
            if not is_notebook(name)
        }

    @cached_property
    def package(self) -> Package:
        private = read_folder(self.course.root / "private" / self.name)
        return Package(self.template, self.files, private)

    def digest(self) -> str:
        """Changes when anything in the source folder that could alter a score does."""
        cells = [(c.source, role(c), points(c)) for c in self.template.cells if role(c) != "prose"]
        extras = [data for name, data in self.files.items() if not name.startswith("labkit/")]
        return hashlib.sha256(b"".join([json.dumps(cells).encode(), *extras])).hexdigest()

    @cached_property
    def exercises(self) -> list[Exercise]:
        return exercises(self.template.cells)

    @property
    def points(self) -> float:
        return sum(exercise.points for exercise in self.exercises)
