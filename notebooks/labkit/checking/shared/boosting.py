"""Mistakes in a learner's weight and in the update of the rows' weights."""

from typing import Any

import numpy as np

from labkit.checking import Mistake

Suspects = list[tuple[Mistake, Any]]

# The tables have six decimals, and a guard such as `error + 1e-6` or a numerical line search moves
# a result by under 1e-4. Every mistake that we know moves some result by over 0.02.
TOLERANCE = 1e-3


NO_HALF = Mistake("no-half", "This is twice too large. Look at what stands before the logarithm.")
WRONG_LOG = Mistake("wrong-logarithm", "The logarithm has the wrong base. Which one undoes exp?")
UPSIDE_DOWN = Mistake(
    "ratio-upside-down", "The sign is wrong: a better learner should get a larger say."
)
NEVER_NEGATIVE = Mistake(
    "never-negative", "A learner that is wrong over half the time deserves a negative weight."
)
FLIPPED = Mistake(
    "update-sign-flipped", "The rows that were right gained weight. Which rows need the attention?"
)
HALF_UPDATE = Mistake(
    "update-too-weak", "The update is half as strong as it should be. Do both kinds of row change?"
)
DOUBLE_UPDATE = Mistake("update-too-strong", "The exponent is twice what it should be.")
FORGETS = Mistake(
    "old-weights-forgotten", "The new weights ignore the old. Each round builds on the last."
)
UNCHANGED = Mistake("weights-never-change", "The weights are as they were. Is the update kept?")
NOT_NORMALISED = Mistake("not-normalised", "The weights must sum to 1. What is Z for?")
WRONG_START = Mistake("wrong-starting-weights", "At first all rows weigh the same, and sum to 1.")
WRONG_ROUNDS = Mistake("wrong-number-of-rounds", "Count the turns of your loop against `n_rounds`.")


def step_suspects(step: float) -> Suspects:
    return [
        (NO_HALF, 2 * step),
        (WRONG_LOG, step / np.log(2)),
        (WRONG_LOG, step / np.log(10)),
        (NEVER_NEGATIVE, max(step, 0)),
        (NEVER_NEGATIVE, abs(step)),
        (UPSIDE_DOWN, -step),
    ]


def update_suspects(old: np.ndarray, new: np.ndarray) -> Suspects:
    symptoms = [
        (UNCHANGED, old),
        (FLIPPED, old**2 / new),
        (HALF_UPDATE, np.sqrt(old * new)),
        (DOUBLE_UPDATE, new**2 / old),
        (FORGETS, new / old),
    ]
    return [(mistake, weights / weights.sum()) for mistake, weights in symptoms]
