"""Lab 02: the accuracy of the first k trees of one ensemble, for every k."""

import numpy as np
from sklearn.ensemble import BaggingClassifier
from sklearn.tree import DecisionTreeClassifier

from labkit.data import forest_split
from labkit.results.bagging import MOST, SEEDS, SHARES


def counts(seed: int, share: float) -> dict[str, np.ndarray]:
    """Rows right and rows judged. Counts pack far smaller than accuracies, and lose nothing."""
    X_train, X_test, y_train, y_test = forest_split()
    model = BaggingClassifier(n_estimators=MOST, max_samples=share, random_state=seed)
    model.fit(X_train, y_train)
    votes = {
        "training": np.array([tree.predict_proba(X_train) for tree in model]),
        "test": np.array([tree.predict_proba(X_test) for tree in model]),
    }
    votes["out-of-bag"] = votes["training"].copy()
    for tree_votes, drawn in zip(votes["out-of-bag"], model.estimators_samples_):
        tree_votes[drawn] = 0
    found = {}
    for kind, y in (("training", y_train), ("test", y_test), ("out-of-bag", y_train)):
        totals = votes[kind].cumsum(axis=0)
        judged = totals.any(axis=2)
        found[f"{kind} right"] = np.sum(judged & (model.classes_[totals.argmax(axis=2)] == y), 1)
        found[f"{kind} judged"] = judged.sum(axis=1)
    return found


def run() -> dict[str, np.ndarray]:
    runs = [[counts(seed, share) for share in SHARES] for seed in SEEDS]
    X_train, X_test, y_train, y_test = forest_split()
    tree = DecisionTreeClassifier(random_state=0).fit(X_train, y_train)
    return {
        key: np.array([[one[key] for one in row] for row in runs], np.uint16) for key in runs[0][0]
    } | {"one tree": np.array(tree.score(X_test, y_test)), "rows": np.array(len(y_train))}
