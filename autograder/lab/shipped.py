"""The labs that ship with the product. They are found by looking, not listed by hand."""

import shutil
from pathlib import Path

import nbformat

from autograder.paths import SOLUTIONS


def lab_names() -> list[str]:
    return sorted(
        path.stem for path in SOLUTIONS.glob("*/*.ipynb") if path.stem == path.parent.name
    )


def solution_path(lab: str) -> Path:
    return SOLUTIONS / lab / f"{lab}.ipynb"


def read_solution(lab: str) -> nbformat.NotebookNode:
    return nbformat.read(solution_path(lab), as_version=4)


def add_labkit(folder: Path) -> None:
    """Copy labkit and the data into a lab's folder, which then needs nothing of ours installed."""
    from labkit import data  # Not at the top: most commands have no need of scikit-learn.

    ignore = shutil.ignore_patterns("__pycache__", "dataset", ".ipynb_checkpoints")
    shutil.copytree(Path(data.__file__).parent, folder / "labkit", ignore=ignore)
    shutil.copytree(data.data_folder(), folder / "labkit" / "dataset")
