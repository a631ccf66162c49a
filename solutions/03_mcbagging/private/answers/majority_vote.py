from collections import Counter

import numpy as np
import pandas as pd


# %% right counter
def majority_vote(votes):
    return [Counter(column).most_common(1)[0][0] for column in zip(*votes)]


# %% right bincount
def majority_vote(votes):
    return np.apply_along_axis(lambda column: np.bincount(column).argmax(), 0, votes)


# %% right series
def majority_vote(votes):
    return pd.DataFrame(votes).mode().iloc[0]


# %% wrong mean-of-labels
def majority_vote(votes):
    return np.round(votes.mean(axis=0)).astype(int)


# %% wrong median-of-labels
def majority_vote(votes):
    return np.median(votes, axis=0).astype(int)


# %% wrong position-for-label
def majority_vote(votes):
    return [np.unique(column, return_counts=True)[1].argmax() for column in votes.T]


# %% wrong count-for-label
def majority_vote(votes):
    return [np.bincount(column).max() for column in votes.T]


# %% wrong votes-along-wrong-axis
def majority_vote(votes):
    return [np.bincount(row).argmax() for row in votes]


# %% wrong not-the-plurality: without an outright majority, the first member decides
def majority_vote(votes):
    counts = [np.bincount(column) for column in votes.T]
    return [c.argmax() if 2 * c.max() > len(votes) else v for c, v in zip(counts, votes[0])]
