"""Finds how an answer's results are related to the right ones, on every input that was tried."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from labkit.checking.parts import Inputs
from labkit.checking.showing import show

Array = np.ndarray
FEWEST_PAIRS = 3

# A name for reports, how it reads after "came out", and what it does to the expected value.
CHANGES: list[tuple[str, str, Callable[[Array], Any]]] = [
    ("negated", "with the opposite sign", np.negative),
    ("doubled", "twice too large", lambda e: 2 * e),
    ("halved", "half as large as expected", lambda e: e / 2),
    ("in-per-cent", "100 times too large, as if in per cent", lambda e: 100 * e),
    ("complement", "as 1 minus the expected value", lambda e: 1 - e),
    ("one-too-many", "larger than expected by exactly 1", lambda e: e + 1),
    ("one-too-few", "smaller than expected by exactly 1", lambda e: e - 1),
    ("sign-lost", "right in size, but never negative", np.abs),
    ("clamped-at-zero", "right, except that 0 stands for what is negative", lambda e: e.clip(0)),
    ("truncated", "cut down to whole numbers, as an array of integers does", np.trunc),
    ("rounded", "rounded to whole numbers", np.round),
    ("rounded", "rounded to one decimal, which is too coarse", lambda e: e.round(1)),
    ("rounded", "rounded to two decimals, which is too coarse", lambda e: e.round(2)),
    ("only-the-sign", "as only the sign of the expected value", np.sign),
    ("inverted", "as 1 divided by the expected value", lambda e: 1 / e),
    ("squared", "as the square of the expected value", np.square),
    ("square-root", "as the square root of the expected value", np.sqrt),
    ("exponentiated", "as exp of the expected value", np.exp),
    ("logarithm", "as the logarithm of the expected value", np.log),
    ("transposed", "with rows and columns swapped", np.transpose),
    ("reversed", "in reverse order", lambda e: e[::-1]),
    ("reversed", "with the columns in reverse order", lambda e: e[:, ::-1]),
    ("sorted", "sorted, and so out of order", np.sort),
    ("flattened", "as one flat list, where a table is expected", lambda e: np.concatenate(e)),
    ("summed", "as one number, the sum of those expected", np.sum),
    ("averaged", "as one number, the mean of those expected", np.mean),
    ("summed", "as the expected table summed down each column", lambda e: e.sum(0)),
    ("summed", "as the expected table summed along each row", lambda e: e.sum(1)),
    ("averaged", "as the expected table averaged down each column", lambda e: e.mean(0)),
    ("averaged", "as the expected table averaged along each row", lambda e: e.mean(1)),
    ("first-only", "as only the first of the expected entries", lambda e: e[0]),
    ("first-only", "as only the first of the expected entries", lambda e: e[:1]),
    ("last-only", "as only the last of the expected entries", lambda e: e[-1]),
    ("last-only", "as only the last of the expected entries", lambda e: e[-1:]),
    ("first-missing", "without the first of the expected entries", lambda e: e[1:]),
    ("last-missing", "without the last of the expected entries", lambda e: e[:-1]),
    ("accumulated", "as running totals of the expected entries", lambda e: np.add.accumulate(e)),
    ("scaled-to-one", "scaled to sum to 1", lambda e: e / e.sum(-1, keepdims=True)),
]
# The same, for what must be done to the answer's result to get the expected one.
REPAIRS: list[tuple[str, str, Callable[[Array, Array], Any]]] = [
    ("extra-axis", "right, but wrapped in an axis of length 1", lambda g, e: _squeezed(g, e)),
    ("not-summed", "as several numbers, whose sum is the one expected", lambda g, e: g.sum()),
    ("not-averaged", "as several numbers, whose mean is the one expected", lambda g, e: g.mean()),
    ("not-summed", "with an axis too many, which is yet to be summed", lambda g, e: g.sum(0)),
    ("not-summed", "with an axis too many, which is yet to be summed", lambda g, e: g.sum(-1)),
    ("first-entry", "right, but for the first entry", lambda g, e: np.concatenate([e[:1], g[1:]])),
    ("last-entry", "right, but for the last entry", lambda g, e: np.concatenate([g[:-1], e[-1:]])),
    ("out-of-order", "with the right entries in another order", lambda g, e: _reordered(g, e)),
]


@dataclass(frozen=True)
class Pair:
    got: Array
    expected: Array
    inputs: Inputs


@dataclass(frozen=True)
class Relation:
    """`name` and `words` are fixed text. `detail` may hold figures from the results."""

    name: str
    words: str
    detail: str = ""


def relation(pairs: list[Pair], tolerance: float, fewest: int = FEWEST_PAIRS) -> Relation | None:
    """The first relation that holds for all of the pairs, `fewest` of which must be wrong."""
    if sum(not _close(pair.got, pair.expected, tolerance) for pair in pairs) < fewest:
        return None

    def holds(sides: Callable[[Pair], tuple[Any, Any]]) -> bool:
        try:
            return all(_close(*sides(pair), tolerance) for pair in pairs)
        except (ValueError, IndexError, TypeError, KeyError):  # It needs another shape.
            return False

    return next((found for found, sides in _candidates(pairs) if holds(sides)), None)


def _candidates(pairs: list[Pair]) -> Iterator[tuple[Relation, Any]]:
    yield Relation("always-zero", "as 0"), lambda p: (p.got, np.zeros_like(p.expected))
    largest = max(pairs, key=lambda pair: abs(pair.expected).sum())
    if largest.got.size:
        first = largest.got.flat[0]
        constant = Relation("never-changes", "as one and the same number", f"It is {show(first)}.")
        yield constant, lambda p: (p.got, np.full_like(p.expected, first))
    for name, words, change in CHANGES:
        yield Relation(name, words), lambda p, f=change: (p.got, f(p.expected))
    for name, words, repair in REPAIRS:
        yield Relation(name, words), lambda p, f=repair: (f(p.got, p.expected), p.expected)
    for size in _sizes(pairs[-1].inputs):
        words = f"as the expected value multiplied by `{size}`"
        yield Relation("multiplied", words), lambda p, s=size: (p.got, p.expected * _size(p, s))
        words = f"as the expected value divided by `{size}`"
        yield Relation("divided", words), lambda p, s=size: (p.got * _size(p, s), p.expected)
    for name in pairs[0].inputs:
        words = f"the same as `{name}`"
        yield Relation("input-returned", words), lambda p, n=name: (p.got, p.inputs[n])
    if largest.got.shape != largest.expected.shape or not largest.got.size:
        return
    factor, shift = _factor(largest), _shift(largest)
    scaled = Relation("scaled", "off by a fixed factor", f"The factor is {factor:.4g}.")
    yield scaled, lambda p: (p.got, factor * p.expected)
    shifted = Relation("shifted", "off by a fixed amount", f"The amount is {shift:+.4g}.")
    yield shifted, lambda p: (p.got, p.expected + shift)
    for name, value in pairs[0].inputs.items():
        # Each result is held against another one for which this argument is the same.
        alike = {p.inputs[name]: p for p in pairs if p.expected.any()} if type(value) is int else {}
        if alike and len(pairs) - len(alike) >= 2 * FEWEST_PAIRS:
            words = f"off by a factor that depends only on `{name}`"
            yield (
                Relation("scaled", words),
                lambda p, n=name, a=alike: (p.got, _factor(a[p.inputs[n]]) * p.expected),
            )
            words = f"off by an amount that depends only on `{name}`"
            yield (
                Relation("shifted", words),
                lambda p, n=name, a=alike: (p.got, _shift(a[p.inputs[n]]) + p.expected),
            )
    if sum(np.count_nonzero(pair.expected) > 1 for pair in pairs) >= FEWEST_PAIRS:
        words = "in the right proportions, but at the wrong scale"
        yield Relation("wrong-scale", words), lambda p: (p.got, _factor(p) * p.expected)


def _close(first: Any, second: Any, tolerance: float) -> bool:
    # Tighter near 0 than a verdict is, or any two small numbers would seem related.
    same_shape = np.shape(first) == np.shape(second)
    return same_shape and np.allclose(first, second, rtol=tolerance, atol=tolerance / 50)


def _squeezed(got: Array, expected: Array) -> Array:
    return got.reshape(expected.shape) if got.ndim > expected.ndim else got


def _reordered(got: Array, expected: Array) -> Array:
    return np.sort(got, axis=None)[expected.argsort(axis=None).argsort()].reshape(got.shape)


def _factor(pair: Pair) -> float:
    return float((pair.got * pair.expected).sum() / max((pair.expected**2).sum(), 1e-300))


def _shift(pair: Pair) -> float:
    return float((pair.got - pair.expected).mean())


def _sizes(inputs: Inputs) -> dict[str, float]:
    """The numbers in a call that a result might wrongly be scaled by, each as code."""
    sizes: dict[str, float] = {}
    for name, value in inputs.items():
        if isinstance(value, int | float):
            sizes[name] = value
        elif isinstance(value, list | np.ndarray):
            sizes[f"len({name})"] = len(value)
        if isinstance(value, np.ndarray):
            sizes |= {f"{name}.shape[{axis}]": value.shape[axis] for axis in range(1, value.ndim)}
            sizes[f"{name}.size"] = value.size
    return sizes


def _size(pair: Pair, name: str) -> float:
    return _sizes(pair.inputs)[name]
