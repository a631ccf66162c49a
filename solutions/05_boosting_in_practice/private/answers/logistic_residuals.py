import math
import numpy as np
from scipy.special import expit


# %% right plain
def logistic_residuals(y, scores):
    return y / (1 + np.exp(y * scores))


# %% right sigmoid
def logistic_residuals(y, scores):
    return y * expit(-y * scores)


# %% right label-less-probability
def logistic_residuals(y, scores):
    return [(label + 1) / 2 - 1 / (1 + math.exp(-score)) for label, score in zip(y, scores)]


# %% wrong gradient-for-residual
# > This is the slope. The residual points the other way, downhill.
# - y / (
# + -y / (

# %% wrong margin-sign-flipped
# > The rows that are already right pull hardest. Is an exponent's sign wrong, or has u′ lost
# > its exponential?
# - exp(y
# + exp(-y

# %% wrong both-signs-flipped
# > The residuals point uphill, and the rows that are already right pull hardest. Look at both
# > signs.
# - y / (1 + np.exp(y
# + -y / (1 + np.exp(-y

# %% wrong label-dropped
# > The size is right, but every residual is positive. A row labelled −1 should pull its score
# > down.
# - y / (
# + 1 / (

# %% wrong label-dropped-from-slope
# > The size is right, but every residual is negative. A residual has the sign of its label.
# - y / (
# + -1 / (

# %% wrong exponential-loss
# > This is the exponential loss's residual, which has no ceiling. The slope of ln u is u′ over u.
# - y / (1 + np.exp(y * scores))
# + y * np.exp(-y * scores)

# %% wrong labels-as-zero-and-one
# > This is the label minus the sigmoid of the score, which is the residual for labels of 0 and 1.
# > Here they are ±1.
# - y / (1 + np.exp(y * scores))
# + y - 1 / (1 + np.exp(-scores))

# %% wrong labels-as-zero-and-one
# - y / (1 + np.exp(y * scores))
# + y - 1 / (1 + np.exp(-y * scores))

# %% wrong squared-loss
# > This is the label minus the score, the residual of the squared loss.
# - y / (1 + np.exp(y * scores))
# + y - scores

# %% wrong label-not-in-exponent
# > The exponent has the score without its label, so it is right for one of the two labels only.
# - y * scores
# + scores

# %% wrong label-not-in-exponent
# - y * scores
# + -scores

# %% wrong loss-for-residual
# > This is each row's loss, perhaps with a sign. The residual is minus its slope.
# - y / (1 + np.exp(y * scores))
# + np.log1p(np.exp(-y * scores))

# %% wrong loss-for-residual
# - y / (1 + np.exp(y * scores))
# + -np.log1p(np.exp(-y * scores))

# %% wrong loss-for-residual
# - y / (1 + np.exp(y * scores))
# + y * np.log1p(np.exp(-y * scores))

# %% wrong brackets-missing
# > This is what comes of dividing by 1 alone, and adding the exponential afterwards. Check the
# > brackets.
# - (1 + np.exp(y * scores))
# + 1 + np.exp(y * scores)

# %% wrong brackets-missing
# - y / (1 + np.exp(y * scores))
# + y * np.exp(-y * scores) / 1 + np.exp(-y * scores)

# %% wrong two-forms-mixed
# > The exponentials above and below the line have opposite signs. Both come from the same u.
# - y / (
# + y * np.exp(-y * scores) / (

# %% wrong score-brought-down
# > The chain rule has brought down the score. The slope is taken along the score, so what comes
# > down?
# - y / (
# + scores / (

# %% wrong factor-of-two
# > This is the residual of ln(1 + e^(−2yF)), which some books use. This lab's loss has no 2.
# - y / (1 + np.exp(y
# + 2 * y / (1 + np.exp(2 * y

# %% wrong minus-for-plus
# > The 1 and the exponential are subtracted below the line. In the loss they are added.
# - 1 + np
# + 1 - np

# %% wrong newton-step
# > This is the residual divided by the loss's curvature, a Newton step. Return minus the slope
# > alone.
# - y / (1 + np.exp(y * scores))
# + y * (1 + np.exp(-y * scores))

# %% wrong sign-for-score
# > Only the sign of each score is used. The residual also cares how large it is.
# - y * scores
# + y * np.sign(scores)

# %% wrong right-rows-ignored
# > Rows that are already right get a residual of 0. They still pull, though less.
# - return
# + return (y * scores <= 0) *


# %% wrong size-of-score
# > The exponent has the size of the score, so a wrong row pulls as little as a right one.
# - y * scores
# + abs(scores)


# %% wrong scores-clipped
# > Large scores have been cut down first, by enough to change the residual.
# - y * scores
# + np.clip(y * scores, -5, 5)
