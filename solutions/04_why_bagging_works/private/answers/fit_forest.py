import numpy as np
from sklearn.ensemble import RandomForestClassifier
from sklearn.tree import DecisionTreeClassifier


# %% right loop
def fit_forest(X, y, n_members, max_features, rng):
    trees, samples = [], []
    for _ in range(n_members):
        rows = rng.choice(len(y), len(y))
        tree = DecisionTreeClassifier(max_features=max_features)
        trees.append(tree.fit(X[rows], y[rows]))
        samples.append(rows)
    return trees, samples


# %% right counts-as-weights
def fit_forest(X, y, n_members, max_features, rng):
    samples = np.random.randint(len(y), size=(n_members, len(y)))
    weights = [np.bincount(rows, minlength=len(y)) for rows in samples]
    return [
        DecisionTreeClassifier(max_features=max_features, random_state=0).fit(X, y, w)
        for w in weights
    ], samples


# %% wrong max-features-not-used
def fit_forest(X, y, n_members, max_features, rng):
    trees, samples = [], []
    for _ in range(n_members):
        rows = rng.choice(len(y), len(y))
        tree = DecisionTreeClassifier()
        trees.append(tree.fit(X[rows], y[rows]))
        samples.append(rows)
    return trees, samples


# %% wrong features-drawn-once-a-tree
def fit_forest(X, y, n_members, max_features, rng):
    trees, samples = [], []
    for _ in range(n_members):
        rows = rng.choice(len(y), len(y))
        tree = DecisionTreeClassifier(max_features=max_features)
        trees.append(
            tree.fit(X[rows][:, rng.choice(X.shape[1], max_features, replace=False)], y[rows])
        )
        samples.append(rows)
    return trees, samples


# %% wrong tree-not-fitted-on-its-sample
def fit_forest(X, y, n_members, max_features, rng):
    trees, samples = [], []
    for _ in range(n_members):
        rows = rng.choice(len(y), len(y))
        tree = DecisionTreeClassifier(max_features=max_features)
        trees.append(tree.fit(X, y))
        samples.append(rows)
    return trees, samples


# %% wrong every-row-once
def fit_forest(X, y, n_members, max_features, rng):
    trees, samples = [], []
    for _ in range(n_members):
        rows = rng.permutation(len(y))
        tree = DecisionTreeClassifier(max_features=max_features)
        trees.append(tree.fit(X[rows], y[rows]))
        samples.append(rows)
    return trees, samples


# %% wrong wraps-scikit-learn
def fit_forest(X, y, n_members, max_features, rng):
    forest = RandomForestClassifier(n_members, max_features=max_features).fit(X, y)
    return forest.estimators_, forest.estimators_samples_
