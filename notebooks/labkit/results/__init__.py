"""Results of experiments that use no student code and take too long to wait for."""

from functools import cache
from pathlib import Path

import numpy as np

FOLDER = Path(__file__).resolve().parent


@cache
def _read(name: str) -> dict[str, np.ndarray]:
    with np.load(FOLDER / f"{name}.npz") as arrays:
        return dict(arrays)


def load(name: str) -> dict[str, np.ndarray]:
    """A fresh copy of one experiment's arrays."""
    return {key: array.copy() for key, array in _read(name).items()}
