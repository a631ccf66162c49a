"""Turns what a kernel reported into points, and into a notebook that is safe to show."""

import hashlib
import re
from dataclasses import asdict, dataclass, field, fields, replace
from typing import Any

from nbformat import NotebookNode, from_dict

from autograder.lab.cells import CHECK_CALL, exercise_of, grade_id, hidden_part, points, role
from autograder.lab.template import Template
from autograder.sandbox.job import Limits, Result, Step
from autograder.submission.inert import inert_cell_source, inert_outputs, pictures
from autograder.submission.rebuild import Rebuilt, is_own
from labkit.verdict import MARKS, Verdict

OUR_KEY = "ensemble_labs"
REACHES_FOR_CHECKS = re.compile(
    r"""^[^#\n]*(labkit\.(checking|checks)|(import |from |["'])autograder\b[."' \n])""", re.M
)
Run = list[tuple[Step, Result]]


@dataclass
class Scored:
    """`scores` has None for a cell that a person must mark. `answers` holds digests."""

    cells: list[NotebookNode] = field(default_factory=list)
    scores: dict[str, float | None] = field(default_factory=dict)
    answers: dict[str, str] = field(default_factory=dict)
    mistakes: list[dict[str, str]] = field(default_factory=list)
    attention: list[str] = field(default_factory=list)
    repairs: list[str] = field(default_factory=list)
    # What checks measured, such as an accuracy, by the test's grade_id.
    measures: dict[str, float] = field(default_factory=dict)

    def notebook(self, template: Template) -> dict[str, Any]:
        return template.notebook | {
            "cells": self.cells,
            "metadata": template.notebook.metadata | {OUR_KEY: {"format": 1}},
            "nbformat_minor": max(5, template.notebook.nbformat_minor),
        }


def score(rebuilt: Rebuilt, results: dict[Step, Result], limits: Limits) -> Scored:
    scored = Scored()
    images = pictures(rebuilt.files, rebuilt.attachments)
    for number, cell in enumerate(rebuilt.cells):
        run = [(step, result) for step, result in results.items() if step.cell == number]
        name, kind = grade_id(cell), role(cell)
        if kind in ("answer", "written"):
            text = " ".join(cell.source.split()) if kind == "written" else cell.source
            scored.answers[name] = hashlib.sha256(text.encode(errors="replace")).hexdigest()[:16]
        if kind == "test":
            _score_test(cell, run, limits, scored)
        elif points(cell):
            scored.scores[name] = 0 if name in rebuilt.unwritten else None
        if cell.cell_type == "code" and kind != "test" and run:
            cell.outputs = from_dict(_outputs(run[0][1], limits))
        if cell.cell_type == "markdown" and (kind == "written" or is_own(cell)):
            cell.source = inert_cell_source(cell.source, images)
        if kind != "demo" or run:
            scored.cells.append(cell)
    scored.attention = _doubts(rebuilt, results, scored)
    return scored


def _doubts(rebuilt: Rebuilt, results: dict[Step, Result], scored: Scored) -> list[str]:
    """Reasons why a person should look before this score counts."""
    tests = (cell for cell in scored.cells if role(cell) == "test")
    lost = {exercise_of(grade_id(c)) for c in tests if scored.scores[grade_id(c)] != points(c)}
    doubts = [
        f"`{name}` is defined in different ways, and the version that was graded lost points"
        for name in rebuilt.rivals
        if name in lost
    ]
    theirs = [
        cell.source
        for cell in rebuilt.cells
        if cell.cell_type == "code" and (is_own(cell) or role(cell) == "answer")
    ]
    theirs += [
        data.decode(errors="replace")
        for name, data in rebuilt.files.items()
        if name.endswith(".py") and not name.startswith("checks/")
    ]
    if any(map(REACHES_FOR_CHECKS.search, theirs)):
        doubts.append("its code reaches into the checks' own modules")
    if any(result.limit == "total-time" for result in results.values()):
        doubts.append("the notebook reached its time limit, so not all of it was run")
    return doubts


def _outputs(result: Result, limits: Limits) -> list[dict[str, Any]]:
    outputs = inert_outputs(result.outputs)
    if result.limit:
        outputs.append(
            {"output_type": "stream", "name": "stderr", "text": limits.describe(result.limit)}
        )
    return outputs


def _score_test(cell: NotebookNode, run: Run, limits: Limits, scored: Scored) -> None:
    name = grade_id(cell)
    halves = 2 if hidden_part(cell.source) else 1
    verdicts = [_verdict(step, result, limits) for step, result in run]
    verdict = next((v for v in verdicts if v.status != "passed"), verdicts[0])
    passed = len(verdicts) == halves and verdict.status == "passed"
    # As in nbgrader, an instructor's own test may end with a number, for partial credit.
    value = run[-1][1].value
    earned = value if value is not None and 0 <= value <= points(cell) else points(cell)
    scored.scores[name] = earned if passed else 0
    cell.metadata[OUR_KEY] = asdict(verdict)
    shown = {"output_type": "display_data", "metadata": {}}
    outputs: list[dict[str, Any]] = [
        shown | {"data": {"text/html": verdict.html(), "text/plain": verdict.text()}}
    ]
    if not passed:  # nbgrader's own tools take an error to mean that a test failed.
        error = {"output_type": "error", "ename": "NotPassed", "evalue": "", "traceback": []}
        outputs.append(error)
    cell.outputs = from_dict(outputs)
    if verdict.mistake:
        scored.mistakes.append(
            {"exercise": exercise_of(name), "name": verdict.mistake, "nudge": verdict.nudge}
        )


def _verdict(step: Step, result: Result, limits: Limits) -> Verdict:
    """A pass needs evidence: the code ran to its end, and each check in it reported a pass."""
    reported = [_trusted(raw, step) for raw in result.verdicts]
    failure = next((verdict for verdict in reported if verdict.status != "passed"), None)
    if result.ok and not failure and len(reported) >= len(CHECK_CALL.findall(step.code)):
        return reported[0] if reported else Verdict(step.exercise, "The test", "passed")
    if result.limit and not failure:
        name = "runs-too-long" if "time" in result.limit else f"{result.limit}-stop"
        title = f"The check of `{step.exercise}` could not finish"
        return Verdict(
            step.exercise, title, "failed", step.hidden, name, limits.describe(result.limit)
        )
    if failure and result.limit:
        return replace(failure, note=limits.describe(result.limit))
    return failure or Verdict(step.exercise, "The test did not run through", "failed", step.hidden)


def _trusted(raw: dict[str, Any], step: Step) -> Verdict:
    texts: dict[str, Any] = {f.name: str(raw.get(f.name, ""))[:2000] for f in fields(Verdict)}
    texts |= {"measure": None, "exercise": step.exercise, "hidden": False, "printed": ""}
    texts["status"] = texts["status"] if texts["status"] in MARKS else "failed"
    verdict = Verdict(**texts)
    return verdict.without_inputs() if step.hidden else verdict
