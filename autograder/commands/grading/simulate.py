"""Simulated students, whose answers come from the bank of samples."""

import random
from copy import deepcopy

import nbformat
from nbformat import NotebookNode

from autograder.course.folders import Lab
from autograder.files import write_whole
from autograder.lab.bank import samples
from autograder.lab.cells import grade_id, role

# They fit no question in particular, so that a new lab needs none of its own.
WRITTEN = (
    "A simulated answer: each member sees about $1 - 1/e$ of the rows, so their errors differ.",
    "A simulated answer: averaging $B$ members leaves a variance of $\\rho\\sigma^2$ or more.",
    "A simulated answer: a row's weight grows by $e^{\\alpha}$ each time that it is missed.",
)


def answered(released: NotebookNode, answers: dict[str, str]) -> NotebookNode:
    notebook = deepcopy(released)
    for cell in notebook.cells:
        if role(cell) in ("answer", "written"):
            cell.source = answers.get(grade_id(cell), cell.source)
    return notebook


def submission(lab: Lab, answers: dict[str, str]) -> str:
    return nbformat.writes(answered(nbformat.read(lab.notebook("release"), as_version=4), answers))


def hand_in(lab: Lab, student: str, answers: dict[str, str]) -> None:
    write_whole(lab.notebook("submitted", student), submission(lab, answers))


def random_answers(lab: Lab, rng: random.Random, chance_right: float) -> dict[str, str]:
    """Some mistakes are commoner than others in any class: here, those listed first."""
    answers, bank = {}, samples(lab.name)
    for exercise in lab.exercises:
        right = rng.random() < chance_right
        codes = [s.code for s in bank if (s.exercise, s.right) == (exercise.name, right)]
        if exercise.is_written and not codes:
            codes = list(WRITTEN)
        if codes:  # With no sample of that kind, the exercise is left blank.
            weights = [1 / rank for rank in range(1, len(codes) + 1)]
            answers[exercise.name] = rng.choices(codes, weights)[0]
    return answers
