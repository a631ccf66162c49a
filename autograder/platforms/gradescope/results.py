"""Gradescope's results.json. All of it is plain text, since it quotes what students wrote."""

import json
from collections.abc import Iterator, Sequence
from typing import Any

from nbformat import NotebookNode

from autograder.judging.scored import OUR_KEY, Scored
from autograder.lab.cells import grade_id, is_marked_by_hand, points, role
from labkit.verdict import Verdict

Entry = dict[str, Any]

UNFINISHED = (
    "Grading did not finish, so this is not your score. Upload your notebook again. "
    "If you get this message twice, tell your instructor."
)
UNREADABLE = """This upload could not be graded: {problem}.

Open the notebook, see that it holds your answers, and save it. On Colab, choose File → Download → \
Download .ipynb. Then upload {name}.ipynb, with any .py file of your own that it imports."""
FIRST_LOOK = """{passed} of {count} visible checks passed.

These are the checks that are in your notebook. Your score comes from the same checks on other \
inputs too, and is shown when grades are published. A person marks what you wrote in words."""
HURRIED = (
    "For this first look, a cell was stopped after {quick:g} s. "
    "For your score it may take up to {full:g} s."
)


def document(output: str, tests: Sequence[Entry] = ()) -> str:
    total = sum(test.get("score", 0) for test in tests)
    shown = {"output": output, "output_format": "text", "stdout_visibility": "hidden"}
    return json.dumps(shown | {"score": total, "tests": list(tests)}, indent=1)


def unfinished() -> str:
    return document(UNFINISHED)


def first_look(visible: Scored, notes: list[str]) -> tuple[str, list[Entry]]:
    """What a student sees at once. No hidden input may have had a part in `visible`."""
    tests = [
        _entry(f"Visible check: {grade_id(cell)}", verdict, "visible")
        for cell, verdict in _verdicts(visible)
    ]
    passed = sum(test["status"] == "passed" for test in tests)
    summary = FIRST_LOOK.format(passed=passed, count=len(tests))
    return "\n\n".join([summary, *visible.repairs, *_errors(visible), *notes]), tests


def scores(scored: Scored) -> list[Entry]:
    return [
        _entry(grade_id(cell), verdict, "after_published")
        | {"score": scored.scores[grade_id(cell)], "max_score": points(cell)}
        for cell, verdict in _verdicts(scored)
        if not is_marked_by_hand(cell)
    ]


def for_staff(reasons: list[str]) -> list[Entry]:
    """Why `grade` would hold this score back. Students never see it."""
    entry = {"name": "Needs attention", "status": "failed", "visibility": "hidden"}
    return [entry | {"output": "\n".join(reasons), "output_format": "text"}] if reasons else []


def _entry(name: str, verdict: Verdict, visibility: str) -> Entry:
    status = "passed" if verdict.status == "passed" else "failed"
    shown = {"output": verdict.text(), "output_format": "text", "visibility": visibility}
    return {"name": name, "status": status} | shown


def _verdicts(scored: Scored) -> Iterator[tuple[NotebookNode, Verdict]]:
    tests = (cell for cell in scored.cells if role(cell) == "test")
    return ((cell, Verdict(**cell.metadata[OUR_KEY])) for cell in tests)


def _errors(scored: Scored, most: int = 5) -> list[str]:
    """An error in a cell above may be why a check failed, and Gradescope shows no cell's output."""
    outputs = (
        output
        for cell in scored.cells
        if role(cell) != "test"
        for output in cell.get("outputs", ())
    )
    errors = ("\n".join(one.traceback).strip() for one in outputs if one.output_type == "error")
    return [f"A cell stopped with an error:\n{error}" for error in errors][:most]
