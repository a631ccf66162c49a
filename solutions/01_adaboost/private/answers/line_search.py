import numpy as np
from scipy.optimize import minimize_scalar


# %% right two-sums
def line_search(coefficients, j, H, y):
    losses = np.exp(-y * (H @ coefficients))
    return 0.5 * np.log(losses[H[:, j] == y].sum() / losses[H[:, j] != y].sum())


# %% right numerical
def line_search(coefficients, j, H, y):
    direction = np.eye(len(coefficients))[j]
    return minimize_scalar(lambda step: exp_loss(coefficients + step * direction, H, y)).x


# %% right from-the-slope
def line_search(coefficients, j, H, y):
    slope = exp_loss_gradient(coefficients, H, y)[j]
    return learner_weight((1 + slope / exp_loss(coefficients, H, y)) / 2)


# %% wrong no-half
def line_search(coefficients, j, H, y):
    losses = np.exp(-y * (H @ coefficients))
    return np.log(losses[H[:, j] == y].sum() / losses[H[:, j] != y].sum())


# %% wrong row-losses-ignored
def line_search(coefficients, j, H, y):
    losses = np.ones(len(y))
    return 0.5 * np.log(losses[H[:, j] == y].sum() / losses[H[:, j] != y].sum())


# %% wrong total-for-step
def line_search(coefficients, j, H, y):
    losses = np.exp(-y * (H @ coefficients))
    return coefficients[j] + 0.5 * np.log(losses[H[:, j] == y].sum() / losses[H[:, j] != y].sum())


# %% wrong never-negative
def line_search(coefficients, j, H, y):
    losses = np.exp(-y * (H @ coefficients))
    return abs(learner_weight(losses[H[:, j] != y].sum() / losses.sum()))
