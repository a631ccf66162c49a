import math
import numpy as np
from scipy.special import expit


# %% right sigmoid
def logistic_residuals(y, scores):
    return y * expit(-y * scores)


# %% right label-less-probability
def logistic_residuals(y, scores):
    return [(label + 1) / 2 - 1 / (1 + math.exp(-score)) for label, score in zip(y, scores)]


# %% wrong gradient-for-residual
def logistic_residuals(y, scores):
    return -y * expit(-y * scores)


# %% wrong margin-sign-flipped
def logistic_residuals(y, scores):
    return y * expit(y * scores)


# %% wrong label-dropped
def logistic_residuals(y, scores):
    return expit(-y * scores)


# %% wrong exponential-loss
def logistic_residuals(y, scores):
    return y * np.exp(-y * scores)
