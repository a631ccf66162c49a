import numpy as np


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


# %% wrong rows-and-columns-swapped
def repeated_predictions(make_model, training_sets, X_eval):
    rows = []
    for X, y in training_sets:
        model = make_model()
        model.fit(X, y)
        rows.append(model.predict(X_eval))
    return np.column_stack(rows)


# %% wrong same-training-set
def repeated_predictions(make_model, training_sets, X_eval):
    rows = []
    for X, y in training_sets:
        model = make_model()
        model.fit(*training_sets[0])
        rows.append(model.predict(X_eval))
    return rows


# %% wrong predicts-training-rows
def repeated_predictions(make_model, training_sets, X_eval):
    rows = []
    for X, y in training_sets:
        model = make_model()
        model.fit(X, y)
        rows.append(model.predict(X))
    return rows


# %% wrong model-reused
def repeated_predictions(make_model, training_sets, X_eval):
    model = make_model()
    models = [model.fit(X, y) for X, y in training_sets]
    return [model.predict(X_eval) for model in models]
