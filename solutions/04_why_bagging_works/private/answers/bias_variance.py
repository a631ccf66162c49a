import numpy as np


# %% right by-the-definitions
def bias_variance(predictions, truth):
    average = predictions.mean(axis=0)
    return ((average - truth) ** 2).mean(), ((predictions - average) ** 2).mean()


# %% right error-less-variance
def bias_variance(predictions, truth):
    variance = np.mean([np.var(column) for column in predictions.T])
    return [np.mean((predictions - truth) ** 2) - variance, variance]


# %% wrong error-for-bias
def bias_variance(predictions, truth):
    average = predictions.mean(axis=0)
    return ((predictions - truth) ** 2).mean(), ((predictions - average) ** 2).mean()


# %% wrong squared-after-averaging
def bias_variance(predictions, truth):
    average = predictions.mean(axis=0)
    return (average - truth).mean() ** 2, ((predictions - average) ** 2).mean()


# %% wrong variance-along-wrong-axis
def bias_variance(predictions, truth):
    average = predictions.mean(axis=0)
    return ((average - truth) ** 2).mean(), predictions.var()


# %% wrong divides-by-one-less
def bias_variance(predictions, truth):
    average = predictions.mean(axis=0)
    return ((average - truth) ** 2).mean(), predictions.var(axis=0, ddof=1).mean()
