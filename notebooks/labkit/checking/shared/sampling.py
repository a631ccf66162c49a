"""Judges whether samples of rows are bootstrap samples, however they were drawn."""

import numpy as np

from labkit.checking import Mistake, Trial

# Each statistical test below wrongly fails a right answer with probability under 2·exp(-25), or
# 3e-11. A lab makes a few dozen of them, which stays far below one in a million.
SURPRISE = 25

WRONG_SIZE = Mistake("wrong-sample-size", "A bootstrap sample has as many rows as the data.")
NOT_RESAMPLED = Mistake(
    "every-row-once",
    "Every row appears exactly once. Are the rows drawn with replacement, and is the draw "
    "what gets used?",
)
SAME_DRAW = Mistake(
    "same-draw-every-time",
    "The samples are copies of one another. Is the draw made only once, or the generator "
    "seeded afresh before each?",
)
NOT_UNIFORM = Mistake(
    "rows-not-equally-likely",
    "Some rows come up too rarely or too often. Look at both ends of the range that you draw from.",
)
NOT_INDEPENDENT = Mistake(
    "draws-not-independent",
    "The rows repeat too much or too little. Is every row of every sample drawn from all of the "
    "original data, whatever was drawn before?",
)
STRATIFIED = Mistake(
    "drawn-class-by-class",
    "Every sample has the class counts of the data. A bootstrap draw takes no notice of labels.",
)
DRAWN_APART = Mistake(
    "rows-and-labels-drawn-apart",
    "Rows have ended up with other rows' labels. How many draws should choose `X` and `y`?",
)


def numbered_rows(n: int, labels: tuple[int, ...]) -> tuple[np.ndarray, np.ndarray]:
    """Data whose first column is the row's number, so that a row can be traced anywhere."""
    rows = np.arange(n)
    return np.column_stack([rows, rows % 5 + 0.5]), np.resize(labels, n)


def require_own_labels(trial: Trial, truth: np.ndarray, given: np.ndarray) -> None:
    """Labels may be recoded, say from 0 upwards, so long as that is one to one."""
    pairs = set(zip(truth.tolist(), given.tolist()))
    if not len(pairs) == len(set(truth.tolist())) == len(set(given.tolist())):
        trial.fail(DRAWN_APART, f"labels {truth[:8].tolist()} …", f"{given[:8].tolist()} …")


def require_bootstraps(trial: Trial, counts: np.ndarray, y: np.ndarray) -> None:
    """`counts[b, i]` is how often sample b holds row i. Needs some hundreds of rows."""
    samples, n = counts.shape
    _require_size(trial, counts)
    if np.isclose(counts, 1).all(axis=1).any():
        trial.fail(NOT_RESAMPLED, "some rows repeated, others left out", "each row once")
    # Half, not all: seeds taken from a small range may now and then coincide.
    different = len(np.unique(counts, axis=0))
    if 2 * different <= samples:
        trial.fail(SAME_DRAW, f"{samples} different samples", f"{different}")
    # McDiarmid's inequality: one draw changes the number of distinct rows by at most 1.
    share, usual = (counts > 0).mean(), 1 - (1 - 1 / n) ** n
    if abs(share - usual) > np.sqrt(SURPRISE / 2 / counts.size):
        trial.fail(NOT_INDEPENDENT, f"about {usual:.0%} of the rows in a sample", f"{share:.0%}")
    # One sample keeps a class's count with probability under 0.07, so eight do under 1e-9.
    first = y == y[0]
    if different >= 8 and (counts[:, first].sum(axis=1) == first.sum()).all():
        trial.fail(STRATIFIED, "class counts that vary", "the same counts in every sample")


def require_uniform(trial: Trial, counts: np.ndarray) -> None:
    """Needs few rows and many samples, so that one neglected row stands out."""
    _require_size(trial, counts)
    draws, p = counts.sum(), 1 / counts.shape[1]
    shares = np.clip(counts.sum(axis=0) / draws, 1e-12, 1 - 1e-12)
    # Chernoff's bound on a binomial tail is exp(-draws · divergence).
    divergence = shares * np.log(shares / p) + (1 - shares) * np.log((1 - shares) / (1 - p))
    if draws * divergence.max() > SURPRISE:
        trial.fail(NOT_UNIFORM, f"each row in about {p:.0%} of the draws", shares.round(2))


def _require_size(trial: Trial, counts: np.ndarray) -> None:
    n = counts.shape[1]
    for size in counts.sum(axis=1):
        if not np.isclose(size, n):
            trial.fail(WRONG_SIZE, f"{n} rows in each sample", f"{size:g}")
