"""A simulated class, taken through the real pipeline from release to report."""

import random
from pathlib import Path

from autograder.commands.grading.batch import grade
from autograder.commands.grading.simulate import hand_in, random_answers, submission
from autograder.course.folders import Course, Lab
from autograder.course.scaffold import make_course
from autograder.errors import UserError
from autograder.files import write_whole
from autograder.lab.shipped import lab_names
from autograder.marking.sharing import write_pages
from autograder.pages.report import write_report
from autograder.submission.reading import read_folder

# How likely each is to get an exercise right. The last hands in the lab untouched.
CLASS = {"student01": 1, "student02": 0.7, "student03": 0.5, "student04": 0.3, "student05": None}
MARKER = ".demo"


def run_demo(folder: Path) -> None:
    if folder.is_dir() and any(folder.iterdir()) and not (folder / MARKER).exists():
        raise UserError(f"{folder} already holds something else. Give the demo a new folder.")
    print(f"Making a course in {folder}, with {len(CLASS)} simulated students...", flush=True)
    make_course(folder)
    write_whole(folder / MARKER, "Made by `ensemble-labs demo`.\n")
    course = Course.at(folder)
    print(f"\n{'Points for code':24}{''.join(f'{student:>11}' for student in CLASS)}")
    for name in lab_names():
        lab = course.lab(name)
        # Our own answers may run anywhere. Anything that someone else put here must be contained.
        course.config.Grading.allow_uncontained = _hand_in_all(lab)
        coded = {
            cell: worth
            for e in lab.exercises
            if not e.is_written
            for cell, worth in e.cells.items()
        }
        marks = [one.marks for one in grade(lab, list(CLASS)).standings]
        scores = [
            f"{sum(m.scores[c] for c in coded):g}/{sum(coded.values()):g}" if m else "-"
            for m in marks
        ]
        print(f"{name:24}{''.join(f'{score:>11}' for score in scores)}", flush=True)
        report = write_report(lab)
        write_pages(lab, ["marker 1"])
    print(
        "\nstudent01 is always right, student05 left every lab blank, and the rest made mistakes."
    )
    print(f"Feedback, for example: {lab.notebook('feedback', 'student03').with_suffix('.html')}")
    print(f"Class reports, for example: {report}")
    if pages := sorted((course.root / "marking").glob("*.html")):
        print(f"To mark written answers, open this page in a browser: {pages[0]}")


def _hand_in_all(lab: Lab) -> bool:
    """Hand in for whoever has not. Return whether every submission is as we would write it."""
    all_ours = True
    for student, chance in CLASS.items():
        rng = random.Random(f"{lab.name} {student}")
        answers = {} if chance is None else random_answers(lab, rng, chance)
        if not lab.path("submitted", student).exists():
            hand_in(lab, student, answers)
        ours = {f"{lab.name}.ipynb": submission(lab, answers).encode()}
        all_ours &= read_folder(lab.path("submitted", student)) == ours
    return all_ours
