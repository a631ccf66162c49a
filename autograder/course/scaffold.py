"""Makes workspaces, courses and handouts. It adds what is missing, and overwrites nothing."""

import logging
import shutil
from pathlib import Path

import nbformat
from nbgrader.converters import GenerateAssignment, NbGraderException

from autograder.course.folders import CONFIG_FILE, Course, Lab
from autograder.errors import UserError
from autograder.files import new_folder, write_whole, write_zip
from autograder.lab.cells import visible_part
from autograder.lab.release import student_notebook
from autograder.lab.shipped import add_labkit, lab_names, read_solution, solution_path
from autograder.paths import PACKAGE
from autograder.submission.reading import read_folder

STOCK_CONFIG = PACKAGE / "course" / "config.txt"


def _make_folder(folder: Path) -> None:
    """A folder that is all ours keeps itself out of any git repository around it."""
    if folder.exists() and not folder.is_dir():
        raise UserError(f"{folder} is a file. Name a folder.")
    folder.mkdir(parents=True, exist_ok=True)
    if not any(folder.iterdir()):
        write_whole(folder / ".gitignore", "*\n")


def make_workspace(folder: Path) -> list[str]:
    """Give a student each lab that they do not have, and return those labs."""
    _make_folder(folder)
    added = []
    for lab in lab_names():
        if not (folder / lab).exists():
            with new_folder(folder / lab) as partial:
                add_labkit(partial)
        if not (notebook := folder / lab / f"{lab}.ipynb").exists():
            write_whole(notebook, nbformat.writes(student_notebook(read_solution(lab))) + "\n")
            added.append(lab)
    return added


def make_course(folder: Path, labs: list[str] | None = None) -> list[str]:
    """Give a course each lab that it does not have, ready to release, and return those labs."""
    _make_folder(folder)
    if not (folder / CONFIG_FILE).exists():
        write_whole(folder / CONFIG_FILE, STOCK_CONFIG.read_bytes())
        (folder / "exchange").mkdir(exist_ok=True)
    course = Course.at(folder)
    if "autograder.plugins" not in str(course.config.Autograde.get("exporter_class")):
        lines = [
            line
            for line in STOCK_CONFIG.read_text().splitlines()
            if "plugins" in line or "force" in line
        ]
        raise UserError(
            f"Add these lines to {folder / CONFIG_FILE}, and run this again:\n" + "\n".join(lines)
        )
    added = []
    for lab in labs or lab_names():
        if not course.path("source", lab).exists():
            with new_folder(course.path("source", lab)) as partial:
                shutil.copyfile(solution_path(lab), partial / f"{lab}.ipynb")
                add_labkit(partial)
        if course.has_lab(lab) and not course.lab(lab).notebook("release").exists():
            course.folders.assignment_id = lab
            log = logging.getLogger(__name__)  # Its errors reach the terminal, and its chatter not.
            try:
                GenerateAssignment(
                    course.folders, config=course.config, force=True, log=log
                ).start()
            except NbGraderException:
                raise UserError(
                    f"nbgrader could not generate {lab}, for the reason above."
                ) from None
            added.append(lab)
    return added


def write_handout(lab: Lab, path: Path | None) -> Path:
    path = path or lab.course.root / "handouts" / f"{lab.name}.zip"
    files = read_folder(lab.path("release"))
    released = (
        nbformat.reads(files[name], 4).cells if (name := f"{lab.name}.ipynb") in files else []
    )
    wanted = {visible_part(cell.source).strip() for cell in lab.template.cells}
    if not wanted <= {cell.source.strip() for cell in released}:
        raise UserError(
            f"release/{lab.name} is missing, or is not what source/{lab.name} generates. "
            f"Run `nbgrader generate_assignment {lab.name} --force` first."
        )
    write_zip(path, {f"{lab.name}/{name}": content for name, content in files.items()})
    return path
