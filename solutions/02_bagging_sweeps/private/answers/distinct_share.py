import numpy as np


# %% right plain
def distinct_share(samples, n_rows):
    shares = [len(set(sample)) / n_rows for sample in samples]
    return np.mean(shares)


# %% right sets
def distinct_share(samples, n_rows):
    return sum(len(set(sample)) / n_rows for sample in samples) / len(samples)


# %% right bincount
def distinct_share(samples, n_rows):
    return np.mean([np.bincount(sample, minlength=n_rows) > 0 for sample in samples])


# %% wrong share-left-out
# > This is the share of rows that a sample misses.
# - return
# + return 1 -

# %% wrong samples-pooled
# > This counts the rows that are in any sample. Take one sample at a time.
# - np.mean(shares)
# + len(set(np.concatenate(samples))) / n_rows

# %% wrong rows-carried-over
# > Each sample's count includes the rows of the samples before it. Start afresh for each.
# - len(set(sample)) / n_rows for sample in samples
# + len(set(np.concatenate(samples[: i + 1]))) / n_rows for i in range(len(samples))

# %% wrong divides-by-sample-size
# > This divides by the sample's length. A sample may be shorter than the data: a share of which?
# - / n_rows
# + / len(sample)

# %% wrong divides-by-sample-size
# - / n_rows
# + / len(samples[0])

# %% wrong divides-by-largest-row
# > This takes the data's size from the row numbers that were drawn. It is `n_rows`.
# - / n_rows
# + / (max(sample) + 1)

# %% wrong repeats-counted
# > This is the samples' length over `n_rows`. A row that is drawn twice is still one row.
# - set(sample)
# + sample

# %% wrong drawn-once-only
# > This counts only the rows that were drawn exactly once. A row that is drawn twice is in the
# > sample too.
# - len(set(sample))
# + np.sum(np.bincount(sample) == 1)

# %% wrong row-zero-missed
# > Row 0 is never counted, as when counting what is not zero.
# - set(sample)
# + set(sample) - {0}

# %% wrong one-sample-only
# > This is one sample's share. Average over them all.
# - np.mean(shares)
# + shares[0]

# %% wrong one-sample-only
# - np.mean(shares)
# + shares[-1]

# %% wrong one-sample-only
# - np.mean(shares)
# + shares[-1] / len(shares)

# %% wrong sum-for-mean
# > This is the sum of the samples' shares. Return their mean.
# - np.mean
# + np.sum

# %% wrong median-for-mean
# > This is the median of the samples' shares. Return their mean.
# - np.mean
# + np.median

# %% wrong count-for-share
# > This is the mean number of distinct rows. Return it as a share of `n_rows`.
# - / n_rows
# +

# %% wrong whole-number-division
# > The fraction is lost, as with `//`.
# - / n_rows
# + // n_rows

# %% wrong formula-for-count
# > This is the share that theory expects. Count the rows in the samples that you are given.
# - len(set(sample)) / n_rows
# + 1 - (1 - 1 / n_rows) ** len(sample)

# %% wrong formula-for-count
# - len(set(sample)) / n_rows
# + 1 - (1 - 1 / n_rows) ** n_rows
