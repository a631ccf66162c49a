"""Lab 05: the accuracy and the cost of each model in the notebook's `family`."""

import time
from typing import Any

import numpy as np

from autograder.lab import rehearsal
from labkit.data import forest_split

LAB, SEEDS = "05_boosting_in_practice", range(5)


def family() -> dict[str, Any]:
    namespace = rehearsal.load(LAB)
    exec(next(cell.source for cell in rehearsal.lab_cells(LAB) if cell.id == "family"), namespace)
    return namespace["family"]


def fit(model: Any, seed: int) -> tuple[float, float]:
    """Test accuracy, and seconds of processor time to fit."""
    X_train, X_test, y_train, y_test = forest_split()
    start = time.process_time()
    model.set_params(random_state=seed).fit(X_train, y_train)
    seconds = time.process_time() - start
    return model.score(X_test, y_test), seconds


def run() -> dict[str, np.ndarray]:
    rows = [(name, seed, *fit(model, seed)) for name, model in family().items() for seed in SEEDS]
    return dict(zip(("model", "seed", "accuracy", "seconds"), map(np.array, zip(*rows))))
