import numpy as np
import pandas as pd
from collections import Counter


# %% right row-by-row
def oob_score(votes, samples, y):
    results = []
    for i, label in enumerate(y):
        ballot = [member[i] for member, sample in zip(votes, samples) if i not in sample]
        if ballot:
            results.append(Counter(ballot).most_common(1)[0][0] == label)
    return np.mean(results)


# %% right data-frame
def oob_score(votes, samples, y):
    table = pd.DataFrame(votes, dtype=float)
    for member, sample in enumerate(samples):
        table.iloc[member, np.unique(sample)] = np.nan
    winners = table.mode().iloc[0].dropna()
    return float((winners == y[winners.index]).mean())


# %% wrong in-bag-members-vote
def oob_score(votes, samples, y):
    results = []
    for i, label in enumerate(y):
        ballot = [member[i] for member, sample in zip(votes, samples) if i in sample]
        if ballot:
            results.append(Counter(ballot).most_common(1)[0][0] == label)
    return np.mean(results)


# %% wrong unjudged-rows-counted
def oob_score(votes, samples, y):
    results = []
    for i, label in enumerate(y):
        ballot = [member[i] for member, sample in zip(votes, samples) if i not in sample]
        if ballot:
            results.append(Counter(ballot).most_common(1)[0][0] == label)
    return sum(results) / len(y)


# %% wrong members-scored-alone
def oob_score(votes, samples, y):
    results = []
    for i, label in enumerate(y):
        ballot = [member[i] for member, sample in zip(votes, samples) if i not in sample]
        if ballot:
            results.extend(vote == label for vote in ballot)
    return np.mean(results)


# %% wrong mean-of-labels
def oob_score(votes, samples, y):
    results = []
    for i, label in enumerate(y):
        ballot = [member[i] for member, sample in zip(votes, samples) if i not in sample]
        if ballot:
            results.append(round(np.mean(ballot)) == label)
    return np.mean(results)
