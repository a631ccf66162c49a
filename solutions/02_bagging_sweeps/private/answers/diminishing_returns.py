import numpy as np


# %% right mask
def diminishing_returns(values, scores, tolerance):
    means = scores.mean(axis=0)
    return values[np.argmax(means >= means.max() - tolerance)]


# %% right loop
def diminishing_returns(values, scores, tolerance):
    means = [sum(column) / len(column) for column in zip(*scores)]
    for value, mean in zip(values, means):
        if max(means) - mean <= tolerance:
            return value


# %% wrong best-for-good-enough
def diminishing_returns(values, scores, tolerance):
    return values[scores.mean(axis=0).argmax()]


# %% wrong index-for-value
def diminishing_returns(values, scores, tolerance):
    means = scores.mean(axis=0)
    return np.argmax(means >= means.max() - tolerance)


# %% wrong seeds-not-averaged
def diminishing_returns(values, scores, tolerance):
    means = scores[0]
    return values[np.argmax(means >= means.max() - tolerance)]


# %% wrong first-small-gain
def diminishing_returns(values, scores, tolerance):
    return values[np.argmax(np.diff(scores.mean(axis=0)) < tolerance)]


# %% wrong boundary-excluded
def diminishing_returns(values, scores, tolerance):
    means = scores.mean(axis=0)
    return values[np.argmax(means > means.max() - tolerance)]
