import numpy as np


# %% right sets
def distinct_share(samples, n_rows):
    return sum(len(set(sample)) / n_rows for sample in samples) / len(samples)


# %% right bincount
def distinct_share(samples, n_rows):
    return np.mean([np.bincount(sample, minlength=n_rows) > 0 for sample in samples])


# %% wrong share-left-out
def distinct_share(samples, n_rows):
    return 1 - sum(len(set(sample)) / n_rows for sample in samples) / len(samples)


# %% wrong samples-pooled
def distinct_share(samples, n_rows):
    return len(np.unique(samples)) / n_rows


# %% wrong divides-by-sample-size
def distinct_share(samples, n_rows):
    return sum(len(set(sample)) / len(sample) for sample in samples) / len(samples)


# %% wrong repeats-counted
def distinct_share(samples, n_rows):
    return sum(len(sample) / n_rows for sample in samples) / len(samples)


# %% wrong one-sample-only
def distinct_share(samples, n_rows):
    return len(set(samples[0])) / n_rows
