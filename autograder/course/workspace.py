"""A student's own copy of the labs, and how to begin. Their work is never touched."""

import math
from pathlib import Path

import nbformat

from autograder.errors import UserError
from autograder.files import write_whole
from autograder.lab.cells import points
from autograder.lab.release import student_notebook
from autograder.lab.shipped import lab_names, public_files, read_solution
from autograder.paths import PACKAGE

START_PAGE = "Start here.md"
# No news prompt and no instructor's tools, and Markdown opens as a page, not as its source.
JUPYTERLAB_SETTINGS = PACKAGE / "course" / "jupyterlab"

_WELCOME = """# Ensemble Labs

Click a lab to open it. Each stands alone, but this is a good order.

{labs}

In a lab, run the cells from the top with Shift+Enter. Its last cell sums up how far you have come.

**Coming back another day?** Your work is saved in this folder. Open the lab, click the cell where
you left off, and choose *Run → Run All Above Selected Cell*.
"""
_HOW_TO_OPEN = """How to open {lab}

1. Unzip the whole folder, and keep everything in it together.

2. You need Python 3.11 or later. In a terminal, go into the folder, and run:

       python3 -m venv .venv
       . .venv/bin/activate
       pip install jupyterlab numpy pandas scikit-learn matplotlib ipywidgets
       jupyter lab {lab}.ipynb

   On Windows, the first two lines are:

       py -m venv .venv
       .venv\\Scripts\\activate

3. The lab opens in your browser, and explains the rest. It needs no network.

When you come back, repeat only the second and the last line.
Hand in {lab}.ipynb, with any .py file of your own that it imports.
"""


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
    labs = {lab: read_solution(lab) for lab in lab_names()}
    added = [lab for lab in labs if not (folder / lab / f"{lab}.ipynb").exists()]
    for lab in added:
        # A new notebook needs today's labkit. It comes last, so an interrupted copy is made again.
        notebook = nbformat.writes(student_notebook(labs[lab])) + "\n"
        for name, content in (public_files(lab) | {f"{lab}.ipynb": notebook.encode()}).items():
            write_whole(folder / lab / name, content)
    if added or not (folder / START_PAGE).exists():
        write_whole(folder / START_PAGE, _start_page(labs))
    return added


def _start_page(labs: dict[str, nbformat.NotebookNode]) -> str:
    about = {lab: notebook.metadata.get("labkit", {}) for lab, notebook in labs.items()}
    lines = []
    for lab in sorted(labs, key=lambda lab: about[lab].get("place", math.inf)):
        title = labs[lab].cells[0].source.partition("\n")[0].lstrip("# ")
        worth = sum(map(points, labs[lab].cells))
        link = f"**[{title}]({lab}/{lab}.ipynb)** ({worth:g} points)"
        lines.append(f"- {link}<br>{about[lab].get('about', '')}")
    return _WELCOME.format(labs="\n".join(lines))


def handout_readme(lab: str) -> str:
    return _HOW_TO_OPEN.format(lab=lab)
