"""Lab 06's challenge on the unseen patches. Their labels never leave the judge."""

from functools import cache
from pathlib import Path

import numpy as np

from labkit.checking import Mistake, Trial, hidden
from labkit.checking.showing import as_numbers
from labkit.checking.stand_ins import stand_in
from labkit.data import read_rows

from .checks.challenge import CEILING, STEPS, doubt_if_beyond, predictions

# A model's scores on the two samples differ by chance, with a standard deviation of about 0.005.
ALLOWANCE = 0.015
ONLY_ON_THE_SAMPLE = Mistake(
    "only-on-the-sample",
    "The model reaches this step on your sample, but falls short on the unseen patches. That can "
    "happen when its settings were chosen to suit the sample.",
)


@cache
def _unseen() -> tuple[np.ndarray, np.ndarray]:
    return read_rows(Path(__file__).parent / "unseen-forest.csv.gz")


def on_unseen_patches(trial: Trial, step: str) -> None:
    X, y = _unseen()
    accuracy = float(np.mean(predictions(trial, X, step=step) == y))
    trial.measure = accuracy if step == "step1" else None
    doubt_if_beyond(trial, accuracy, CEILING, "the unseen patches")
    if accuracy < round(STEPS[step] - ALLOWANCE, 3):
        trial.fail(ONLY_ON_THE_SAMPLE)


@stand_in("correct_shares")
def right_correction():
    """No table could hold a model's probabilities, so in grading the formula stands in."""

    def correct(*args, **kwargs):
        given = dict(zip(("probabilities", "old_shares", "new_shares"), args)) | kwargs
        rows, old, new = (
            as_numbers(given.get(name)) for name in ("probabilities", "old_shares", "new_shares")
        )
        if any(one is None for one in (rows, old, new)) or rows.ndim != 2:
            return None
        if old.shape == new.shape == rows.shape[1:]:
            return rows * new / old / (rows @ (new / old))[:, None]
        return None

    return correct


hidden("build_model", *STEPS, test=on_unseen_patches)
