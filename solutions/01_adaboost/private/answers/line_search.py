import numpy as np
from scipy.optimize import minimize_scalar


# %% right plain
def line_search(coefficients, j, H, y):
    losses = np.exp(-y * (H @ coefficients))
    right, wrong = losses[H[:, j] == y].sum(), losses[H[:, j] != y].sum()
    step = 0.5 * np.log(right / wrong)
    return step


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
# > This is twice too large. Look at what stands before the logarithm.
# - 0.5 * np
# + np

# %% wrong row-losses-ignored
# > This is the answer for all coefficients zero. Elsewhere, some rows count for more than others.
# - np.exp(-y * (H @ coefficients))
# + np.ones(len(y))

# %% wrong total-for-step
# > This is the learner's best total coefficient. The step is what is added to the one that it has.
# - return step
# + return coefficients[j] + step

# %% wrong coefficient-subtracted
# > The present coefficient has been taken off the step. The rows' losses allow for it already.
# - return step
# + return step - coefficients[j]

# %% wrong never-negative
# > The step is never negative here. Sometimes going back is better.
# - return step
# + return abs(step)

# %% wrong never-negative
# - return step
# + return max(step, 0)

# %% wrong step-capped
# > The step never leaves a fixed range here. The lowest point can lie beyond it.
# - return step
# + return np.clip(step, -1, 1)

# %% wrong step-capped
# - return step
# + return np.clip(step, -2, 2)

# %% wrong step-capped
# - return step
# + return np.clip(step, 0, 1)

# %% wrong ratio-upside-down
# > The sign is wrong. A column that is right on most of the loss should get a step forward.
# - right / wrong
# + wrong / right

# %% wrong wrong-logarithm
# > The logarithm has the wrong base. Which one undoes exp?
# - np.log(
# + np.log10(

# %% wrong wrong-logarithm
# - np.log(
# + np.log2(

# %% wrong error-not-normalised
# > This treats the wrong rows' loss as if it were an error between 0 and 1. The losses do not sum
# > to 1.
# - right / wrong
# + (1 - wrong) / wrong

# %% wrong error-over-n
# > This divides by n, where the rows' total loss is meant. That is n only at the start.
# - right / wrong
# + (len(y) - wrong) / wrong

# %% wrong total-for-right
# > The top of the ratio is the loss of all rows. It should be that of the right ones.
# - right / wrong
# + (right + wrong) / wrong

# %% wrong means-for-sums
# > This compares the two groups' average losses. It is their totals that count.
# - == y].sum()
# + == y].mean()
# - != y].sum()
# + != y].mean()

# %% wrong exponent-sign-flipped
# > The rows' losses have the wrong sign in the exponent: right rows count most here.
# - exp(-y
# + exp(y

# %% wrong label-not-in-exponent
# > The rows' losses are worked out without their labels.
# - -y * (H
# + -(H

# %% wrong own-term-only
# > The rows' losses use only column `j`'s term. A row's loss depends on its whole score.
# - (H @ coefficients)
# + H[:, j] * coefficients[j]

# %% wrong groups-by-ensemble
# > The rows are split by whether the whole ensemble is right. Split them by column `j`.
# - losses[H[:, j] == y].sum(), losses[H[:, j] != y].sum()
# + (losses[m].sum() for m in (np.sign(H @ coefficients) == y, np.sign(H @ coefficients) != y))

# %% wrong groups-by-prediction
# > The rows are split by what column `j` says, and not by whether it is right.
# - == y]
# + == 1]
# - != y]
# + != 1]

# %% wrong no-logarithm
# > This is the ratio of the two losses, or its root, with no logarithm.
# - np.log(
# + (

# %% wrong no-logarithm
# - 0.5 * np.log(
# + np.sqrt(

# %% wrong one-newton-step
# > This is one step of Newton's method, which only comes near the lowest point. There is an exact
# > formula.
# - 0.5 * np.log(right / wrong)
# + (right - wrong) / (right + wrong)

# %% wrong slope-for-step
# > This is minus the slope. It says which way to go, but not how far.
# - 0.5 * np.log(right / wrong)
# + right - wrong

# %% wrong loss-for-step
# > This is the loss at the lowest point. Return the step that leads there.
# - return step
# + return 2 * np.sqrt(right * wrong)

# %% wrong changes-its-input
# - return step
# + coefficients[j] += step
# + return step


# %% wrong error-over-n
# - right / wrong
# + (len(y) + right - wrong) / (len(y) - right + wrong)


# %% wrong row-for-column
# > This uses row `j` of `H`. A learner is a column.
# - H[:, j] == y
# + H[j] == y
# - H[:, j] != y
# + H[j] != y


# %% wrong totals-smoothed
# > Something has been added to both groups' losses, and is large enough to move the step. Neither
# > is ever 0 here.
# - right / wrong
# + (right + 1 / len(y)) / (wrong + 1 / len(y))

# %% wrong totals-smoothed
# - right / wrong
# + (right + 1) / (wrong + 1)


# %% wrong groups-by-ensemble
# - H[:, j] == y
# + np.where(H @ coefficients >= 0, 1, -1) == y
# - H[:, j] != y
# + np.where(H @ coefficients >= 0, 1, -1) != y
