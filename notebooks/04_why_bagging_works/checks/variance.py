"""Lab 04: bias, variance, the correlation between members, and the out-of-bag score."""

from typing import Any

import numpy as np

from labkit.checking import Method, Part, derived
from labkit.checking.parts import RESULT, Inputs
from labkit.checking.showing import show
from labkit.doubles.forests import watch_predictions


def read_table(report: dict[str, Any], inputs: Inputs) -> list[Part]:
    refits = Part("the number of times that a fitted model was fitted again", report["refits"])
    stray = "".join(f"X={show(X)}, y={show(y)}" for X, y in report["stray"])
    data = Part("the data that a model was fitted on", stray or "one of the training sets")
    return [data, Part(RESULT, report["returned"]), refits]


def tell(training_sets: list[Any], X_eval: np.ndarray) -> str:
    sets = (f"\nset {i}: X={show(X)}, y={show(y)}" for i, (X, y) in enumerate(training_sets))
    call = f"repeated_predictions(make_model, training_sets, X_eval={show(X_eval)})"
    return f"{call}{''.join(sets)}\na fitted model predicts mean(y) + x * mean(X) at a point x"


derived(
    "repeated_predictions",
    "table",
    "Gives a row of predictions for each training set, each from a new model",
    Method(driver=watch_predictions, read=read_table, tell=tell),
)
derived(
    "bias_variance",
    "value",
    "Gives the squared bias and the variance",
    Method(results=("the squared bias", "the variance")),
)
derived(
    "member_correlation",
    "value",
    "Gives the members' correlation ρ and their variance σ²",
    Method(results=("`rho`", "`sigma2`")),
)
derived("variance_of_average", "value", "Gives the variance of an average of correlated members")
derived("oob_score", "value", "Scores each row by the vote of the members that never saw it")
