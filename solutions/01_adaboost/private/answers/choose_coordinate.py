import numpy as np


# %% right builtin-min
def choose_coordinate(gradient):
    return min(range(len(gradient)), key=lambda j: gradient[j])


# %% right last-of-the-ties
def choose_coordinate(gradient):
    return np.argsort(-gradient, kind="stable")[-1]


# %% wrong coordinate-nearest-zero
def choose_coordinate(gradient):
    return np.argmin(np.abs(gradient))


# %% wrong largest-magnitude
def choose_coordinate(gradient):
    return np.argmax(np.abs(gradient))


# %% wrong largest-coordinate
def choose_coordinate(gradient):
    return np.argmax(gradient)


# %% wrong value-for-index
def choose_coordinate(gradient):
    return np.min(gradient)
