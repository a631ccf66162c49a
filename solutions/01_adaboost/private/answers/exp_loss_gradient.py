import numpy as np


# %% right by-column
def exp_loss_gradient(coefficients, H, y):
    losses = np.exp(-y * (H @ coefficients))
    return [-np.sum(losses * y * column) for column in H.T]


# %% right from-the-errors
def exp_loss_gradient(coefficients, H, y):
    losses = np.exp(-y * (H @ coefficients))
    errors = np.array([weighted_error(y, column, losses / losses.sum()) for column in H.T])
    return exp_loss(coefficients, H, y) * (2 * errors - 1)


# %% wrong gradient-sign-flipped
def exp_loss_gradient(coefficients, H, y):
    losses = np.exp(-y * (H @ coefficients))
    return [np.sum(losses * y * column) for column in H.T]


# %% wrong mean-for-sum
def exp_loss_gradient(coefficients, H, y):
    losses = np.exp(-y * (H @ coefficients))
    return [-np.mean(losses * y * column) for column in H.T]


# %% wrong gradient-normalised
def exp_loss_gradient(coefficients, H, y):
    losses = np.exp(-y * (H @ coefficients))
    return [-np.sum(losses * y * column) / losses.sum() for column in H.T]


# %% wrong row-losses-ignored
def exp_loss_gradient(coefficients, H, y):
    return -y @ H
