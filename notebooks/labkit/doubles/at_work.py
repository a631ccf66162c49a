"""Models simple enough to follow by hand, and the drivers that hand them to lab 06's answers."""

import dis
import inspect
from collections.abc import Callable
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.exceptions import NotFittedError

from labkit.doubles.factories import Factory, Notes, rows_and_targets, table

Report = dict[str, Any]


class Rule(ClassifierMixin, BaseEstimator):
    """Says 7 where a weighted sum of the columns is positive, and otherwise 2."""

    def __init__(self, weights: Any = None) -> None:
        self.weights = weights
        self.classes_, self.fits_ = np.array([2, 7]), 0

    def fit(self, X: Any, y: Any) -> "Rule":
        self.fits_ += 1
        return self

    def predict(self, X: Any) -> np.ndarray:
        rows = table(X)
        if rows.shape[1] != len(self.weights):
            raise ValueError(f"the model needs {len(self.weights)} columns, not {rows.shape[1]}")
        return np.where(rows @ self.weights > 0, 7, 2)

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        X, y = rows_and_targets(X, y)
        return float(np.mean(self.predict(X) == y))


class Neighbours(ClassifierMixin, BaseEstimator):
    """Gives the class shares among the `k` nearest of the rows that it was fitted on, or all."""

    def __init__(self, k: int = 0, fits: Notes | None = None) -> None:
        self.k, self.fits = k, fits

    def fit(self, X: Any, y: Any) -> "Neighbours":
        self.rows_, self.labels_ = map(np.array, rows_and_targets(X, y))
        if not len(self.rows_):
            raise ValueError("a model cannot be fitted on no rows")
        self.classes_ = np.unique(y)
        if self.fits is not None:
            self.fits.append(len(self.rows_))
        return self

    def predict_proba(self, X: Any) -> np.ndarray:
        if not hasattr(self, "rows_"):
            raise NotFittedError("this model has not been fitted yet")
        if not len(X):
            raise ValueError("a model cannot predict for no rows")
        distances = abs(table(X)[:, None] - self.rows_).sum(axis=2)
        nearest = self.labels_[distances.argsort(axis=1, kind="stable")[:, : self.k or None]]
        return np.mean(nearest[:, :, None] == self.classes_, axis=1)

    def predict(self, X: Any) -> np.ndarray:
        likeliest = self.predict_proba(X).argmax(axis=1)
        return self.classes_[likeliest]


def _call(answer: Callable[..., Any], first: Any, **arrays: np.ndarray) -> Report:
    copies = {name: array.copy() for name, array in arrays.items()}
    return {"returned": answer(first, *copies.values()), "after": copies}


def _never_mentions(answer: Callable[..., Any], place: int) -> bool:
    """Whether a plain function's code makes no use at all of one of its arguments."""
    if not inspect.isfunction(answer) or answer.__code__.co_argcount <= place:
        return False
    used = (one.argval for one in dis.get_instructions(answer))
    name = answer.__code__.co_varnames[place]
    return not any(name in (one if isinstance(one, tuple) else (one,)) for one in used)


def watch_importances(
    answer: Callable[..., Any], weights: np.ndarray, X: np.ndarray, y: np.ndarray, order: np.ndarray
) -> Report:
    model = Rule(weights)
    report = _call(answer, model, X=X, y=y, order=order) | {"fits": model.fits_, "order": "used"}
    # A shuffle of the answer's own gives numbers that no known mistake could reproduce.
    return {"order": "never used"} if _never_mentions(answer, 3) else report


def watch_out_of_fold(
    answer: Callable[..., Any], k: int, X: np.ndarray, y: np.ndarray, folds: np.ndarray
) -> Report:
    fits = Notes()
    return _call(answer, Factory(Neighbours(k, fits)), X=X, y=y, folds=folds) | {"fits": len(fits)}
