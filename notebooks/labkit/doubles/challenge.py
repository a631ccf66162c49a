"""Runs an entry to lab 06's challenge, so that the checks of all its steps share one fit.

What is kept stays in the student's own process, which no other student's work ever enters.
"""

import operator
import time
from collections.abc import Callable
from typing import Any

import numpy as np

from labkit.data import forest_split

# A check may put a stand-in in its place, which calls for new predictions but not a new fit.
HELPER = "correct_shares"


class Kept:
    """One result, and the seconds that it took, for as long as it has the very same sources."""

    def __init__(self) -> None:
        self.sources: list[Any] = []
        self.value: Any = None
        self.seconds = 0.0

    def get(self, sources: list[Any], make: Callable[[], Any]) -> Any:
        if len(sources) != len(self.sources) or not all(map(operator.is_, sources, self.sources)):
            self.sources, start = [], time.process_time()
            self.value = make()
            self.sources, self.seconds = sources, time.process_time() - start
        return self.value


_model = Kept()
_labels: dict[bytes, Kept] = {}


def watch_build_model(answer: Callable[..., Any], rows: np.ndarray, afresh: bool) -> dict[str, Any]:
    """Unless it is to be fitted `afresh`, a model lasts until a notebook variable is assigned."""
    notebook = getattr(answer, "__globals__", {})
    variables = [one for name, one in notebook.items() if name[0] != "_" and name != HELPER]
    if afresh:
        _model.sources = []
        _labels.clear()
    model = _model.get([answer, *variables], lambda: answer(*forest_split()[::2]))
    if isinstance(model, type):
        return {"returned": f"the class {model.__name__}, not an object of it"}
    if not hasattr(model, "predict"):
        kind = f"an object of type {type(model).__name__}"
        return {"returned": "None" if model is None else kind}
    kept = _labels.setdefault(rows.tobytes(), Kept())
    # The rows travel as small integers, in which a student's squares would overflow.
    sources = [_model.sources, notebook.get(HELPER)]
    labels = kept.get(sources, lambda: model.predict(rows.astype(np.int64)))
    return {"labels": labels, "seconds": _model.seconds + kept.seconds}
