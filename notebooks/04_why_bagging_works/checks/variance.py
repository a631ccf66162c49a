"""Lab 04, first half: bias, variance and the correlation between members."""

import numpy as np

from labkit.checking import Mistake, Trial, visible
from labkit.doubles.learners import Levels

# The cases are exact. This lets through rounding to three decimals, and an epsilon in a divisor.
TOLERANCE = 1e-3

SAME_SET = Mistake("same-training-set", "Every row comes from one training set. Each has its own.")
TRANSPOSED = Mistake("rows-and-columns-swapped", "A row is a training set, and a column a point.")
MODEL_REUSED = Mistake("model-reused", "One model was fitted twice. Make a new one for each set.")
OWN_ROWS = Mistake("predicts-training-rows", "Every model must predict the same points, `X_eval`.")
SWAPPED = Mistake("results-swapped", "Both numbers are right, but they are in the wrong order.")
NOT_SQUARED = Mistake("bias-not-squared", "The first result is the mean of the squared gaps.")
SQUARED_LAST = Mistake(
    "squared-after-averaging",
    "Gaps above and below the truth have cancelled. Square each point's gap first.",
)
TOTAL_ERROR = Mistake(
    "error-for-bias", "This is the whole squared error. Bias is about the average prediction alone."
)
N_MINUS_ONE = Mistake(
    "divides-by-one-less", "Divide by the number of training sets, not by one less."
)
WRONG_AXIS = Mistake(
    "variance-along-wrong-axis", "Variance here is across training sets, at one point at a time."
)
WITH_ITSELF = Mistake(
    "member-paired-with-itself",
    "ρ is too high: a member always agrees with itself. Use pairs of different members.",
)
COVARIANCE = Mistake("covariance-for-correlation", "This is the covariance. What turns it into ρ?")
DEVIATION = Mistake("deviation-for-variance", "This is σ. The contract asks for σ².")
INDEPENDENT = Mistake("correlation-ignored", "That would be right only for independent members.")
ALL_DIVIDED = Mistake("shared-part-divided", "Averaging cannot shrink the part that members share.")
NO_COMPLEMENT = Mistake(
    "unshared-part-too-large", "Only the share 1 − ρ of the variance is a member's own."
)
SQUARED_AGAIN = Mistake("variance-squared-again", "`sigma2` is σ² already.")


@visible("repeated_predictions", "table")
def one_row_for_each_set(
    trial: Trial, levels: tuple[float, ...] = (10, 20, 40), points: int = 4
) -> None:
    """Gives a row of predictions for each training set, each from a new model."""

    at = np.arange(float(points))
    sets = [(at[:, None] + 0.5, np.full(points, level)) for level in levels]
    table = np.add.outer(levels, at)
    trial.given = f"{len(levels)} training sets and {points} points"
    factory = trial.make(Levels)
    got = trial.run(trial.answer, factory, sets, at[:, None])
    if factory.was_refitted:
        trial.fail(MODEL_REUSED, "a call of make_model for each set", "one model")
    if np.shape(got) == table.T.shape:
        trial.fail(TRANSPOSED, f"shape {table.shape}", f"shape {table.T.shape}")
    suspects = [(SAME_SET, table[0]), (SAME_SET, table[-1]), (OWN_ROWS, table + 0.5)]
    trial.expect(got, table, *suspects, tolerance=TOLERANCE)


@visible("bias_variance", "value")
def splits_the_error(
    trial: Trial,
    gaps: tuple[float, ...] = (2, -1, 0),
    spreads: tuple[float, ...] = (1, 3, 2),
    sets: int = 2,
) -> None:
    """Gives the squared bias and the variance."""
    # Built from the answer: each point's predictions lie at its gap from the truth, ± its spread.
    truth = 3.0 * np.arange(1, len(gaps) + 1)
    predictions = truth + gaps + np.outer(np.resize([-1, 1], sets), spreads)
    bias, variance = np.mean(np.square(gaps)), np.mean(np.square(spreads))
    suspects = [
        (SWAPPED, (variance, bias)),
        (NOT_SQUARED, (np.mean(gaps), variance)),
        (NOT_SQUARED, (np.mean(np.abs(gaps)), variance)),
        (SQUARED_LAST, (np.mean(gaps) ** 2, variance)),
        (TOTAL_ERROR, (bias + variance, variance)),
        (N_MINUS_ONE, (bias, variance * sets / (sets - 1))),
        (WRONG_AXIS, (bias, predictions.var())),
        (WRONG_AXIS, (bias, predictions.var(axis=1).mean())),
    ]
    trial.expect(trial.call(predictions, truth), (bias, variance), *suspects, tolerance=TOLERANCE)


@visible("member_correlation", "value")
def measures_what_members_share(
    trial: Trial,
    members: int = 2,
    shared: tuple[float, ...] = (1, 2),
    own: tuple[float, ...] = (3, 1),
) -> None:
    """Gives the members' correlation ρ and their variance σ²."""
    # Built from the answer: the columns of a Hadamard matrix are uncorrelated and have variance 1,
    # so one can be what all members share, and the others what each has alone.
    signs: np.ndarray = np.ones((1, 1))
    while len(signs) < members + 2:
        signs = np.kron(signs, [[1, 1], [1, -1]])
    means = 5 + np.add.outer(np.arange(members), 2 * np.arange(len(own)))
    predictions = means + signs[:, 1, None, None] * shared + signs[:, 2 : members + 2, None] * own
    covariance = np.mean(np.square(shared))
    variance = covariance + np.mean(np.square(own))
    rho, inflation = covariance / variance, len(signs) / (len(signs) - 1)
    suspects = [
        (SWAPPED, (variance, rho)),
        (WITH_ITSELF, (rho + (1 - rho) / members, variance)),
        (COVARIANCE, (covariance, variance)),
        (N_MINUS_ONE, (rho, variance * inflation)),
        (N_MINUS_ONE, (rho * inflation, variance)),
        (DEVIATION, (rho, np.sqrt(variance))),
    ]
    trial.expect(trial.call(predictions), (rho, variance), *suspects, tolerance=TOLERANCE)


@visible("variance_of_average", "value")
def follows_the_formula(
    trial: Trial,
    known: tuple[tuple[float, float, int, float], ...] = ((0.25, 8, 3, 4), (0.1, 2, 1, 2)),
) -> None:
    """Gives the variance of an average of correlated members."""
    for rho, sigma2, members, variance in known:
        suspects = [
            (INDEPENDENT, sigma2 / members),
            (ALL_DIVIDED, variance / members),
            (NO_COMPLEMENT, variance + rho * sigma2 / members),
            (SQUARED_AGAIN, variance * sigma2),
        ]
        trial.expect(trial.call(rho, sigma2, members), variance, *suspects, tolerance=TOLERANCE)
