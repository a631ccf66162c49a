import numpy as np


# %% right plain
def choose_coordinate(gradient):
    return np.argmin(gradient)


# %% right builtin-min
def choose_coordinate(gradient):
    return min(range(len(gradient)), key=lambda j: gradient[j])


# %% right last-of-the-ties
def choose_coordinate(gradient):
    return np.argsort(-gradient, kind="stable")[-1]


# %% wrong coordinate-nearest-zero
# > This is the slope nearest to 0, where the loss is flattest. Where does it fall most?
# - argmin(gradient)
# + argmin(np.abs(gradient))

# %% wrong largest-magnitude
# > This picks the steepest slope of either sign. Along a positive one, a step forward raises the
# > loss.
# - argmin(gradient)
# + argmax(np.abs(gradient))

# %% wrong largest-coordinate
# > This picks the largest slope, along which the loss rises fastest or falls least.
# - argmin
# + argmax

# %% wrong value-for-index
# > This is the slope itself. Which coordinate has it?
# - argmin
# + min

# %% wrong first-negative
# > This is the first slope that is negative. A later one may be steeper.
# - argmin(gradient)
# + argmax(gradient < 0)

# %% wrong last-negative
# > This is the last slope that is negative. An earlier one may be steeper.
# - argmin(gradient)
# + flatnonzero(gradient < 0)[-1]

# %% wrong gentlest-fall
# > This is the negative slope that is nearest to 0. Where does the loss fall fastest?
# - argmin(gradient)
# + argmax(np.where(gradient < 0, gradient, -np.inf))

# %% wrong place-among-negatives
# > This is a place among the negative slopes alone. Return the place in the whole of `gradient`.
# - argmin(gradient)
# + argmin(gradient[gradient < 0])

# %% wrong all-tied-indices
# > This is an array of every index with the lowest slope. Return one index, as a number.
# - argmin(gradient)
# + flatnonzero(gradient == gradient.min())

# %% wrong all-tied-indices
# - argmin(gradient)
# + where(gradient == gradient.min())

# %% wrong last-slope-skipped
# > The last slope is never considered.
# - argmin(gradient)
# + argmin(gradient[:-1]) if len(gradient) > 1 else 0

# %% wrong counted-from-one
# > This is one more than the index. Indices count from 0.
# - argmin(gradient)
# + argmin(gradient) + 1


# %% wrong largest-magnitude
# - argmin(gradient)
# + flatnonzero(abs(gradient) == abs(gradient).max())[-1]

# %% wrong largest-coordinate
# - argmin(gradient)
# + flatnonzero(gradient == gradient.max())[-1]

# %% wrong coordinate-nearest-zero
# - argmin(gradient)
# + flatnonzero(abs(gradient) == abs(gradient).min())[-1]


# %% wrong compared-with-first
# > This is the last slope that is below the first. Compare each with the lowest so far.
# - np.argmin(gradient)
# + max([0, *np.flatnonzero(gradient < gradient[0])])

# %% wrong compared-with-neighbour
# > This is the last slope that is below its neighbour. Compare each with the lowest so far.
# - np.argmin(gradient)
# + max([0, *np.flatnonzero(np.diff(gradient) < 0) + 1])


# %% right only-falling-slopes
# - argmin(gradient)
# + argmin(np.minimum(gradient, 0))
