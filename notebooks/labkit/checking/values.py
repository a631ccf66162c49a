"""Turns values into JSON's types and back, for the way between a check and a student's code.

Data crosses as a copy. Anything else stays where it is, and a reference to it crosses.
"""

import base64
import math
import re
from collections import deque
from collections.abc import Callable, Iterator, Mapping, MappingView
from decimal import Decimal
from numbers import Integral, Real
from typing import Any

import numpy as np

MOST_ITEMS, MOST_BYTES = 200_000, 8 * 2**20
PLAIN_DTYPE = re.compile(r"[<>|][biufU]\d{1,4}")
Message = dict[str, Any]


class TooLarge(Exception):
    pass


def encode(value: Any, refer: Callable[[Any], Message]) -> Any:
    """`refer` gives the reference to something that is not data."""
    items = size = 0

    def spend(more_bytes: int = 0) -> None:
        nonlocal items, size
        items, size = items + 1, size + more_bytes
        if items > MOST_ITEMS or size > MOST_BYTES:
            raise TooLarge

    def array(values: np.ndarray) -> Any:
        if not PLAIN_DTYPE.fullmatch(values.dtype.str):
            return convert(values.tolist())
        spend(values.nbytes)
        content = base64.b64encode(values.tobytes()).decode()
        return {"array": content, "dtype": values.dtype.str, "shape": list(values.shape)}

    def convert(one: Any) -> Any:
        spend(len(one) if isinstance(one, str) else 0)
        if one is None or type(one) is float or isinstance(one, bool | str):
            return one
        if isinstance(one, np.ndarray):
            return array(np.asarray(one))
        if isinstance(one, np.bool_):
            return bool(one)
        if isinstance(one, Integral):
            return int(one) if int(one).bit_length() <= 64 else refer(one)
        if isinstance(one, Real | Decimal):
            return float(one)
        if isinstance(one, tuple):
            return {"tuple": [convert(item) for item in one]}
        if isinstance(one, Mapping):
            return {"dict": [[convert(key), convert(item)] for key, item in one.items()]}
        if isinstance(one, list | range | deque | MappingView | Iterator):
            return [convert(item) for item in one]  # type: ignore[union-attr]
        if hasattr(type(one), "__array__") and not isinstance(one, np.generic):
            return array(np.asarray(one))
        return refer(one)

    return convert(value)


def decode(data: Any, resolve: Callable[[Message], Any]) -> Any:
    """Only builds numbers, text, arrays and containers, whatever `data` holds."""
    if isinstance(data, list):
        return [decode(item, resolve) for item in data]
    if not isinstance(data, dict):
        return data
    if "array" in data:
        return _array(data["array"], data["dtype"], data["shape"])
    if "tuple" in data:
        return tuple(decode(item, resolve) for item in data["tuple"])
    if "dict" in data:
        return {decode(key, resolve): decode(item, resolve) for key, item in data["dict"]}
    return resolve(data)


def _array(content: str, dtype: str, shape: list[int]) -> np.ndarray:
    # An empty array can claim any length, which would cost memory as soon as it was listed.
    if not PLAIN_DTYPE.fullmatch(dtype) or math.prod(max(1, n) for n in shape) > MOST_BYTES:
        raise ValueError("not a plain array")
    return np.frombuffer(base64.b64decode(content), dtype).reshape(shape).copy()
