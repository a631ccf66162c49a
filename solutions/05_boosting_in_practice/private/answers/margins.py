import numpy as np


# %% right row-by-row
def margins(scores, y, classes):
    result = []
    for row, label in zip(scores, y):
        own, rival = row[classes == label][0], row[classes != label].max()
        result.append((own - rival) / row.sum())
    return result


# %% right on-a-copy
def margins(scores, y, classes):
    shares, where = (
        scores / scores.sum(axis=1, keepdims=True),
        (range(len(y)), np.searchsorted(classes, y)),
    )
    own = shares[where]
    shares[where] = -1
    return own - shares.max(axis=1)


# %% wrong true-class-among-rivals
def margins(scores, y, classes):
    result = []
    for row, label in zip(scores, y):
        own, rival = row[classes == label][0], row.max()
        result.append((own - rival) / row.sum())
    return result


# %% wrong margin-not-normalised
def margins(scores, y, classes):
    result = []
    for row, label in zip(scores, y):
        own, rival = row[classes == label][0], row[classes != label].max()
        result.append(own - rival)
    return result


# %% wrong all-rivals-summed
def margins(scores, y, classes):
    result = []
    for row, label in zip(scores, y):
        own, rival = row[classes == label][0], row[classes != label].sum()
        result.append((own - rival) / row.sum())
    return result


# %% wrong winner-for-true-class
def margins(scores, y, classes):
    result = []
    for row, label in zip(scores, y):
        rival, own = sorted(row)[-2:]
        result.append((own - rival) / row.sum())
    return result
