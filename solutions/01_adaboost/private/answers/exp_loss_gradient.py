import numpy as np


# %% right plain
def exp_loss_gradient(coefficients, H, y):
    losses = np.exp(-y * (H @ coefficients))
    return -(losses * y) @ H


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
# > The sign is wrong. What does the chain rule bring down?
# - -(losses
# + (losses

# %% wrong mean-for-sum
# > This is n times too small. Here the loss is a sum, not a mean.
# - y) @ H
# + y) @ H / len(y)

# %% wrong gradient-normalised
# > This is the gradient divided by the loss. Nothing is normalised here.
# - y) @ H
# + y) @ H / losses.sum()

# %% wrong row-losses-ignored
# > This is the answer for all coefficients zero. Elsewhere, some rows count for more than others.
# - (losses * y)
# + y

# %% wrong exponent-sign-flipped
# > The rows' losses have the wrong sign in the exponent: right rows count most here.
# - exp(-y
# + exp(y

# %% wrong both-signs-flipped
# > This is the gradient for the opposite labels. Look at the sign in the exponent, and at the one
# > that comes down.
# - exp(-y
# + exp(y
# - -(losses
# + (losses

# %% wrong label-not-brought-down
# > The label is in the exponent, but is missing from the factor that the chain rule brings down.
# - (losses * y)
# + losses

# %% wrong label-not-brought-down
# - -(losses * y)
# + losses

# %% wrong label-not-in-exponent
# > The rows' losses are worked out without their labels.
# - -y * (H
# + -(H

# %% wrong total-loss-for-row-loss
# > Every row is weighted by the whole loss. Each has a loss of its own.
# - (losses * y)
# + (losses.sum() * y)

# %% wrong times-coefficient
# > Each slope has been multiplied by its own coefficient. What is the slope of the score along one
# > coefficient?
# - y) @ H
# + y) @ H * coefficients

# %% wrong own-term-only
# > Each slope uses only its own learner's term in the exponent. A row's loss depends on its whole
# > score.
# - -(losses * y) @ H
# + -(np.exp(-y[:, None] * H * coefficients) * y[:, None] * H).sum(axis=0)

# %% wrong sign-for-score
# > Only the sign of each score is used in the rows' losses.
# - (H @ coefficients)
# + np.sign(H @ coefficients)

# %% wrong one-for-each-row
# > There is one number for each row, summed over the learners. There should be one for each
# > learner.
# - -(losses * y) @ H
# + -(losses * y) * H.sum(axis=1)

# %% wrong slopes-along-scores
# > These are the slopes along each row's score. One more step, through `H`, leads to the
# > coefficients.
# - y) @ H
# + y)

# %% wrong wrong-rows-only
# > Each slope counts only the rows that its learner gets wrong. The right rows pull the other way.
# - -(losses * y) @ H
# + losses @ (H != y[:, None])

# %% wrong truncated
# - -(losses * y) @ H
# + (-(losses * y) @ H).astype(int)


# %% wrong integer-slopes
# > The slopes lose their fractions as they are added up. Are they kept in an array of integers?
# - return -(losses * y) @ H
# + slopes = np.zeros(H.shape[1], dtype=int)
# + for terms in -(losses * y)[:, None] * H:
# +     slopes[:] = slopes + terms
# + return slopes

# %% wrong total-carried-over
# > Each slope includes those before it. Start the total afresh for each coordinate.
# - -(losses * y) @ H
# + np.cumsum(-(losses * y) @ H)


# %% wrong logistic-loss
# > This is the gradient of the logistic loss. This lab's loss is the plain exponential.
# - (losses * y)
# + (losses / (1 + losses) * y)


# %% wrong right-rows-left-out
# > Rows that the ensemble gets right add nothing here. They still have a loss, and a slope.
# - (losses * y)
# + (losses * y * (losses >= 1))

# %% wrong coarse-difference
# > These are slopes measured over a step that is too long. There is an exact formula.
# - -(losses * y) @ H
# + losses @ np.expm1(-0.01 * y[:, None] * H) / 0.01
