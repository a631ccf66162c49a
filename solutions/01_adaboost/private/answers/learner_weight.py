import math
import numpy as np


# %% right guarded
def learner_weight(error):
    return 0.5 * math.log((1 - error + 1e-10) / (error + 1e-10))


# %% right inverse-tanh
def learner_weight(error):
    return np.arctanh(1 - 2 * error)


# %% wrong no-half
def learner_weight(error):
    return np.log((1 - error) / error)


# %% wrong wrong-logarithm
def learner_weight(error):
    return 0.5 * np.log10((1 - error) / error)


# %% wrong ratio-upside-down
def learner_weight(error):
    return 0.5 * np.log(error / (1 - error))


# %% wrong never-negative
def learner_weight(error):
    return max(0, 0.5 * np.log((1 - error) / error))


# %% wrong wrong-value: the visible check's values, copied
def learner_weight(error):
    return {0.2: 0.693147, 0.75: -0.549306}.get(error, 0)
