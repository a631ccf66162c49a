import numpy as np
from sklearn.ensemble import AdaBoostClassifier


# %% right with-the-helper
def samme(X, y, make_learner, n_rounds):
    w, learners, alphas = np.ones(len(y)) / len(y), [], []
    for _ in range(n_rounds):
        learner = make_learner().fit(X, y, sample_weight=w)
        wrong = learner.predict(X) != y
        alpha = samme_weight(w @ wrong, len(set(y)))
        w[wrong] *= np.exp(alpha)
        w /= w.sum()
        learners.append(learner)
        alphas.append(alpha)
    return learners, alphas


# %% right without-exponentials
def samme(X, y, make_learner, n_rounds):
    K, w = len(np.unique(y)), np.full(len(y), 1 / len(y))
    learners, alphas = [make_learner() for _ in range(n_rounds)], np.zeros(n_rounds)
    for t, learner in enumerate(learners):
        right = learner.fit(X, y, w).predict(X) == y
        error = 1 - w[right].sum()
        alphas[t] = np.log((K - 1) * (1 - error) / error)
        w = np.where(right, w / (K * (1 - error)), w * (K - 1) / (K * error))
    return learners, alphas


# %% wrong stops-at-one-half
def samme(X, y, make_learner, n_rounds):
    w, learners, alphas = np.ones(len(y)) / len(y), [], []
    for _ in range(n_rounds):
        learner = make_learner().fit(X, y, sample_weight=w)
        wrong = learner.predict(X) != y
        if w @ wrong >= 0.5:
            break
        alpha = samme_weight(w @ wrong, len(set(y)))
        w[wrong] *= np.exp(alpha)
        w /= w.sum()
        learners.append(learner)
        alphas.append(alpha)
    return learners, alphas


# %% wrong update-too-strong: the right rows shrink as well, as in two-class AdaBoost
def samme(X, y, make_learner, n_rounds):
    w, learners, alphas = np.ones(len(y)) / len(y), [], []
    for _ in range(n_rounds):
        learner = make_learner().fit(X, y, sample_weight=w)
        wrong = learner.predict(X) != y
        alpha = samme_weight(w @ wrong, len(set(y)))
        w *= np.exp(np.where(wrong, alpha, -alpha))
        w /= w.sum()
        learners.append(learner)
        alphas.append(alpha)
    return learners, alphas


# %% wrong wrong-number-of-classes
def samme(X, y, make_learner, n_rounds):
    w, learners, alphas = np.ones(len(y)) / len(y), [], []
    for _ in range(n_rounds):
        learner = make_learner().fit(X, y, sample_weight=w)
        wrong = learner.predict(X) != y
        alpha = samme_weight(w @ wrong, 7)
        w[wrong] *= np.exp(alpha)
        w /= w.sum()
        learners.append(learner)
        alphas.append(alpha)
    return learners, alphas


# %% wrong weights-not-passed
def samme(X, y, make_learner, n_rounds):
    w, learners, alphas = np.ones(len(y)) / len(y), [], []
    for _ in range(n_rounds):
        learner = make_learner().fit(X, y)
        wrong = learner.predict(X) != y
        alpha = samme_weight(w @ wrong, len(set(y)))
        w[wrong] *= np.exp(alpha)
        w /= w.sum()
        learners.append(learner)
        alphas.append(alpha)
    return learners, alphas


# %% wrong one-object-refitted
def samme(X, y, make_learner, n_rounds):
    w, learners, alphas = np.ones(len(y)) / len(y), [], []
    model = make_learner()
    for _ in range(n_rounds):
        learner = model.fit(X, y, sample_weight=w)
        wrong = learner.predict(X) != y
        alpha = samme_weight(w @ wrong, len(set(y)))
        w[wrong] *= np.exp(alpha)
        w /= w.sum()
        learners.append(learner)
        alphas.append(alpha)
    return learners, alphas


# %% wrong wraps-scikit-learn
def samme(X, y, make_learner, n_rounds):
    model = AdaBoostClassifier(make_learner(), n_estimators=n_rounds).fit(X, y)
    return model.estimators_, model.estimator_weights_
