"""Questions about a student's objects that are best answered where the objects are."""

import inspect
from typing import Any

import numpy as np
from sklearn.base import clone, is_classifier


def parameters(function: Any) -> list[tuple[str, Any]]:
    return [(one.name, one.default) for one in inspect.signature(function).parameters.values()]


def settings_of_a_copy(model: Any) -> dict[str, Any] | None:
    return clone(model).get_params() if is_classifier(model) else None


def mean_probabilities(models: list[Any], X: np.ndarray) -> np.ndarray:
    return np.mean([model.predict_proba(X) for model in models], axis=0)
