"""Lab 05, second half: noisy labels, and boosting on the logistic loss."""

import numpy as np

from labkit.checking import Mistake, Trial, visible
from labkit.checking.shared import sampling
from labkit.checking.shared.boosting import TOLERANCE, WRONG_ROUNDS
from labkit.doubles.learners import Script, residuals

from .samme import ONE_OBJECT

NOT_SIGNS = Mistake("labels-are-not-signs", "A flipped label is the other one of +1 and −1.")
WRONG_NUMBER = Mistake(
    "wrong-number-flipped",
    "Not exactly that many labels differ. Can a row be chosen twice, or is the number left to "
    "chance?",
)
SAME_ROWS = Mistake("same-rows-every-time", "The choice of rows is not random. Is `rng` used?")
UPHILL = Mistake(
    "gradient-for-residual", "This is the slope. The residual points the other way, downhill."
)
EXPONENTIAL = Mistake(
    "exponential-loss", "This is the exponential loss's residual, which has no ceiling."
)
PULLS_RIGHT_ROWS = Mistake(
    "margin-sign-flipped", "The rows that are already right pull hardest. Look at the exponent."
)
NO_DIRECTION = Mistake(
    "label-dropped", "The size is right. A row labelled −1 should pull the score down."
)
FITS_LABELS = Mistake("fits-the-labels", "The regressor was fitted to `y`. What should it predict?")
NO_RATE = Mistake("learning-rate-ignored", "The whole prediction was added to the scores.")
STALE = Mistake(
    "scores-never-change", "The scores are still zero. Is each step added, and are they floats?"
)
LAST_STEP_ONLY = Mistake("scores-overwritten", "The scores hold only the last step. Steps add up.")
BACKWARDS = Mistake("steps-uphill", "The step was subtracted. Residuals already point downhill.")
OWN_LOSS = Mistake(
    "residuals-argument-ignored",
    "Call the `residuals` that you are given, so that any loss will do.",
)


@visible("flip_labels", "flips")
def flips_a_random_share(
    trial: Trial, cases: tuple[tuple[int, float, int], ...] = ((10, 0.3, 3), (10, 0.0, 0))
) -> None:
    """Flips exactly the share asked for, at random, in a new array."""
    rng = trial.rng(len(cases))
    for n, share, count in cases:
        y = np.resize([1, -1, -1], n)
        results = np.array(
            [trial.numbers(trial.call(y, share, rng, keeps_inputs=True), (n,)) for _ in range(150)]
        )
        if not (abs(results) == 1).all():
            trial.fail(NOT_SIGNS, "only +1 and -1", np.unique(results))
        flipped = results != y
        for number in flipped.sum(axis=1):
            if number != count:
                trial.fail(WRONG_NUMBER, f"{count} flipped", f"{number}")
        # Every case flips a quarter or more, so 150 calls miss a given row with chance under 1e-18.
        if 0 < count < n and not flipped.any(axis=0).all():
            mistake = SAME_ROWS if (flipped == flipped[0]).all() else sampling.NOT_UNIFORM
            trial.fail(mistake, "every row to have its chance", "rows that 150 calls never flipped")


@visible("logistic_residuals", "value")
def points_downhill(trial: Trial, pulls: tuple[float, ...] = (0.5, -0.25, 0.9, -0.8)) -> None:
    """Gives minus the slope of each row's logistic loss."""
    # Built from the answer: a residual's size is the probability given to the wrong label.
    wanted = np.array(pulls)
    y, odds = np.sign(wanted).astype(int), abs(wanted) / (1 - abs(wanted))
    suspects = [
        (UPHILL, -wanted),
        (EXPONENTIAL, y * odds),
        (PULLS_RIGHT_ROWS, y - wanted),
        (NO_DIRECTION, abs(wanted)),
    ]
    trial.expect(trial.call(y, -y * np.log(odds)), wanted, *suspects, tolerance=TOLERANCE)


class Descent:
    """A loss and regressors that follow a script, and note what they are given."""

    def __init__(self, trial: Trial, steps: list[list[float]], rate: float) -> None:
        self.steps, self.y = np.array(steps, dtype=float), np.resize([1, -1], len(steps[0]))
        X, script = np.arange(len(self.y))[:, None], trial.make(Script, self.steps)
        self.regressors = trial.items(trial.call(X, self.y, residuals, script, len(steps), rate))
        self.targets = script.targets
        # These residuals give away the scores that they were made from.
        self.scores = [target - 7.0 * self.y for target in self.targets]


STEPS = [[1.0, -2.0, 0.5], [3.0, 1.0, -1.0], [-1.0, 2.0, 2.0], [1.0, 1.0, 1.0]]


@visible("gradient_boost", "rounds")
def one_regressor_a_round(trial: Trial, steps: list[list[float]] = STEPS) -> None:
    """Returns a new fitted regressor for each round, in order."""
    regressors = Descent(trial, steps, 0.5).regressors
    if len(regressors) != len(steps):
        trial.fail(WRONG_ROUNDS, f"{len(steps)} regressors", f"{len(regressors)}")
    if [getattr(one, "round_", None) for one in regressors] != list(range(len(steps))):
        trial.fail(
            ONE_OBJECT, "each round's own regressor", f"{len(set(map(id, regressors)))} different"
        )


@visible("gradient_boost", "steps")
def fits_the_residuals(trial: Trial, steps: list[list[float]] = STEPS, rate: float = 0.5) -> None:
    """Fits each regressor to the residuals of the scores so far."""
    run = Descent(trial, steps, rate)
    if len(run.targets) < 3:
        trial.fail(WRONG_ROUNDS, f"{len(steps)} fits", f"{len(run.targets)}")
    if np.allclose(run.targets[0], run.y):
        trial.fail(FITS_LABELS, "the residuals", run.targets[0])
    if np.allclose(run.targets[0], run.y / 2):
        trial.fail(OWN_LOSS, "the given function's residuals", "the logistic loss's")
    for t, scores in enumerate(run.scores[: len(steps)]):
        trial.given = f"the scores before round {t + 1}, with a learning rate of {rate},"
        trial.given += f"\nafter regressors that predict {steps[:t]}"
        total = run.steps[:t].sum(axis=0)
        suspects = [(NO_RATE, total), (STALE, 0), (BACKWARDS, -rate * total)]
        suspects += [(LAST_STEP_ONLY, rate * run.steps[t - 1])] if t else []
        trial.expect(scores, rate * total, *suspects, tolerance=TOLERANCE)
