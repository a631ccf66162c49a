import numpy as np


# %% right by-position
def class_scores(learners, alphas, X, classes):
    scores = np.zeros((len(X), len(classes)))
    for learner, alpha in zip(learners, alphas):
        scores[np.arange(len(X)), np.searchsorted(classes, learner.predict(X))] += alpha
    return scores


# %% right class-by-class
def class_scores(learners, alphas, X, classes):
    says = np.array([learner.predict(X) for learner in learners])
    return np.column_stack([np.dot(alphas, says == label) for label in classes])


# %% wrong alphas-ignored
def class_scores(learners, alphas, X, classes):
    scores = np.zeros((len(X), len(classes)))
    for learner, alpha in zip(learners, alphas):
        scores[np.arange(len(X)), np.searchsorted(classes, learner.predict(X))] += 1
    return scores


# %% wrong scores-overwritten
def class_scores(learners, alphas, X, classes):
    scores = np.zeros((len(X), len(classes)))
    for learner, alpha in zip(learners, alphas):
        scores[np.arange(len(X)), np.searchsorted(classes, learner.predict(X))] = alpha
    return scores


# %% wrong scores-normalised
def class_scores(learners, alphas, X, classes):
    scores = np.zeros((len(X), len(classes)))
    for learner, alpha in zip(learners, alphas):
        scores[np.arange(len(X)), np.searchsorted(classes, learner.predict(X))] += alpha
    return scores / sum(alphas)
