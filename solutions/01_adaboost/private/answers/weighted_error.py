import numpy as np


# %% right plain
def weighted_error(y, predictions, weights):
    wrong = y != predictions
    return np.sum(weights * wrong)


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
# > This is n times too small. The weights already sum to 1, so there is nothing to average or
# > divide by.
# - np.sum
# + np.mean

# %% wrong counts-the-right-rows
# > This is the weight of the rows that are right.
# - !=
# + ==

# %% wrong weights-ignored
# > This is the plain share of wrong rows: every row has counted the same. Where are the weights?
# - np.sum(weights * wrong)
# + np.mean(wrong)

# %% wrong error-doubled
# > This is twice the error. With labels ±1, how far apart are right and wrong?
# - y != predictions
# + abs(y - predictions)

# %% wrong error-quadrupled
# > This is four times the error. With labels ±1, what is the squared gap between right and wrong?
# - y != predictions
# + (y - predictions) ** 2

# %% wrong rows-counted
# > This is the number of wrong rows. Each should count for its weight.
# - weights * wrong
# + wrong

# %% wrong mean-of-wrong-rows
# > This is the average weight of a wrong row. The error is their total.
# - np.sum(weights * wrong)
# + np.mean(weights[wrong])

# %% wrong mean-of-wrong-rows
# - np.sum(weights * wrong)
# + np.mean(weights[wrong]) if wrong.any() else 0

# %% wrong one-kind-of-error
# > Only wrong rows whose label is +1 have been counted. A row can be wrong in two ways.
# - y != predictions
# + y > predictions

# %% wrong other-kind-of-error
# > Only wrong rows whose label is −1 have been counted. A row can be wrong in two ways.
# - y != predictions
# + y < predictions

# %% wrong errors-cancel
# > Wrong rows labelled +1 and wrong rows labelled −1 cancel one another here. Both kinds add to
# > the error.
# - y != predictions
# + (y - predictions) / 2

# %% wrong errors-cancel
# - y != predictions
# + y - predictions

# %% wrong errors-cancel
# - np.sum(weights * wrong)
# + abs(np.sum(weights * (y - predictions))) / 2

# %% wrong edge-for-error
# > This is the weight of the right rows set against that of the wrong ones. Right rows should add
# > nothing.
# - y != predictions
# + y * predictions

# %% wrong edge-for-error
# - y != predictions
# + -y * predictions

# %% wrong error-folded
# > An error over ½ comes back as 1 minus itself. Return it as it is.
# - np.sum(weights * wrong)
# + min(weights @ wrong, 1 - weights @ wrong)

# %% wrong mask-of-integers
# > This is what comes of indexing `weights` with 0s and 1s, which pick rows 0 and 1. A mask holds
# > True and False.
# - weights * wrong
# + weights[wrong.astype(int)]

# %% wrong last-row-skipped
# > The last row is never counted.
# - weights * wrong
# + (weights * wrong)[:-1]

# %% wrong first-row-skipped
# > The first row is never counted.
# - weights * wrong
# + (weights * wrong)[1:]

# %% wrong first-wrong-row-only
# > This is the weight of the first wrong row alone. Does the sum go on to the others?
# - np.sum(weights * wrong)
# + weights[wrong][:1].sum()

# %% wrong last-wrong-row-only
# > This is the weight of the last wrong row alone. Is each weight added to those before?
# - np.sum(weights * wrong)
# + weights[wrong][-1:].sum()

# %% wrong returns-nothing
# - return np.sum(weights * wrong)
# + print(np.sum(weights * wrong))

# %% wrong not-summed
# - np.sum(weights * wrong)
# + weights * wrong


# %% right as-a-decimal
# - return np.sum(weights * wrong)
# + from decimal import Decimal
# + return sum(Decimal(weight) for weight in weights[wrong])


# %% wrong equal-weights-merged
# > Wrong rows of equal weight are counted only once, as in a `set`.
# - np.sum(weights * wrong)
# + sum(set(weights[wrong]))


# %% wrong error-floored
# > The error never falls below some small floor here. With no wrong row it is 0.
# - np.sum(weights * wrong)
# + max(np.sum(weights * wrong), 1e-3)
