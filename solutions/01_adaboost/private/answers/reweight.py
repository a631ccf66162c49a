import math
import numpy as np


# %% right two-cases
def reweight(weights, alpha, y, predictions):
    new = weights * np.where(y == predictions, np.exp(-alpha), np.exp(alpha))
    return new / new.sum()


# %% right only-the-wrong-rows
def reweight(weights, alpha, y, predictions):
    new = [w * math.exp(2 * alpha) if a != b else w for w, a, b in zip(weights, y, predictions)]
    return [w / sum(new) for w in new]


# %% wrong update-sign-flipped
def reweight(weights, alpha, y, predictions):
    new = weights * np.where(y != predictions, np.exp(-alpha), np.exp(alpha))
    return new / new.sum()


# %% wrong not-normalised
def reweight(weights, alpha, y, predictions):
    new = weights * np.where(y == predictions, np.exp(-alpha), np.exp(alpha))
    return new


# %% wrong update-too-weak
def reweight(weights, alpha, y, predictions):
    new = weights * np.where(y == predictions, 1, np.exp(alpha))
    return new / new.sum()


# %% wrong old-weights-forgotten
def reweight(weights, alpha, y, predictions):
    new = np.where(y == predictions, np.exp(-alpha), np.exp(alpha))
    return new / new.sum()


# %% wrong changes-its-input
def reweight(weights, alpha, y, predictions):
    weights *= np.exp(-alpha * y * predictions)
    return weights / weights.sum()
