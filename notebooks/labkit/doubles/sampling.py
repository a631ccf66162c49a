"""Drivers that call a random answer many times, each time on fresh copies of its arguments."""

from collections.abc import Callable
from typing import Any

import numpy as np

Report = dict[str, Any]


def watch_flips(
    answer: Callable[..., Any], y: np.ndarray, share: float, calls: int, seed: int
) -> Report:
    rng, results, is_shared = np.random.default_rng(seed), [], False
    for _ in range(calls):
        results.append(result := answer(given := y.copy(), share, rng))
        if given.tobytes() != y.tobytes():
            return {"changed": given}
        is_shared |= isinstance(result, np.ndarray) and np.may_share_memory(result, given)
    return {"results": _stacked(results), "is_shared": is_shared}


def watch_samples(
    answer: Callable[..., Any], X: np.ndarray, y: np.ndarray, calls: int, seed: int
) -> Report:
    """The table that each call returned, alone or in a pair. Another check minds the labels."""
    rng, tables = np.random.default_rng(seed), []
    for _ in range(calls):
        result = answer(X.copy(), y.copy(), rng)
        if isinstance(result, tuple | list) and len(result) in (2, 3):
            is_swapped = getattr(result[1], "ndim", 0) == 2 > getattr(result[0], "ndim", 2)
            result = result[is_swapped]
        tables.append(result)
    return {"tables": _stacked(tables)}


def _stacked(results: list[Any]) -> Any:
    """One array is far quicker to send than hundreds."""
    kinds = {(one.shape, one.dtype) if type(one) is np.ndarray else None for one in results}
    return np.array(results) if len(kinds) == 1 and None not in kinds else results
