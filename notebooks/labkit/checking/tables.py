"""Recorded tables: a check's inputs, the right results, and a mark for each known mistake.

A table holds values and no formula, so students may have it. `autograder.lab.recording` writes it.
"""

import json
import zlib
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from labkit.checking.parts import Inputs
from labkit.checking.showing import as_list, as_numbers
from labkit.checking.subject import Outcome
from labkit.verdict import Mistake

# Marks have four decimals, and one mistake written two ways differs by far less than this.
MARK_TOLERANCE = 3e-4
# Added to the mark of an error, of None, and of a result with `nan` or `inf` in it.
VOID, FEWEST_WRONG_VALUES = 1e6, 3
DEEPEST, MOST_ITEMS = 4, 60


@dataclass
class Case:
    """`traits` are true of these inputs. `choices` lists each entry's right values, if tied."""

    inputs: Inputs
    expected: Any = None
    working: str = ""
    traits: list[str] = field(default_factory=list)
    choices: list[list[float]] = field(default_factory=list)

    def untied(self, value: Any) -> Any:
        """`value`, with the reference's choice in place of any other fair choice."""
        if not self.choices:
            return value
        if isinstance(self.expected, dict):  # A driver's report.
            plain = Case(self.inputs, self.expected["returned"], choices=self.choices)
            is_report = isinstance(value, dict)
            return value | {"returned": plain.untied(value["returned"])} if is_report else value
        array = as_numbers(value)
        if array is None or array.shape != np.shape(self.expected):
            return value
        entries = zip(array.flat, np.ravel(self.expected), self.choices)
        same = [ours if min(abs(x - c) for c in fair) < 1e-3 else x for x, ours, fair in entries]
        return np.reshape(same, array.shape)

    def mark(self, outcome: Outcome) -> float:
        if outcome.error:
            return VOID + mark(str(outcome.error))
        return VOID * _is_void(outcome.value) + mark(self.untied(outcome.value))


@dataclass
class Table:
    """`cases` run from small to large. `stand_ins` holds earlier exercises' recorded calls.

    `variations` are like mistakes, but are the right results for an argument that was changed.
    """

    cases: list[Case]
    mistakes: list[tuple[Mistake, list[float]]] = field(default_factory=list)
    variations: list[tuple[Mistake, list[float]]] = field(default_factory=list)
    stand_ins: dict[str, dict[str, Any]] = field(default_factory=dict)

    def mistakes_like(self, marks: list[float], failed: Sequence[bool] = ()) -> set[Mistake]:
        """The known mistakes that give what the answer gave, on every one of the cases.

        One way of writing a mistake raises where another gives `nan` or None. Those count as the
        same, for an answer that has `failed` often enough with real numbers.
        """
        ours = np.array(marks)
        is_void = ours > VOID / 2
        is_telling = np.sum(np.logical_and(failed or False, ~is_void)) >= FEWEST_WRONG_VALUES
        return {
            mistake
            for mistake, known in self.mistakes
            if (
                (abs(ours - known) <= MARK_TOLERANCE)
                | (is_telling & is_void & (np.array(known) > VOID / 2))
            ).all()
        }


def mark(value: Any, depth: int = DEEPEST) -> float:
    """One number that stands for a value. Values that are close get marks that are close."""
    if isinstance(value, dict):
        value = list(value.values())
    array, items = as_numbers(value), as_list(value)
    if array is not None:
        flat = np.arcsinh(np.nan_to_num(array.ravel(), nan=-77.7, posinf=1e9, neginf=-1e9))
        return _mark_of_text(str(array.shape)) + float(flat @ _weights(flat.size))
    if items is not None and depth:
        marks = [mark(item, depth - 1) for item in items[:MOST_ITEMS]]
        return len(items) + float(marks @ _weights(len(marks)))
    return _mark_of_text(value if isinstance(value, str) else str(value is None))


def _is_void(value: Any, depth: int = DEEPEST) -> bool:
    if (array := as_numbers(value)) is not None:
        return not np.isfinite(array).all()
    items = list(value.values()) if isinstance(value, dict) else as_list(value) or []
    inner = (_is_void(item, depth - 1) for item in items[:MOST_ITEMS] if item is not None)
    return value is None or (depth > 0 and any(inner))


def _weights(size: int) -> np.ndarray:
    # No whole multiples of these cancel, so swapping or shifting entries changes the mark.
    return 0.5 + np.sin(np.arange(1.0, size + 1) ** 2) ** 2


def _mark_of_text(text: str) -> float:
    return zlib.crc32(text.encode(errors="replace")) % 10_007 / 1000


def table_path(folder: Path, exercise: str, prop: str) -> Path:
    return folder / "recorded" / f"{exercise}-{prop}.json"


def read_table(path: Path) -> Table:
    def revive(data: dict[str, Any]) -> Any:
        if "array" in data:
            return np.array(data["array"])
        return tuple(data["tuple"]) if "tuple" in data else data

    data = json.loads(path.read_text(encoding="utf-8"), object_hook=revive)
    return Table(
        cases=[Case(**case) for case in data["cases"]],
        mistakes=[(Mistake(name, nudge), marks) for name, nudge, marks in data["mistakes"]],
        variations=[(Mistake(name, nudge), marks) for name, nudge, marks in data["variations"]],
        stand_ins={calls["name"]: calls for calls in data["stand_ins"]},
    )
