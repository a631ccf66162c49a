import numpy as np


# %% right plain
def permutation_importances(model, X, y, order):
    before, result = model.score(X, y), []
    for j in range(X.shape[1]):
        Z = X.copy()
        Z[:, j] = Z[order, j]
        after = model.score(Z, y)
        result.append(before - after)
    return result


# %% right shuffled-and-put-back
def permutation_importances(model, X, y, order):
    result = np.full(X.shape[1], np.mean(model.predict(X) == y))
    for j, column in enumerate(X.T.copy()):
        X[:, j] = column[order]
        result[j] -= np.mean(model.predict(X) == y)
        X[:, j] = column
    return result


# %% right by-masks
def permutation_importances(model, X, y, order):
    masks = np.eye(X.shape[1], dtype=bool)
    return model.score(X, y) - np.array([model.score(np.where(m, X[order], X), y) for m in masks])


# %% wrong shuffles-pile-up
# > Each column stays shuffled while the later ones are tried. Every turn must start from the rows
# > as they were.
# - before, result = model.score(X, y), []
# + before, result, Z = model.score(X, y), [], X.copy()
# - Z = X.copy()
# + pass

# %% wrong shuffles-the-caller-s-rows
# > `X` itself is shuffled, and stays so. A new name or a slice is no copy: both lead to the same
# > numbers.
# - X.copy()
# + X

# %% wrong drop-reversed
# > The sign is wrong. A column that matters makes accuracy fall, and that should count as positive.
# - before - after
# + after - before

# %% wrong accuracy-for-drop
# > These are the accuracies after shuffling. The importance is how far each has fallen.
# - before - after
# + after

# %% wrong drop-from-perfect
# > The drops are measured from an accuracy of 1. The model was not perfect before the shuffle.
# - before - after
# + 1 - after

# %% wrong negative-drops-lost
# > Where shuffling happens to help, the importance is negative. Leave it so.
# - before - after
# + abs(before - after)

# %% wrong negative-drops-lost
# - before - after
# + max(before - after, 0)

# %% wrong relative-drop
# > Each drop is divided by the first accuracy. The plain difference is wanted.
# - before - after
# + 1 - after / before

# %% wrong whole-rows-shuffled
# > All of the columns are shuffled at once, so each gets the same importance. Move only one.
# - Z[:, j] = Z[order, j]
# + Z = Z[order]

# %% wrong order-inverted
# > The shuffle runs backwards: row `i` gives its value to row `order[i]`. It should take its value
# > from that row.
# - Z[:, j] = Z[order, j]
# + Z[order, j] = X[:, j]

# %% wrong labels-shuffled-too
# > The labels are shuffled along with the column, which keeps the very link that should be broken.
# - score(Z, y)
# + score(Z, y[order])

# %% wrong order-not-used
# > Your code never uses `order`. Shuffle each column by it, so that the result can be checked.
# - Z[order, j]
# + np.random.permutation(Z[:, j])

# %% wrong order-not-used
# - Z[order, j]
# + 0

# %% wrong order-for-values
# > The row numbers themselves are written into the column. They say where its values come from.
# - Z[order, j]
# + order

# %% wrong model-fitted-again
# > The model is fitted again. The question is what this model needs, as it is.
# - model.score(Z, y)
# + model.fit(Z, y).score(Z, y)

# %% wrong model-fitted-again
# - model.score(X, y)
# + model.fit(X, y).score(X, y)

# %% wrong drop-from-previous-column
# > Each accuracy is compared with that of the column before. All drops start from the same one.
# - result.append(before - after)
# + result.append(before - after)
# + before = after
