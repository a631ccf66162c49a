"""Judges whether samples of rows are bootstrap samples, however they were drawn.

Each nudge states what was seen in all of the samples, and asks about its usual causes.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from labkit.checking import Mistake, Trial
from labkit.checking.showing import listing, show
from labkit.doubles.recorder import numbered

# Each statistical test below wrongly fails a right answer with probability under 2·exp(-25), or
# 3e-11. A lab makes some hundreds of them, which stays far below one in a million.
SURPRISE = 25

WRONG_SIZE = Mistake("wrong-sample-size", "A bootstrap sample has as many rows as the data.")
REPEATS_DROPPED = Mistake(
    "repeats-dropped",
    "The samples are short, and no row is in one twice. A row that is drawn twice counts twice.",
)
NOT_RESAMPLED = Mistake(
    "every-row-once",
    "Each sample holds every row exactly once, in some order. Drawing with replacement repeats "
    "some rows and leaves others out.",
)
SAME_DRAW = Mistake(
    "same-draw-every-time",
    "The samples are copies of one another. Each needs a draw of its own, from a generator that "
    "has moved on since the last.",
)
NOT_UNIFORM = Mistake("rows-not-equally-likely", "The rows do not all have the same chance.")
TOO_ALIKE = Mistake(
    "draws-not-independent",
    "The samples hold too few different rows. Each draw is from all of the original rows, "
    "whatever was drawn before.",
)
NESTED = Mistake(
    "sample-of-a-sample",
    "Each sample holds only rows that the one before it had. Draw each from the original data.",
)
TOO_VARIED = Mistake(
    "too-few-repeats",
    "The samples hold too many different rows, or always the same number. Each draw is from all "
    "of the rows, whatever was drawn before.",
)
STRATIFIED = Mistake(
    "drawn-class-by-class",
    "Every sample has the same class counts. A bootstrap draw takes no notice of labels.",
)
DRAWN_APART = Mistake(
    "rows-and-labels-drawn-apart",
    "Rows have ended up with other rows' labels. The same row numbers must pick from `X` and `y`.",
)


def numbered_rows(n: int, labels: Sequence[int]) -> tuple[np.ndarray, np.ndarray]:
    return numbered(np.arange(n)), np.resize(labels, n)


def count_rows(samples: Sequence[np.ndarray], n: int) -> np.ndarray | None:
    """How often each sample holds each row. None unless all are lists of row numbers."""
    if not len(samples) or any(sample.ndim != 1 for sample in samples):
        return None
    if not np.isin(np.concatenate(list(samples)), np.arange(n)).all():
        return None
    return np.array([np.bincount(sample.astype(int), minlength=n) for sample in samples])


def require_bootstraps(trial: Trial, counts: np.ndarray, y: np.ndarray) -> None:
    """`counts[b, i]` is how often sample b holds row i.

    Try it on a few rows with many samples, where one neglected row stands out, and then on some
    hundreds of rows with a dozen samples.
    """
    (samples, n), held = counts.shape, counts > 0
    _require_size(trial, counts)
    if samples < 8:  # A wrong number of samples is another check's matter.
        return
    if np.isclose(counts, 1).all():
        trial.fail(
            NOT_RESAMPLED, "some rows repeated, others left out", "each row once, every time"
        )
    if (counts == counts[0]).all():
        trial.fail(SAME_DRAW, f"{samples} different samples", f"{_rows(counts[0])} every time")
    if (held[1:] <= held[:-1]).all() and held[-1].sum() < held[0].sum():
        trial.fail(NESTED, "samples of all of the rows", f"in the end, only {_rows(held[-1])}")
    first = counts[:, y == y[0]].sum(axis=1)
    # A sample of some hundreds has a given count with probability under 0.07: eight, under 1e-8.
    if (first == first[0]).all() and held.any(axis=0).all():
        trial.fail(STRATIFIED, "class counts that vary", "the same counts in every sample")
    # Seeds from a small range now and then coincide, and make two samples count as one.
    different = len(np.unique(counts, axis=0))
    if n >= 100 and 2 * different <= samples:
        trial.fail(SAME_DRAW, f"{samples} different samples", f"{different}")
    # McDiarmid's inequality: one draw changes the number of distinct rows by at most 1.
    share, usual = held.mean(), 1 - (1 - 1 / n) ** n
    is_off = abs(share - usual) > np.sqrt(SURPRISE / 2 / counts.size)
    if n < 100 and not (is_off and held.any(axis=0).all()):
        require_equal_chances(trial, counts.sum(axis=0), samples * n, 1 / n, "drawn")
    if is_off or (samples >= 12 and not np.ptp(held.sum(axis=1))):
        mistake = TOO_ALIKE if is_off and share < usual else TOO_VARIED
        trial.fail(mistake, f"about {usual:.0%} of the rows in a sample", f"{share:.0%}")
    if n >= 100:
        _require_spread(trial, counts)


def require_equal_chances(
    trial: Trial, hits: np.ndarray, tries: int, chance: Any, verb: str, noun: str = "row"
) -> None:
    shares = np.clip(hits / tries, 1e-12, 1 - 1e-12)
    # Chernoff's bound on a binomial tail is exp(-tries · divergence).
    divergence = shares * np.log(shares / chance) + (1 - shares) * np.log(
        (1 - shares) / (1 - chance)
    )
    if tries * divergence.max() > SURPRISE:
        if (never := np.flatnonzero(hits == 0)).size:
            trial.detail = f"Never {verb}: {listing(noun, never)}, of 0 to {len(hits) - 1}."
        trial.about = f"how often each {noun} was {verb}"
        trial.fail(
            NOT_UNIFORM, f"about {tries * np.mean(chance):.0f} times", hits.round().astype(int)
        )


def _require_spread(trial: Trial, counts: np.ndarray) -> None:
    """A fixed limit on the range of the draws shows only on many rows."""
    starts = np.linspace(0, counts.shape[1], 11).astype(int)
    hits = np.add.reduceat(counts.sum(axis=0), starts[:-1])
    require_equal_chances(trial, hits, counts.size, np.diff(starts) / starts[-1], "drawn", "tenth")


def _require_size(trial: Trial, counts: np.ndarray) -> None:
    n, sizes = counts.shape[1], counts.sum(axis=1)
    if (wrong := ~np.isclose(sizes, n)).any():
        is_set = counts.max() <= 1 and np.ptp(sizes) > 0
        got = f"{sizes[wrong][0]:g}" + f": {_rows(counts[wrong][0])}" * (n < 100)
        trial.fail(REPEATS_DROPPED if is_set else WRONG_SIZE, f"{n} rows in each sample", got)


def _rows(counts: np.ndarray) -> str:
    times = np.nan_to_num(counts).clip(0, 9).astype(int)
    return f"rows {show(np.repeat(np.arange(len(counts)), times).tolist())}"
