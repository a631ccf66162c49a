"""Lab 01, second half: coordinate descent on the exponential loss."""

import numpy as np

from labkit.checking import WRONG_VALUE, Mistake, Trial, visible
from labkit.checking.shared.boosting import TOLERANCE, WRONG_ROUNDS, step_suspects
from labkit.checking.stand_ins import with_stand_ins

from .adaboost import HELPERS
from .example import BY_HAND, Example

MEAN = Mistake("mean-for-sum", "This is n times too small. Here the loss is a sum, not a mean.")
REWARDS_ERRORS = Mistake(
    "exponent-sign-flipped", "This is small where the ensemble is wrong. Look at the exponent."
)
NO_LABELS = Mistake("labels-ignored", "The result does not depend on `y`.")
SIGN_OF_SCORE = Mistake(
    "sign-for-score", "Only the score's sign is used. The loss also cares how large it is."
)
UPHILL = Mistake("gradient-sign-flipped", "The sign is wrong. What does the chain rule bring down?")
FLAT_ROWS = Mistake(
    "row-losses-ignored",
    "This is the answer for all coefficients zero. By now some rows count for more than others.",
)
NORMALISED = Mistake(
    "gradient-normalised", "This is the gradient divided by the loss. Nothing is normalised here."
)
NEAREST_ZERO = Mistake(
    "coordinate-nearest-zero",
    "Along this coordinate the loss is flattest. Where does it fall most?",
)
LARGEST = Mistake("largest-coordinate", "Along this coordinate the loss rises fastest.")
MAGNITUDE = Mistake(
    "largest-magnitude", "This slope is steep but positive, so a step forward raises the loss."
)
VALUE_FOR_INDEX = Mistake("value-for-index", "This is the slope itself. Which coordinate has it?")
TOTAL_FOR_STEP = Mistake(
    "total-for-step", "This is the learner's total coefficient. The step is what is added to it."
)
NEVER_MOVES = Mistake(
    "coefficients-never-change",
    "Every round repeats the first. Is the step taken, and are the coefficients floats?",
)
OVERWRITTEN = Mistake(
    "coefficient-overwritten",
    "All is well until a learner is picked a second time. What becomes of its first step?",
)
WRONG_ORIGIN = Mistake(
    "wrong-first-round", "The first round is off. Do all coefficients start at 0?"
)


@visible("exp_loss", "value")
def sums_the_row_losses(trial: Trial, example: Example = BY_HAND) -> None:
    """Gives the sum of the rows' exponential losses."""
    H, y = example.H, example.y
    for t in (1, 0, *range(2, len(example.losses))):
        a, loss = example.coefficients(t), example.losses[t]
        got = trial.numbers(trial.call(a, H, y), ())
        suspects = [(MEAN, loss / len(y))]
        if not np.allclose(got, loss, rtol=TOLERANCE):
            # The answer's behaviour on related inputs shows what it gets wrong.
            mirrored, doubled = (
                trial.run(trial.answer, a, H, -y),
                trial.run(trial.answer, 2 * a, H, y),
            )
            signs = {REWARDS_ERRORS: (mirrored, loss), NO_LABELS: (mirrored, got)}
            signs[SIGN_OF_SCORE] = (doubled, got)
            suspects += [
                (mistake, got) for mistake, pair in signs.items() if t and np.allclose(*pair)
            ]
        trial.expect(got, loss, *suspects, tolerance=TOLERANCE)


@visible("exp_loss_gradient", "value")
def gives_every_slope(trial: Trial, example: Example = BY_HAND) -> None:
    """Gives the slope of the loss along every coordinate."""

    def attempt() -> None:
        for t in (1, 0, *range(2, len(example.losses))):
            slopes = example.gradients[t]
            suspects = [
                (UPHILL, -slopes),
                (MEAN, slopes / len(example.y)),
                (NORMALISED, slopes / example.losses[t]),
                (FLAT_ROWS, example.gradients[0]),
            ]
            got = trial.call(example.coefficients(t), example.H, example.y)
            trial.expect(got, slopes, *suspects, tolerance=TOLERANCE)

    with_stand_ins(trial, attempt, **example.tables("exp_loss", "weighted_error"))


@visible("choose_coordinate", "index")
def picks_the_most_negative(
    trial: Trial,
    gradients: tuple[list[float], ...] = ([0.5, -0.1, 2.0, -3.0, -1.0], [4.0, -2.5, -1.0, 0.2]),
) -> None:
    """Gives the index of the most negative slope."""
    for slopes in map(np.array, gradients):
        got = trial.numbers(trial.call(slopes), ())
        if got in range(len(slopes)) and not (slopes < slopes[int(got)]).any():
            continue
        signs = {
            NEAREST_ZERO: abs(slopes).argmin(),
            MAGNITUDE: abs(slopes).argmax(),
            LARGEST: slopes.argmax(),
            VALUE_FOR_INDEX: slopes.min(),
        }
        mistake = next((mistake for mistake, sign in signs.items() if sign == got), WRONG_VALUE)
        trial.fail(mistake, f"the index of {slopes.min()}", f"{got:g}")


@visible("line_search", "step")
def finds_the_lowest_point(trial: Trial, example: Example = BY_HAND) -> None:
    """Gives the step that brings the loss lowest, and leaves `coefficients` alone."""

    def attempt() -> None:
        # The learner that is picked twice comes first, as its steps tell most mistakes apart.
        for t, j, _, step in sorted(example.moves(), key=lambda move: move[1] != example.chosen[0]):
            a = example.coefficients(t)
            suspects = [*step_suspects(step), (TOTAL_FOR_STEP, a[j] + step)]
            if j == example.chosen[0]:
                suspects.insert(0, (FLAT_ROWS, example.alphas[0]))
            got = trial.call(a, j, example.H, example.y, keeps_inputs=True)
            trial.expect(got, step, *suspects, tolerance=TOLERANCE)

    with_stand_ins(trial, attempt, **example.tables(*HELPERS, "exp_loss", "exp_loss_gradient"))


@visible("coordinate_descent", "path")
def walks_the_staircase(trial: Trial, example: Example = BY_HAND) -> None:
    """Returns the coordinate chosen and the step taken in every round."""

    def attempt() -> None:
        for rounds in (len(example.chosen), 2):
            chosen, steps = map(
                trial.items, trial.items(trial.call(example.H, example.y, rounds), 2)
            )
            if not len(chosen) == len(steps) == rounds:
                trial.fail(WRONG_ROUNDS, f"{rounds} of each", f"{len(chosen)} and {len(steps)}")
            trial.numbers([chosen, steps], (2, rounds))
            right = np.equal(chosen, example.chosen[:rounds])
            right &= np.isclose(steps, example.alphas[:rounds], rtol=0, atol=TOLERANCE)
            if not right.all():
                mistake = _misstep(example, int(right.argmin()), np.array(chosen), np.array(steps))
                expected = example.chosen[:rounds], example.alphas[:rounds]
                trial.fail(mistake, expected, (list(chosen), list(steps)))

    earlier = ("exp_loss", "exp_loss_gradient", "choose_coordinate", "line_search")
    with_stand_ins(trial, attempt, **example.tables(*HELPERS, *earlier))


def _misstep(example: Example, t: int, chosen: np.ndarray, steps: np.ndarray) -> Mistake:
    """Why round t, counted from 0, is the first to go wrong."""
    if len(set(chosen)) == 1 and np.allclose(steps, example.alphas[0], atol=TOLERANCE):
        return NEVER_MOVES
    if chosen[t] == example.chosen[t]:
        total = example.coefficients(t + 1)[example.chosen[t]]
        for mistake, symptom in [(TOTAL_FOR_STEP, total), *step_suspects(example.alphas[t])]:
            if np.isclose(steps[t], symptom, atol=TOLERANCE):
                return mistake
    if len(set(example.chosen[:t])) < t:
        return OVERWRITTEN
    return WRONG_VALUE if t else WRONG_ORIGIN
