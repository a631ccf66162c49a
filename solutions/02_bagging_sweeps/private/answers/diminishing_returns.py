import numpy as np


# %% right plain
def diminishing_returns(values, scores, tolerance):
    means = scores.mean(axis=0)
    enough = means >= means.max() - tolerance
    return values[np.argmax(enough)]


# %% right mask
def diminishing_returns(values, scores, tolerance):
    means = scores.mean(axis=0)
    return values[np.argmax(means >= means.max() - tolerance)]


# %% right loop
def diminishing_returns(values, scores, tolerance):
    means = [sum(column) / len(column) for column in zip(*scores)]
    for value, mean in zip(values, means):
        if max(means) - mean <= tolerance:
            return value


# %% wrong best-for-good-enough
# > This is the value that scores best. A smaller one may be within the tolerance.
# - argmax(enough)
# + argmax(means)

# %% wrong index-for-value
# > This is a place in `values`. What stands there?
# - values[np.argmax(enough)]
# + np.argmax(enough)

# %% wrong score-for-value
# > This is the mean score of the right value. Return the value itself.
# - values[np
# + means[np

# %% wrong seeds-not-averaged
# > This is what one seed alone would say. Average over the seeds first.
# - scores.mean(axis=0)
# + scores[0]

# %% wrong seeds-not-averaged
# - scores.mean(axis=0)
# + scores[-1]

# %% wrong luckiest-seed
# > This goes by each value's best or worst seed. The rule uses their mean.
# - scores.mean(
# + scores.max(

# %% wrong luckiest-seed
# - scores.mean(
# + scores.min(

# %% wrong median-for-mean
# > This goes by the median over the seeds. The rule uses their mean.
# - scores.mean(
# + np.median(scores,

# %% wrong sum-for-mean
# > This goes by the sum over the seeds, against which the tolerance is too small. Use their mean.
# - scores.mean(
# + scores.sum(

# %% wrong mean-along-wrong-axis
# > This has one mean for each seed. There should be one for each value: which axis is that?
# - axis=0
# + axis=1

# %% wrong mean-along-wrong-axis
# - axis=0
# + axis=1
# - values[np.argmax(enough)]
# + next((value for value, ok in zip(values, enough) if ok), None)

# %% wrong mean-along-wrong-axis
# - axis=0
# + axis=1
# - values[np.argmax(enough)]
# + min(value for value, ok in zip(values, enough) if ok)

# %% wrong mean-along-wrong-axis
# - axis=0
# + axis=1
# - values[np.argmax(enough)]
# + np.array(values)[np.argmax(enough)]

# %% wrong first-small-gain
# > This stops at the first small gain, but a curve can pause and climb again. Compare with the
# > best mean.
# - means >= means.max() - tolerance
# + np.append(np.diff(means) < tolerance, True)

# %% wrong first-small-gain
# - means >= means.max() - tolerance
# + np.append(np.diff(means) <= tolerance, True)

# %% wrong first-small-gain
# - means >= means.max() - tolerance
# + np.append(abs(np.diff(means)) <= tolerance, True)

# %% wrong first-small-gain
# - values[np.argmax(enough)]
# + next((v for v, gain in zip(values[1:], np.diff(means)) if gain <= tolerance), values[-1])

# %% wrong boundary-excluded
# > A mean that is exactly `tolerance` below the best is turned down here. It is good enough.
# - >=
# + >

# %% wrong boundary-excluded
# - >=
# + >
# - values[np.argmax(enough)]
# + next((value for value, ok in zip(values, enough) if ok), None)

# %% wrong boundary-excluded
# - >=
# + >
# - values[np.argmax(enough)]
# + next((value for value, ok in zip(values, enough) if ok), values[-1])

# %% wrong last-for-best
# > This compares with the last mean. The last need not be the best.
# - means.max()
# + means[-1]

# %% wrong last-for-best
# - means >= means.max() - tolerance
# + abs(means - means[-1]) <= tolerance

# %% wrong best-single-score
# > This compares with the best single score of any seed. Compare with the best mean.
# - means.max()
# + scores.max()

# %% wrong best-single-score
# - means.max()
# + scores.max()
# - values[np.argmax(enough)]
# + next((value for value, ok in zip(values, enough) if ok), None)

# %% wrong best-single-score
# - means.max()
# + scores.max()
# - values[np.argmax(enough)]
# + next((value for value, ok in zip(values, enough) if ok), values[-1])

# %% wrong mean-for-best
# > This compares with the average of the means. Compare with the best of them.
# - means.max()
# + means.mean()

# %% wrong relative-tolerance
# > This takes `tolerance` as a share of the best mean. It is a plain difference.
# - - tolerance
# + * (1 - tolerance)

# %% wrong tolerance-fixed
# > This uses a tolerance of 0.01, whatever `tolerance` is.
# - - tolerance
# + - 0.01

# %% wrong last-good-enough
# > This is the last value that is good enough. The rule takes the first.
# - np.argmax(enough)
# + np.flatnonzero(enough)[-1]

# %% wrong lowest-good-score
# > Of the values that are good enough, this has the lowest score. The rule takes the smallest
# > value.
# - np.argmax(enough)
# + np.argmin(np.where(enough, means, np.inf))

# %% wrong nearest-to-threshold
# > This is the value whose mean is nearest to the threshold, on either side. Take the first that
# > reaches it.
# - np.argmax(enough)
# + np.argmin(abs(means - means.max() + tolerance))

# %% wrong assumes-a-rising-curve
# > This is what a binary search finds, which is right only if the means never fall. They may.
# - np.argmax(enough)
# + np.searchsorted(means, means.max() - tolerance)

# %% wrong stays-good-enough
# > This is the first value from which the curve stays good enough. A dip after the first good
# > value does not matter.
# - np.argmax(enough)
# + max([0, *(np.flatnonzero(~enough[: means.argmax()]) + 1)])

# %% wrong means-rounded
# > The means have been rounded before they were compared, which moves some across the threshold.
# - axis=0)
# + axis=0).round(2)

# %% wrong one-value-early
# > This is the value before the first that is good enough.
# - np.argmax(enough)
# + np.argmax(enough) - 1

# %% wrong one-value-early
# - np.argmax(enough)
# + max(np.argmax(enough) - 1, 0)

# %% wrong first-not-good-enough
# > This is the first value that is not good enough. Which way round is the comparison?
# - >=
# + <=

# %% wrong always-first-value
# > This is always the first value. Can the test ever fail? Look at which way round the difference
# > is taken.
# - np.argmax(enough)
# + 0


# %% wrong median-for-mean
# - scores.mean(
# + np.median(scores,
# - - tolerance
# + - tolerance - 1e-9

# %% wrong last-good-run
# > This is where the last run of good values begins. An earlier value is good enough too.
# - np.argmax(enough)
# + np.flatnonzero(np.diff(enough * 1, prepend=0) == 1)[-1]

# %% wrong luckiest-seed
# - scores.mean(
# + scores.max(
# - - tolerance
# + - tolerance - 1e-9

# %% wrong seeds-not-averaged
# - scores.mean(axis=0)
# + scores[0]
# - - tolerance
# + - tolerance - 1e-9

# %% wrong rule-for-each-seed
# > The rule is applied to each seed, and the seeds' answers are combined. Average the scores
# > first.
# - means >= means.max() - tolerance
# + (scores >= scores.max(axis=1, keepdims=True) - tolerance).any(axis=0)

# %% wrong rule-for-each-seed
# - means >= means.max() - tolerance
# + (scores >= scores.max(axis=1, keepdims=True) - tolerance).all(axis=0)


# %% wrong divides-by-values
# > Each column's total is divided by the number of values. A mean over seeds divides by the number
# > of seeds.
# - scores.mean(axis=0)
# + scores.sum(axis=0) / len(values)


# %% wrong assumes-a-rising-curve
# - np.argmax(enough)
# + min(np.searchsorted(means, means.max() - tolerance), len(means) - 1)


# %% wrong boundary-excluded
# - means >= means.max() - tolerance
# + (means > means.max() - tolerance) | (means == means.max())
