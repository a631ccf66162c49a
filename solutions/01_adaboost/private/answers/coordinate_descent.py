import numpy as np


# %% right plain
def coordinate_descent(H, y, n_rounds):
    a, chosen, steps = np.zeros(H.shape[1]), [], []
    for t in range(n_rounds):
        j = choose_coordinate(exp_loss_gradient(a, H, y))
        step = line_search(a, j, H, y)
        a[j] += step
        chosen.append(j)
        steps.append(step)
    return chosen, steps


# %% right with-the-helpers
def coordinate_descent(H, y, n_rounds):
    a, chosen, steps = np.zeros(H.shape[1]), [], []
    for _ in range(n_rounds):
        j = choose_coordinate(exp_loss_gradient(a, H, y))
        step = line_search(a, j, H, y)
        a[j] += step
        chosen.append(j)
        steps.append(step)
    return chosen, steps


# %% right running-scores
def coordinate_descent(H, y, n_rounds):
    scores, chosen, steps = np.zeros(len(y)), np.zeros(n_rounds, int), np.zeros(n_rounds)
    for t in range(n_rounds):
        losses = np.exp(-y * scores)
        edges = (losses * y) @ H / losses.sum()
        chosen[t], steps[t] = edges.argmax(), np.arctanh(edges.max())
        scores += steps[t] * H[:, chosen[t]]
    return chosen, steps


# %% wrong coefficient-overwritten
# > All is well until a learner is picked a second time. What becomes of its first step?
# - a[j] += step
# + a[j] = step

# %% wrong coefficients-never-change
# > Every round repeats the first. Is the step added to coefficients that last from round to round?
# - a[j] += step
# + pass

# %% wrong integer-coefficients
# > Each step loses its fraction when it is added. Are the coefficients an array of integers?
# - np.zeros(H.shape[1])
# + np.zeros_like(H[0])

# %% wrong total-for-step
# > These are the chosen learners' total coefficients. Return what was added in each round.
# - steps.append(step)
# + steps.append(a[j])

# %% wrong wrong-first-round
# > This is the path from coefficients that are not 0 at the start.
# - np.zeros(H.shape[1])
# + np.ones(H.shape[1]) / H.shape[1]

# %% wrong wrong-first-round
# - np.zeros(H.shape[1])
# + np.ones(H.shape[1])

# %% wrong wrong-first-round
# - np.zeros(H.shape[1])
# + np.ones(H.shape[1]) / len(y)

# %% wrong wrong-number-of-rounds
# > The loop runs one round too few. Count its turns against `n_rounds`.
# - range(n_rounds)
# + range(1, n_rounds)

# %% wrong one-round-too-many
# > The loop runs one round too many. Count its turns against `n_rounds`.
# - range(n_rounds)
# + range(n_rounds + 1)

# %% wrong stops-after-one-round
# > Only the first round is ever returned. Is the `return` inside the loop?
# - range(n_rounds)
# + range(1)

# %% wrong only-last-round-kept
# > Only the last round is returned. Do the lists start before the loop, and grow inside it?
# - return chosen, steps
# + return chosen[-1:], steps[-1:]

# %% wrong results-swapped
# > Both lists are right, but they are in the wrong order. The coordinates come first.
# - return chosen, steps
# + return steps, chosen

# %% wrong pairs-for-lists
# > This is a list of (coordinate, step) pairs. Return two lists.
# - return chosen, steps
# + return list(zip(chosen, steps))

# %% wrong coefficients-returned
# > The second result is the final coefficients. Return the step of each round.
# - return chosen, steps
# + return chosen, a

# %% wrong step-subtracted
# > Each step is subtracted. The line search has chosen its sign already.
# - a[j] += step
# + a[j] -= step

# %% wrong all-coefficients-move
# > Each step is added to every coefficient. Only the chosen one moves.
# - a[j] += step
# + a += step

# %% wrong round-for-coordinate
# > The step is added to the coefficient with the round's number, not to the chosen one.
# - a[j] += step
# + a[t] += step

# %% wrong gradient-found-once
# > The first round's coordinate is used in every round. The slopes change with each step.
# - exp_loss_gradient(a,
# + exp_loss_gradient(0 * a,

# %% wrong largest-magnitude
# > This picks the steepest slope of either sign. Choose as in exercise 7, looking only forward.
# - choose_coordinate(exp_loss_gradient(a, H, y))
# + np.argmax(abs(exp_loss_gradient(a, H, y)))

# %% wrong largest-coordinate
# > This picks the largest slope, along which the loss rises fastest or falls least.
# - choose_coordinate(
# + np.argmax(

# %% wrong coordinates-in-turn
# > The coordinates are taken in turn. Each round should choose by the slopes.
# - choose_coordinate(exp_loss_gradient(a, H, y))
# + t % len(a)

# %% wrong never-picked-twice
# > A coordinate that has been picked is never picked again here. It may be.
# - exp_loss_gradient(a, H, y)
# + np.where(np.isin(range(len(a)), chosen), np.inf, exp_loss_gradient(a, H, y))

# %% wrong step-found-after-moving
# > The steps returned are all 0, as when the search is run again after the step has been taken.
# - steps.append(step)
# + steps.append(line_search(a, j, H, y))

# %% wrong earlier-steps-forgotten
# > Only the last round's step is in the coefficients. All earlier ones should stay.
# - a[j] += step
# + a = step * (np.arange(len(a)) == j)

# %% wrong step-taken-twice
# > Each step is added to its coefficient twice.
# - a[j] += step
# + a[j] += 2 * step

# %% wrong no-half
# > Each step is twice too large.
# - step = line
# + step = 2 * line

# %% wrong step-from-zero
# > Each step is found as if all coefficients were 0. Search from where you are.
# - line_search(a,
# + line_search(0 * a,


# %% wrong coefficient-for-each-row
# > There is a coefficient for each row of `H`. There should be one for each column.
# - H.shape[1]
# + H.shape[0]


# %% wrong stops-at-small-step
# > The loop stops once the steps are small. Run all `n_rounds`.
# - a[j] += step
# + if abs(step) < 1e-2:
# +     break
# + a[j] += step

# %% wrong stops-at-small-step
# - a[j] += step
# + if abs(step) < 1e-3:
# +     break
# + a[j] += step

# %% wrong stops-at-small-step
# - a[j] += step
# + if abs(step) < 1e-4:
# +     break
# + a[j] += step


# %% wrong half-step-taken
# > Only half of each step is added to its coefficient.
# - a[j] += step
# + a[j] += step / 2

# %% wrong one-round-a-column
# > There are never more rounds than columns here. A column can be picked again.
# - range(n_rounds)
# + range(min(n_rounds, len(a)))
