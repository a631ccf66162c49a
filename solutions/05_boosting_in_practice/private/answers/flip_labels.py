import numpy as np


# %% right choice
def flip_labels(y, share, rng):
    noisy = y.copy()
    noisy[rng.choice(len(y), round(share * len(y)), replace=False)] *= -1
    return noisy


# %% right shuffled-signs
def flip_labels(y, share, rng):
    signs = [-1 if i < round(share * len(y)) else 1 for i in range(len(y))]
    return y * np.random.permutation(signs)


# %% wrong wrong-number-flipped: a row can be chosen twice
def flip_labels(y, share, rng):
    noisy = y.copy()
    noisy[rng.choice(len(y), round(share * len(y)))] *= -1
    return noisy


# %% wrong changes-its-input
def flip_labels(y, share, rng):
    noisy = y
    noisy[rng.choice(len(y), round(share * len(y)), replace=False)] *= -1
    return noisy


# %% wrong same-rows-every-time
def flip_labels(y, share, rng):
    noisy = y.copy()
    noisy[: round(share * len(y))] *= -1
    return noisy


# %% wrong labels-are-not-signs
def flip_labels(y, share, rng):
    noisy = y.copy()
    noisy[rng.choice(len(y), round(share * len(y)), replace=False)] = 0
    return noisy
