import math
import numpy as np


# %% right broadcast
def exp_loss(coefficients, H, y):
    return np.sum(np.exp(-y * (H * coefficients).sum(axis=1)))


# %% right loop
def exp_loss(coefficients, H, y):
    return sum(math.exp(-label * np.dot(row, coefficients)) for row, label in zip(H, y))


# %% wrong mean-for-sum
def exp_loss(coefficients, H, y):
    return np.mean(np.exp(-y * (H * coefficients).sum(axis=1)))


# %% wrong exponent-sign-flipped
def exp_loss(coefficients, H, y):
    return np.sum(np.exp(y * (H * coefficients).sum(axis=1)))


# %% wrong labels-ignored
def exp_loss(coefficients, H, y):
    return np.sum(np.exp(-(H * coefficients).sum(axis=1)))


# %% wrong sign-for-score
def exp_loss(coefficients, H, y):
    return np.exp(-y * np.sign(H @ coefficients)).sum()
