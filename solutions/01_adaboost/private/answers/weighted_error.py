import numpy as np


# %% right dot-product
def weighted_error(y, predictions, weights):
    return np.dot(weights, y != predictions)


# %% right loop
def weighted_error(y, predictions, weights):
    total = 0
    for label, prediction, weight in zip(y, predictions, weights):
        if label != prediction:
            total += weight
    return total


# %% right guarded
def weighted_error(y, predictions, weights):
    return np.clip(np.average(y != predictions, weights=weights), 1e-10, 1 - 1e-10)


# %% wrong extra-one-over-n
def weighted_error(y, predictions, weights):
    return np.mean(weights * (y != predictions))


# %% wrong counts-the-right-rows
def weighted_error(y, predictions, weights):
    return weights[y == predictions].sum()


# %% wrong weights-ignored
def weighted_error(y, predictions, weights):
    return np.mean(y != predictions)


# %% wrong error-doubled
def weighted_error(y, predictions, weights):
    return weights @ abs(y - predictions)


# %% wrong returns-nothing
def weighted_error(y, predictions, weights):
    print(weights[y != predictions].sum())
