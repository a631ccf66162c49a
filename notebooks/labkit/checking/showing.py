"""Reads whatever an answer returned as numbers, and writes values out for a student."""

import re
from collections.abc import Iterable, Mapping
from types import FunctionType
from typing import Any

import numpy as np

LONGEST_VALUE, MOST_ENTRIES, DEEPEST, WIDEST_CALL = 400, 80, 4, 72


def as_numbers(value: Any) -> np.ndarray | None:
    """`value` as floats, be it an array, a list or a number. None if it is anything else."""
    try:
        array = np.asarray(value)
    except (TypeError, ValueError):
        return None
    return array.astype(float) if array.dtype.kind in "biuf" else None


def as_list(value: Any) -> list[Any] | None:
    is_sequence = isinstance(value, list | tuple) or (isinstance(value, np.ndarray) and value.ndim)
    return list(value) if is_sequence else None


def show(value: Any) -> str:
    """A short, readable form of a value. A string is taken to be a description already."""
    text = _show(value, DEEPEST)
    return text if len(text) <= LONGEST_VALUE else text[:LONGEST_VALUE] + " …"


def _show(value: Any, depth: int) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, float | np.floating):
        return repr(float(f"{value:.6g}") + 0.0)
    if isinstance(value, np.ndarray):
        is_small = max(value.size, *value.shape, 0) <= MOST_ENTRIES
        return _show(value.tolist(), depth) if is_small else f"<array of shape {value.shape}>"
    if isinstance(value, list | tuple | dict) and not depth:
        return "…"
    if isinstance(value, dict):
        pairs = list(value.items())[:MOST_ENTRIES]
        return "{" + ", ".join(f"{_show(k, 1)}: {_show(v, depth - 1)}" for k, v in pairs) + "}"
    if isinstance(value, list | tuple):
        inner = ", ".join(_show(item, depth - 1) for item in value[:MOST_ENTRIES])
        inner += ", …" * (len(value) > MOST_ENTRIES)
        return f"[{inner}]" if isinstance(value, list) else f"({inner})"
    if isinstance(value, np.generic):
        return str(value)
    return getattr(value, "__name__", None) or repr(value).replace("<Generator>", "rng")


def show_call(function: str, inputs: Mapping[str, Any]) -> str:
    """The call on one line, or with a line for each argument if that is too long."""
    shown = [f"{name}={show(value)}" for name, value in inputs.items()]
    if len(call := f"{function}({', '.join(shown)})") <= WIDEST_CALL:
        return call
    return f"{function}(\n" + "".join(f"    {argument},\n" for argument in shown) + ")"


def describe(value: Any) -> str:
    """What kind of thing `value` is, as in "a list of 3 numbers"."""
    array = as_numbers(value)
    if array is not None and array.ndim != 1:
        return f"a table of shape {array.shape}" if array.ndim else "one number"
    if array is not None:
        return f"a list of {count(len(array), 'number')}"
    if isinstance(value, list | tuple):
        return f"a {type(value).__name__} of {count(len(value), 'item')}, not all single numbers"
    kinds = {str: "text", dict: "a dictionary", type(None): "None"}
    return kinds.get(type(value)) or show(value)


def variables_on(line: str, variables: Mapping[str, Any]) -> str:
    """What the names on a line of code stood for, as in "`H` had shape (4, 2), `j` was 2.0"."""
    facts = []
    for name in dict.fromkeys(re.findall(r"(?<![\w.])[^\W\d]\w*", line)):
        value = variables.get(name, ...)
        if type(value) is np.ndarray:
            facts.append(f"`{name}` had shape {value.shape} and type {value.dtype}")
        elif type(value) in (list, tuple):
            facts.append(f"`{name}` was a {type(value).__name__} of {len(value)}")
        elif value is None or isinstance(value, float | np.number) or _is_short_int(value):
            facts.append(f"`{name}` was {show(value)}")
        elif isinstance(value, FunctionType):
            facts.append(f"`{name}` was a function")
    return f"On that line, {', '.join(facts[:6])}." if facts else ""


def _is_short_int(value: Any) -> bool:
    return type(value) is int and value.bit_length() <= 64


def count(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"


def listing(noun: str, items: Iterable[Any], most: int = 8) -> str:
    """As in "rows 0, 2 and 5"."""
    names = [show(item) for item in items]
    if len(names) > most:
        names[most:] = [f"{len(names) - most} more"]
    if len(names) <= 1:
        return f"{noun} {names[0]}" if names else f"no {noun}"
    return f"{noun}s {', '.join(names[:-1])} and {names[-1]}"
