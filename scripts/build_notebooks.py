"""Regenerate notebooks/ from solutions/. Give lab names to regenerate only those."""

import shutil
import sys
from pathlib import Path

import nbformat

from autograder.files import write_files
from autograder.lab.release import student_notebook
from autograder.lab.shipped import lab_names, own_files, read_solution

NOTEBOOKS = Path(__file__).resolve().parent.parent / "notebooks"

if __name__ == "__main__":
    for lab in sys.argv[1:] or lab_names():
        shutil.rmtree(NOTEBOOKS / lab, ignore_errors=True)
        (NOTEBOOKS / lab).mkdir()
        write_files(NOTEBOOKS / lab, own_files(lab))
        nbformat.write(student_notebook(read_solution(lab)), NOTEBOOKS / lab / f"{lab}.ipynb")
        print(f"Wrote notebooks/{lab}")
