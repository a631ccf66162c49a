"""Mistakes that nobody has to write: the right answer, given an argument that has been changed.

What is said of one is true of any code that gives its results, however that was written.
"""

from collections.abc import Callable, Iterator
from itertools import combinations
from typing import Any

import numpy as np

from labkit.checking.parts import Inputs
from labkit.verdict import Mistake

Change = Callable[[Any], Any]

OF_ANY: dict[str, Change] = {
    "with the opposite sign": lambda a: -a,
    "doubled": lambda a: 2 * a,
    "halved": lambda a: a / 2,
    "without its sign": abs,
    "squared": lambda a: a * a,
    "plus 1": lambda a: a + 1,
    "minus 1": lambda a: a - 1,
    "taken from 1": lambda a: 1 - a,
    "cut down to whole numbers": lambda a: np.trunc(a) if np.asarray(a).dtype == float else a,
    "raised to 0 where it is negative": lambda a: np.maximum(a, 0),
    "held between −5 and 5": lambda a: np.clip(a, -5, 5),
    "set to 0": lambda a: 0 * a,
    "set to 1": lambda a: 0 * a + 1,
}
OF_A_NUMBER: dict[str, Change] = {
    "under a square root": np.sqrt,
    "capped at ½": lambda a: min(a, 0.5),
}
OF_AN_ARRAY: dict[str, Change] = {
    "sorted": np.sort,
    "in reverse order": lambda a: a[::-1],
    "transposed": np.transpose,
    "scaled to sum to 1": lambda a: a / a.sum(),
    "without its first row": lambda a: a[1:] if len(a) > 1 else a,
    "without its last row": lambda a: a[:-1] if len(a) > 1 else a,
    "cut down to its first row": lambda a: a[:1],
}


def variations(example: Inputs) -> Iterator[tuple[Mistake, Callable[[Inputs], Inputs]]]:
    """Each mistake, and what it makes of a case's inputs."""
    for name, value in example.items():
        if isinstance(value, int | float | np.ndarray):
            more = OF_AN_ARRAY if isinstance(value, np.ndarray) else OF_A_NUMBER
            for words, change in (OF_ANY | more).items():
                yield _mistake(f"`{name}` {words}"), _changing(name, change)
    for first, second in combinations(example, 2):
        yield _mistake(f"`{first}` and `{second}` swapped"), _swapping(first, second)


def _mistake(changed: str) -> Mistake:
    nudge = f"On every input tried, this is what the right result would be with {changed}."
    return Mistake("argument-changed", nudge)


def _changing(name: str, change: Change) -> Callable[[Inputs], Inputs]:
    return lambda inputs: inputs | {name: change(inputs[name])}


def _swapping(first: str, second: str) -> Callable[[Inputs], Inputs]:
    return lambda inputs: inputs | {first: inputs[second], second: inputs[first]}
