"""Lab 04, second half: the out-of-bag score and a random forest."""

from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from sklearn.ensemble import RandomForestClassifier
from sklearn.tree import DecisionTreeClassifier

from labkit.checking import Mistake, Trial, visible
from labkit.checking.shared import sampling
from labkit.checking.shared.voting import MEAN_VOTE
from labkit.data import forest_split
from labkit.doubles.conventions import mean_probabilities

from .variance import TOLERANCE

IN_BAG = Mistake("in-bag-members-vote", "Members that were fitted on a row have voted on it.")
UNJUDGED = Mistake(
    "unjudged-rows-counted",
    "A row that every member saw gets no vote. It is neither right nor wrong.",
)
NO_VOTE = Mistake(
    "members-scored-alone", "This is how often one member is right. Let them vote first."
)
WRONG_COUNT = Mistake(
    "wrong-number-of-members", "There should be `n_members` trees, and a sample for each."
)
ONE_OBJECT = Mistake(
    "one-object-refitted", "The list holds one tree many times. Make a new one in each turn."
)
NOT_TREES = Mistake(
    "members-are-not-fitted-trees", "Each member is a fitted `DecisionTreeClassifier`."
)
PER_TREE = Mistake(
    "features-drawn-once-a-tree",
    "A tree got only some of the columns. A forest draws them afresh at each split.",
)
ALL_FEATURES = Mistake(
    "max-features-not-used", "The splits do not choose among `max_features` features."
)
NOT_THE_SAMPLE = Mistake(
    "tree-not-fitted-on-its-sample",
    "A fully grown tree is right on all of its own sample, and on random labels mostly wrong "
    "elsewhere. Is each fitted on the rows and labels that you return, with no limit on its "
    "depth?",
)
NO_PARITY = Mistake(
    "accuracy-differs", "This is not a forest's accuracy. Do the checks above pass?"
)


@dataclass(frozen=True)
class Bag:
    """No row's vote is tied, so any tie rule gives `score`."""

    votes: list[list[int]]
    samples: list[list[int]]
    y: list[int]
    score: float
    symptoms: list[tuple[Mistake, float]]


BY_HAND = Bag(
    votes=[[1, 2, 2, 7, 1], [1, 2, 2, 7, 7], [1, 1, 2, 7, 1]],
    samples=[[0, 0, 1, 3, 3], [0, 1, 1, 2, 2], [0, 2, 3, 3, 0]],
    y=[1, 2, 2, 7, 1],
    score=3 / 4,
    symptoms=[
        (IN_BAG, 1),
        (UNJUDGED, 3 / 5),
        (UNJUDGED, 4 / 5),
        (NO_VOTE, 4 / 6),
        (MEAN_VOTE, 2 / 4),
    ],
)


@visible("oob_score", "value")
def only_strangers_vote(trial: Trial, bag: Bag = BY_HAND) -> None:
    """Scores each row by the vote of the members that never saw it."""
    got = trial.call(np.array(bag.votes), [np.array(rows) for rows in bag.samples], np.array(bag.y))
    trial.expect(got, bag.score, *bag.symptoms, tolerance=TOLERANCE)


def _grow(
    trial: Trial, X: np.ndarray, y: np.ndarray, members: int, features: int
) -> tuple[Any, Any]:
    got = trial.call(X, y, members, features, trial.rng(len(y)))
    trees, samples = map(trial.items, trial.items(got, 2))
    if not all(
        trial.make(isinstance, tree, DecisionTreeClassifier) and hasattr(tree, "tree_")
        for tree in trees
    ):
        trial.fail(NOT_TREES, "fitted trees", list(trees))
    if len(trees) == 0 or len(trees) != len(samples):
        trial.fail(WRONG_COUNT, f"{members} of each", f"{len(trees)} trees, {len(samples)} samples")
    return trees, samples


def _noise(n: int, columns: int) -> tuple[np.ndarray, np.ndarray]:
    """Labels that a tree can only learn by heart."""
    return np.random.default_rng(n).normal(size=(n, columns)), np.resize([1, 2, 5, 7], n)


@visible("fit_forest", "trees")
def grows_forest_trees(
    trial: Trial, cases: tuple[tuple[int, int], ...] = ((3, 2),), columns: int = 6
) -> None:
    """Grows `n_members` trees, whose splits each choose among `max_features` features."""
    for members, features in cases:
        trees, _ = _grow(trial, *_noise(30, columns), members, features)
        if len(trees) != members:
            trial.fail(WRONG_COUNT, f"{members} trees", f"{len(trees)}")
        if len(set(map(id, trees))) < members:
            trial.fail(ONE_OBJECT, f"{members} different trees", f"{len(set(map(id, trees)))}")
        for tree in trees:
            if tree.n_features_in_ != columns:
                trial.fail(PER_TREE, f"all {columns} columns", f"{tree.n_features_in_}")
            if tree.max_features_ != features:
                trial.fail(ALL_FEATURES, f"{features} features a split", f"{tree.max_features_}")


@visible("fit_forest", "samples")
def fits_each_on_its_sample(trial: Trial, n: int = 300, few: int = 5) -> None:
    """Fits each tree in full on its own bootstrap sample, and returns those samples."""
    X, y = _noise(n, 3)
    # With all of the features allowed, a mistake about `max_features` costs nothing here.
    trees, samples = _grow(trial, X, y, 12, 3)
    counts = np.array([np.bincount(rows, minlength=n) for rows in samples])
    sampling.require_bootstraps(trial, counts, y)
    for tree, drawn in zip(trees, counts > 0):
        right = tree.predict(X) == y
        # Off its sample a tree guesses: 1/4 right. 0.7 of some 110 rows has a chance under 1e-19.
        if not right[drawn].all() or right[~drawn].mean() > 0.7:
            got = (
                f"{right[drawn].mean():.0%} right on its sample, {right[~drawn].mean():.0%} off it"
            )
            trial.fail(NOT_THE_SAMPLE, "100% right on its sample, about 25% off it", got)
    _, samples = _grow(trial, *_noise(few, 3), 60, 3)
    sampling.require_uniform(
        trial, np.array([np.bincount(rows, minlength=few) for rows in samples])
    )


@cache
def _library_accuracy(rows: int | None, members: int) -> float:
    X_train, X_test, y_train, y_test = (part[:rows] for part in forest_split())
    library = RandomForestClassifier(members, max_features=7, random_state=0)
    return library.fit(X_train, y_train).score(X_test, y_test)


# On this slice a right answer's accuracy has a standard deviation of 0.014, and its mean lies
# within 0.02 of scikit-learn's, so 0.11 is over six deviations away.
@visible("fit_forest", "parity")
def matches_scikit_learn(
    trial: Trial, rows: int | None = 600, members: int = 15, band: float = 0.11
) -> None:
    """Is as accurate as scikit-learn's `RandomForestClassifier` on the forest-cover data."""
    X_train, X_test, y_train, y_test = (part[:rows] for part in forest_split())
    trees, _ = _grow(trial, X_train, y_train, members, 7)
    shares = trial.make(mean_probabilities, trees, X_test)
    accuracy = np.mean(trees[0].classes_[shares.argmax(axis=1)] == y_test)
    target = _library_accuracy(rows, members)
    if abs(accuracy - target) > band:
        trial.fail(NO_PARITY, f"accuracy {target:.3f} ± {band}", f"{accuracy:.3f}")
