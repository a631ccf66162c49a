"""Makes courses and handouts. It adds what is missing, and overwrites nothing."""

import shutil
from pathlib import Path

import nbformat

from autograder.course.folders import Course, Lab
from autograder.course.layout import CONFIG_FILE
from autograder.course.releasing import generate
from autograder.course.workspace import make_folder
from autograder.errors import UserError
from autograder.files import new_folder, write_files, write_whole, write_zip
from autograder.lab.cells import visible_part
from autograder.lab.shipped import lab_names, private_files, public_files, solution_path
from autograder.paths import PACKAGE
from autograder.submission.reading import read_folder

STOCK_CONFIG = PACKAGE / "course" / "config.txt"


def make_course(folder: Path, labs: list[str] | None = None) -> list[str]:
    """Give a course each lab that it does not have, ready to release, and return those labs."""
    make_folder(folder)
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
                write_files(partial, public_files(lab))
                write_files(course.root / "private" / lab, private_files(lab))
        if course.has_lab(lab) and not course.lab(lab).notebook("release").exists():
            generate(course, lab)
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
