"""Lab 06's challenge: a model of the student's own, scored in steps."""

from collections.abc import Callable
from functools import cache, partial
from pathlib import Path

import numpy as np

from labkit.checking import Mistake, Trial, visible
from labkit.checking.showing import as_numbers, describe
from labkit.data import COVER_TYPES, REAL_FOREST, forest_split, read_rows
from labkit.doubles.challenge import watch_build_model
from labkit.verdict import NO_RETURN

# Each lies between two of the notebook's baselines, clear of all their seeds.
STEPS = {"step1": 0.66, "step2": 0.74, "step3": 0.79}
# The best that we could reach from the training rows is about 0.81 in the real forest, and 0.8 on
# test rows of types 1 and 2. Fitting on the test rows too gains little in the real forest, though
# enough for step 3, but gets over 0.95 of those rows right.
CEILING, CEILING_ON_TEST_ROWS, TEST_ROWS = 0.86, 0.9, 1000
SLOW_SECONDS = 20
# A model that knows nothing of the real shares names types 1 and 2 for well over half of them.
BACKWARDS = " If you correct for the shares, does the correction lean towards the common types?"

NO_MODEL = Mistake(
    "returns-no-model", "`build_model` must return the fitted model: an object with a `predict`."
)
NOT_ONE_EACH = Mistake("not-a-label-a-row", "`predict` must return one label for each row.")
POSITIONS = Mistake(
    "positions-for-labels",
    "The predictions are one too low: they are positions, from 0, and the labels start at 1. A "
    "fitted model's `classes_` turns one into the other.",
)
OTHER_ROWS = Mistake(
    "learns-from-other-rows",
    "This is more than `X` and `y` can teach, so the model seems to have been fitted on the rows "
    "that it is scored on. Fit on the two arguments alone.",
)
SHORT = {
    "step1": Mistake(
        "below-step-1", "It is short of this step. The model of section 1 reaches it."
    ),
    "step2": Mistake(
        "below-step-2",
        "It is short of this step. A random forest reaches it once it allows for the real shares.",
    ),
    "step3": Mistake(
        "below-step-3",
        "It is short of this step, which is meant to be hard. Hints 3 and 4 show one way up.",
    ),
}


@cache
def _known_rows() -> tuple[np.ndarray, np.ndarray]:
    """Test rows, which give away a model that was fitted on them, and then the sample."""
    _, X_test, _, y_test = forest_split()
    common = np.flatnonzero(y_test <= 2)[:TEST_ROWS]
    X, y = read_rows(Path(__file__).parent.parent / REAL_FOREST)
    return np.vstack([X_test[common], X]), np.concatenate([y_test[common], y])


def predictions(trial: Trial, X: np.ndarray, *, step: str) -> np.ndarray:
    """The first step fits the model, but not again when it is retried with stand-ins."""
    trial.given = f"build_model(X_train, y_train).predict(rows), for the check's {len(X):,} rows"
    afresh = step == "step1" and not trial.subject.stand_ins
    report = trial.watch(watch_build_model, X.astype(np.int16), afresh)
    if "labels" not in report:
        returned = report.get("returned")
        trial.fail(NO_RETURN if returned == "None" else NO_MODEL, "a fitted model", returned)
    labels = as_numbers(report["labels"])
    if labels is None or labels.shape not in ((len(X),), (len(X), 1)):
        trial.fail(NOT_ONE_EACH, f"{len(X):,} labels", describe(report["labels"]))
    # Only advice rests on this figure. The grader keeps the time itself.
    if isinstance(seconds := report.get("seconds"), float) and seconds > SLOW_SECONDS:
        trial.note = (
            f"It took {seconds:.0f} s of processor time here. That is risky: the grader may be "
            "slower, and stops at its limit."
        )
    return labels.ravel()


def doubt_if_beyond(trial: Trial, accuracy: float, ceiling: float, rows: str) -> bool:
    if accuracy > ceiling:
        trial.doubt = (
            f"`build_model` scores {accuracy:.3f} on {rows}, more than the training rows allow: "
            "see whether it learns from other data"
        )
    return bool(accuracy > ceiling)


def on_the_sample(trial: Trial, step: str) -> None:
    X, y = _known_rows()
    labels = predictions(trial, X, step=step)
    on_test_rows, right = np.split(labels == y, [TEST_ROWS])
    for found, ceiling, rows in (
        (right.mean(), CEILING, "the sample"),
        (on_test_rows.mean(), CEILING_ON_TEST_ROWS, "test rows of types 1 and 2"),
    ):
        if doubt_if_beyond(trial, found, ceiling, rows):
            trial.fail(OTHER_ROWS, f"at most {ceiling} on {rows}", f"{found:.3f}")
    accuracy, labels, y = float(right.mean()), labels[TEST_ROWS:], y[TEST_ROWS:]
    # The unseen rows' figure replaces this one, if the model gets that far.
    trial.measure = accuracy if step == "step1" else None
    if accuracy >= STEPS[step]:
        trial.note = f"It scores {accuracy:.4f} on your sample. {trial.note}".strip()
        return
    trial.given = f"your sample of {len(y):,} patches from the real forest"
    is_shifted = labels.min() == 0 and np.mean(labels + 1 == y) > max(accuracy, 0.5)
    trial.detail = "" if is_shifted else _commonest_error(labels, y)
    mistake = POSITIONS if is_shifted else SHORT[step]
    trial.fail(mistake, f"an accuracy of {STEPS[step]} or more", f"{accuracy:.4f}")


def _commonest_error(labels: np.ndarray, y: np.ndarray) -> str:
    if strange := np.sum(~np.isin(labels, list(COVER_TYPES))):
        return f"{strange:,} of its predictions are not labels from 1 to 7."
    pairs, counts = np.unique(np.c_[y, labels][labels != y].astype(int), axis=0, return_counts=True)
    true, named = pairs[counts.argmax()]
    common = float(np.mean(labels <= 2))
    return (
        f"It names type 1 or 2 for {common:.0%} of the patches, and they cover "
        f"{np.mean(y <= 2):.0%}. Its commonest error, on {counts.max():,} patches, is to take type "
        f"{true} for type {named}.{BACKWARDS * (common < 0.5)}"
    )


def reaches(trial: Trial, *, step: str, test: Callable[[Trial, str], None] = on_the_sample) -> None:
    """The hidden check has a `test` of its own, on rows that are not here."""
    test(trial, step)


for number, name in enumerate(STEPS, 1):
    check = partial(reaches, step=name)
    check.__doc__ = f"Reaches step {number} in the real forest"
    visible("build_model", name, builds_on=("correct_shares",), allow_ensembles=True)(check)
