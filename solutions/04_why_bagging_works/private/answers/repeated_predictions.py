import numpy as np


# %% right plain
def repeated_predictions(make_model, training_sets, X_eval):
    rows = []
    for X, y in training_sets:
        model = make_model()
        model.fit(X, y)
        rows.append(model.predict(X_eval))
    return np.array(rows)


# %% right loop
def repeated_predictions(make_model, training_sets, X_eval):
    rows = []
    for X, y in training_sets:
        model = make_model()
        model.fit(X, y)
        rows.append(model.predict(X_eval))
    return rows


# %% right stacked
def repeated_predictions(make_model, training_sets, X_eval):
    models = [make_model().fit(*pair) for pair in training_sets]
    return np.vstack([model.predict(X_eval) for model in models])


# %% right cloned
# - model = make_model()
# + from sklearn.base import clone
# + model = clone(make_model())

# %% wrong rows-and-columns-swapped
# > The table is on its side. A row is a training set, and a column a point.
# - np.array(rows)
# + np.array(rows).T

# %% wrong same-training-set
# > Every row comes from the same training set. Each has its own.
# - fit(X, y)
# + fit(*training_sets[0])

# %% wrong same-training-set
# - fit(X, y)
# + fit(*training_sets[-1])

# %% wrong predicts-training-rows
# > Each model predicts its own training rows. All must predict the same points, `X_eval`.
# - predict(X_eval)
# + predict(X)

# %% wrong predicts-training-rows
# - predict(X_eval)
# + predict(X)
# - np.array(rows)
# + rows

# %% wrong model-reused
# > One model is fitted again and again. Make a new one for each set.
# - model = make_model()
# + model = model if rows else make_model()

# %% wrong model-reused
# - model = make_model()
# + model = model if rows else make_model()
# - np.array(rows)
# + np.array([rows[-1]] * len(rows))

# %% wrong integer-table
# > The predictions have lost their fractions. Is the table one of integers?
# - np.array(rows)
# + np.array(rows).astype(int)

# %% wrong sets-accumulate
# > Each model is fitted on its own set and all those before it. It should get its own alone.
# - fit(X, y)
# + fit(*map(np.concatenate, zip(*training_sets[: len(rows) + 1])))

# %% wrong first-set-only
# > Only the first set's row is returned. Is the `return` inside the loop?
# - np.array(rows)
# + np.array(rows[:1])

# %% wrong averaged
# - np.array(rows)
# + np.mean(rows, axis=0)

# %% wrong flattened
# - np.array(rows)
# + np.concatenate(rows)

# %% wrong factory-not-called
# - make_model()
# + make_model
