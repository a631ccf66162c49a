import math
import numpy as np


# %% right plain
def samme_weight(error, n_classes):
    first = np.log((1 - error) / error)
    second = np.log(n_classes - 1)
    return first + second


# %% right one-logarithm
def samme_weight(error, n_classes):
    return math.log((n_classes - 1) * (1 - error) / error)


# %% right guarded
def samme_weight(error, n_classes):
    error = np.clip(error, 1e-10, 1 - 1e-10)
    return np.log1p(-error) - np.log(error) + np.log(n_classes - 1)


# %% wrong class-term-missing
# > This is the first term alone, the weight for two classes. Where does K come in?
# - first + second
# + first

# %% wrong counts-all-classes
# > The second term is ln K here. How many of the K classes are wrong answers for a row?
# - n_classes - 1
# + n_classes

# %% wrong one-class-more
# > The second term is ln(K + 1) here. How many of the K classes are wrong answers for a row?
# - n_classes - 1
# + n_classes + 1

# %% wrong half-kept
# > This is half of what it should be. SAMME has no ½.
# - first + second
# + (first + second) / 2

# %% wrong half-on-first-term
# > The first term has a ½ before it, as in two-class AdaBoost. SAMME has none.
# - first + second
# + first / 2 + second

# %% wrong two-class-weight
# > This is two-class AdaBoost's α. SAMME has no ½, and has a term for K.
# - first + second
# + first / 2

# %% wrong class-term-subtracted
# > The term for K is subtracted. With more classes, the same error deserves more say.
# - first + second
# + first - second

# %% wrong terms-multiplied
# > The two terms are multiplied. They should be added.
# - first + second
# + first * second

# %% wrong ratio-upside-down
# > The first term has the wrong sign: a better learner should get a larger say.
# - first + second
# + second - first

# %% wrong class-term-without-logarithm
# > K − 1 is added as it is, with no logarithm.
# - np.log(n_classes - 1)
# + n_classes - 1

# %% wrong one-outside-logarithm
# > The second term is ln K − 1 here. The − 1 belongs inside the logarithm.
# - np.log(n_classes - 1)
# + np.log(n_classes) - 1

# %% wrong sum-inside-logarithm
# > K − 1 is added inside the first logarithm. A sum of logarithms is the logarithm of a product.
# - first + second
# + np.log(np.exp(first) + n_classes - 1)

# %% wrong logarithm-inside-logarithm
# > The second term has ended up inside the first logarithm. Check the brackets.
# - first + second
# + np.log(np.exp(first) + second)

# %% wrong brackets-missing
# > This is what comes of dividing before subtracting: `1 - error / error` is always 0. Check the
# > brackets.
# - (1 - error) / error
# + 1 - error / error

# %% wrong division-outside-logarithm
# > The first term is the logarithm of 1 − ε alone, divided by ε afterwards. The whole ratio goes
# > inside.
# - ((1 - error) / error)
# + (1 - error) / error

# %% wrong wrong-logarithm
# > The logarithm has the wrong base. Which one undoes exp?
# - first + second
# + (first + second) / np.log(10)

# %% wrong wrong-logarithm
# - first + second
# + (first + second) / np.log(2)

# %% wrong never-negative
# > α is never negative here. A learner that is worse than a blind guess deserves a negative one.
# - first + second
# + max(0, first + second)

# %% wrong never-negative
# - first + second
# + abs(first + second)

# %% wrong stops-at-one-half
# > An error of ½ or more gets no say here. With many classes, such a learner can still help.
# - first + second
# + first + second if error < 0.5 else 0

# %% wrong stops-at-one-half
# - first + second
# + first + second if error <= 0.5 else 0

# %% wrong wrong-number-of-classes
# > This is α for seven classes, whatever `n_classes` is.
# - n_classes - 1
# + 6

# %% wrong error-clipped
# > Errors near 0 or 1 have been moved well away from there first. The contract allows any error in
# > between.
# - first =
# + error = np.clip(error, 0.01, 0.99)
# + first =


# %% wrong error-capped
# > An error over ½ is treated as ½. With many classes, use it as it is.
# - first =
# + error = min(error, 0.5)
# + first =
