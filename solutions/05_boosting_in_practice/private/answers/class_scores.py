import numpy as np


# %% right plain
def class_scores(learners, alphas, X, classes):
    scores = np.zeros((len(X), len(classes)))
    for learner, alpha in zip(learners, alphas):
        says = learner.predict(X)
        scores[np.arange(len(X)), np.searchsorted(classes, says)] += alpha
    return scores


# %% right by-position
def class_scores(learners, alphas, X, classes):
    scores = np.zeros((len(X), len(classes)))
    for learner, alpha in zip(learners, alphas):
        scores[np.arange(len(X)), np.searchsorted(classes, learner.predict(X))] += alpha
    return scores


# %% right class-by-class
def class_scores(learners, alphas, X, classes):
    says = np.array([learner.predict(X) for learner in learners])
    return np.column_stack([np.dot(alphas, says == label) for label in classes])


# %% wrong alphas-ignored
# > Every learner has counted as 1. Each has its own say.
# - += alpha
# + += 1

# %% wrong scores-overwritten
# > Each class holds the α of the last learner that named it. Are the votes added up?
# - += alpha
# + = alpha

# %% wrong scores-normalised
# > The scores have been divided by the sum of the α. Return the plain sums.
# - return scores
# + return scores / sum(alphas)

# %% wrong scores-averaged
# > The scores have been divided by the number of learners. Return the plain sums.
# - return scores
# + return scores / len(alphas)

# %% wrong integer-table
# > Each α loses its fraction when it is added. Is the table one of integers?
# - scores = np.zeros((len(X), len(classes)))
# + scores = np.zeros((len(X), len(classes)), dtype=int)
# - += alpha
# + += int(alpha)

# %% wrong integer-table
# - scores = np.zeros((len(X), len(classes)))
# + scores = np.zeros((len(X), len(classes)), dtype=int)
# - scores[np.arange(len(X)), np.searchsorted(classes, says)] += alpha
# + scores[:] = scores + alpha * (says[:, None] == classes)

# %% wrong label-for-column
# > The label itself is used as the column's number. Labels need not be 0, 1, 2, …: find each in
# > `classes`.
# - np.searchsorted(classes, says)
# + says

# %% wrong label-less-one-for-column
# > The label minus 1 is used as the column's number. Labels need not be 1, 2, 3, …: find each in
# > `classes`.
# - np.searchsorted(classes, says)
# + says - 1

# %% wrong label-less-first-for-column
# > The label minus the first class is used as the column's number. Labels need not be consecutive.
# - np.searchsorted(classes, says)
# + says - classes[0]

# %% wrong column-number-for-label
# > Predictions are compared with the columns' numbers. Column k stands for `classes[k]`.
# - scores[np.arange(len(X)), np.searchsorted(classes, says)] += alpha
# + scores += alpha * (says[:, None] == np.arange(len(classes)))

# %% wrong column-number-for-label
# - scores[np.arange(len(X)), np.searchsorted(classes, says)] += alpha
# + scores += alpha * (says[:, None] == np.arange(len(classes)) + 1)

# %% wrong own-classes-for-columns
# > The columns follow the labels that each learner happens to predict. They should follow
# > `classes`.
# - searchsorted(classes,
# + searchsorted(np.unique(says),

# %% wrong whole-column-raised
# > Each α goes to every row of the columns that its learner names. It belongs to one class in each
# > row.
# - np.arange(len(X)),
# + :,

# %% wrong rows-shared
# > Every row holds the total of all rows, as when a table is made of one list many times.
# - return scores
# + return np.tile(scores.sum(axis=0), (len(X), 1))

# %% wrong probabilities-for-votes
# > This adds up `predict_proba`. Each learner gives its whole α to the one class that it predicts.
# - scores[np.arange(len(X)), np.searchsorted(classes, says)] += alpha
# + scores += alpha * learner.predict_proba(X)

# %% wrong other-classes-lowered
# > The classes that a learner does not name lose points. They should get nothing.
# - += alpha
# + += 2 * alpha
# - return scores
# + return scores - sum(alphas)

# %% wrong other-classes-lowered
# - += alpha
# + += alpha * len(classes) / (len(classes) - 1)
# - return scores
# + return scores - sum(alphas) / (len(classes) - 1)

# %% wrong other-classes-raised
# > Each α goes to every class but the one that its learner names.
# - return scores
# + return sum(alphas) - scores

# %% wrong first-learner-only
# > Only the first learner counts. Is the `return` inside the loop?
# - zip(learners,
# + zip(learners[:1],

# %% wrong last-learner-only
# > Only the last learner counts. Does the table start before the loop, and is each vote added to
# > it?
# - zip(learners, alphas)
# + zip(learners[-1:], alphas[-1:])

# %% wrong last-learner-skipped
# > The last learner is never counted.
# - zip(learners,
# + zip(learners[:-1],

# %% wrong first-learner-skipped
# > The first learner is never counted.
# - zip(learners, alphas)
# + zip(learners[1:], alphas[1:])

# %% wrong one-alpha-for-all
# > Every learner gets the same one of the α. Each has its own.
# - += alpha
# + += alphas[0]

# %% wrong one-alpha-for-all
# - += alpha
# + += alphas[-1]

# %% wrong winner-for-scores
# > This is the winning class of each row. Return the whole table of scores.
# - return scores
# + return classes[scores.argmax(axis=1)]

# %% wrong winner-for-scores
# - return scores
# + return scores.argmax(axis=1)

# %% wrong unpredicted-classes-dropped
# > Classes that no learner predicts have no column. Every class in `classes` has one.
# - return scores
# + return scores[:, scores.any(axis=0)]

# %% wrong transposed
# - return scores
# + return scores.T


# %% wrong learners-classes-for-columns
# > The columns follow each learner's own `classes_`, which may lack some. They should follow
# > `classes`.
# - searchsorted(classes,
# + searchsorted(learner.classes_,

# %% wrong equal-alphas-merged
# > Of learners with equal α, only the last counts, as in a dictionary with α for its keys.
# - learner, alpha in zip(learners, alphas)
# + alpha, learner in dict(zip(alphas, learners)).items()


# %% wrong probabilities-for-votes
# - np.arange(len(X)), np.searchsorted(classes, says)] += alpha
# + :, np.searchsorted(classes, learner.classes_)] += alpha * learner.predict_proba(X)
