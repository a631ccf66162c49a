import numpy as np
from sklearn.ensemble import BaggingClassifier


# %% right attribute
def sweep_out_of_bag(shares, n_estimators, X_train, y_train, seed):
    scores = []
    for share in shares:
        model = BaggingClassifier(
            None, n_estimators, max_samples=float(share), oob_score=True, random_state=seed
        )
        scores.append(model.fit(X_train, y_train).oob_score_)
    return scores


# %% right one-model-reset
def sweep_out_of_bag(shares, n_estimators, X_train, y_train, seed):
    model = BaggingClassifier(n_estimators=n_estimators, oob_score=True, random_state=seed)
    return np.array(
        [model.set_params(max_samples=s).fit(X_train, y_train).oob_score_ for s in shares]
    )


# %% wrong scores-on-training-data
def sweep_out_of_bag(shares, n_estimators, X_train, y_train, seed):
    scores = []
    for share in shares:
        model = BaggingClassifier(
            None, n_estimators, max_samples=float(share), oob_score=True, random_state=seed
        )
        scores.append(model.fit(X_train, y_train).score(X_train, y_train))
    return scores


# %% wrong n-estimators-ignored
def sweep_out_of_bag(shares, n_estimators, X_train, y_train, seed):
    scores = []
    for share in shares:
        model = BaggingClassifier(max_samples=float(share), oob_score=True, random_state=seed)
        scores.append(model.fit(X_train, y_train).oob_score_)
    return scores


# %% wrong setting-never-changes
def sweep_out_of_bag(shares, n_estimators, X_train, y_train, seed):
    scores = []
    for share in shares:
        model = BaggingClassifier(None, n_estimators, oob_score=True, random_state=seed)
        scores.append(model.fit(X_train, y_train).oob_score_)
    return scores


# %% wrong wrong-number-of-scores
def sweep_out_of_bag(shares, n_estimators, X_train, y_train, seed):
    scores = []
    for share in shares:
        model = BaggingClassifier(
            None, n_estimators, max_samples=float(share), oob_score=True, random_state=seed
        )
        scores.append(model.fit(X_train, y_train).oob_score_)
    return [max(scores)]
