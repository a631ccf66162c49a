import numpy as np


# %% right plain
def margins(scores, y, classes):
    result = []
    for row, label in zip(scores, y):
        k = np.searchsorted(classes, label)
        own, rival = row[k], np.delete(row, k).max()
        result.append((own - rival) / row.sum())
    return result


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
# > No margin is positive: the true class is competing with itself.
# - np.delete(row, k).max()
# + row.max()

# %% wrong margin-not-normalised
# > These are the plain leads. A margin lies between −1 and 1: a share of what?
# - / row.sum()
# +

# %% wrong all-rivals-summed
# > All of the other classes are taken off together. Only the strongest counts.
# - k).max()
# + k).sum()

# %% wrong rivals-averaged
# > The other classes' average is taken off. Only the strongest counts.
# - k).max()
# + k).mean()

# %% wrong weakest-rival
# > The weakest of the other classes is taken off. It is the strongest that counts.
# - k).max()
# + k).min()

# %% wrong winner-for-true-class
# > This is the winner's lead, so no margin is negative. Start from the true class, whether or not
# > it won.
# - row[k], np.delete(row, k).max()
# + np.sort(row)[:-3:-1]

# %% wrong second-best-for-rival
# > The second-highest score is taken off. Where the true class did not win, its best rival is the
# > winner.
# - np.delete(row, k).max()
# + np.sort(row)[-2]

# %% wrong rival-forgotten
# > This is the true class's share. What is taken from it?
# - own - rival
# + own

# %% wrong rival-by-value
# > Every score that equals the true class's is left out of the rivals. A class that ties with it
# > is a rival too.
# - np.delete(row, k).max()
# + row[row != row[k]].max(initial=0)

# %% wrong margin-sign-flipped
# > The sign is wrong: a margin is positive where the true class wins.
# - own - rival
# + rival - own

# %% wrong total-of-table
# > The leads are divided by the sum of the whole table. Each row has its own total.
# - row.sum()
# + scores.sum()

# %% wrong total-of-one-row
# > Every lead is divided by one and the same row's total. Each row has its own.
# - row.sum()
# + scores[0].sum()

# %% wrong total-of-one-row
# - row.sum()
# + scores.sum(axis=1).max()

# %% wrong total-without-true-class
# > The total leaves out the true class, as when it is taken after that score has been overwritten.
# - row.sum()
# + (row.sum() - own)

# %% wrong total-without-true-class
# - row.sum()
# + (row.sum() - own - np.inf)

# %% wrong total-without-true-class
# - row.sum()
# + (row.sum() - own - 1)

# %% wrong total-of-two
# > The lead is a share of just the two scores. It should be a share of the row's total.
# - row.sum()
# + (own + rival)

# %% wrong largest-for-total
# > The lead is divided by the row's largest score. It should be a share of the row's total.
# - row.sum()
# + row.max()

# %% wrong classes-for-total
# > The lead is divided by the number of classes. It should be a share of the row's total.
# - row.sum()
# + len(row)

# %% wrong brackets-missing
# > Only the rival's score is divided by the total. Check the brackets.
# - (own - rival) /
# + own - rival /

# %% wrong label-for-column
# > The label itself is used as the column's number. Labels need not be 0, 1, 2, …: find each in
# > `classes`.
# - np.searchsorted(classes, label)
# + label

# %% wrong label-less-one-for-column
# > The label minus 1 is used as the column's number. Labels need not be 1, 2, 3, …: find each in
# > `classes`.
# - np.searchsorted(classes, label)
# + label - 1

# %% wrong columns-from-labels
# > The columns are matched to the labels that `y` happens to hold. It is `classes` that names
# > them.
# - searchsorted(classes,
# + searchsorted(np.unique(y),

# %% wrong rival-from-any-row
# > One rival's score, the largest in the whole table, is taken off in every row. Each row has its
# > own.
# - np.delete(row, k).max()
# + scores[y[:, None] != classes].max()

# %% wrong changes-its-input
# - result.append((own - rival) / row.sum())
# + result.append((own - rival) / row.sum())
# + row[k] = -1


# %% wrong softmax-for-shares
# > The scores have gone through a softmax. A share is a score over the row's total.
# - k = np
# + row = np.exp(row)
# + k = np


# %% wrong winners-lead-with-sign
# > This is the winner's lead over the runner-up, with a sign. A true class in third place trails
# > by more.
# - own - rival
# + np.diff(np.sort(row))[-1] * (1 if own >= rival else -1)
