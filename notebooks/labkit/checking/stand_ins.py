"""Lets an answer be judged apart from the earlier answers that it calls.

A stand-in is a table of one worked example's values. It holds no formula, so it solves nothing.
"""

from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Any

import numpy as np

from labkit.checking.subject import Raised
from labkit.checking.trial import Objection, Trial

# Each row is a call's arguments, by name and in order, and then its result.
Table = Iterable[tuple[dict[str, Any], Any]]

# Wide enough for an epsilon guard or a numerical line search; far below any gap between rows.
TOLERANCE = 1e-3


def with_stand_ins(trial: Trial, attempt: Callable[[], None], **tables: Table) -> None:
    """Make the attempt. If it fails, make it again as if the earlier answers were right."""
    try:
        attempt()
    except (Objection, Raised):
        trial.subject.stand_ins = {name: _look_up(list(table)) for name, table in tables.items()}
        attempt()


def _look_up(table: list[tuple[dict[str, Any], Any]]) -> Callable[..., Any]:
    def stand_in(*args: Any, **kwargs: Any) -> Any:
        for arguments, result in table:
            given = dict(zip(arguments, args)) | kwargs
            with suppress(TypeError, ValueError):  # What is not numbers is in no table.
                if all(_close(given.get(name), value) for name, value in arguments.items()):
                    return result
        return None

    return stand_in


def _close(given: Any, known: Any) -> bool:
    same_shape = given is not None and np.shape(given) == np.shape(known)
    return same_shape and np.allclose(given, known, rtol=TOLERANCE, atol=TOLERANCE / 10)
