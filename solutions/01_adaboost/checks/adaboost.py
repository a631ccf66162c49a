"""Lab 01, first half: AdaBoost as it is usually written."""

import numpy as np

from labkit.checking import Mistake, Trial, visible
from labkit.checking.shared.boosting import (
    NOT_NORMALISED,
    TOLERANCE,
    UNCHANGED,
    WRONG_ROUNDS,
    WRONG_START,
    step_suspects,
    update_suspects,
)
from labkit.checking.stand_ins import with_stand_ins
from labkit.doubles.learners import Columns

from .example import BY_HAND, Example

EXTRA_N = Mistake(
    "extra-one-over-n",
    "This is n times too small. Some notes divide by n here, but the weights already sum to 1.",
)
COUNTS_RIGHT = Mistake("counts-the-right-rows", "This is the weight of the rows that are right.")
UNWEIGHTED = Mistake("weights-ignored", "Every row has counted the same. Where are the weights?")
DOUBLE_ERROR = Mistake("error-doubled", "With labels ±1, how far apart are right and wrong?")
NOT_THE_LEARNERS = Mistake(
    "learners-not-returned", "Return the functions that `weak_learner` gave you, first to last."
)


@visible("weighted_error", "value")
def adds_up_the_mistakes(trial: Trial, example: Example = BY_HAND) -> None:
    """Gives the total weight of the rows that are predicted wrongly."""
    y, n = example.y, len(example.y)
    cases = [(example.H[:, j], example.weights[t], error) for t, j, error, _ in example.moves()]
    for predictions, weights, error in [*cases, (y, cases[1][1], 0.0), (-y, cases[1][1], 1.0)]:
        suspects = [
            (EXTRA_N, error / n),
            (COUNTS_RIGHT, 1 - error),
            (DOUBLE_ERROR, 2 * error),
            (UNWEIGHTED, np.mean(y != predictions)),
        ]
        trial.expect(trial.call(y, predictions, weights), error, *suspects, tolerance=TOLERANCE)


@visible("learner_weight", "value")
def weighs_a_learner(
    trial: Trial, known: tuple[tuple[float, float], ...] = ((0.2, 0.693147), (0.75, -0.549306))
) -> None:
    """Gives α for errors below, at and above one half."""
    for error, alpha in [*known, (0.5, 0.0)]:
        trial.expect(trial.call(error), alpha, *step_suspects(alpha), tolerance=TOLERANCE)


def _reweighted(trial: Trial, example: Example, t: int, keeps_inputs: bool = False) -> np.ndarray:
    arguments = example.weights[t], example.alphas[t], example.y, example.H[:, example.chosen[t]]
    return trial.numbers(trial.call(*arguments, keeps_inputs=keeps_inputs), example.y.shape)


@visible("reweight", "shift")
def shifts_weight_to_mistakes(trial: Trial, example: Example = BY_HAND) -> None:
    """Moves weight to the rows that were wrong, by the right amount."""
    for t, (old, new) in enumerate(zip(example.weights, example.weights[1:])):
        got = _reweighted(trial, example, t)
        # Only proportions count here: the sum has a check of its own.
        trial.given += ", then scaled to sum to 1"
        trial.expect(got / got.sum(), new, *update_suspects(old, new), tolerance=TOLERANCE)


@visible("reweight", "normalised")
def returns_new_normalised_weights(trial: Trial, example: Example = BY_HAND) -> None:
    """Returns new weights that sum to 1, and leaves the old ones alone."""
    for t in range(len(example.chosen)):
        got = _reweighted(trial, example, t, keeps_inputs=True)
        if np.allclose(got, example.weights[t]):
            trial.fail(UNCHANGED, "new weights", got)
        if not abs(got.sum() - 1) <= TOLERANCE:
            trial.fail(NOT_NORMALISED, "a sum of 1", f"a sum of {got.sum():.4g}")
    # An α that is not the best one exposes a Z taken from a formula that assumes it is.
    got = trial.numbers(
        trial.call(example.weights[1], 0.9, example.y, example.H[:, 1]), example.y.shape
    )
    if not abs(np.sum(got) - 1) <= TOLERANCE:
        trial.fail(NOT_NORMALISED, "a sum of 1", f"a sum of {np.sum(got):.4g}")


HELPERS = ("weighted_error", "learner_weight", "reweight")


@visible("adaboost", "rounds")
def one_learner_a_round(trial: Trial, example: Example = BY_HAND) -> None:
    """Returns one learner and one α for each round, in order."""

    def attempt() -> None:
        for rounds in (len(example.chosen) - 1, 1):
            got = trial.call(example.H, example.y, trial.make(Columns, example.chosen), rounds)
            learners, alphas = map(trial.items, trial.items(got, 2))
            if not len(learners) == len(alphas) == rounds:
                got = f"{len(learners)} learners and {len(alphas)} alphas"
                trial.fail(WRONG_ROUNDS, f"{rounds} of each", got)
            for learner, j in zip(learners, example.chosen):
                if not callable(learner) or not np.array_equal(learner(example.H), example.H[:, j]):
                    trial.fail(NOT_THE_LEARNERS, "the weak learner's functions", learners)

    with_stand_ins(trial, attempt, **example.tables(*HELPERS))


@visible("adaboost", "steps")
def follows_the_worked_example(trial: Trial, example: Example = BY_HAND) -> None:
    """Gives the weak learner the right weights, and finds the right α, in every round."""

    def attempt() -> None:
        learner, w = trial.make(Columns, example.chosen), example.weights
        _, alphas = trial.items(trial.call(example.H, example.y, learner, len(example.chosen)), 2)
        alphas = trial.numbers(alphas, (len(trial.items(alphas)),))
        if min(len(learner.weights), len(alphas)) < 2:
            trial.fail(WRONG_ROUNDS, f"{len(example.chosen)} rounds", f"{len(alphas)}")
        for t, (weights, alpha, step) in enumerate(zip(learner.weights, alphas, example.alphas)):
            trial.given = f"the weights for round {t + 1} of adaboost, on {len(example.y)} rows"
            if not abs(weights.sum() - 1) <= TOLERANCE:
                trial.fail(NOT_NORMALISED if t else WRONG_START, w[t], weights)
            suspects = update_suspects(w[t - 1], w[t]) if t else []
            trial.expect(weights, w[t], *suspects, tolerance=TOLERANCE)
            trial.given = trial.given.replace("the weights", "α")
            # The error that this α answers to shows whether it was divided by n.
            if np.isclose(1 / (1 + np.exp(2 * alpha)), example.errors[t] / len(w[t])):
                trial.fail(EXTRA_N, f"α for an error of {example.errors[t]:.3g}", alpha)
            trial.expect(alpha, step, *step_suspects(step), tolerance=TOLERANCE)

    with_stand_ins(trial, attempt, **example.tables(*HELPERS))
