"""A student's own copy of the labs. It adds what is missing, and overwrites nothing."""

from pathlib import Path

import nbformat

from autograder.errors import UserError
from autograder.files import new_folder, write_files, write_whole
from autograder.lab.release import student_notebook
from autograder.lab.shipped import lab_names, public_files, read_solution


def make_folder(folder: Path) -> None:
    """A folder that is all ours keeps itself out of any git repository around it."""
    if folder.exists() and not folder.is_dir():
        raise UserError(f"{folder} is a file. Name a folder.")
    folder.mkdir(parents=True, exist_ok=True)
    if not any(folder.iterdir()):
        write_whole(folder / ".gitignore", "*\n")


def make_workspace(folder: Path) -> list[str]:
    """Give a student each lab that they do not have, and return those labs."""
    make_folder(folder)
    added = []
    for lab in lab_names():
        if not (folder / lab).exists():
            with new_folder(folder / lab) as partial:
                write_files(partial, public_files(lab))
        if not (notebook := folder / lab / f"{lab}.ipynb").exists():
            write_whole(notebook, nbformat.writes(student_notebook(read_solution(lab))) + "\n")
            added.append(lab)
    return added
