import numpy as np


# %% right plain
def gradient_boost(X, y, residuals, make_regressor, n_rounds, learning_rate):
    scores, regressors = np.zeros(len(y)), []
    for t in range(n_rounds):
        targets = residuals(y, scores)
        regressor = make_regressor()
        regressor.fit(X, targets)
        step = regressor.predict(X)
        scores = scores + learning_rate * step
        regressors.append(regressor)
    return regressors


# %% right running-scores
def gradient_boost(X, y, residuals, make_regressor, n_rounds, learning_rate):
    scores, regressors = np.zeros(len(y)), []
    for _ in range(n_rounds):
        regressor = make_regressor()
        regressor.fit(X, residuals(y, scores))
        scores = scores + learning_rate * regressor.predict(X)
        regressors.append(regressor)
    return regressors


# %% right scores-recomputed
def gradient_boost(X, y, residuals, make_regressor, n_rounds, learning_rate):
    fitted = ()
    while len(fitted) < n_rounds:
        scores = learning_rate * sum((one.predict(X) for one in fitted), np.zeros(len(y)))
        fitted += (make_regressor().fit(X, residuals(y=y, scores=scores)),)
    return fitted


# %% wrong fits-the-labels
# > The regressor is fitted to `y`. What should it predict?
# - fit(X, targets)
# + fit(X, y)

# %% wrong fits-the-scores
# > The regressor is fitted to the scores. What should it predict?
# - fit(X, targets)
# + fit(X, scores)

# %% wrong fits-minus-residuals
# > The regressor is fitted to minus the residuals. They already point downhill.
# - fit(X, targets)
# + fit(X, -targets)

# %% wrong fits-minus-residuals
# - fit(X, targets)
# + fit(X, -targets)
# - scores + learning
# + scores - learning

# %% wrong fits-signs
# > The regressor is fitted to the residuals' signs. Their sizes matter too.
# - fit(X, targets)
# + fit(X, np.sign(targets))

# %% wrong rate-in-targets
# > The learning rate has gone into the regressor's targets. It applies to the predictions, when
# > they are added.
# - fit(X, targets)
# + fit(X, learning_rate * targets)

# %% wrong rate-in-targets
# - fit(X, targets)
# + fit(X, learning_rate * targets)
# - learning_rate * step
# + step

# %% wrong learning-rate-ignored
# > The whole prediction is added to the scores. Where is `learning_rate`?
# - learning_rate * step
# + step

# %% wrong learning-rate-fixed
# > The steps are scaled by 0.1, whatever `learning_rate` is.
# - learning_rate * step
# + 0.1 * step

# %% wrong rate-applied-twice
# > Each step is scaled by `learning_rate` twice.
# - learning_rate * step
# + learning_rate**2 * step

# %% wrong rate-decays
# > The steps get shorter from round to round. `learning_rate` stays the same.
# - learning_rate * step
# + learning_rate / (t + 1) * step

# %% wrong rate-decays
# - learning_rate * step
# + learning_rate ** (t + 1) * step

# %% wrong first-step-whole
# > The first regressor's predictions are added in full. `learning_rate` applies to every round.
# - learning_rate * step
# + (learning_rate if t else 1) * step

# %% wrong rate-on-whole-score
# > The old scores are multiplied by `learning_rate` as well. Only the new step is.
# - scores + learning_rate * step
# + learning_rate * (scores + step)

# %% wrong scores-blended
# > The old scores shrink by 1 − `learning_rate` in each round. They should stay as they are.
# - scores + learning
# + (1 - learning_rate) * scores + learning

# %% wrong rate-added
# > `learning_rate` is added to the step. It should multiply it.
# - learning_rate * step
# + learning_rate + step

# %% wrong scores-overwritten
# > The scores hold only the last step. Steps add up.
# - scores + learning
# + learning

# %% wrong steps-uphill
# > The step is subtracted. Residuals already point downhill.
# - scores + learning
# + scores - learning

# %% wrong scores-never-change
# > Every round's regressor is fitted to the first round's residuals. Do the scores move, and are
# > the residuals found again?
# - scores + learning_rate * step
# + scores

# %% wrong scores-never-change
# - residuals(y, scores)
# + targets if t else residuals(y, scores)

# %% wrong integer-scores
# > The scores lose their fractions at each step. Are they an array of integers?
# - scores + learning_rate * step
# + (scores + learning_rate * step).astype(int)

# %% wrong integer-scores
# - learning_rate * step
# + (learning_rate * step).astype(int)

# %% wrong residuals-for-predictions
# > The residuals themselves are added to the scores. Add the regressor's predictions of them.
# - learning_rate * step
# + learning_rate * targets

# %% wrong steps-added-again
# > Earlier regressors' steps are added again in every round. Each is added once.
# - learning_rate * step
# + learning_rate * (step + sum(one.predict(X) for one in regressors))

# %% wrong first-regressor-always
# > Every round adds the first regressor's predictions. Add the new one's.
# - regressor.predict(X)
# + [*regressors, regressor][0].predict(X)

# %% wrong sign-of-step
# > Only the signs of the predictions are added to the scores. Their sizes matter too.
# - * step
# + * np.sign(step)

# %% wrong sign-for-score
# > `residuals` gets the signs of the scores. It needs the scores themselves.
# - residuals(y, scores)
# + residuals(y, np.sign(scores))

# %% wrong starts-from-mean
# > The scores start at the mean of `y`. Here they start at 0.
# - np.zeros(len(y))
# + np.full(len(y), y.mean())

# %% wrong starts-from-log-odds
# > The scores start at the log-odds of the labels, or half of it. Here they start at 0.
# - np.zeros(len(y))
# + np.full(len(y), 2 * np.arctanh(y.mean()))

# %% wrong starts-from-log-odds
# - np.zeros(len(y))
# + np.full(len(y), np.arctanh(y.mean()))

# %% wrong starts-from-ones
# > The scores start at 1, or at 1/n as weights do. Scores start at 0.
# - np.zeros(len(y))
# + np.ones(len(y))

# %% wrong starts-from-ones
# - np.zeros(len(y))
# + np.ones(len(y)) / len(y)

# %% wrong starts-from-labels
# > The scores start as a copy of `y`. They start at 0.
# - np.zeros(len(y))
# + y.astype(float)

# %% wrong arguments-swapped
# > `residuals` gets the scores first and the labels second. It is `residuals(y, scores)`.
# - residuals(y, scores)
# + residuals(scores, y)

# %% wrong residuals-of-residuals
# > `residuals` gets the last round's residuals in place of the labels. `y` stays the same in every
# > round.
# - residuals(y, scores)
# + y = residuals(y, scores)

# %% wrong residuals-argument-ignored
# > These are the logistic loss's residuals. Call the `residuals` that you are given, so that any
# > loss will do.
# - residuals(y, scores)
# + y / (1 + np.exp(y * scores))

# %% wrong squared-loss
# > The targets are the labels minus the scores. Call the `residuals` that you are given, so that
# > any loss will do.
# - residuals(y, scores)
# + y - scores

# %% wrong residuals-carried-over
# > Each step is taken off the last round's residuals, which is right only for the squared loss.
# > Call `residuals` in every round.
# - residuals(y, scores)
# + targets - learning_rate * step if t else residuals(y, scores)

# %% wrong residuals-as-weights
# > The regressor is fitted to `y`, with the residuals as weights. Nothing is reweighted here: the
# > residuals are its target.
# - fit(X, targets)
# + fit(X, y, sample_weight=abs(targets))

# %% wrong one-object-refitted
# > One regressor is fitted again and again, and each fit erases the last. Each round needs a new
# > one.
# - regressor = make_regressor()
# + regressor = regressors[0] if regressors else make_regressor()

# %% wrong factory-not-called
# - make_regressor()
# + make_regressor

# %% wrong scores-returned-too
# > This is a pair, of the regressors and the scores. Return the list of regressors alone.
# - return regressors
# + return regressors, scores

# %% wrong scores-returned
# > These are the final scores. Return the list of fitted regressors.
# - return regressors
# + return scores

# %% wrong predictions-returned
# > These are the regressors' predictions. Return the fitted regressors themselves.
# - append(regressor)
# + append(step)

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
# - range(n_rounds)
# + range(1)

# %% wrong only-last-round-kept
# > All rounds are run, but only the last regressor is returned. Does the list start before the
# > loop, and grow inside it?
# - return regressors
# + return regressors[-1:]


# %% right starts-from-a-plain-zero
# - np.zeros(len(y))
# + 0
