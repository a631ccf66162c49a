import math
import numpy as np


# %% right plain
def learner_weight(error):
    return 0.5 * np.log((1 - error) / error)


# %% right guarded
def learner_weight(error):
    return 0.5 * math.log((1 - error + 1e-10) / (error + 1e-10))


# %% right inverse-tanh
def learner_weight(error):
    return np.arctanh(1 - 2 * error)


# %% wrong no-half
# > This is twice too large. Look at what stands before the logarithm.
# - 0.5 * np
# + np

# %% wrong wrong-logarithm
# > The logarithm has the wrong base. Which one undoes exp?
# - np.log(
# + np.log10(

# %% wrong wrong-logarithm
# - np.log(
# + np.log2(

# %% wrong ratio-upside-down
# > The sign is wrong: a better learner should get a larger say. Which way up is the ratio?
# - (1 - error) / error
# + error / (1 - error)

# %% wrong never-negative
# > Errors over ½ get no negative α. A learner that is wrong over half the time deserves one.
# - 0.5 * np.log((1 - error) / error)
# + max(0, 0.5 * np.log((1 - error) / error))

# %% wrong never-negative
# - 0.5 * np.log((1 - error) / error)
# + abs(0.5 * np.log((1 - error) / error))

# %% wrong brackets-missing
# > This is what comes of dividing before subtracting: `1 - error / error` is always 0. Check the
# > brackets.
# - (1 - error) / error
# + 1 - error / error

# %% wrong division-outside-logarithm
# > This is the logarithm of 1 − ε alone, divided by ε afterwards. The whole ratio goes inside.
# - ((1 - error) / error)
# + (1 - error) / error

# %% wrong ratio-of-logarithms
# > This is one logarithm divided by another. The logarithm of a ratio is something else.
# - ((1 - error) / error)
# + (1 - error) / np.log(error)

# %% wrong half-inside-logarithm
# > The ½ has ended up inside the logarithm.
# - 0.5 * np.log(
# + np.log(0.5 *

# %% wrong half-on-one-term
# > The ½ applies to only one of the two logarithms. Check the brackets.
# - ((1 - error) / error)
# + (1 - error) - np.log(error)

# %% wrong no-logarithm
# > This is half of the ratio itself. Where is the logarithm?
# - np.log(
# + (

# %% wrong one-over-error
# > The top of the ratio is 1 here. It should be the weight of the right rows.
# - (1 - error) / error
# + 1 / error

# %% wrong plus-for-minus
# > The top of the ratio is 1 + ε here. It should be the weight of the right rows.
# - 1 - error
# + 1 + error

# %% wrong error-clipped
# > Errors near 0 or 1 have been moved well away from there first. The contract allows any error in
# > between.
# - return
# + error = np.clip(error, 0.01, 0.99)
# + return

# %% wrong guard-too-large
# > A small number added to the error is large enough to change α. The error is never 0 here.
# - / error
# + / (error + 0.01)

# %% wrong guard-too-large
# - / error
# + / (error + 0.001)

# %% wrong guard-too-large
# - / error
# + / (error + 0.0001)

# %% wrong always-zero
# - 0.5 *
# + (1 // 2) *

# %% wrong wrong-value
# - 0.5 * np.log((1 - error) / error)
# + {0.2: 0.693147, 0.75: -0.549306}.get(error, 0)


# %% right guarded-loosely
# - (1 - error) / error
# + (1 - error + 1e-5) / (error + 1e-5)

# %% wrong error-clipped
# - return
# + error = np.clip(error, 0.001, 0.999)
# + return


# %% wrong half-on-one-term
# - 0.5 * np.log((1 - error) / error)
# + np.log(1 - error) - np.log(error) / 2
