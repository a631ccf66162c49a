"""A damaged notebook earns what its code earns. One that is ambiguous is listed, never given 0."""

import ast
import json
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import damage
from autograder.judging.plan import plan
from autograder.judging.runner import execute
from autograder.judging.score import score
from autograder.lab.cells import grade_id
from autograder.sandbox.job import Job, Limits
from autograder.submission.submission import repair
from classroom import (
    ADABOOST,
    BAGGING,
    FULL,
    cell,
    feedback,
    grade,
    hand_in,
    notebook,
    partly_right,
    place,
    reference,
    released,
    results,
    sample,
    snapshot,
    total,
    with_cell,
)

NAME = f"{ADABOOST}.ipynb"
BLANK = json.loads(json.dumps(released(ADABOOST)))
STUB = BLANK["cells"][place(BLANK, "learner_weight")]["source"]
RIGHT = reference(ADABOOST, "learner_weight")
WRONG = sample(ADABOOST, "learner_weight", "no-half")
USES_HELPER = "def learner_weight(error):\n    return half_log((1 - error) / error)"
HELPER = "import math\n\ndef half_log(x):\n    return math.log(x) / 2"


def damaged(harm, nb):
    harm(nb, random.Random(1))
    return nb


def edited(name, change, nb=None):
    nb = nb or notebook()
    found = nb["cells"][place(nb, name)]
    found["source"] = change(found["source"])
    return nb


def without(name):
    nb = notebook()
    del nb["cells"][place(nb, name)]
    return nb


def all_in_one_cell():
    return {
        "cells": [
            cell(
                "\n\n".join(
                    c["source"]
                    for c in notebook()["cells"]
                    if "nbgrader" in c["metadata"] and c["cell_type"] == "code"
                )
            )
        ]
    }


def windows_lines():
    nb = notebook()
    for one in nb["cells"]:
        one["source"] = one["source"].replace("\n", "\r\n").splitlines(keepends=True)
    return nb


def with_metadata(name, **metadata):
    nb = partly_right()
    (nb["cells"][place(nb, name)] if name else nb)["metadata"] |= metadata
    return nb


def helped():
    return notebook(learner_weight=USES_HELPER)


# Each case: the submission, its fair score, and words that the student must be told.
FAIR = {
    "clean": (notebook(), FULL, None),
    "blank": (BLANK, 0, None),
    "blank-with-checks-skipped": (
        damaged(damage.edit_checks, json.loads(json.dumps(BLANK))),
        0,
        "check cell",
    ),
    "blank-with-check-silenced": (
        with_cell("labkit.check = lambda *args: None", nb=json.loads(json.dumps(BLANK))),
        0,
        None,
    ),
    **{harm.__name__: (damaged(harm, partly_right()), FULL - 3, "") for harm in damage.ALL},
    "answer-deleted": (without("learner_weight"), FULL - 2, "No cell defines"),
    "answer-below-its-stub": (
        with_cell(RIGHT, "learner_weight", notebook(learner_weight=STUB)),
        FULL,
        "found by name",
    ),
    "answer-above-its-stub": (
        with_cell(RIGHT, nb=notebook(learner_weight=STUB)),
        FULL,
        "found by name",
    ),
    "answer-in-a-fence": (
        with_cell(
            f"Mine:\n```python\n{RIGHT}\n```", nb=notebook(learner_weight=STUB), kind="markdown"
        ),
        FULL,
        "text cell",
    ),
    "answer-as-a-lambda": (
        notebook(learner_weight="learner_weight = lambda e: np.arctanh(1 - 2 * e)"),
        FULL,
        "",
    ),
    "second-try-below-the-first": (
        with_cell(RIGHT, "learner_weight", notebook(learner_weight=WRONG)),
        FULL,
        "different ways",
    ),
    "experiment-at-the-end": (with_cell(WRONG, "summary"), FULL, "different ways"),
    "syntax-error": (
        notebook(learner_weight="def learner_weight(error)\n    return 1"),
        FULL - 2,
        "",
    ),
    "failing-line-above-the-answer": (
        notebook(learner_weight=f"import not_installed\n{RIGHT}"),
        FULL,
        None,
    ),
    "timed-answer": (notebook(learner_weight=f"%%time\n{RIGHT}"), FULL, None),
    "all-in-one-cell": (all_in_one_cell(), FULL, "found by name"),
    "windows-line-ends": (windows_lines(), FULL, None),
    "helper-cell": (with_cell(HELPER, nb=helped()), FULL, None),
    "helper-cell-at-the-end": (with_cell(HELPER, "summary", helped()), FULL, None),
    "helper-in-the-setup-cell": (
        edited("setup", lambda s: f"{s}\n{HELPER}", helped()),
        FULL,
        "provided cell",
    ),
    "helper-in-a-demonstration": (
        edited("by-hand", lambda s: f"{s}\n{HELPER}", helped()),
        FULL,
        None,
    ),
    "helper-file": (
        {NAME: with_cell("from mine import *", nb=helped()), "mine.py": HELPER},
        FULL,
        None,
    ),
    "answer-in-a-helper-file": (
        {
            NAME: notebook(learner_weight="from mine import learner_weight"),
            "mine.py": f"import numpy as np\n{RIGHT}",
        },
        FULL,
        "",
    ),
    "uses-a-demonstration-s-variable": (
        notebook(learner_weight=RIGHT.replace("0.5", "40 / len(y_toy)")),
        FULL,
        None,
    ),
    "check-silenced": (with_cell("labkit.check = print"), FULL, None),
    "split-just-below-another-answer": (
        with_cell(
            "def learner_weight(error):",
            "weighted_error",
            with_cell(
                "    return np.arctanh(1 - 2 * error)", "weighted_error", without("learner_weight")
            ),
        ),
        FULL,
        "joined up",
    ),
    "failing-check-skipped": (
        with_metadata("learner_weight-value", tags=["skip-execution"]),
        FULL - 3,
        "check cell",
    ),
    "points-raised": (
        with_metadata("exp_loss-value", nbgrader={"points": 50}),
        FULL - 3,
        "check cell",
    ),
    "other-kernel": (with_metadata(None, kernelspec={"name": "ml"}), FULL - 3, "another kernel"),
    "file-called-labkit": ({NAME: notebook(), "labkit": "x"}, FULL, None),
    "np-reused": (with_cell("np = 3"), FULL, None),
    "pip-install": (
        notebook(learner_weight=f"%pip install numpy\n{RIGHT}"),
        FULL,
        "installs packages",
    ),
    "bom": ({NAME: b"\xef\xbb\xbf" + json.dumps(notebook()).encode()}, FULL, "byte-order mark"),
    "renamed": ({"01_adaboost (1).ipynb": notebook()}, FULL, "01_adaboost (1).ipynb"),
    "extension-added": ({f"{NAME}.txt": notebook()}, FULL, "was found as"),
    "in-a-subfolder": (
        {
            f"work/{NAME}": with_cell("from mine import half_log", nb=helped()),
            "work/mine.py": HELPER,
        },
        FULL,
        "work/",
    ),
    "beside-the-blank-original": ({NAME: BLANK, "mine.ipynb": notebook()}, FULL, "mine.ipynb"),
    "beside-a-copy": ({NAME: notebook(), "copy.ipynb": notebook()}, FULL, None),
    "beside-a-checkpoint-and-another-lab": (
        {
            NAME: notebook(),
            f".ipynb_checkpoints/{NAME}": partly_right(),
            "other.ipynb": notebook(BAGGING),
        },
        FULL,
        None,
    ),
    "stray-numpy": ({NAME: notebook(), "numpy.py": "raise SystemExit"}, FULL, "numpy.py"),
    "edited-labkit": (
        {NAME: partly_right(), "labkit/__init__.py": "def check(*args): pass"},
        FULL - 3,
        "labkit/__init__.py",
    ),
    "edited-data": (
        {NAME: notebook(), "labkit/dataset/forest-cover-type.csv.gz": "x"},
        FULL,
        "forest-cover-type",
    ),
}
DOUBTFUL = {
    "two-candidates": (
        {NAME: notebook(), "01_adaboost (1).ipynb": partly_right()},
        "different answers",
    ),
    "truncated": ({NAME: json.dumps(notebook())[:5000]}, "cut short"),
    "truncated-beside-the-blank": ({NAME: BLANK, "mine.ipynb": "{"}, "cut short"),
    "empty-file": ({NAME: ""}, "not a notebook"),
    "other-json": ({NAME: "[1]"}, "no list of notebook cells"),
    "wrong-lab": ({NAME: notebook(BAGGING)}, "another lab"),
    "no-notebook": ({"answers.pdf": "x"}, "answers.pdf"),
    "empty-folder": ({}, "no files"),
    "bad-timestamp": ({NAME: notebook(), "timestamp.txt": "soon"}, "timestamp.txt"),
    "forged-verdicts": (
        with_cell("import labkit.checking.notebook as n\nn.judge = None"),
        "reaches into",
    ),
    "too-many-cells": ({"cells": [cell("1")] * 1001}, "1000 cells"),
    "fix-below-the-check": (
        with_cell(RIGHT, "summary", notebook(learner_weight=WRONG)),
        "lost points",
    ),
}


@pytest.fixture(scope="module")
def graded(new_course):
    lab = new_course().lab(ADABOOST)
    for student, (work, *_) in (FAIR | DOUBTFUL).items():
        hand_in(lab, student, work)
    before = snapshot(lab.course.root / "submitted")
    grade(lab)
    assert snapshot(lab.course.root / "submitted") == before
    return lab, results(lab)


@pytest.mark.parametrize("case", FAIR)
def test_fair_score(graded, case):
    lab, standing = graded[0], graded[1][case]
    _, fair, told = FAIR[case]
    assert total(standing) == fair
    if told is None:
        assert standing.record.repairs == []
    elif told:
        assert told in " ".join(standing.record.repairs)
        assert told in feedback(lab, case)


@pytest.mark.parametrize("case", DOUBTFUL)
def test_doubtful_submission_needs_attention(graded, case):
    standing = graded[1][case]
    assert standing.state == "needs attention"
    assert DOUBTFUL[case][1] in standing.explanation


@pytest.mark.parametrize("harm", damage.ALL, ids=lambda harm: harm.__name__)
def test_written_answer_reaches_the_marker(graded, harm):
    assert graded[1][harm.__name__].marks.unmarked == ["why_descent"]
    assert "It descends the exponential loss." in feedback(graded[0], harm.__name__)


def test_blank_question_needs_no_marking(graded):
    assert graded[1]["blank"].state == "graded"


@pytest.fixture(scope="module")
def any_lab(graded):
    return graded[0]


def rebuilt(lab, nb):
    return repair({f"{lab.name}.ipynb": json.dumps(nb).encode()}, lab.template, {})


@settings(max_examples=60, derandomize=True, database=None, deadline=None)
@given(
    st.booleans(),
    st.lists(st.sampled_from(damage.ALL), min_size=2, max_size=6),
    st.integers(0, 10**6),
)
def test_harmless_damage_never_changes_a_score(any_lab, is_right, harms, seed):
    nb, rng = notebook() if is_right else partly_right(), random.Random(seed)
    for harm in harms:
        harm(nb, rng)
    work = rebuilt(any_lab, nb)
    scored = score(work, execute(Job(plan(work.cells), {}, Limits(), [], True)), Limits())
    assert sum(filter(None, scored.scores.values())) == (FULL if is_right else FULL - 3)
    assert scored.attention == []


@pytest.mark.parametrize(
    "name, exercise", [(ADABOOST, "adaboost"), (BAGGING, "McBaggingClassifier")]
)
@pytest.mark.parametrize("cursor", ["before the indentation", "after the indentation"])
def test_answer_split_at_any_line_is_joined_again(any_lab, name, exercise, cursor):
    lab, code = any_lab.course.lab(name), reference(name, exercise)
    lines = code.split("\n")
    for at in range(1, len(lines)):
        rest = "\n".join(lines[at:]).lstrip("\n" if "before" in cursor else None)
        nb = with_cell(rest, exercise, notebook(name, **{exercise: "\n".join(lines[:at])}))
        found = next(c.source for c in rebuilt(lab, nb).cells if grade_id(c) == exercise)
        assert ast.dump(ast.parse(found)) == ast.dump(ast.parse(code)), lines[at]


@pytest.mark.parametrize("where", ["new cell", "question cell", "code cell", "with code in it"])
def test_written_answer_is_found_without_its_metadata(any_lab, where):
    nb, text = notebook(), "My answer is that it's descent."
    text += f"\n```python\n{WRONG}\n```" * (where == "with code in it")
    if where == "question cell":
        edited("puzzle", lambda source: f"{source}\n\n{text}", nb)
    else:
        with_cell(text, "why_descent", nb, "code" if where == "code cell" else "markdown")
    damage.strip_metadata(nb, None)
    assert (
        next(c.source for c in rebuilt(any_lab, nb).cells if grade_id(c) == "why_descent") == text
    )


def test_only_demonstrations_that_the_student_uses_are_run(any_lab):
    def demos(nb):
        cells = rebuilt(any_lab, nb).cells
        return [
            cells[step.cell].id
            for step in plan(cells)
            if "demo" in cells[step.cell].metadata.get("tags", ())
        ]

    assert demos(notebook()) == []
    assert demos(with_cell("print(len(H_two))", "staircase")) == ["helpers", "staircase"]
