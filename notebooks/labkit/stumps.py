"""Decision stumps: classifiers that ask one question about one feature."""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Stump:
    """Called on X, says `sign` for the rows above the threshold and `-sign` for the rest."""

    feature: int
    threshold: float
    sign: int

    def __call__(self, X: np.ndarray) -> np.ndarray:
        return np.where(X[:, self.feature] > self.threshold, self.sign, -self.sign)

    def __repr__(self) -> str:
        if np.isinf(self.threshold):
            return f"always {self.sign:+}, with no cut"
        return f"+1 if x{self.feature} {'>' if self.sign > 0 else '≤'} {self.threshold:.3g}"


def stump_pool(X: np.ndarray, cuts: int) -> list[Stump]:
    """Stumps at `cuts` quantiles of each feature, and one that never cuts, each in both signs.

    Of stumps that agree on all of X, only the first is kept.
    """
    levels = np.arange(1, cuts + 1) / (cuts + 1)
    places = [(0, -np.inf)]
    places += [(j, t) for j, column in enumerate(X.T) for t in np.quantile(column, levels)]
    distinct: dict[bytes, Stump] = {}
    for stump in (Stump(j, float(t), sign) for sign in (1, -1) for j, t in places):
        distinct.setdefault(stump(X).tobytes(), stump)
    return list(distinct.values())
