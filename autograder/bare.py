"""Runs a lab's checks on answers that we trust, in this process, with no notebook around them."""

import linecache
from collections.abc import Iterator
from functools import cache
from typing import Any

from nbformat import NotebookNode

from autograder.checks import hidden
from autograder.lab.cells import CHECK_CALL, exercise_of, grade_id, role
from autograder.lab.shipped import read_solution
from labkit.checking import visible
from labkit.checking.isolation import isolated
from labkit.checking.judge import judge
from labkit.verdict import Verdict


@cache
def lab_cells(lab: str) -> list[NotebookNode]:
    return read_solution(lab).cells


def reference_answers(lab: str) -> dict[str, str]:
    return {grade_id(cell): cell.source for cell in lab_cells(lab) if role(cell) == "answer"}


def load(lab: str, answers: dict[str, str] | None = None) -> dict[str, Any]:
    """The lab's variables after its set-up and answer cells, `answers` replacing the reference."""
    namespace: dict[str, Any] = {"__name__": "__main__"}
    for cell in lab_cells(lab):
        if role(cell) in ("setup", "answer"):
            code = (answers or {}).get(grade_id(cell), cell.source)
            filename = f"<cell {cell.id}>"
            linecache.cache[filename] = (len(code), None, code.splitlines(True), filename)
            with isolated():
                exec(compile(code, filename, "exec"), namespace)
    return namespace


def run_checks(
    lab: str, namespace: dict[str, Any], exercise: str | None = None
) -> Iterator[tuple[str, Verdict]]:
    """Each test cell's grade_id, with its first verdict that is no pass or else its last."""
    for cell in lab_cells(lab):
        if role(cell) == "test" and exercise in (None, exercise_of(grade_id(cell))):
            for package, name, prop in CHECK_CALL.findall(cell.source):
                registry = visible if package == "labkit" else hidden
                verdict = judge(registry.checks[name, prop], namespace)
                if verdict.status != "passed":
                    break
            yield grade_id(cell), verdict
