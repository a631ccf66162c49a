"""Questions about a student's objects that are best answered where the objects are."""

import dis
import inspect
from collections.abc import Iterator
from types import CodeType
from typing import Any

import numpy as np


def notebook_arrays(answer: Any) -> str:
    """The notebook's own arrays that a function, or a class's methods, read by name."""
    members = vars(answer).values() if isinstance(answer, type) else [answer]
    names = {
        name
        for function in filter(inspect.isfunction, members)
        for name in _globals_read(function.__code__)
        if isinstance(function.__globals__.get(name), np.ndarray)
    }
    return " and ".join(f"`{name}`" for name in sorted(names))


def _globals_read(code: CodeType) -> Iterator[str]:
    yield from (one.argval for one in dis.get_instructions(code) if one.opname == "LOAD_GLOBAL")
    for inner in filter(inspect.iscode, code.co_consts):
        yield from _globals_read(inner)
