"""What a check holds while it runs: the student's answer, and ways to call it and to object."""

from collections.abc import Callable
from contextlib import nullcontext
from copy import deepcopy
from typing import Any, NoReturn

import numpy as np

from labkit.checking.isolation import without_ensembles
from labkit.verdict import (
    CHANGED_INPUT,
    NO_RETURN,
    WRAPS_ENSEMBLE,
    WRONG_KIND,
    WRONG_VALUE,
    Mistake,
)

LONGEST_VALUE = 240


class Objection(BaseException):
    """Ends a check. Not an Exception, so that `except Exception` in an answer cannot catch it."""

    def __init__(self, mistake: Mistake, expected: str, got: str) -> None:
        self.mistake, self.expected, self.got = mistake, expected, got


def show(value: Any) -> str:
    """A short, readable form of a value. A string is taken to be a description already."""
    if isinstance(value, str):
        text = value
    elif isinstance(value, float | np.floating):
        text = repr(float(f"{value:.6g}"))
    elif isinstance(value, np.ndarray):
        text = show(value.tolist()) if value.size <= 36 else f"<array of shape {value.shape}>"
    elif isinstance(value, list | tuple):
        inner = ", ".join(show(item) for item in value[:LONGEST_VALUE])
        text = f"[{inner}]" if isinstance(value, list) else f"({inner})"
    elif isinstance(value, np.random.Generator):
        text = "rng"
    elif isinstance(value, np.generic):
        text = str(value)
    else:
        text = getattr(value, "__name__", None) or repr(value)
    return text if len(text) <= LONGEST_VALUE else text[:LONGEST_VALUE] + " …"


def copied(value: Any) -> Any:
    """Data is copied. Anything else, such as a recorder or a generator, stays the check's own."""
    return deepcopy(value) if isinstance(value, np.ndarray | list) else value


class Trial:
    """One run of one check."""

    def __init__(self, exercise: str, namespace: dict[str, Any], allow_ensembles: bool) -> None:
        self.exercise = exercise
        self.namespace = namespace
        self.answer = namespace[exercise]
        self.given = ""
        self.last_result: Any = None
        self._allow_ensembles = allow_ensembles

    def call(self, *args: Any, keeps_inputs: bool = False, **kwargs: Any) -> Any:
        """Call the answer on copies of the arguments, and note the call as the failure's input."""
        shown = [*map(show, args), *(f"{name}={show(value)}" for name, value in kwargs.items())]
        self.given = f"{self.exercise}({', '.join(shown)})"
        result = self.run(self.answer, *args, keeps_inputs=keeps_inputs, **kwargs)
        if result is None:
            self.fail(NO_RETURN, got="None")
        return result

    def run(
        self, function: Callable[..., Any], *args: Any, keeps_inputs: bool = False, **kwargs: Any
    ) -> Any:
        """Call any student code, such as a method. With `keeps_inputs`, changing one fails."""
        handed = [copied(arg) for arg in args]
        named = {name: copied(value) for name, value in kwargs.items()}
        guard = without_ensembles(lambda: self.fail(WRAPS_ENSEMBLE))
        with nullcontext() if self._allow_ensembles else guard:
            self.last_result = function(*handed, **named)
        if keeps_inputs:
            for before, after in zip([*args, *kwargs.values()], [*handed, *named.values()]):
                if before is not after and not np.array_equal(before, after):
                    self.fail(CHANGED_INPUT, f"still {show(before)}", after)
        return self.last_result

    def fail(self, mistake: Mistake, expected: Any = "", got: Any = "") -> NoReturn:
        raise Objection(mistake, show(expected), show(got))

    def numbers(self, value: Any, shape: tuple[int, ...]) -> np.ndarray:
        """`value` as floats of this shape, be it an array, a list, a Series or a number."""
        wanted = f"numbers in the shape {shape}" if shape else "one number"
        try:
            array = np.asarray(value, dtype=float)
        except (TypeError, ValueError):
            self.fail(WRONG_KIND, wanted, value)
        if value is None:
            self.fail(NO_RETURN, wanted, "None")
        if array.shape != shape:
            self.fail(WRONG_KIND, wanted, f"shape {array.shape}: {show(value)}")
        return array

    def expect(
        self, got: Any, expected: Any, *suspects: tuple[Mistake, Any], tolerance: float
    ) -> None:
        """Fail unless `got` is within `tolerance` of `expected`, relative or absolute.

        Each suspect is a mistake and the value that it would give here.
        """
        array = self.numbers(got, np.shape(expected))
        if np.allclose(array, expected, rtol=tolerance, atol=tolerance):
            return
        for mistake, symptom in suspects:
            if np.allclose(array, symptom, rtol=tolerance, atol=tolerance):
                self.fail(mistake, expected, got)
        self.fail(WRONG_VALUE, expected, got)
