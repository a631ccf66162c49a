import numpy as np
import pandas as pd
from sklearn.utils import resample


# %% right choice
def bootstrap_sample(X, y, rng):
    rows = rng.choice(len(y), size=len(y), replace=True)
    return X.take(rows, axis=0), y.take(rows)


# %% right lists
def bootstrap_sample(X, y, rng):
    pairs = [(X[i], y[i]) for i in (np.random.randint(len(X)) for _ in X)]
    return [row for row, _ in pairs], [label for _, label in pairs]


# %% right resample
def bootstrap_sample(X, y, rng):
    return resample(X, y)


# %% right data-frame
def bootstrap_sample(X, y, rng):
    drawn = pd.DataFrame(X).sample(frac=1, replace=True, random_state=rng)
    return drawn, pd.Series(y)[drawn.index]


# %% wrong every-row-once
def bootstrap_sample(X, y, rng):
    rows = rng.permutation(len(X))
    return X[rows], y[rows]


# %% wrong rows-and-labels-drawn-apart
def bootstrap_sample(X, y, rng):
    return rng.choice(X, len(X)), rng.choice(y, len(y))


# %% wrong rows-not-equally-likely: the last row is never drawn
def bootstrap_sample(X, y, rng):
    rows = rng.integers(0, len(X) - 1, len(X))
    return X[rows], y[rows]


# %% wrong same-draw-every-time
def bootstrap_sample(X, y, rng):
    rows = np.random.default_rng(0).integers(len(X), size=len(X))
    return X[rows], y[rows]


# %% wrong wrong-sample-size: the repeats are thrown away
def bootstrap_sample(X, y, rng):
    rows = np.unique(rng.integers(len(X), size=len(X)))
    return X[rows], y[rows]


# %% wrong changes-its-input
def bootstrap_sample(X, y, rng):
    rows = rng.integers(len(X), size=len(X))
    X[:], y[:] = X[rows], y[rows]
    return X, y
