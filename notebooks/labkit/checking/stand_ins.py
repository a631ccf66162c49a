"""Lets an answer be judged apart from the earlier answers that it calls.

A stand-in looks its results up in a table. It holds no formula, so it solves nothing.
"""

import json
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np

from labkit.checking.showing import as_numbers
from labkit.checking.subject import StandIn
from labkit.checking.suite import Suite, loading
from labkit.checking.tables import mark
from labkit.checking.trial import Trial

# Each row is a call's arguments, by name and in order, and then its result.
Table = Iterable[tuple[dict[str, Any], Any]]

# Wide enough for an epsilon guard or a numerical line search; far below any gap between rows.
TOLERANCE = 1e-3
REFERENCES = "recorded/references.json"


def with_stand_ins(trial: Trial, attempt: Callable[[], None], **tables: Table) -> None:
    """Make the attempt. If it fails, the check runs again as if the earlier answers were right."""
    for name, table in tables.items():
        rows = list(table)
        calls = {
            "parameters": list(rows[0][0]),
            "rows": [(list(map(argument_mark, given.values())), result) for given, result in rows],
        }
        trial.stand_ins[name] = partial(recorded_stand_in, calls)
    attempt()


def stand_in(exercise: str) -> Callable[[Callable[[], StandIn]], Callable[[], StandIn]]:
    """Give the lab a maker of stand-ins for an exercise whose results no table can hold."""

    def add(make: Callable[[], StandIn]) -> Callable[[], StandIn]:
        loading().stand_ins[exercise] = make
        return make

    return add


def argument_mark(value: Any) -> float:
    """A list is not the array that a contract promises, and an error of 0 is not a small one."""
    is_zero = isinstance(value, float) and value == 0
    return mark(value) + isinstance(value, list | tuple) + is_zero


def recorded_stand_in(calls: dict[str, Any], /, *args: Any, **kwargs: Any) -> Any:
    names = calls["parameters"]
    given = dict(zip(names, args)) | kwargs
    if len(args) + len(kwargs) != len(names) or set(given) != set(names):
        return None
    marks = np.array([argument_mark(given[name]) for name in names])
    gaps = abs(np.array([known for known, _ in calls["rows"]]) - marks).max(axis=1)
    return calls["rows"][gaps.argmin()][1] if gaps.min() <= TOLERANCE else None


def reference_stand_in(suite: Suite, name: str, /, *args: Any, **kwargs: Any) -> Any:
    """Grading has the lab's private files, so there the reference answers what no table holds."""
    function = _references(suite.private).get(name) if suite.private else None
    arrays = [as_numbers(value) for value in (*args, *kwargs.values())]
    # The arguments come from the student, so the work that they can cause is bounded.
    if function and all(array is not None and array.size <= 2000 for array in arrays):
        with suppress(Exception):
            return function(*args, **kwargs)
    return None


def _references(private: Path) -> dict[str, Any]:
    path = private / REFERENCES
    return _defined(path, path.stat().st_mtime_ns) if path.exists() else {}


@cache
def _defined(path: Path, version: int) -> dict[str, Any]:
    namespace: dict[str, Any] = {}
    exec("\n".join(json.loads(path.read_text(encoding="utf-8"))), namespace)
    return namespace
