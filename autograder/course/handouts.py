"""A released assignment as one file, for an LMS."""

from pathlib import Path

from autograder.course import history
from autograder.course.folders import Lab
from autograder.course.releasing import is_released, read_release, stale_release
from autograder.course.workspace import handout_readme
from autograder.errors import UserError
from autograder.files import write_zip


def released_files(lab: Lab) -> dict[str, bytes]:
    if not is_released(lab.course, lab.source):
        raise UserError(stale_release(lab.name))
    return read_release(lab.course, lab.name)


def write_handout(lab: Lab, path: Path | None) -> Path:
    path = path or lab.course.root / "handouts" / f"{lab.name}.zip"
    files = {"README.txt": handout_readme(lab.name).encode()} if lab.is_lab else {}
    files |= released_files(lab)
    with lab.course.lock():  # A student may hand the whole folder back.
        history.keep(lab.course, lab.name, files)
    write_zip(path, {f"{lab.name}/{name}": content for name, content in files.items()})
    return path
