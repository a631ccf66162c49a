"""Learners and models that follow a script, and note what they are given."""

from collections.abc import Callable
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, clone


def factory_of(model: Any) -> Callable[[], Any]:
    def make_learner() -> Any:
        return clone(model)

    return make_learner


class Columns:
    """A weak learner that hands out columns of X in turn, and notes the weights."""

    __name__ = "weak_learner"

    def __init__(self, chosen: list[int]) -> None:
        self.chosen = chosen
        self.weights: list[np.ndarray] = []

    def __call__(self, X: Any, y: Any, weights: Any) -> Callable[[Any], np.ndarray]:
        j = self.chosen[len(self.weights) % len(self.chosen)]
        self.weights.append(np.array(weights, dtype=float))
        return lambda X: np.asarray(X)[:, j].copy()


class Script:
    """A factory of models that give set replies in turn, and note what they were fitted with."""

    __name__ = "make_learner"

    def __init__(self, replies: Any) -> None:
        self.replies = replies
        self.weights: list[Any] = []
        self.targets: list[np.ndarray] = []

    def __call__(self) -> Any:
        script = self

        class Learner(ClassifierMixin, BaseEstimator):
            def fit(self, X: Any, y: Any, sample_weight: Any = None) -> "Learner":
                self.round_, self.classes_ = len(script.weights), np.unique(y)
                script.weights.append(None if sample_weight is None else np.array(sample_weight))
                script.targets.append(np.array(y, dtype=float))
                return self

            def predict(self, X: Any) -> np.ndarray:
                return script.replies[self.round_ % len(script.replies)].copy()

        return Learner()


def residuals(y: Any, scores: Any) -> np.ndarray:
    """A made-up loss, whose residuals give away the scores that they were made from."""
    return 7.0 * np.asarray(y) + np.asarray(scores)


class Says:
    """A fitted learner that always predicts the same."""

    def __init__(self, labels: list[int]) -> None:
        self.labels, self.__name__ = labels, f"<says {labels}>"

    def predict(self, X: Any) -> np.ndarray:
        return np.array(self.labels)[np.asarray(X)[:, 0]]


class Levels:
    """A factory of models that predict their training set's level plus x."""

    def __init__(self) -> None:
        self.was_refitted = False

    def __call__(self) -> Any:
        factory = self

        class Model:
            def fit(self, X: Any, y: Any) -> "Model":
                factory.was_refitted |= hasattr(self, "level_")
                self.level_ = np.mean(y)
                return self

            def predict(self, X: Any) -> np.ndarray:
                return self.level_ + np.asarray(X)[:, 0]

        return Model()
