"""Learners that follow a script, and the drivers that watch a boosting loop use them.

The script is X itself: the learner of round t predicts column t of whichever rows it is given.
"""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.exceptions import NotFittedError

from labkit.doubles.factories import Factory, Notes, named, rows_and_targets, snapshot, table

Report = dict[str, Any]


class Scripted(BaseEstimator):
    """Notes each fit in `fits`, which its clones share."""

    def __init__(self, fits: Notes | None = None, random_state: Any = None) -> None:
        self.fits, self.random_state = fits, random_state

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> "Scripted":
        X, y = rows_and_targets(X, y, sample_weight)
        fits = Notes() if self.fits is None else self.fits
        self.round_, self.n_features_in_ = len(fits), X.shape[1]
        fits.append({"X": X.copy(), "y": y.copy(), "weights": snapshot(sample_weight)})
        return self

    def predict(self, X: Any) -> np.ndarray:
        if not hasattr(self, "round_"):
            raise NotFittedError("this model has not been fitted yet")
        return table(X)[:, self.round_ % self.n_features_in_].copy()


class Learner(ClassifierMixin, Scripted):
    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> "Learner":
        super().fit(X, y, sample_weight)
        self.classes_ = np.unique(y)
        return self

    def predict_proba(self, X: Any) -> np.ndarray:
        """Never sure, as a shallow tree is not."""
        return 0.5 * (self.predict(X)[:, None] == self.classes_) + 0.5 / len(self.classes_)


class Regressor(RegressorMixin, Scripted):
    pass


def _name_of_model(one: Any) -> Any:
    if isinstance(one, Scripted):
        return f"<model {one.round_ + 1}>" if hasattr(one, "round_") else "<unfitted model>"
    return one


def _data(fit: Report, X: np.ndarray, y: np.ndarray | None = None) -> str:
    if not np.array_equal(fit["X"], X):
        return "other rows than those of X"
    return "as given" if y is None or np.array_equal(fit["y"], y) else "other labels than y"


def watch_adaboost(answer: Callable[..., Any], X: np.ndarray, y: np.ndarray, rounds: int) -> Report:
    calls: list[Report] = []
    script, labels = X.copy(), y.copy()

    def weak_learner(X: Any, y: Any, weights: Any) -> Callable[[Any], np.ndarray]:
        X, y = rows_and_targets(X, y, weights)
        column = len(calls) % script.shape[1]
        calls.append(
            {"data": _data({"X": X, "y": y}, script, labels), "weights": snapshot(weights)}
        )

        def f(X: Any) -> np.ndarray:
            return table(X)[:, column].copy()

        return f

    def name_of(one: Any) -> Any:
        """A learner is known by what it predicts, so a wrapper around one does as well."""
        if callable(one):
            with suppress(Exception):
                says = np.asarray(one(script.copy()))
                return f"<model {script.T.tolist().index(says.tolist()) + 1}>"
        return one

    return {"returned": named(answer(X, y, weak_learner, rounds), name_of), "fits": calls}


def watch_samme(answer: Callable[..., Any], X: np.ndarray, y: np.ndarray, rounds: int) -> Report:
    fits = Notes()
    returned = answer(X.copy(), y.copy(), Factory(Learner(fits), "make_learner"), rounds)
    return {
        "returned": named(returned, _name_of_model),
        "fits": [{"data": _data(fit, X, y), "weights": fit["weights"]} for fit in fits],
    }


def watch_class_scores(
    answer: Callable[..., Any], X: np.ndarray, alphas: list[float], classes: np.ndarray
) -> Report:
    # A learner need not have met every class. With many rows, it knows only those it predicts.
    met = np.unique(X) if len(X) >= 3 else classes
    fits, rows = Notes(), np.resize(X, (len(met), X.shape[1]))
    learners = [Learner(fits).fit(rows, met) for _ in alphas]
    return {"returned": answer(learners, alphas, X, classes)}


def watch_gradient_boost(
    answer: Callable[..., Any], X: np.ndarray, y: np.ndarray, rounds: int, learning_rate: float
) -> Report:
    fits, asked = Notes(), {}

    def residuals(y: Any, scores: Any) -> np.ndarray:
        """Of a made-up loss, so that no answer can get them but by asking."""
        result = 3.0 * np.asarray(y) - 2 * np.asarray(scores)
        # A plain 0 is a fair way to give every row its first score.
        scores = np.full(np.shape(y), scores) if np.ndim(scores) == 0 else scores
        asked[len(fits)] = {"y": snapshot(y), "scores": snapshot(scores), "gave": result.copy()}
        return result

    make_regressor = Factory(Regressor(fits), "make_regressor")
    returned = answer(X.copy(), y.copy(), residuals, make_regressor, rounds, learning_rate)
    seen = []
    for t, fit in enumerate(fits):
        # The call that made these targets says more than they do. Other calls are no concern.
        call = asked.get(t, {})
        call = call if np.array_equal(call.get("gave", ()), fit["y"]) else {}
        seen.append(
            {
                "data": _data(fit, X),
                "y": call.get("y"),
                "scores": call.get("scores"),
                "targets": fit["y"],
                "weights": None if len(set(np.ravel(fit["weights"]))) == 1 else fit["weights"],
            }
        )
    return {"returned": named(returned, _name_of_model), "fits": seen}
