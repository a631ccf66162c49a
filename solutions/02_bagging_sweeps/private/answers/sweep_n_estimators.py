import numpy as np
import pandas as pd
from sklearn.ensemble import BaggingClassifier
from sklearn.metrics import accuracy_score
from sklearn.tree import DecisionTreeClassifier


# %% right one-fit-each
def sweep_n_estimators(sizes, X_train, y_train, X_test, y_test, seed):
    scores = []
    for size in sizes:
        model = BaggingClassifier(DecisionTreeClassifier(), n_estimators=size, random_state=seed)
        model.fit(X_train, y_train)
        scores.append(model.score(X_test, y_test))
    return scores


# %% right warm-start
def sweep_n_estimators(sizes, X_train, y_train, X_test, y_test, seed):
    model = BaggingClassifier(warm_start=True, random_state=seed)
    fits = (model.set_params(n_estimators=size).fit(X_train, y_train) for size in sizes)
    return np.array([round(accuracy_score(y_test, fit.predict(X_test)), 3) for fit in fits])


# %% right first-members-of-one-fit
def sweep_n_estimators(sizes, X_train, y_train, X_test, y_test, seed):
    model = BaggingClassifier(n_estimators=max(sizes), random_state=seed).fit(X_train, y_train)
    totals = np.cumsum([tree.predict_proba(X_test) for tree in model.estimators_], axis=0)
    return pd.Series({k: np.mean(model.classes_[totals[k - 1].argmax(1)] == y_test) for k in sizes})


# %% wrong scores-on-training-data
def sweep_n_estimators(sizes, X_train, y_train, X_test, y_test, seed):
    scores = []
    for size in sizes:
        model = BaggingClassifier(DecisionTreeClassifier(), n_estimators=size, random_state=seed)
        model.fit(X_train, y_train)
        scores.append(model.score(X_train, y_train))
    return scores


# %% wrong fits-on-test-data
def sweep_n_estimators(sizes, X_train, y_train, X_test, y_test, seed):
    scores = []
    for size in sizes:
        model = BaggingClassifier(DecisionTreeClassifier(), n_estimators=size, random_state=seed)
        model.fit(X_test, y_test)
        scores.append(model.score(X_test, y_test))
    return scores


# %% wrong scores-not-measured
def sweep_n_estimators(sizes, X_train, y_train, X_test, y_test, seed):
    return [0.81 - 0.1 / size for size in sizes]


# %% wrong setting-never-changes
def sweep_n_estimators(sizes, X_train, y_train, X_test, y_test, seed):
    scores = []
    for size in sizes:
        model = BaggingClassifier(
            DecisionTreeClassifier(), n_estimators=sizes[-1], random_state=seed
        )
        model.fit(X_train, y_train)
        scores.append(model.score(X_test, y_test))
    return scores


# %% wrong seed-not-used
def sweep_n_estimators(sizes, X_train, y_train, X_test, y_test, seed):
    scores = []
    for size in sizes:
        model = BaggingClassifier(DecisionTreeClassifier(), n_estimators=size, random_state=0)
        model.fit(X_train, y_train)
        scores.append(model.score(X_test, y_test))
    return scores


# %% wrong error-for-accuracy
def sweep_n_estimators(sizes, X_train, y_train, X_test, y_test, seed):
    scores = []
    for size in sizes:
        model = BaggingClassifier(DecisionTreeClassifier(), n_estimators=size, random_state=seed)
        model.fit(X_train, y_train)
        scores.append(1 - model.score(X_test, y_test))
    return scores


# %% wrong percent-for-share
def sweep_n_estimators(sizes, X_train, y_train, X_test, y_test, seed):
    models = [BaggingClassifier(n_estimators=size, random_state=seed) for size in sizes]
    return [100 * model.fit(X_train, y_train).score(X_test, y_test) for model in models]
