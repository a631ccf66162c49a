import numpy as np


# %% right plain
def bias_variance(predictions, truth):
    average = predictions.mean(axis=0)
    bias = np.mean((average - truth) ** 2)
    variance = np.mean((predictions - average) ** 2)
    return bias, variance


# %% right by-the-definitions
def bias_variance(predictions, truth):
    average = predictions.mean(axis=0)
    return ((average - truth) ** 2).mean(), ((predictions - average) ** 2).mean()


# %% right error-less-variance
def bias_variance(predictions, truth):
    variance = np.mean([np.var(column) for column in predictions.T])
    return [np.mean((predictions - truth) ** 2) - variance, variance]


# %% wrong error-for-bias
# > The first result is the whole squared error. Bias is about the average prediction alone.
# - (average - truth)
# + (predictions - truth)

# %% wrong squared-after-averaging
# > Gaps above and below the truth have cancelled. Square each point's gap first.
# - np.mean((average - truth) ** 2)
# + np.mean(average - truth) ** 2

# %% wrong bias-not-squared
# > The first result is the mean of the gaps, which have not been squared.
# - (average - truth) ** 2
# + average - truth

# %% wrong bias-not-squared
# - (average - truth) ** 2
# + abs(average - truth)

# %% wrong sizes-averaged-then-squared
# > The sizes of the gaps are averaged, and then squared. Square each point's gap first.
# - np.mean((average - truth) ** 2)
# + np.mean(abs(average - truth)) ** 2

# %% wrong squares-subtracted
# > This is the difference of two squares. Square the difference.
# - (average - truth) ** 2
# + average**2 - truth**2

# %% wrong squares-subtracted
# - (average - truth) ** 2
# + average - truth**2

# %% wrong variance-of-gaps
# > The first result is the variance of the gaps, which leaves out their mean. Average their
# > squares.
# - np.mean((average - truth) ** 2)
# + np.var(average - truth)

# %% wrong median-for-mean
# > The typical prediction here is the median. It should be the mean.
# - predictions.mean(
# + np.median(predictions,

# %% wrong median-for-mean
# - (average - truth)
# + (np.median(predictions, axis=0) - truth)

# %% wrong one-average-for-all
# > One average of the whole table is used for every point. Each point has its own.
# - mean(axis=0)
# + mean()

# %% wrong one-average-for-all
# - (average - truth)
# + (predictions.mean() - truth)

# %% wrong variance-of-whole-table
# > The variance is that of the whole table. Take it across training sets, at one point at a time.
# - np.mean((predictions - average) ** 2)
# + predictions.var()

# %% wrong variance-along-wrong-axis
# > The variance is taken across the points. Take it across training sets, at one point at a time.
# - np.mean((predictions - average) ** 2)
# + predictions.var(axis=1).mean()

# %% wrong variance-of-average
# > The second result is how the average prediction varies over the points. Take the variance
# > across training sets.
# - np.mean((predictions - average) ** 2)
# + average.var()

# %% wrong variance-of-errors
# > The second result is the variance of all errors together. Take it at one point at a time.
# - np.mean((predictions - average) ** 2)
# + np.var(predictions - truth)

# %% wrong variance-about-truth
# > The second result measures the spread about the truth. Variance is the spread about the average
# > prediction.
# - (predictions - average)
# + (predictions - truth)

# %% wrong divides-by-one-less
# > The variance divides by one less than the number of training sets. Divide by the number itself.
# - np.mean((predictions - average) ** 2)
# + predictions.var(axis=0, ddof=1).mean()

# %% wrong deviation-for-variance
# > The second result is built from standard deviations. The variance at a point is the square of
# > one.
# - np.mean((predictions - average) ** 2)
# + predictions.std(axis=0).mean()

# %% wrong deviation-for-variance
# - np.mean((predictions - average) ** 2)
# + predictions.std(axis=0).mean() ** 2

# %% wrong sum-for-mean
# > This is summed over the points. Average over them.
# - bias, variance
# + bias * len(truth), variance * len(truth)

# %% wrong not-averaged-over-points
# > These are the values at each point. Return the mean of each over the points.
# - bias, variance
# + (average - truth) ** 2, predictions.var(axis=0)

# %% wrong results-swapped
# - bias, variance
# + variance, bias


# %% wrong squared-after-averaging
# - np.mean((average - truth) ** 2)
# + np.mean(average - truth) ** 2
# - np.mean((predictions - average) ** 2)
# + np.mean((predictions - truth) ** 2) - bias


# %% wrong variance-of-whole-table
# - return bias, variance
# + return bias + variance - predictions.var(), predictions.var()

# %% wrong error-for-bias
# - return bias, variance
# + return bias + variance, 0


# %% wrong divides-by-sets
# > The squared gaps are divided by the number of training sets. Average them over the points.
# - np.mean((average - truth) ** 2)
# + np.sum((average - truth) ** 2) / len(predictions)
