"""Lab 02: sweeps over bagging's two settings, and reading their results."""

import json
from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
from sklearn.ensemble import BaggingClassifier

from labkit.checking import WRONG_VALUE, Mistake, Trial, visible
from labkit.checking.trial import show
from labkit.data import Split, forest_split

# The seed is given, so the scores are exact. This lets through rounding to three decimals, and
# is under the 1/300 by which one row moves a score.
TOLERANCE = 6e-4
TRAIN_ROWS, TEST_ROWS = 200, 300

TRAINING_SCORE = Mistake(
    "scores-on-training-data", "These are scores on rows that the trees were fitted on."
)
TEST_IN_TRAINING = Mistake("fits-on-test-data", "The model has seen the rows that it is scored on.")
ERROR_RATE = Mistake("error-for-accuracy", "These are error rates. The contract asks for accuracy.")
IN_PERCENT = Mistake("percent-for-share", "An accuracy lies between 0 and 1. Are these per cent?")
SETTING_IGNORED = Mistake(
    "setting-never-changes", "Every score is the same. Does each value reach the model?"
)
SEED_IGNORED = Mistake(
    "seed-not-used",
    "These are bagging's scores for some other random draw. Does `seed` reach the ensemble?",
)
DEFAULT_SIZE = Mistake(
    "n-estimators-ignored", "These are the scores of ten trees, scikit-learn's default."
)
INVENTED = Mistake("scores-not-measured", "The scores stay the same when the labels are changed.")
ONE_ROW = Mistake(
    "one-row-for-all-rows",
    "Each tree got a single row. To scikit-learn an int counts rows, and a float is a share.",
)
ONE_SCORE_EACH = Mistake("wrong-number-of-scores", "There should be one score for each value.")
BEST_NOT_FIRST = Mistake(
    "best-for-good-enough", "This value scores best, but a cheaper one is within the tolerance."
)
INDEX_FOR_VALUE = Mistake("index-for-value", "This is a place in `values`. What stands there?")
FIRST_FLAT = Mistake(
    "first-small-gain", "The curve pauses here, then climbs again. Compare with the best score."
)
NOT_THE_MEAN = Mistake(
    "seeds-not-averaged", "This is what one seed, or the luckiest, would say. Average them first."
)
LAST_AS_BEST = Mistake("last-for-best", "The last score need not be the best.")
STRICT = Mistake("boundary-excluded", "A score exactly `tolerance` below the best is good enough.")
LEFT_OUT = Mistake("share-left-out", "This is the share of rows that a sample misses.")
POOLED = Mistake("samples-pooled", "This counts rows in any sample. Take one sample at a time.")
BY_SAMPLE_SIZE = Mistake(
    "divides-by-sample-size", "A sample may be smaller than the data. A share of which?"
)
REPEATS_COUNTED = Mistake("repeats-counted", "A row that is drawn twice is still one row.")
FIRST_SAMPLE = Mistake("one-sample-only", "This is one sample's share. Average over them all.")


@cache
def _slice(start: int) -> Split:
    X_train, X_test, y_train, y_test = forest_split()
    train, test = slice(start, start + TRAIN_ROWS), slice(start, start + TEST_ROWS)
    return X_train[train, :10], y_train[train], X_test[test, :10], y_test[test]


def _library(settings: list[dict[str, Any]], data: Split, seed: int) -> np.ndarray:
    """scikit-learn's scores for each setting: a row for test, for training and for out-of-bag."""
    X_train, y_train, X_test, y_test = data
    models = [BaggingClassifier(random_state=seed, **s).fit(X_train, y_train) for s in settings]
    return np.array(
        [
            (m.score(X_test, y_test), m.score(X_train, y_train), getattr(m, "oob_score_", 0))
            for m in models
        ]
    ).T


@cache
def _expected(settings: str, start: int, seed: int) -> np.ndarray:
    return _library(json.loads(settings), _slice(start), seed)


def _compare(
    trial: Trial,
    sweep: Callable[[Split, int], Any],
    settings: list[dict[str, Any]],
    start: int,
    seed: int,
) -> None:
    data = _slice(start)
    result = sweep(data, seed)
    if np.ndim(result) == 1 and len(result) != len(settings):
        trial.fail(ONE_SCORE_EACH, f"{len(settings)} scores", f"{len(result)}")
    got = trial.numbers(result, (len(settings),))
    row = 2 if "oob_score" in settings[0] else 0
    scores = _expected(json.dumps(settings), start, seed)

    def gives(symptom: Any) -> bool:
        return np.allclose(got, symptom, rtol=0, atol=TOLERANCE)

    if gives(scores[row]):
        return
    relabelled = (data[0], np.roll(data[1], 1), data[2], np.roll(data[3], 1))
    ten = [setting | {"n_estimators": 10} for setting in settings]
    signs: list[tuple[Mistake, Callable[[], Any]]] = [
        (TRAINING_SCORE, lambda: gives(scores[1])),
        (ERROR_RATE, lambda: gives(1 - scores[row])),
        (INVENTED, lambda: gives(sweep(relabelled, seed))),
        (IN_PERCENT, lambda: got.max() > 1),
        (ONE_ROW, lambda: settings[-1].get("max_samples") == 1 and got[-1] < 0.3),
        (SETTING_IGNORED, lambda: len(got) > 1 and gives(got[0])),
        (DEFAULT_SIZE, lambda: gives(_expected(json.dumps(ten), start, seed)[row])),
        (TEST_IN_TRAINING, lambda: got.max() > scores[row].max() + 0.2),
        (SEED_IGNORED, lambda: gives(sweep(data, seed + 1)) or not gives(sweep(data, seed))),
    ]
    trial.fail(next((m for m, seen in signs if seen()), WRONG_VALUE), scores[row], got)


def _sweeper(trial: Trial, *leading: Any, tested: bool = True) -> Callable[[Split, int], Any]:
    """Calls the student's sweep. The input on show stays the same while we look for the mistake."""
    names = "X_train, y_train" + ", X_test, y_test" * tested
    trial.given = f"{trial.exercise}({show(leading)[1:-1]}, {names}, seed)"
    trial.given += f"\non a slice of the data, with {TRAIN_ROWS} training rows"
    return lambda data, seed: trial.run(trial.answer, *leading, *data[: 4 if tested else 2], seed)


@visible("sweep_n_estimators", "scores", allow_ensembles=True)
def scores_each_size(
    trial: Trial, sizes: tuple[int, ...] = (1, 3, 7), start: int = 0, seed: int = 3
) -> None:
    """Gives the test accuracy of an ensemble of each size."""
    _compare(trial, _sweeper(trial, list(sizes)), [{"n_estimators": k} for k in sizes], start, seed)


@visible("sweep_max_samples", "scores", allow_ensembles=True)
def scores_each_share(
    trial: Trial,
    shares: tuple[float, ...] = (0.1, 0.5),
    size: int = 4,
    start: int = 0,
    seed: int = 3,
) -> None:
    """Gives the test accuracy for each share of the rows."""
    settings = [{"n_estimators": size, "max_samples": float(share)} for share in shares]
    _compare(trial, _sweeper(trial, list(shares), size), settings, start, seed)


@visible("sweep_max_samples", "all_rows", allow_ensembles=True)
def one_means_all_rows(trial: Trial, size: int = 2, start: int = 0, seed: int = 3) -> None:
    """Takes a share of `1` to mean all of the rows, as it does `1.0`."""
    for share in (1.0, 1):
        sweep = _sweeper(trial, [share], size)
        data = _slice(start)
        got = trial.numbers(sweep(data, seed), (1,))
        # One row gives a tree that always says the same, and scores about 1/7. All rows give over
        # 0.4 whatever the seed, so another mistake in the sweep costs nothing more here.
        if got[0] < 0.3:
            trial.fail(ONE_ROW, "an accuracy over 0.4", got)
        blind = (np.zeros_like(data[0]), data[1], np.zeros_like(data[2]), data[3])
        if np.array_equal(got, sweep(blind, seed)):
            trial.fail(INVENTED, "a score that depends on the data", got)


@visible("sweep_out_of_bag", "scores", allow_ensembles=True)
def scores_out_of_bag(
    trial: Trial,
    shares: tuple[float, ...] = (0.1, 0.5),
    size: int = 6,
    start: int = 0,
    seed: int = 3,
) -> None:
    """Gives the out-of-bag accuracy for each share of the rows."""
    settings = [{"n_estimators": size, "max_samples": s, "oob_score": True} for s in shares]
    _compare(trial, _sweeper(trial, list(shares), size, tested=False), settings, start, seed)


# (values, scores, tolerance, the answer, what each mistake would answer). Eighths
# are exact in floating point, so the case on the boundary is not at the mercy of rounding.
Curve = tuple[list[float], list[list[float]], float, float, dict[Mistake, float]]
CURVES: tuple[Curve, ...] = (
    (
        [5, 10, 20, 40, 80, 160],
        [[0.60, 0.60, 0.83, 0.80, 0.80, 0.77], [0.60, 0.62, 0.71, 0.78, 0.82, 0.79]],
        0.025,
        40,
        {FIRST_FLAT: 5, NOT_THE_MEAN: 20, BEST_NOT_FIRST: 80, INDEX_FOR_VALUE: 3},
    ),
    ([5, 10, 20, 40], [[0.60, 0.70, 0.80, 0.71]], 0.02, 20, {LAST_AS_BEST: 10}),
    ([2, 4, 8], [[0.5, 0.625, 0.75]], 0.125, 4, {STRICT: 8}),
)


@visible("diminishing_returns", "rule")
def follows_the_rule(trial: Trial, curves: tuple[Curve, ...] = CURVES) -> None:
    """Gives the smallest value whose mean score is close enough to the best."""
    for values, scores, tolerance, answer, symptoms in curves:
        got = trial.call(values, np.array(scores), tolerance)
        # The answer is one of the values, so nothing is computed that could round.
        trial.expect(got, answer, *symptoms.items(), tolerance=1e-9)


@visible("distinct_share", "value")
def counts_each_row_once(
    trial: Trial,
    samples: tuple[list[int], ...] = ([3, 0, 3, 4, 0], [4, 4, 4, 4, 2], [0, 2, 2, 2, 2]),
    distinct: tuple[int, ...] = (3, 2, 2),
    sizes: tuple[int, ...] = (5, 8),
) -> None:
    """Gives the average share of the data's rows that a sample holds."""
    for n in sizes:
        share, length = np.mean(distinct) / n, len(samples[0])
        suspects = [
            (LEFT_OUT, 1 - share),
            (POOLED, len(np.unique(samples)) / n),
            (BY_SAMPLE_SIZE, share * n / length),
            (REPEATS_COUNTED, length / n),
            (FIRST_SAMPLE, distinct[0] / n),
            (FIRST_SAMPLE, distinct[-1] / n),
        ]
        got = trial.call([np.array(sample) for sample in samples], n)
        trial.expect(got, share, *suspects, tolerance=TOLERANCE)
