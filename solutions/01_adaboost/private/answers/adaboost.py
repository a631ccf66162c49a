import numpy as np
from sklearn.ensemble import AdaBoostClassifier


# %% right plain
def adaboost(X, y, weak_learner, n_rounds):
    weights, learners, alphas = np.ones(len(y)) / len(y), [], []
    for t in range(n_rounds):
        f = weak_learner(X, y, weights)
        error = weighted_error(y, f(X), weights)
        alpha = learner_weight(error)
        weights = reweight(weights, alpha, y, f(X))
        learners.append(f)
        alphas.append(alpha)
    return learners, alphas


# %% right with-the-helpers
def adaboost(X, y, weak_learner, n_rounds):
    weights, learners, alphas = np.ones(len(y)) / len(y), [], []
    for _ in range(n_rounds):
        f = weak_learner(X, y, weights)
        alpha = learner_weight(weighted_error(y, f(X), weights))
        weights = reweight(weights, alpha, y, f(X))
        learners.append(f)
        alphas.append(alpha)
    return learners, alphas


# %% right inline-with-a-stop
def adaboost(X, y, weak_learner, n_rounds):
    w, rounds = np.full(len(y), 1 / len(y)), []
    while len(rounds) < n_rounds:
        f = weak_learner(X, y, weights=w)
        error = w[f(X) != y].sum()
        if error >= 0.5:
            break
        rounds.append((f, 0.5 * np.log((1 - error) / (error + 1e-12))))
        w *= np.exp(-rounds[-1][1] * y * f(X))
        w /= w.sum()
    return tuple(zip(*rounds))


# %% wrong weights-never-change
# > Every round gets the starting weights. Is the result of the update kept for the next round?
# - weights = reweight
# + reweight

# %% wrong wrong-starting-weights
# > The first round's weights are all 1. They should be equal, and sum to 1.
# - np.ones(len(y)) / len(y)
# + np.ones(len(y))

# %% wrong wrong-starting-weights
# - np.ones(len(y)) / len(y)
# + np.ones(len(y))
# - f(X), weights)
# + f(X), weights / weights.sum())

# %% wrong starts-from-columns
# > The first round's weights are 1 over the number of columns of `X`. There is one weight for each
# > row.
# - / len(y)
# + / X.shape[1]

# %% wrong starts-from-rounds
# > The first round's weights are 1 over `n_rounds`. They should sum to 1 over the rows.
# - / len(y)
# + / n_rounds

# %% wrong wrong-number-of-rounds
# > The loop runs one round too few. Count its turns against `n_rounds`.
# - range(n_rounds)
# + range(1, n_rounds)

# %% wrong one-round-too-many
# > The loop runs one round too many. Count its turns against `n_rounds`.
# - range(n_rounds)
# + range(n_rounds + 1)

# %% wrong stops-after-one-round
# > Only one round is ever run. Is the `return` inside the loop?
# - alphas.append(alpha)
# + return learners, [alpha]

# %% wrong only-last-round-kept
# > All rounds are run, but only the last is returned. Do the lists start before the loop, and grow
# > inside it?
# - return learners, alphas
# + return learners[-1:], alphas[-1:]

# %% wrong learners-not-returned
# > These are the learners' predictions. Return the functions that `weak_learner` gave you.
# - learners.append(f)
# + learners.append(f(X))

# %% wrong weak-learner-returned
# > The list holds `weak_learner` itself, or something else that is not one of the functions it
# > gave you.
# - learners.append(f)
# + learners.append(weak_learner)

# %% wrong last-learner-repeated
# > Every function in the list behaves as the last learner. A `lambda` made in a loop sees the
# > loop's last value.
# - learners.append(f)
# + learners.append(lambda X: f(X))

# %% wrong results-swapped
# > Both lists are right, but they are in the wrong order. The learners come first.
# - return learners, alphas
# + return alphas, learners

# %% wrong pairs-for-lists
# > This is a list of (learner, α) pairs. Return two lists.
# - return learners, alphas
# + return list(zip(learners, alphas))

# %% wrong lists-reversed
# > The lists run from the last round to the first.
# - return learners, alphas
# + return learners[::-1], alphas[::-1]

# %% wrong learner-fitted-once
# > `weak_learner` is called only once, and its function is used in every round. Each round needs a
# > new call.
# - f = weak_learner(X, y, weights)
# + f = learners[0] if learners else weak_learner(X, y, weights)

# %% wrong extra-one-over-n
# > Each α is that of an error n times too small. The weights already sum to 1, so there is nothing
# > to average.
# - learner_weight(error)
# + learner_weight(error / len(y))

# %% wrong error-unweighted
# > Each α is that of the plain share of wrong rows. From round 2 on, the rows do not weigh the
# > same.
# - weighted_error(y, f(X), weights)
# + np.mean(y != f(X))

# %% wrong not-normalised
# > From round 2 on, the weights do not sum to 1. What is Z for?
# - reweight(weights, alpha, y, f(X))
# + weights * np.exp(-alpha * y * f(X))

# %% wrong not-normalised
# - reweight(weights, alpha, y, f(X))
# + weights * np.exp(-alpha * y * f(X))
# - f(X), weights)
# + f(X), weights / weights.sum())

# %% wrong old-weights-forgotten
# > Each update starts again from equal weights. It should build on the last round's.
# - reweight(weights,
# + reweight(np.ones(len(y)) / len(y),

# %% wrong learner-gets-first-weights
# > The α are right, but `weak_learner` gets the starting weights in every round.
# - = weak_learner(X, y, weights)
# + = weak_learner(X, y, np.ones(len(y)) / len(y))

# %% wrong error-for-alpha
# > The weights are updated with the error, where α is meant.
# - reweight(weights, alpha
# + reweight(weights, error

# %% wrong errors-returned
# > The second list holds each round's error. It should hold the α.
# - alphas.append(alpha)
# + alphas.append(error)

# %% wrong update-sign-flipped
# > The update goes the wrong way: the rows that were right gain weight.
# - reweight(weights, alpha
# + reweight(weights, -alpha

# %% wrong update-too-weak
# > The update is half as strong as it should be. Do both kinds of row change?
# - reweight(weights, alpha
# + reweight(weights, alpha / 2

# %% wrong no-half
# > Each α is twice too large. Look at what stands before the logarithm.
# - learner_weight(error)
# + 2 * learner_weight(error)

# %% wrong no-half
# - alphas.append(alpha)
# + alphas.append(2 * alpha)

# %% wrong alphas-normalised
# > The α have been scaled to sum to 1. Return them as they are.
# - return learners, alphas
# + return learners, np.divide(alphas, sum(alphas))

# %% wrong alphas-truncated
# > The α have been cut down to whole numbers. Are they kept in an array of integers?
# - alphas.append(alpha)
# + alphas.append(int(alpha))

# %% wrong ensemble-for-learner
# > The weights are updated by the vote of all learners so far. Only this round's learner counts.
# - y, f(X))
# + y, np.sign(alpha * f(X) + sum(a * g(X) for a, g in zip(alphas, learners))))

# %% wrong stale-alpha
# > The weights are updated with the previous round's α.
# - reweight(weights, alpha
# + reweight(weights, alphas[-1] if alphas else 0

# %% wrong stops-at-no-training-error
# > The loop stops once the ensemble is right on every row. Run all `n_rounds`.
# - alphas.append(alpha)
# + alphas.append(alpha)
# + if (np.sign(sum(a * g(X) for a, g in zip(alphas, learners))) == y).all():
# +     break

# %% wrong wraps-scikit-learn
# - weights, learners
# + AdaBoostClassifier(n_estimators=n_rounds).fit(X, y)
# + weights, learners


# %% wrong error-unweighted
# - weighted_error(y, f(X), weights)
# + np.mean(y != f(X))
# - reweight(weights, alpha, y, f(X))
# + weights / np.where(y != f(X), 2 * error, 2 - 2 * error)

# %% wrong one-list-for-both
# > Both results are one and the same list, as after `a = b = []`. Make two.
# - return learners, alphas
# + return alphas, alphas

# %% wrong one-list-for-both
# - learners, alphas = np.ones(len(y)) / len(y), [], []
# + learners = np.ones(len(y)) / len(y), []
# + alphas = learners


# %% wrong stops-near-one-half
# > The loop stops at a learner that is only just better than a coin. Run all `n_rounds`.
# - alpha = learner
# + if error > 0.49:
# +     break
# + alpha = learner

# %% wrong error-carried-over
# > Each round's error includes those of the rounds before. Start it afresh in each.
# - error = weighted_error(y, f(X), weights)
# + error = weighted_error(y, f(X), weights) + (error if t else 0)

# %% wrong first-alpha-always
# > The weights are updated with the first round's α in every round.
# - reweight(weights, alpha
# + reweight(weights, [*alphas, alpha][0]


# %% wrong classes-balanced
# > The first round's weights give each class half. Every row should start with the same weight.
# - np.ones(len(y)) / len(y)
# + 0.5 / np.sum(y[:, None] == y, axis=1)

# %% wrong integer-weights
# > The first round's weights are all 0. Is their array one of integers, like `y`?
# - np.ones(len(y)) / len(y)
# + np.full_like(y, 1 / len(y))


# %% wrong learner-fitted-twice
# > `weak_learner` is called twice a round. Call it once, and keep the function.
# - error = w
# + weak_learner(X, y, weights)
# + error = w
