import numpy as np
from sklearn.ensemble import AdaBoostClassifier


# %% right with-the-helpers
def adaboost(X, y, weak_learner, n_rounds):
    weights, learners, alphas = np.ones(len(y)) / len(y), [], []
    for _ in range(n_rounds):
        f = weak_learner(X, y, weights)
        alpha = learner_weight(weighted_error(y, f(X), weights))
        weights = reweight(weights, alpha, y, f(X))
        learners.append(f)
        alphas.append(alpha)
    return learners, alphas


# %% right inline-with-a-stop
def adaboost(X, y, weak_learner, n_rounds):
    w, rounds = np.full(len(y), 1 / len(y)), []
    while len(rounds) < n_rounds:
        f = weak_learner(X, y, weights=w)
        error = w[f(X) != y].sum()
        if error >= 0.5:
            break
        rounds.append((f, 0.5 * np.log((1 - error) / (error + 1e-12))))
        w *= np.exp(-rounds[-1][1] * y * f(X))
        w /= w.sum()
    return tuple(zip(*rounds))


# %% wrong weights-never-change
def adaboost(X, y, weak_learner, n_rounds):
    weights, learners, alphas = np.ones(len(y)) / len(y), [], []
    for _ in range(n_rounds):
        f = weak_learner(X, y, weights)
        alpha = learner_weight(weighted_error(y, f(X), weights))
        reweight(weights, alpha, y, f(X))
        learners.append(f)
        alphas.append(alpha)
    return learners, alphas


# %% wrong wrong-starting-weights
def adaboost(X, y, weak_learner, n_rounds):
    weights, learners, alphas = np.ones(len(y)), [], []
    for _ in range(n_rounds):
        f = weak_learner(X, y, weights)
        alpha = learner_weight(weighted_error(y, f(X), weights))
        weights = reweight(weights, alpha, y, f(X))
        learners.append(f)
        alphas.append(alpha)
    return learners, alphas


# %% wrong wrong-number-of-rounds
def adaboost(X, y, weak_learner, n_rounds):
    weights, learners, alphas = np.ones(len(y)) / len(y), [], []
    for _ in range(1, n_rounds):
        f = weak_learner(X, y, weights)
        alpha = learner_weight(weighted_error(y, f(X), weights))
        weights = reweight(weights, alpha, y, f(X))
        learners.append(f)
        alphas.append(alpha)
    return learners, alphas


# %% wrong learners-not-returned
def adaboost(X, y, weak_learner, n_rounds):
    weights, learners, alphas = np.ones(len(y)) / len(y), [], []
    for _ in range(n_rounds):
        f = weak_learner(X, y, weights)
        alpha = learner_weight(weighted_error(y, f(X), weights))
        weights = reweight(weights, alpha, y, f(X))
        learners.append(f(X))
        alphas.append(alpha)
    return learners, alphas


# %% wrong extra-one-over-n
def adaboost(X, y, weak_learner, n_rounds):
    weights, learners, alphas = np.ones(len(y)) / len(y), [], []
    for _ in range(n_rounds):
        f = weak_learner(X, y, weights)
        alpha = learner_weight(np.mean(weights * (y != f(X))))
        weights = reweight(weights, alpha, y, f(X))
        learners.append(f)
        alphas.append(alpha)
    return learners, alphas


# %% wrong not-normalised
def adaboost(X, y, weak_learner, n_rounds):
    weights, learners, alphas = np.ones(len(y)) / len(y), [], []
    for _ in range(n_rounds):
        f = weak_learner(X, y, weights)
        alpha = learner_weight(weighted_error(y, f(X), weights))
        weights = weights * np.exp(-alpha * y * f(X))
        learners.append(f)
        alphas.append(alpha)
    return learners, alphas


# %% wrong wraps-scikit-learn
def adaboost(X, y, weak_learner, n_rounds):
    model = AdaBoostClassifier(n_estimators=n_rounds).fit(X, y)
    return [tree.predict for tree in model.estimators_], model.estimator_weights_ / 2
