import math
import numpy as np


# %% right plain
def reweight(weights, alpha, y, predictions):
    new = weights * np.exp(-alpha * y * predictions)
    return new / new.sum()


# %% right two-cases
def reweight(weights, alpha, y, predictions):
    new = weights * np.where(y == predictions, np.exp(-alpha), np.exp(alpha))
    return new / new.sum()


# %% right only-the-wrong-rows
def reweight(weights, alpha, y, predictions):
    new = [w * math.exp(2 * alpha) if a != b else w for w, a, b in zip(weights, y, predictions)]
    return [w / sum(new) for w in new]


# %% wrong update-sign-flipped
# > The update goes the wrong way: with a positive `alpha`, the right rows gain weight. Which rows
# > need the attention?
# - -alpha
# + alpha

# %% wrong not-normalised
# > The proportions are right, but the weights do not sum to 1. Z is the sum of the new ones.
# - new / new.sum()
# + new

# %% wrong update-too-weak
# > The update is half as strong as it should be. Do both kinds of row change, each by the whole of
# > `alpha`?
# - -alpha * y * predictions
# + alpha * (y != predictions)

# %% wrong update-too-strong
# > The exponent is twice what it should be.
# - -alpha
# + -2 * alpha

# %% wrong old-weights-forgotten
# > The new weights ignore the old. Each round builds on the last.
# - weights * np
# + np

# %% wrong changes-its-input
# - new = weights * np.exp(-alpha * y * predictions)
# + weights *= np.exp(-alpha * y * predictions)
# + new = weights

# %% wrong weights-never-change
# > The weights are as they were. Is the update kept, and does it tell right rows from wrong?
# - new / new.sum()
# + weights

# %% wrong divided-by-n
# > The proportions are right, but they have been divided by the number of rows. Z is what they add
# > up to.
# - new.sum()
# + len(new)

# %% wrong divided-by-mean
# > The weights sum to the number of rows, as if divided by their mean. They should sum to 1.
# - new.sum()
# + new.mean()

# %% wrong divided-by-largest
# > The largest weight is 1. It is their sum that should be.
# - new.sum()
# + new.max()

# %% wrong divided-by-length
# > The squares of the weights sum to 1, as after dividing by a norm. The weights themselves
# > should.
# - new.sum()
# + np.linalg.norm(new)

# %% wrong z-from-formula
# > This divides by 2√(ε(1 − ε)), which is Z only for the best α. `alpha` can be anything.
# - new.sum()
# + (2 * np.sqrt(weights @ (y != predictions) * (weights @ (y == predictions))))

# %% wrong z-without-weights
# > This divides by the sum of the factors alone. Z is the sum of the new weights.
# - new.sum()
# + np.exp(-alpha * y * predictions).sum()

# %% wrong labels-ignored
# > The exponent goes by `predictions` alone, so it does not know which rows are wrong.
# - y * predictions
# + predictions

# %% wrong predictions-ignored
# > The exponent goes by `y` alone, so it does not know which rows are wrong.
# - y * predictions
# + y

# %% wrong alpha-ignored
# > These are the weights for an `alpha` of 1, whatever it is.
# - -alpha * y
# + -y

# %% wrong alpha-made-positive
# > A negative `alpha` is treated as a positive one. It should move weight to the right rows.
# - -alpha
# + -abs(alpha)

# %% wrong alpha-clamped
# > A negative `alpha` changes nothing here. It should move weight to the right rows.
# - -alpha
# + -max(alpha, 0)

# %% wrong alpha-recomputed
# > These are the weights for the best α, and not for the `alpha` that was given.
# - new = w
# + alpha = 0.5 * np.log(weights @ (y == predictions) / (weights @ (y != predictions)))
# + new = w

# %% wrong factor-added
# > Each row's factor has been added to its weight. It should multiply it.
# - weights * np
# + weights + np

# %% wrong weights-in-exponent
# > The old weights have ended up inside the exponential.
# - weights * np.exp(
# + np.exp(weights *

# %% wrong signs-outside-exponential
# > Only `alpha` is inside the exponential. The sign that tells right from wrong belongs there too.
# - -alpha * y * predictions)
# + -alpha) * y * predictions

# %% wrong difference-in-exponent
# > The exponent goes by the difference of label and prediction, so the two kinds of wrong row move
# > apart.
# - y * predictions
# + (y - predictions)

# %% wrong right-rows-dropped
# > The right rows have lost all of their weight. They should only shrink.
# - np.exp(-alpha * y * predictions)
# + np.exp(alpha) * (y != predictions)


# %% wrong sum-changes-midway
# > Z is worked out again after each weight has been divided. Find it once, before dividing.
# - return new / new.sum()
# + for i in range(len(new)):
# +     new[i] /= new.sum()
# + return new
