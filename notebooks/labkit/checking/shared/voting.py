"""Judges whether labels won a plurality vote, and recognises the usual ways to miscount."""

from typing import Any

import numpy as np

from labkit.checking import Mistake, Trial
from labkit.checking.trial import show

MEAN_VOTE = Mistake(
    "mean-of-labels",
    "These are averages of the labels. Labels are names: is type 2 halfway between types 1 and 3?",
)
MEDIAN_VOTE = Mistake(
    "median-of-labels", "These are the middle labels in order. Labels have no order: count them."
)
POSITION = Mistake(
    "position-for-label", "This is where the winner stands in a list. Which label stands there?"
)
COUNT = Mistake("count-for-label", "This is how many votes the winner had, not who it was.")
ONE_VOICE = Mistake(
    "one-member-decides", "These are one member's predictions. All have an equal vote."
)
WRONG_AXIS = Mistake(
    "votes-along-wrong-axis",
    "There is one result for each member, where there should be one for each row of data.",
)
NOT_PLURALITY = Mistake(
    "not-the-plurality",
    "Another label had more votes. The winner need not have over half, and a tie goes to one of "
    "the tied labels.",
)


def require_plurality(trial: Trial, votes: np.ndarray, result: Any) -> None:
    """`votes[b, i]` is member b's label for row i."""
    members, rows = votes.shape
    if members != rows and np.shape(result) == (members,):
        trial.fail(WRONG_AXIS, f"{rows} labels", f"{members} labels")
    got = trial.numbers(result, (rows,))
    support = (votes[:, None] == votes[None]).sum(axis=0)
    losers = np.flatnonzero((votes == got).sum(axis=0) < support.max(axis=0))
    if len(losers):
        row = losers[0]
        winners = sorted(set(votes[support[:, row] == support[:, row].max(), row].tolist()))
        trial.given += f"\nwhere the votes on row {row} are {show(votes[:, row])}"
        trial.fail(_miscount(votes, support, got), " or ".join(map(str, winners)), f"{got[row]:g}")


def _miscount(votes: np.ndarray, support: np.ndarray, got: np.ndarray) -> Mistake:
    def wins(labels: np.ndarray) -> bool:
        return bool(((votes == labels).sum(axis=0) == support.max(axis=0)).all())

    place = np.nan_to_num(got).astype(int)
    in_all = np.unique(votes).take(place, mode="clip")
    in_own = np.array([np.unique(v).take(i, mode="clip") for v, i in zip(votes.T, place)])
    signs = [
        (ONE_VOICE, (votes == got).all(axis=1).any()),
        (MEDIAN_VOTE, (abs(got - np.median(votes, axis=0)) <= 0.5).all()),
        (MEAN_VOTE, (abs(got - votes.mean(axis=0)) < 1).all()),
        (COUNT, (got == support.max(axis=0)).all()),
        (POSITION, wins(in_all) or wins(in_own) or wins(got + 1)),
    ]
    return next((mistake for mistake, seen in signs if seen), NOT_PLURALITY)
