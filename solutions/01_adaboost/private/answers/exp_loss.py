import math
import numpy as np


# %% right plain
def exp_loss(coefficients, H, y):
    scores = H @ coefficients
    return np.sum(np.exp(-y * scores))


# %% right broadcast
def exp_loss(coefficients, H, y):
    return np.sum(np.exp(-y * (H * coefficients).sum(axis=1)))


# %% right loop
def exp_loss(coefficients, H, y):
    return sum(math.exp(-label * np.dot(row, coefficients)) for row, label in zip(H, y))


# %% wrong mean-for-sum
# > This is n times too small. Here the loss is a sum, not a mean.
# - np.sum
# + np.mean

# %% wrong exponent-sign-flipped
# > This is small where the ensemble is wrong. Look at the exponent's sign.
# - -y
# + y

# %% wrong labels-ignored
# > The result does not depend on `y`.
# - -y * scores
# + -scores

# %% wrong sign-for-score
# > Only the score's sign is used. The loss also cares how large it is.
# - * scores
# + * np.sign(scores)

# %% wrong sum-inside-exponential
# > The rows are added up inside the exponential. Each row has a loss of its own, and those are
# > added.
# - np.sum(np.exp(-y * scores))
# + np.exp(-y @ scores)

# %% wrong label-outside-exponential
# > The label multiplies the exponential. It belongs inside it.
# - np.exp(-y * scores)
# + -y * np.exp(scores)

# %% wrong label-outside-exponential
# - np.exp(-y * scores)
# + y * np.exp(-scores)

# %% wrong minus-outside-exponential
# > The minus sign stands outside the exponential. A loss is never negative.
# - np.exp(-y
# + -np.exp(y

# %% wrong learners-not-added
# > Each learner's term has an exponential of its own here. Add them up to one score for each row
# > first.
# - -y * scores
# + -y[:, None] * H * coefficients

# %% wrong every-label-with-every-score
# > Every label has met every row's score, as when a column is multiplied by a row. Print the
# > shapes.
# - -y * scores
# + -y[:, None] * scores

# %% wrong coefficients-ignored
# > Every learner has counted as 1, whatever `coefficients` holds.
# - H @ coefficients
# + H.sum(axis=1)

# %% wrong no-exponential
# > This is the sum of the exponents. Where is the exponential?
# - np.exp(
# + (

# %% wrong wrong-rows-only
# > Only rows that the ensemble gets wrong are counted. A right row has a loss too, below 1.
# - np.exp(-y * scores)
# + np.exp(-y * scores)[y * scores < 0]

# %% wrong logistic-loss
# > This is the logistic loss, ln(1 + e^(−yF)). This lab's is the plain exponential.
# - np.exp(-y * scores)
# + np.log1p(np.exp(-y * scores))

# %% wrong half-in-exponent
# > The exponent is half of what it should be.
# - -y * scores
# + -y * scores / 2

# %% wrong scores-normalised
# > The scores have been divided by the coefficients' sum. Use them as they are.
# - H @ coefficients
# + H @ coefficients / coefficients.sum()

# %% wrong scores-truncated
# > The scores have been cut down to whole numbers. Are they kept in an array of integers?
# - H @ coefficients
# + (H @ coefficients).astype(int)

# %% wrong last-learner-only
# > Only the last learner counts in each score. Are the terms added up?
# - H @ coefficients
# + H[:, -1] * coefficients[-1]

# %% wrong last-row-only
# > This is the last row's loss alone. Are the rows added up?
# - np.sum(np.exp(-y * scores))
# + np.exp(-y * scores)[-1]

# %% wrong first-row-only
# > This is the first row's loss alone. Does the sum go on to the others?
# - np.sum(np.exp(-y * scores))
# + np.exp(-y * scores)[0]


# %% wrong score-carried-over
# > Each row's score includes those of the rows before. Start it afresh for each row.
# - H @ coefficients
# + np.cumsum(H @ coefficients)


# %% wrong wrong-rows-only
# - np.exp(-y * scores)
# + np.exp(-y * scores)[y * scores <= 0]


# %% wrong margins-clipped
# > Very large margins have been cut down first. A row's loss has no ceiling.
# - -y * scores
# + np.clip(-y * scores, -5, 5)
