from collections import Counter

import numpy as np
import pandas as pd


# %% right plain
def majority_vote(votes):
    winners = []
    for column in votes.T:
        labels, counts = np.unique(column, return_counts=True)
        winners.append(labels[counts.argmax()])
    return np.array(winners)


# %% right plain-first-seen
def majority_vote(votes):
    winners = []
    for column in votes.T:
        labels, counts = map(np.array, zip(*Counter(column).items()))
        winners.append(labels[counts.argmax()])
    return np.array(winners)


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
# > These are averages of the labels. Labels are names: is type 2 halfway between types 1 and 3?
# - labels[counts.argmax()]
# + round(column.mean())

# %% wrong mean-of-labels
# - labels[counts.argmax()]
# + column.mean()

# %% wrong mean-of-labels
# - labels[counts.argmax()]
# + int(column.mean())

# %% wrong median-of-labels
# > These are the middle labels in order. Labels have no order: count them.
# - labels[counts.argmax()]
# + int(np.median(column))

# %% wrong median-of-labels
# - labels[counts.argmax()]
# + np.median(column)

# %% wrong median-of-labels
# - labels[counts.argmax()]
# + np.sort(column)[len(column) // 2]

# %% wrong position-for-label
# > This is where the winner stands in a list of labels. Which label stands there?
# - labels[counts.argmax()]
# + counts.argmax()

# %% wrong position-for-label
# - labels[counts.argmax()]
# + counts.argmax() + 1

# %% wrong position-for-label
# - labels[counts.argmax()]
# + np.searchsorted(np.unique(votes), labels[counts.argmax()])

# %% wrong position-for-label
# - labels[counts.argmax()]
# + np.searchsorted(np.unique(votes), labels[counts.argmax()]) + 1

# %% wrong position-in-wrong-list
# > The winner's place among the column's different labels has been looked up in another list.
# - labels[counts.argmax()]
# + column[counts.argmax()]

# %% wrong position-in-wrong-list
# - labels[counts.argmax()]
# + np.unique(votes)[counts.argmax()]

# %% wrong count-for-label
# > This is how many votes the winner had, not who it was.
# - labels[counts.argmax()]
# + counts.max()

# %% wrong votes-along-wrong-axis
# > This is the commonest label in each member's row. There should be one for each column.
# - votes.T
# + votes

# %% wrong not-the-plurality
# > Without an outright majority, the first member decides here. The winner need not have over
# > half.
# - labels[counts.argmax()]
# + labels[counts.argmax()] if 2 * counts.max() > len(votes) else column[0]

# %% wrong majority-required
# > Without an outright majority, no label is returned here. The winner need not have over half.
# - labels[counts.argmax()]
# + labels[counts.argmax()] if 2 * counts.max() > len(votes) else 0

# %% wrong majority-required
# - labels[counts.argmax()]
# + labels[counts.argmax()] if 2 * counts.max() > len(votes) else -1

# %% wrong majority-required
# - labels[counts.argmax()]
# + labels[counts.argmax()] if 2 * counts.max() > len(votes) else None

# %% wrong largest-label
# > This is the largest label in each column, however few voted for it.
# - labels[counts.argmax()]
# + labels.max()

# %% wrong smallest-label
# > This is the smallest label in each column, however few voted for it.
# - labels[counts.argmax()]
# + labels.min()

# %% wrong rarest-label
# > This is the label with the fewest votes.
# - argmax
# + argmin

# %% wrong one-member-decides
# > These are one member's predictions. All have an equal vote.
# - labels[counts.argmax()]
# + column[0]

# %% wrong one-member-decides
# - labels[counts.argmax()]
# + column[-1]

# %% wrong one-member-left-out
# > One member's votes, the first's or the last's, are never counted.
# - votes.T
# + votes[: max(1, len(votes) - 1)].T

# %% wrong one-member-left-out
# - votes.T
# + votes[min(1, len(votes) - 1) :].T

# %% wrong counts-carried-over
# > Each column's count includes the votes of the columns before it. Start afresh for each.
# - votes.T
# + (votes.T[: i + 1].ravel() for i in range(votes.shape[1]))

# %% wrong one-winner-for-all
# > This is the commonest label in the whole table. Each column has its own.
# - votes.T
# + [votes.ravel()] * votes.shape[1]

# %% wrong seven-labels-only
# > Only the labels 1 to 7 are counted. Any positive integer can be a label.
# - labels[counts.argmax()]
# + np.bincount(column, minlength=8)[1:8].argmax() + 1

# %% wrong seven-labels-only
# - labels[counts.argmax()]
# + np.bincount(column)[:8].argmax()

# %% wrong largest-label-missed
# > The table's largest label is never counted, as with a `range` that stops short of it.
# - labels[counts.argmax()]
# + np.bincount(column)[: votes.max()].argmax()

# %% wrong largest-label-missed
# - labels[counts.argmax()]
# + np.bincount(column, minlength=votes.max())[1 : votes.max()].argmax() + 1


# %% wrong rarest-label
# - labels[counts.argmax()]
# + min(np.unique(votes), key=list(column).count)


# %% wrong position-in-wrong-list
# - labels[counts.argmax()]
# + column[np.argsort(counts, kind="stable")[-1]]

# %% wrong longest-run
# > This is the label with the longest unbroken run of votes. Count all of a label's votes.
# - labels[counts.argmax()]
# + max(np.split(column, np.flatnonzero(np.diff(column)) + 1), key=len)[0]

# %% wrong labels-overflow
# > Large labels come back changed, as from an array of 8-bit integers.
# - np.array(winners)
# + np.array(winners).astype(np.int8)

# %% wrong labels-overflow
# - np.array(winners)
# + np.array(winners).astype(np.uint8)


# %% wrong candidates-from-one-member
# > Only labels that the first member predicts somewhere can win here. Any member's label can.
# - labels[counts.argmax()]
# + max(np.unique(votes[0]), key=list(column).count)

# %% wrong candidates-from-one-member
# - labels[counts.argmax()]
# + max(np.unique(votes[0])[::-1], key=list(column).count)
