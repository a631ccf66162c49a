"""What a lab's private/cases.py uses to generate the inputs of its derived checks."""

import zlib
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from types import SimpleNamespace
from typing import Any

import numpy as np

from labkit.checking.tables import Case

MOST_TRIES, LARGEST_WORKED = 20_000, 40


@dataclass(frozen=True)
class Draw:
    """One draw, the `number`th of `count`. `right` has the reference answers as attributes."""

    rng: np.random.Generator
    number: int
    count: int
    right: Any

    def size(self, least: int, most: int) -> int:
        """Small in the early draws, so that a student is shown a case to work by hand."""
        reach = least + (most - least) * ((self.number + 1) / self.count) ** 2
        return int(self.rng.integers(int(least + (reach - least) // 2), round(reach) + 1))

    def turn(self, *options: Any) -> Any:
        """Each option in turn, so that no edge is left to chance."""
        return options[self.number % len(options)]

    def signs(self, *shape: int) -> np.ndarray:
        return self.rng.choice([-1, 1], shape)

    def decimals(self, low: float, high: float, *shape: int, step: float = 0.1) -> Any:
        steps = self.rng.integers(round(low / step), round(high / step) + 1, shape)
        return np.round(steps * float(step), 6) if shape else round(float(steps * step), 6)

    def shares(self, n: int) -> np.ndarray:
        """n positive numbers that sum to 1. Only in large cases have they many decimals."""
        parts = 10 if n <= 4 else 100 if n <= 6 else 10_000
        cuts = np.sort(self.rng.choice(np.arange(1, parts), n - 1, replace=False))
        return np.diff([0, *cuts, parts]) / parts


def case(
    *,
    working: str = "",
    traits: dict[str, Any] | None = None,
    choices: Iterable[Iterable[Any]] = (),
    **inputs: Any,
) -> Case:
    """`inputs` are the arguments in order. A trait completes "It went wrong only where …"."""
    true = [trait for trait, holds in (traits or {}).items() if holds]
    fair = [list(entry) for entry in choices]
    has_ties = any(len(entry) > 1 for entry in fair)
    return Case(inputs, working=working, traits=true, choices=fair if has_ties else [])


@dataclass(frozen=True)
class Generator:
    """Draws cases with `function`, which returns None to have a draw made again."""

    function: Callable[[Draw], Case | None]
    exercise: str
    props: tuple[str, ...]
    visible: int
    hidden: int

    def draw(self, prop: str, seed: int, right: dict[str, Any], *, hidden: bool) -> list[Case]:
        rng = np.random.default_rng([seed, hidden, zlib.crc32(f"{self.exercise}{prop}".encode())])
        # The hidden draws are of the same kinds, and fewer. So what they catch, a student has
        # almost surely been shown.
        numbers = rng.permutation(self.visible)[: self.hidden] if hidden else range(self.visible)
        draws = (Draw(rng, int(n), self.visible, SimpleNamespace(**right)) for n in numbers)
        found = sorted(map(self._first_case, draws), key=lambda one: _size(one.inputs))
        for one in found:
            one.working = "" if hidden or _size(one.inputs) > LARGEST_WORKED else one.working
        return found

    def _first_case(self, draw: Draw) -> Case:
        for _ in range(MOST_TRIES):
            if found := self.function(draw):
                return found
        raise ValueError(f"{self.function.__name__} gave no case for draw {draw.number}")


def cases(
    exercise: str, *props: str, visible: int = 20, hidden: int = 6
) -> Callable[[Callable[[Draw], Case | None]], Generator]:
    """Make a function the generator of these checks' inputs."""
    return lambda function: Generator(function, exercise, props, visible, hidden)


def _size(value: Any) -> int:
    if isinstance(value, dict):
        value = list(value.values())
    return sum(map(_size, value)) if isinstance(value, list | tuple) else np.size(value)
