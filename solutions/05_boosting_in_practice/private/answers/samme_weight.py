import math
import numpy as np


# %% right one-logarithm
def samme_weight(error, n_classes):
    return math.log((n_classes - 1) * (1 - error) / error)


# %% right guarded
def samme_weight(error, n_classes):
    error = np.clip(error, 1e-10, 1 - 1e-10)
    return np.log1p(-error) - np.log(error) + np.log(n_classes - 1)


# %% wrong class-term-missing
def samme_weight(error, n_classes):
    return math.log((1 - error) / error)


# %% wrong counts-all-classes
def samme_weight(error, n_classes):
    return math.log(n_classes * (1 - error) / error)


# %% wrong half-kept
def samme_weight(error, n_classes):
    return 0.5 * math.log((n_classes - 1) * (1 - error) / error)
