import numpy as np


# %% right plain
def correct_shares(probabilities, old_shares, new_shares):
    moved = probabilities * (new_shares / old_shares)
    return moved / moved.sum(axis=1, keepdims=True)


# %% right row-by-row
def correct_shares(probabilities, old_shares, new_shares):
    rows = [[p / a * b for p, a, b in zip(row, old_shares, new_shares)] for row in probabilities]
    return [[p / sum(row) for p in row] for row in rows]


# %% right by-the-library
def correct_shares(probabilities, old_shares, new_shares):
    from sklearn.preprocessing import normalize

    return normalize(probabilities @ np.diag(new_shares / old_shares), norm="l1")


# %% wrong rows-not-scaled
# > The reweighting is right, but the rows no longer sum to 1.
# - moved / moved.sum(axis=1, keepdims=True)
# + moved

# %% wrong old-shares-left-in
# > The new shares are put in, but the old ones are not taken out. That works only when the old
# > ones are all equal.
# - (new_shares / old_shares)
# + new_shares

# %% wrong ratio-upside-down
# > A class that has become rarer gains here. It should lose.
# - new_shares / old_shares
# + old_shares / new_shares

# %% wrong new-shares-left-out
# > The old shares are taken out, but the new ones are not put in.
# - new_shares / old_shares
# + 1 / old_shares

# %% wrong both-shares-multiplied
# > The old shares are multiplied in. They are in the probabilities already, and must come out.
# - new_shares / old_shares
# + new_shares * old_shares

# %% wrong shares-added
# > The change in share is added. Bayes' rule multiplies: ask how many times as common a class is.
# - * (new_shares / old_shares)
# + + new_shares - old_shares

# %% wrong scaled-by-whole-table
# > The whole table sums to 1. Each row should, by its own total.
# - axis=1, keepdims=True
# +

# %% wrong columns-scaled
# > Each column sums to 1. It is each row that should: one patch's probabilities.
# - axis=1
# + axis=0

# %% wrong totals-not-a-column
# > The rows' totals lie flat, so NumPy lines them up with the classes. They must stand as a column.
# - , keepdims=True
# +

# %% wrong scaled-by-largest
# > Each row is divided by its largest entry. It should sum to 1.
# - moved.sum
# + moved.max

# %% wrong winner-for-probabilities
# > This is the position of each row's likeliest class. Return all of the probabilities.
# - moved / moved.sum(axis=1, keepdims=True)
# + moved.argmax(axis=1)

# %% wrong changes-its-input
# - moved = probabilities * (new_shares / old_shares)
# + moved = probabilities
# + moved *= new_shares / old_shares
