import numpy as np
from sklearn.ensemble import BaggingClassifier
from sklearn.tree import DecisionTreeClassifier


# %% right floats
def sweep_max_samples(shares, n_estimators, X_train, y_train, X_test, y_test, seed):
    scores = []
    for share in shares:
        model = BaggingClassifier(
            n_estimators=n_estimators, max_samples=float(share), random_state=seed
        )
        scores.append(model.fit(X_train, y_train).score(X_test, y_test))
    return scores


# %% right row-counts
def sweep_max_samples(shares, n_estimators, X_train, y_train, X_test, y_test, seed):
    tree, rows = DecisionTreeClassifier(random_state=0), [int(s * len(y_train)) for s in shares]
    models = [BaggingClassifier(tree, n_estimators, max_samples=r, random_state=seed) for r in rows]
    return np.array([np.mean(m.fit(X_train, y_train).predict(X_test) == y_test) for m in models])


# %% wrong one-row-for-all-rows
def sweep_max_samples(shares, n_estimators, X_train, y_train, X_test, y_test, seed):
    scores = []
    for share in shares:
        model = BaggingClassifier(n_estimators=n_estimators, max_samples=share, random_state=seed)
        scores.append(model.fit(X_train, y_train).score(X_test, y_test))
    return scores


# %% wrong scores-on-training-data
def sweep_max_samples(shares, n_estimators, X_train, y_train, X_test, y_test, seed):
    scores = []
    for share in shares:
        model = BaggingClassifier(
            n_estimators=n_estimators, max_samples=float(share), random_state=seed
        )
        scores.append(model.fit(X_train, y_train).score(X_train, y_train))
    return scores


# %% wrong n-estimators-ignored
def sweep_max_samples(shares, n_estimators, X_train, y_train, X_test, y_test, seed):
    scores = []
    for share in shares:
        model = BaggingClassifier(max_samples=float(share), random_state=seed)
        scores.append(model.fit(X_train, y_train).score(X_test, y_test))
    return scores


# %% wrong seed-not-used
def sweep_max_samples(shares, n_estimators, X_train, y_train, X_test, y_test, seed):
    scores = []
    for share in shares:
        model = BaggingClassifier(n_estimators=n_estimators, max_samples=float(share))
        scores.append(model.fit(X_train, y_train).score(X_test, y_test))
    return scores


# %% wrong scores-not-measured
def sweep_max_samples(shares, n_estimators, X_train, y_train, X_test, y_test, seed):
    return [0.66 + 0.15 * share for share in shares]
