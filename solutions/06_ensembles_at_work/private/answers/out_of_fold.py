import numpy as np


# %% right plain
def out_of_fold(make_model, X, y, folds):
    result = np.empty((len(X), len(set(y))))
    for f in range(folds.max() + 1):
        model = make_model()
        model.fit(X[folds != f], y[folds != f])
        result[folds == f] = model.predict_proba(X[folds == f])
    return result


# %% right row-by-row
def out_of_fold(make_model, X, y, folds):
    models = {f: make_model().fit(X[folds != f], y[folds != f]) for f in set(folds)}
    return [models[f].predict_proba([row])[0] for row, f in zip(X, folds)]


# %% right by-the-library
def out_of_fold(make_model, X, y, folds):
    from sklearn.model_selection import PredefinedSplit, cross_val_predict

    return cross_val_predict(make_model(), X, y, cv=PredefinedSplit(folds), method="predict_proba")


# %% right refits-for-each-row
# - range(folds.max() + 1)
# + folds

# %% wrong positions-negated
# > `~` was applied to row numbers, and turns row i into row -i - 1. It gives the other rows only
# > when it is applied to a mask of True and False.
# - X[folds != f], y[folds != f]
# + X[~np.flatnonzero(folds == f)], y[~np.flatnonzero(folds == f)]

# %% wrong fitted-on-every-row
# > The models are fitted on all of the rows, so each row's label leaks into its own prediction.
# - X[folds != f], y[folds != f]
# + X, y

# %% wrong fitted-on-its-own-fold
# > Each model is fitted on the very fold that it predicts. It should see all rows but those.
# - X[folds != f], y[folds != f]
# + X[folds == f], y[folds == f]

# %% wrong masks-swapped
# > Each model is fitted on one fold and predicts the others. It is the other way round.
# - X[folds != f], y[folds != f]
# + X[folds == f], y[folds == f]
# - result[folds == f] = model.predict_proba(X[folds == f])
# + result[folds != f] = model.predict_proba(X[folds != f])

# %% wrong rows-in-fold-order
# > The numbers are right, but the rows come fold by fold. Each belongs at its place in `X`.
# - return result
# + return result[np.argsort(folds, kind="stable")]

# %% wrong last-fold-missed
# > The last fold is never predicted. Folds count from 0, so there is one more than the highest
# > number.
# - np.empty
# + np.zeros
# - folds.max() + 1
# + folds.max()

# %% wrong first-fold-missed
# > Fold 0 is never predicted. Folds count from 0.
# - np.empty
# + np.zeros
# - range(
# + range(1,

# %% wrong table-of-integers
# > The probabilities are stored in an array of integers, which cuts off their fractions.
# - len(set(y))))
# + len(set(y))), dtype=int)

# %% wrong labels-for-probabilities
# > These are predicted labels. The blender needs each class's probability.
# - np.empty((len(X), len(set(y))))
# + np.empty(len(X))
# - predict_proba
# + predict

# %% wrong one-class-only
# > Only the second class's probability is kept. Every class has a column.
# - return result
# + return result[:, 1]

# %% wrong only-the-first-fold
# > Only fold 0 is filled in. Is the `return` inside the loop?
# - np.empty
# + np.zeros
# - folds.max() + 1
# + 1

# %% wrong all-models-averaged
# > Every model predicts every row, and they are averaged. All but one of them have seen that row.
# - np.empty
# + np.zeros
# - result[folds == f] = model.predict_proba(X[folds == f])
# + result += model.predict_proba(X) / (folds.max() + 1)
