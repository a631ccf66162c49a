"""Bagged trees on the forest-cover split: five seeds, nine shares, and 1 to 100 trees."""

from collections.abc import Sequence

import numpy as np

from labkit.results import load

SEEDS = (1, 2, 3, 4, 5)
SHARES = (0.01, 0.02, 0.05, 0.1, 0.2, 0.35, 0.5, 0.75, 1.0)
MOST = 100


def accuracies(kind: str) -> np.ndarray:
    """By seed, share and number of trees. `kind` is "training", "test" or "out-of-bag"."""
    counts = load("bagging")
    return counts[f"{kind} right"] / counts[f"{kind} judged"]


def by_size(sizes: Sequence[int], kind: str = "test") -> np.ndarray:
    """A row for each seed and a column for each number of trees, which each draw n rows."""
    return accuracies(kind)[:, -1, np.subtract(sizes, 1)]


def by_share(shares: Sequence[float], n_estimators: int, kind: str = "test") -> np.ndarray:
    """A row for each seed and a column for each share of the rows."""
    if unknown := set(shares) - set(SHARES):
        raise ValueError(f"We ran the shares {SHARES}, and not {sorted(unknown)}.")
    return accuracies(kind)[:, [SHARES.index(share) for share in shares], n_estimators - 1]
