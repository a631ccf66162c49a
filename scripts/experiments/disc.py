"""Lab 05's explorer: AdaBoost on a disc with some labels flipped."""

from collections.abc import Iterator

import numpy as np
from sklearn.ensemble import AdaBoostClassifier
from sklearn.tree import DecisionTreeClassifier

from labkit import toys
from labkit.results.disc import DEPTHS, NOISES, ROUNDS, SIDE, training_set


def boosted(depth: int, noise: float, seed: int = 1) -> tuple[AdaBoostClassifier, np.ndarray]:
    """The model, and its training errors and test errors by round."""
    rows = training_set(noise, seed)
    tree = DecisionTreeClassifier(max_depth=depth)
    model = AdaBoostClassifier(tree, n_estimators=ROUNDS, random_state=0).fit(*rows)
    scores = np.array([list(model.staged_score(*one)) for one in (rows, toys.disc(1000, seed=0))])
    # Boosting stops at a perfect tree, and then stays as it is.
    return model, 1 - np.pad(scores, [(0, 0), (0, ROUNDS - len(model))], "edge")


def boxes_of(tree: DecisionTreeClassifier) -> Iterator[tuple[int, ...]]:
    leaves = tree.apply(toys.grid(SIDE))
    for leaf in np.unique(leaves[tree.predict(toys.grid(SIDE)) > 0]):
        up, across = np.nonzero(leaves.reshape(SIDE, SIDE) == leaf)
        yield up.min(), up.max(), across.min(), across.max()


def run() -> dict[str, np.ndarray]:
    shape = len(DEPTHS), len(NOISES)
    says, errors, boxes = np.zeros((*shape, ROUNDS)), np.zeros((*shape, 2, ROUNDS)), []
    for i, j in np.ndindex(shape):
        model, errors[i, j] = boosted(DEPTHS[i], NOISES[j])
        says[i, j] = model.estimator_weights_
        boxes += [(i, j, t, *box) for t, tree in enumerate(model) for box in boxes_of(tree)]
    return {"says": says, "errors": errors, "boxes": np.array(boxes, np.uint8).T.copy()}
