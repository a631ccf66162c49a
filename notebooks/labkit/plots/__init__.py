"""The labs' figures. Each function draws one and shows it."""

from labkit.plots.bagging import (
    accuracy_bars,
    bootstrap_counts,
    elevation_by_cover,
    optimism,
    sweep,
)
from labkit.plots.boosting import error_bound, losses, same_rounds, staircase, toy, worked_weights

__all__ = [
    "accuracy_bars",
    "bootstrap_counts",
    "elevation_by_cover",
    "error_bound",
    "losses",
    "optimism",
    "same_rounds",
    "staircase",
    "sweep",
    "toy",
    "worked_weights",
]
