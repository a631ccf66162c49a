"""A base classifier that notes what a bagger does with it, and votes as it is told to."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin

_NUMBERING = threading.Lock()  # A bagger may fit its members on several threads.


@dataclass
class Fit:
    """One call of a member's `fit`."""

    rows: np.ndarray
    labels: np.ndarray
    counts: np.ndarray
    member: Any


@dataclass
class Log:
    """What every member from one factory did, including members that were cloned or copied.

    Rows are known by their first column. Numbers from len(y) up are the questions, to which the
    member of fit b answers with row b of `script`.
    """

    y: np.ndarray
    script: np.ndarray
    fits: list[Fit] = field(default_factory=list)
    asked: set[int] = field(default_factory=set)
    asked_for_probabilities: bool = False

    def questions(self) -> np.ndarray:
        numbers = len(self.y) + np.arange(self.script.shape[1])
        return np.column_stack([numbers, numbers % 5 + 0.5])

    def votes(self) -> np.ndarray:
        return self.script[np.arange(len(self.fits)) % len(self.script)]

    def forget_who_was_asked(self) -> None:
        self.asked.clear()

    def who_was_asked(self) -> list[int]:
        return sorted(self.asked)

    def count(self) -> int:
        return len(self.fits)

    def of_each_fit(self, name: str) -> list[Any]:
        return [getattr(fit, name) for fit in self.fits]

    def reply(self, serial: int, X: Any) -> np.ndarray:
        """A member's predictions, in the coding of labels that the member was fitted with."""
        self.asked.add(serial)
        # Only the first member is right on the training rows, so any favour to it shows.
        known = np.roll(self.y, 1) if serial else self.y
        labels = np.concatenate([known, self.script[serial % len(self.script)]])[_numbers(X)]
        fit = self.fits[serial]
        truth = self.y[fit.rows].tolist()
        coding = dict(zip(truth, fit.labels.tolist()))
        if len(coding) != len(set(zip(truth, fit.labels.tolist()))):
            return labels  # Scrambled labels are a fault of the sample, and are charged there.
        return np.array([coding.get(label, label) for label in labels.tolist()])

    def factory(self) -> Callable[[], Any]:
        """A function of no arguments that makes a member."""
        log = self

        class Member(ClassifierMixin, BaseEstimator):
            def __init__(self, random_state: Any = None) -> None:
                self.random_state = random_state

            def fit(self, X: Any, y: Any, sample_weight: Any = None) -> "Member":
                rows, labels = _numbers(X), np.ravel(y)
                if len(rows) != len(labels):
                    raise ValueError(f"a member got {len(rows)} rows but {len(labels)} labels")
                counts = np.bincount(rows, sample_weight, minlength=len(log.y))
                if sample_weight is not None and np.isclose(counts.sum(), 1):
                    counts = counts * len(log.y)  # Counts given as shares.
                self.classes_, self.n_features_in_ = np.unique(labels), np.shape(X)[1]
                with _NUMBERING:
                    self.serial_ = len(log.fits)
                    log.fits.append(Fit(rows, labels, counts, self))
                return self

            def predict(self, X: Any) -> np.ndarray:
                return log.reply(self.serial_, X)

            def predict_proba(self, X: Any) -> np.ndarray:
                """Only the first member is sure, so a mean of these is not a count of votes."""
                log.asked_for_probabilities = True
                sure = 1.0 if self.serial_ == 0 else 0.01
                chosen = self.predict(X)[:, None] == self.classes_
                return sure * chosen + (1 - sure) / len(self.classes_)

        return lambda: Member()


def _numbers(X: Any) -> np.ndarray:
    table = np.asarray(X, dtype=float)
    if table.ndim != 2 or table.shape[1] != 2:
        raise ValueError(f"a member needs rows with both of the 2 columns, not shape {table.shape}")
    return table[:, 0].astype(int)
