import numpy as np
import pandas as pd
from collections import Counter


# %% right plain
def oob_score(votes, samples, y):
    results = []
    for i, label in enumerate(y):
        ballot = [member[i] for member, sample in zip(votes, samples) if i not in sample]
        if ballot:
            winner = np.bincount(ballot).argmax()
            results.append(winner == label)
    return np.mean(results)


# %% right plain-first-seen
def oob_score(votes, samples, y):
    results = []
    for i, label in enumerate(y):
        ballot = [member[i] for member, sample in zip(votes, samples) if i not in sample]
        if ballot:
            winner = max(ballot, key=ballot.count)
            results.append(winner == label)
    return np.mean(results)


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
# > Each row is judged by the members that drew it. Only those that never saw it may vote.
# - i not in
# + i in

# %% wrong all-members-vote
# > Every member votes on every row. Only those that never drew a row may vote on it.
# -  if i not in sample
# +

# %% wrong unjudged-rows-counted
# > A row that every member drew counts as wrong here. It gets no vote, so leave it out.
# - np.mean(results)
# + sum(results) / len(y)

# %% wrong unjudged-rows-counted-right
# > A row that every member drew counts as right here. It gets no vote, so leave it out.
# - np.mean(results)
# + (sum(results) + len(y) - len(results)) / len(y)

# %% wrong unjudged-rows-guessed
# > A row that every member drew is given some label all the same. It gets no vote, so leave it
# > out.
# - if ballot:
# + if ballot := ballot or [votes.min()]:

# %% wrong unjudged-rows-guessed
# - if ballot:
# + if ballot := ballot or list(votes[:, i]):

# %% wrong stops-at-unjudged-row
# > Counting stops at the first row that every member drew. Go on to the next row.
# - if ballot:
# + if not ballot:
# +     break
# + else:

# %% wrong members-scored-alone
# > This is how often a single member is right. Let them vote on each row first.
# - append(winner == label)
# + extend(vote == label for vote in ballot)

# %% wrong members-scored-alone
# - winner == label
# + np.mean(np.equal(ballot, label))

# %% wrong members-scored-alone
# - np.mean(results)
# + np.nanmean([np.delete(v == y, s).mean() for v, s in zip(votes, samples)])

# %% wrong mean-of-labels
# > The votes on a row are averaged. Labels are names: count them.
# - winner ==
# + round(np.mean(ballot)) ==

# %% wrong mean-of-labels
# - winner ==
# + int(np.mean(ballot)) ==

# %% wrong mean-of-labels
# - winner ==
# + np.mean(ballot) ==

# %% wrong median-of-labels
# > This takes the middle vote in order. Labels have no order: count them.
# - winner ==
# + np.median(ballot) ==

# %% wrong median-of-labels
# - winner ==
# + int(np.median(ballot)) ==

# %% wrong one-member-decides
# > One out-of-bag member, the first or the last, decides each row. All of them vote.
# - winner ==
# + ballot[0] ==

# %% wrong one-member-decides
# - winner ==
# + ballot[-1] ==

# %% wrong any-vote-counts
# > A row counts as right if any vote is. It is the commonest vote that has to be right.
# - winner == label
# + label in ballot

# %% wrong all-votes-needed
# > A row counts as right only if every vote is. It is the commonest vote that has to be right.
# - winner == label
# + set(ballot) == {label}

# %% wrong majority-required
# > A row counts as right only if over half of the votes are. The commonest label need not have
# > that many.
# - winner == label
# + 2 * ballot.count(label) > len(ballot)

# %% wrong half-is-enough
# > A row counts as right just when at least half of the votes are. Find the commonest label, and
# > compare that.
# - winner == label
# + 2 * ballot.count(label) >= len(ballot)

# %% wrong largest-label
# > The largest of the labels voted for wins here, however few voted for it.
# - winner ==
# + max(ballot) ==

# %% wrong position-for-label
# > The winner's place in a list is compared with the label. Which label stands there?
# - winner ==
# + sorted(set(ballot)).index(winner) ==

# %% wrong position-for-label
# - winner ==
# + np.searchsorted(np.unique(votes), winner) ==

# %% wrong ties-left-out
# > Rows with a tied vote are left out. Any of the tied labels will do.
# - if ballot:
# + if ballot and np.sum(np.bincount(ballot) == np.bincount(ballot).max()) == 1:

# %% wrong lone-voters-ignored
# > Rows with a single out-of-bag member are left out. One vote is enough.
# - if ballot:
# + if len(ballot) > 1:

# %% wrong mask-of-integers
# > This is what comes of indexing with 0s and 1s, which pick members 0 and 1. A mask holds True
# > and False.
# - [member[i] for member, sample in zip(votes, samples) if i not in sample]
# + list(votes[np.array([int(i not in sample) for sample in samples]), i])

# %% wrong in-bag-votes-as-zero
# > The votes that do not count have become a label of their own, such as 0, and can win.
# - [member[i] for member, sample in zip(votes, samples) if i not in sample]
# + [member[i] * (i not in sample) for member, sample in zip(votes, samples)]

# %% wrong in-bag-votes-as-zero
# - [member[i] for member, sample in zip(votes, samples) if i not in sample]
# + [member[i] * (i not in sample) for member, sample in zip(votes, samples)]
# - if ballot:
# + if any(ballot):

# %% wrong one-mask-for-all
# > A row that any member drew is closed to all of them. Each member has its own unseen rows.
# - i not in sample
# + i not in np.concatenate(samples)

# %% wrong count-for-share
# > This is the number of right rows. Return their share of the rows that were judged.
# - np.mean(results)
# + sum(results)


# %% wrong all-members-vote
# - if ballot:
# + if ballot := ballot and list(votes[:, i]):

# %% wrong mask-of-integers
# - if ballot:
# + if ballot := ballot and list(votes[np.array([int(i not in s) for s in samples]), i]):

# %% wrong in-bag-members-vote
# - if ballot:
# + if ballot := ballot and [v[i] for v, s in zip(votes, samples) if i in s]:


# %% wrong drawn-once-counts-as-unseen
# > A member that drew a row once still votes on it here. Only those that never drew it may.
# - i not in sample
# + list(sample).count(i) <= 1
