"""What a check holds while it runs: the student's answer, and ways to call it and to object."""

from collections.abc import Callable
from typing import Any, NoReturn

import numpy as np

from labkit.checking.subject import Subject
from labkit.verdict import (
    CHANGED_INPUT,
    NO_RETURN,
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
    elif isinstance(value, np.generic):
        text = str(value)
    else:
        text = getattr(value, "__name__", None) or repr(value).replace("<Generator>", "rng")
    return text if len(text) <= LONGEST_VALUE else text[:LONGEST_VALUE] + " …"


class Trial:
    """One run of one check."""

    def __init__(self, exercise: str, answer: Any, subject: Subject) -> None:
        self.exercise, self.answer, self.subject = exercise, answer, subject
        self.given = ""
        # A figure for the class report, and a reason for the instructor to look at this result.
        self.measure: float | None = None
        self.doubt = ""

    def make(self, maker: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
        """Call a function or class of labkit or a library where the answer is, as for a double."""
        return self.subject.call_each(maker, [(args, kwargs)])[0].result()

    def rng(self, seed: int) -> Any:
        return self.make(np.random.default_rng, seed)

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
        (outcome,) = self.subject.call_each(function, [(args, kwargs)], returns_inputs=keeps_inputs)
        for before, after in zip([*args, *kwargs.values()], outcome.inputs):
            if isinstance(before, np.ndarray | list) and not np.array_equal(before, after):
                self.fail(CHANGED_INPUT, f"still {show(before)}", after)
        return outcome.result()

    def fail(self, mistake: Mistake, expected: Any = "", got: Any = "") -> NoReturn:
        raise Objection(mistake, show(expected), show(got))

    def numbers(self, value: Any, shape: tuple[int, ...]) -> np.ndarray:
        """`value` as floats of this shape, be it an array, a list, a Series or a number."""
        wanted = f"numbers in the shape {shape}" if shape else "one number"
        try:
            array = np.asarray(value, dtype=float)
        except (TypeError, ValueError, OverflowError):
            self.fail(WRONG_KIND, wanted, value)
        if value is None:
            self.fail(NO_RETURN, wanted, "None")
        if array.shape != shape:
            self.fail(WRONG_KIND, wanted, f"shape {array.shape}: {show(value)}")
        return array

    def items(self, value: Any, count: int | None = None) -> list[Any]:
        """`value` as a list, be it a tuple, a list or an array. `count` is its length, if known."""
        is_sequence = isinstance(value, list | tuple) or (
            isinstance(value, np.ndarray) and value.ndim
        )
        if not is_sequence or count not in (None, len(value)):
            self.fail(WRONG_KIND, f"{count} results" if count else "a list", value)
        return list(value)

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
