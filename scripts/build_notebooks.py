"""Regenerate notebooks/ from solutions/. Give lab names to regenerate only those."""

import sys
from pathlib import Path

import nbformat

from autograder.lab.release import student_notebook
from autograder.lab.shipped import lab_names, read_solution

NOTEBOOKS = Path(__file__).resolve().parent.parent / "notebooks"

if __name__ == "__main__":
    for lab in sys.argv[1:] or lab_names():
        (NOTEBOOKS / lab).mkdir(exist_ok=True)
        nbformat.write(student_notebook(read_solution(lab)), NOTEBOOKS / lab / f"{lab}.ipynb")
        print(f"Wrote notebooks/{lab}/{lab}.ipynb")
