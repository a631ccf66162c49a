"""A base classifier that notes what a bagger does with it, and votes as it is told to.

A fitted member carries its own record, so it may be cloned, copied, or fitted in a forked process.
"""

import mmap
import os
import threading
from dataclasses import dataclass
from typing import Any
from weakref import WeakValueDictionary

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.exceptions import NotFittedError

from labkit.doubles.factories import Factory, rows_and_targets, table

MOST_MEMBERS, FIRST_QUESTION = 4096, 10_000
_LOGS: WeakValueDictionary[int, "Log"] = WeakValueDictionary()
_NUMBERING = threading.Lock()  # A bagger may fit its members on several threads.


@dataclass(frozen=True)
class Fit:
    """One call of a member's `fit`. `member` tells apart the objects that were fitted."""

    token: bytes
    member: bytes
    rows: np.ndarray
    labels: np.ndarray
    truth: np.ndarray
    counts: np.ndarray


class Log:
    """What the members from one factory did. Rows are known by their first column.

    Rows numbered from FIRST_QUESTION are questions. The member in seat s answers them with row s of
    `script`, and any other member with row 0.
    """

    def __init__(self, y: np.ndarray) -> None:
        self.y, self.script = y, y[None, :1]
        self.fits: list[Fit] = []
        self.serials: dict[bytes, int] = {}
        self.seats: dict[int, int] = {}
        # How often each question was put, if one object has to answer for every seat in turn.
        self.turns: dict[int, int] | None = None
        self.also_asked_for: set[str] = set()
        # Shared memory, so that a question put in a forked process is noted too.
        self._asked = np.frombuffer(mmap.mmap(-1, MOST_MEMBERS), bool)
        _LOGS[id(self)] = self

    def factory(self) -> Factory:
        return Factory(Member(id(self)), "classifier_factory")

    def note(self, fit: Fit) -> int:
        with _NUMBERING:
            if fit.token not in self.serials:
                self.serials[fit.token] = len(self.fits)
                self.fits.append(fit)
            return self.serials[fit.token]

    def ask(self, model: Any, questions: range) -> tuple[Any, list[int]]:
        """The model's predictions, and the serial numbers of the fits that it consulted."""
        self._asked[:] = False
        predictions = model.predict(numbered(FIRST_QUESTION + np.array(questions)))
        return predictions, self.asked()

    def asked(self) -> list[int]:
        return np.flatnonzero(self._asked).tolist()

    def reply(self, fit: Fit, X: Any) -> np.ndarray:
        """A member's predictions, in the coding of labels that the member was fitted with."""
        serial, numbers = self.note(fit), _numbers(X)
        labels = [self._label(serial, number) for number in numbers.tolist()]
        pairs = set(zip(fit.truth.tolist(), fit.labels.tolist()))
        # Scrambled labels are a fault of the sample, and are charged there.
        coding = dict(pairs) if len(dict(pairs)) == len(pairs) else {}
        return np.array([coding.get(label, label) for label in labels])

    def _label(self, serial: int, number: int) -> Any:
        if number < FIRST_QUESTION:
            self.also_asked_for.add("training rows")
            # Only the first member is right on the training rows, so any favour to it shows.
            return self.y[(number - bool(serial)) % len(self.y)].item()
        self._asked[serial % MOST_MEMBERS] = True
        seat = self.seats.get(serial, 0)
        if self.turns is not None:
            seat = self.turns[number] = self.turns.get(number, -1) + 1
        members, questions = self.script.shape
        return self.script[seat % members, (number - FIRST_QUESTION) % questions].item()


class Member(ClassifierMixin, BaseEstimator):
    def __init__(self, log: int = 0, random_state: Any = None) -> None:
        self.log, self.random_state = log, random_state

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> "Member":
        log, (X, labels) = _LOGS[self.log], rows_and_targets(X, y, sample_weight)
        rows = _numbers(X)
        if not len(rows) or rows.max() >= len(log.y):
            raise ValueError("a member was not fitted on rows of the X that `fit` was given")
        counts = np.bincount(rows, sample_weight, minlength=len(log.y))
        if sample_weight is not None and np.isclose(counts.sum(), 1):
            counts = counts * len(log.y)  # Counts given as shares.
        self.classes_, self.n_features_in_ = np.unique(labels), X.shape[1]
        token = os.urandom(12)
        member = self.fit_.member if hasattr(self, "fit_") else token
        self.fit_: Fit = Fit(token, member, rows, labels.copy(), log.y[rows], counts)
        log.note(self.fit_)
        return self

    def __setstate__(self, state: dict[str, Any]) -> None:
        """A member that comes back from another process hands in its record."""
        super().__setstate__(state)
        if hasattr(self, "fit_") and self.log in _LOGS:
            _LOGS[self.log].note(self.fit_)

    def predict(self, X: Any) -> np.ndarray:
        if not hasattr(self, "fit_"):
            raise NotFittedError("this member has not been fitted yet")
        # A member of an earlier check, which the answer has kept, has no log any more.
        log = _LOGS.get(self.log) or Log(self.fit_.truth)
        return log.reply(self.fit_, X)

    def predict_proba(self, X: Any) -> np.ndarray:
        """Only the first member is sure, so a mean of these is not a count of votes."""
        chosen = self.predict(X)[:, None] == self.classes_
        log = _LOGS.get(self.log) or Log(self.fit_.truth)
        log.also_asked_for.add("probabilities")
        sure = 0.01 if log.note(self.fit_) else 1.0
        return sure * chosen + (1 - sure) / len(self.classes_)


def numbered(rows: np.ndarray) -> np.ndarray:
    """Rows whose first column is their number, so that a row can be traced anywhere."""
    return np.column_stack([rows, rows % 5 + 0.5])


def _numbers(X: Any) -> np.ndarray:
    rows = table(X).astype(float)
    if rows.shape[1] != 2:
        raise ValueError(f"a member needs rows with both of the 2 columns, not shape {rows.shape}")
    if not ((rows[:, 0] >= 0) & (rows[:, 1] == rows[:, 0] % 5 + 0.5)).all():
        raise ValueError("a member was given rows that are not rows of X, as it was given")
    return rows[:, 0].astype(int)
