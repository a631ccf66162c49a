"""Lab 03, first half: a bootstrap sample and a vote."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
from sklearn.dummy import DummyClassifier
from sklearn.ensemble import BaggingClassifier

from labkit.checking import WRONG_KIND, Method, Mistake, Trial, derived, visible
from labkit.checking.shared import sampling
from labkit.checking.showing import as_list, as_numbers, describe, show, show_call
from labkit.checking.stand_ins import stand_in
from labkit.doubles.sampling import watch_samples
from labkit.verdict import NO_RETURN

LABELS = (2, 5, 9, 11)
DECK = 2**16

ONLY_ROWS = Mistake(
    "labels-not-returned", "This is a table alone. Return the rows and their labels."
)
SWAPPED = Mistake(
    "results-swapped", "The labels come first here. Return the rows, then the labels."
)
NOT_ROWS = Mistake("rows-changed", "The sample holds rows that `X` does not. Pick whole rows.")
UNEVEN = Mistake("rows-and-labels-differ-in-number", "There should be one label for each row.")
LABELS_AS_GIVEN = Mistake(
    "labels-not-drawn", "The rows are drawn, but the labels are `y` as it was given."
)
ROWS_AS_GIVEN = Mistake(
    "rows-not-drawn", "The labels are drawn, but the rows are `X` as it was given."
)


def _pair(trial: Trial, result: Any, X: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    wanted = f"a pair: a table with {X.shape[1]} columns, and a list of labels"
    if result is None:
        trial.fail(NO_RETURN, wanted, "None")
    if (alone := as_numbers(result)) is not None and alone.shape == X.shape:
        trial.fail(ONLY_ROWS, wanted, result)
    arrays = [as_numbers(item) for item in as_list(result) or []]
    shapes = [None if array is None else (array.ndim, *array.shape[1:]) for array in arrays]
    if shapes != [(2, X.shape[1]), (1,)]:
        if shapes == [(1,), (2, X.shape[1])]:
            trial.fail(SWAPPED, wanted, result)
        parts = [describe(one) for one in result] if len(arrays) == 2 else [describe(result)]
        trial.detail = f"It is {', and '.join(parts)}."
        trial.fail(WRONG_KIND, wanted, result)
    return arrays[0], arrays[1]  # type: ignore[return-value]


@visible("bootstrap_sample", "pairs")
def rows_keep_their_labels(trial: Trial, seed: int = 0) -> None:
    """Returns whole rows with their own labels, and leaves `X` and `y` alone."""
    draws, rng = np.random.RandomState(seed), trial.rng(seed)
    cases: list[dict[str, Any]] = []
    for n, columns in [(4, 2)] * 4 + [(3, 4), (5, 1), (6, 6), (40, 3)]:
        X = draws.permutation(n * columns).reshape(n, columns) + 0.5
        y = 3 * draws.permutation(n) + 1
        cases.append({"X": X, "y": y if n < 6 else y % 4 + 1, "rng": rng})
    calls: Any = [(list(inputs.values()), {}) for inputs in cases]
    outcomes, pairs = trial.subject.call_each(trial.answer, calls, returns_inputs=True), []
    for inputs, outcome in zip(cases, outcomes):
        trial.given = show_call(trial.exercise, inputs)
        trial.require_unchanged(inputs, outcome)
        pairs.append(_pair(trial, outcome.result(), inputs["X"]))
    kept = [
        all(np.array_equal(pair[place], inputs[name]) for pair, inputs in zip(pairs, cases))
        for place, name in enumerate("Xy")
    ]
    for inputs, (rows, labels), outcome in zip(cases, pairs, outcomes):
        trial.given = show_call(trial.exercise, inputs)
        is_row = (rows[:, None] == inputs["X"]).all(axis=2)
        if not is_row.any(axis=1).all():
            trial.fail(NOT_ROWS, "rows of X", rows)
        if len(rows) != len(labels):
            trial.fail(UNEVEN, "as many labels as rows", f"{len(rows)} rows, {len(labels)} labels")
        if not np.array_equal(labels, own := inputs["y"][is_row.argmax(axis=1)]):
            mistake = (
                ROWS_AS_GIVEN if kept[0] else LABELS_AS_GIVEN if kept[1] else sampling.DRAWN_APART
            )
            trial.about = f"the labels that came back with the rows {show(rows)}"
            trial.fail(mistake, own, outcome.value[1])
    if kept[0]:
        trial.given = show_call(trial.exercise, cases[0])
        trial.fail(sampling.NOT_RESAMPLED, "a sample", "the data as it was, in every call")


@visible("bootstrap_sample", "draws")
def draws_are_uniform(trial: Trial, seed: int = 0, many: int = 1300) -> None:
    """Draws n rows, uniformly and with replacement, afresh on every call."""
    for n, calls in ((5, 400), (many, 12)):
        X, y = sampling.numbered_rows(n, LABELS)
        trial.given = f"{calls} calls of bootstrap_sample(X, y, rng) on {n} rows"
        tables = trial.items(trial.watch(watch_samples, X, y, calls, seed)["tables"])
        arrays = [a for one in tables if (a := as_numbers(one)) is not None and a.ndim == 2]
        numbers = [array[:, 0] for array in arrays if array.shape[1]]
        if len(numbers) < calls or (counts := sampling.count_rows(numbers, n)) is None:
            trial.fail(WRONG_KIND, "rows of X, and their labels", tables[0])
        sampling.require_bootstraps(trial, counts, y)


@cache
def _deck() -> np.ndarray:
    """A long run of row numbers, as scikit-learn's own bagger draws them."""
    blank = np.zeros(DECK)
    library = BaggingClassifier(DummyClassifier(), 1, random_state=0).fit(blank[:, None], blank)
    return library.estimators_samples_[0]


@stand_in("bootstrap_sample")
def deals_from_the_deck() -> Callable[..., Any]:
    deck = _deck()

    def deal(*args: Any, **kwargs: Any) -> Any:
        """The class's own generator cuts the deck, so a slip in its seeding still shows."""
        given = dict(zip(("X", "y", "rng"), args)) | kwargs
        data = [given.get("X"), given.get("y")]
        is_a_call = set(given) == {"X", "y", "rng"} and len(args) <= 3
        if not is_a_call or not all(isinstance(one, np.ndarray) and one.ndim for one in data):
            return None
        X, y = map(np.asarray, data)
        if not 0 < len(X) == len(y) < DECK or not isinstance(cut := given["rng"], float):
            return None
        hand = np.roll(deck, int(cut * DECK) if 0 <= cut < 1 else 0)[: len(y)]
        return tuple(part.take(hand, axis=0, mode="wrap") for part in (X, y))

    return deal


derived(
    "majority_vote",
    "winner",
    "Gives each column a label that no other label beats",
    Method(entry="column", tolerance=1e-9),
)
