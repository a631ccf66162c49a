import numpy as np
from sklearn.ensemble import AdaBoostClassifier


# %% right plain
def samme(X, y, make_learner, n_rounds):
    w, learners, alphas = np.ones(len(y)) / len(y), [], []
    K = len(np.unique(y))
    for t in range(n_rounds):
        learner = make_learner()
        learner.fit(X, y, sample_weight=w)
        says = learner.predict(X)
        wrong = says != y
        error = w @ wrong
        alpha = samme_weight(error, K)
        w = w * np.exp(alpha * wrong)
        w = w / w.sum()
        learners.append(learner)
        alphas.append(alpha)
    return learners, alphas


# %% right with-the-helper
def samme(X, y, make_learner, n_rounds):
    w, learners, alphas = np.ones(len(y)) / len(y), [], []
    for _ in range(n_rounds):
        learner = make_learner().fit(X, y, sample_weight=w)
        wrong = learner.predict(X) != y
        alpha = samme_weight(w @ wrong, len(set(y)))
        w[wrong] *= np.exp(alpha)
        w /= w.sum()
        learners.append(learner)
        alphas.append(alpha)
    return learners, alphas


# %% right without-exponentials
def samme(X, y, make_learner, n_rounds):
    K, w = len(np.unique(y)), np.full(len(y), 1 / len(y))
    learners, alphas = [make_learner() for _ in range(n_rounds)], np.zeros(n_rounds)
    for t, learner in enumerate(learners):
        right = learner.fit(X, y, w).predict(X) == y
        error = 1 - w[right].sum()
        alphas[t] = np.log((K - 1) * (1 - error) / error)
        w = np.where(right, w / (K * (1 - error)), w * (K - 1) / (K * error))
    return learners, alphas


# %% wrong stops-at-one-half
# > The loop stops at an error of ½ or more. With many classes, such a learner still helps.
# - alpha = samme
# + if error >= 0.5:
# +     break
# + alpha = samme

# %% wrong stops-at-one-half
# - alphas.append(alpha)
# + alphas.append(alpha)
# + if error >= 0.5:
# +     break

# %% wrong skips-over-one-half
# > Rounds with an error of ½ or more are left out. With many classes, such a learner still helps.
# - alpha = samme
# + if error >= 0.5:
# +     continue
# + alpha = samme

# %% wrong error-folded
# > An error over ½ is turned into 1 minus itself, or cut down to ½. With many classes, use it as
# > it is.
# - samme_weight(error
# + samme_weight(min(error, 1 - error)

# %% wrong error-folded
# - samme_weight(error
# + samme_weight(min(error, 0.5)

# %% wrong update-too-strong
# > The update is twice as strong as it should be, as when the right rows shrink too. Only wrong
# > rows are multiplied.
# - alpha * wrong
# + np.where(wrong, alpha, -alpha)

# %% wrong update-too-weak
# > The update is half as strong as it should be. The wrong rows are multiplied by the whole of
# > e^α.
# - alpha * wrong
# + alpha * wrong / 2

# %% wrong update-sign-flipped
# > The update goes the wrong way: the rows that were right gain weight.
# - alpha * wrong
# + alpha * ~wrong

# %% wrong labels-multiplied
# > The update multiplies label by prediction, which tells right from wrong only for labels of ±1.
# - alpha * wrong
# + -alpha * y * says

# %% wrong no-exponential
# > The wrong rows are multiplied by α itself. It should be e^α.
# - np.exp(alpha * wrong)
# + np.where(wrong, alpha, 1)

# %% wrong right-rows-dropped
# > The right rows lose all of their weight. Their factor should be 1.
# - np.exp(alpha * wrong)
# + np.exp(alpha) * wrong

# %% wrong factor-added
# > e^α is added to the wrong rows' weights. It should multiply them.
# - w * np.exp(alpha * wrong)
# + w + np.exp(alpha) * wrong

# %% wrong weight-replaced
# > The wrong rows' weights are set to e^α. They should be multiplied by it.
# - w * np.exp(alpha * wrong)
# + np.where(wrong, np.exp(alpha), w)

# %% wrong old-weights-forgotten
# > Each update starts again from equal weights. It should build on the last round's.
# - w * np.exp
# + np.exp

# %% wrong weights-never-change
# > Every round gets the starting weights. Does the update single out the wrong rows, and is it
# > kept?
# - w * np.exp(alpha * wrong)
# + w

# %% wrong mask-of-integers
# > This is what comes of indexing the weights with 0s and 1s, which pick rows 0 and 1. A mask
# > holds True and False.
# - w = w * np.exp(alpha * wrong)
# + w[wrong.astype(int)] *= np.exp(alpha)

# %% wrong mask-of-integers
# - w = w * np.exp(alpha * wrong)
# + w[wrong.astype(int)] *= np.exp(alpha)
# - w @ wrong
# + w[wrong.astype(int)].sum()

# %% wrong error-for-alpha
# > The weights are updated with the error, where α is meant.
# - alpha * wrong
# + error * wrong

# %% wrong class-term-not-in-update
# > The α are right, but the update leaves out their term for K.
# - alpha * wrong
# + (alpha - np.log(K - 1)) * wrong

# %% wrong not-normalised
# > From round 2 on, the weights do not sum to 1. Scale them after each update.
# - w = w / w.sum()
# + pass

# %% wrong not-normalised
# - w = w / w.sum()
# + pass
# - w @ wrong
# + w @ wrong / w.sum()

# %% wrong divided-by-n
# > After the update the weights are divided by the number of rows. Divide by what they add up to.
# - w / w.sum()
# + w / len(w)

# %% wrong normalised-too-early
# > The weights are scaled before the update and not after it, so the next round's do not sum to 1.
# - w = w * np.exp(alpha * wrong)
# + w = w / np.sum(w) * np.exp(alpha * wrong)
# - w = w / w.sum()
# + pass

# %% wrong wrong-starting-weights
# > The first round's weights are all 1. They should be equal, and sum to 1.
# - np.ones(len(y)) / len(y)
# + np.ones(len(y))

# %% wrong wrong-starting-weights
# - np.ones(len(y)) / len(y)
# + np.ones(len(y))
# - w @ wrong
# + w @ wrong / w.sum()

# %% wrong starts-from-classes
# > The first round's weights are 1 over the number of classes. They should sum to 1 over the rows.
# - / len(y)
# + / len(set(y))

# %% wrong wrong-number-of-classes
# > These are the α for seven classes, whatever `y` holds. Count its different labels.
# - len(np.unique(y))
# + 7

# %% wrong two-classes
# > These are the α for two classes, whatever `y` holds. Count its different labels.
# - len(np.unique(y))
# + 2

# %% wrong largest-label-for-count
# > K is taken from the largest label. Labels need not be consecutive: count the different ones.
# - len(np.unique(y))
# + y.max()

# %% wrong largest-label-for-count
# - len(np.unique(y))
# + y.max() + 1

# %% wrong largest-label-for-count
# - len(np.unique(y))
# + y.max() - y.min() + 1

# %% wrong rows-for-classes
# > K is the number of rows here. It should be the number of different labels.
# - len(np.unique(y))
# + len(y)

# %% wrong columns-for-classes
# > K is the number of columns of `X` here. It should be the number of different labels.
# - len(np.unique(y))
# + X.shape[1]

# %% wrong one-class-fewer
# > These are the α for one class fewer. `samme_weight` takes the 1 off K itself.
# - len(np.unique(y))
# + len(np.unique(y)) - 1

# %% wrong classes-from-predictions
# > K is counted in each learner's predictions, which may lack a class. Count it in `y`.
# - (error, K)
# + (error, len(set(says)))

# %% wrong half-kept
# > Each α is half of what it should be. SAMME has no ½.
# - samme_weight(error, K)
# + samme_weight(error, K) / 2

# %% wrong half-on-first-term
# > Each α has a ½ on its first term, as in two-class AdaBoost. SAMME has none.
# - samme_weight(error, K)
# + (samme_weight(error, K) + np.log(K - 1)) / 2

# %% wrong error-unweighted
# > Each α is that of the plain share of wrong rows. From round 2 on, the rows do not weigh the
# > same.
# - w @ wrong
# + wrong.mean()

# %% wrong extra-one-over-n
# > Each α is that of an error n times too small. The weights already sum to 1, so there is nothing
# > to average.
# - w @ wrong
# + np.mean(w * wrong)

# %% wrong mean-of-wrong-rows
# > The error is the average weight of a wrong row here. It should be their total.
# - w @ wrong
# + w[wrong].mean()

# %% wrong counts-the-right-rows
# > Each α is that of the weight of the right rows. The error is the weight of the wrong ones.
# - w @ wrong
# + w @ ~wrong

# %% wrong counts-the-right-rows
# - says != y
# + says == y

# %% wrong weights-not-passed
# > The learner was fitted with no `sample_weight`.
# - , sample_weight=w
# +

# %% wrong rows-resampled
# > The learner gets no weights, and other rows than `X`. Give it all of the rows, with
# > `sample_weight`.
# - learner.fit(X, y, sample_weight=w)
# + rows = np.random.choice(len(y), len(y), p=w)
# + learner.fit(X[rows], y[rows])

# %% wrong one-object-refitted
# > One learner is fitted again and again, and each fit erases the last. Each round needs a new
# > one.
# - learner = make_learner()
# + learner = learners[0] if learners else make_learner()

# %% wrong factory-not-called
# - make_learner()
# + make_learner

# %% wrong unfitted-learners
# > The list holds new learners that were never fitted. Keep the one that each round fitted.
# - learners.append(learner)
# + learners.append(make_learner())

# %% wrong learners-not-returned
# > These are the learners' predictions. Return the fitted learners themselves.
# - learners.append(learner)
# + learners.append(says)

# %% wrong errors-returned
# > The second list holds each round's error. It should hold the α.
# - alphas.append(alpha)
# + alphas.append(error)

# %% wrong alphas-normalised
# > The α have been scaled to sum to 1. Return them as they are.
# - return learners, alphas
# + return learners, np.divide(alphas, sum(alphas))

# %% wrong results-swapped
# > Both lists are right, but they are in the wrong order. The learners come first.
# - return learners, alphas
# + return alphas, learners

# %% wrong pairs-for-lists
# > This is a list of (learner, α) pairs. Return two lists.
# - return learners, alphas
# + return list(zip(learners, alphas))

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
# > All rounds are run, but only the last is returned. Do the lists start before the loop, and grow
# > inside it?
# - return learners, alphas
# + return learners[-1:], alphas[-1:]

# %% wrong wraps-scikit-learn
# - K =
# + AdaBoostClassifier(make_learner(), n_estimators=n_rounds).fit(X, y)
# + K =


# %% right a-row-at-a-time
# - learner.predict(X)
# + np.array([learner.predict([row])[0] for row in X])

# %% wrong error-carried-over
# > Each round's error includes those of the rounds before. Start it afresh in each.
# - error = w @ wrong
# + error = w @ wrong + (error if t else 0)


# %% wrong classes-balanced
# > The first round's weights give each class the same total. Every row should start with the same
# > weight.
# - np.ones(len(y)) / len(y)
# + 1 / np.sum(y[:, None] == y, axis=1) / len(set(y))

# %% wrong largest-label-for-count
# - len(np.unique(y))
# + len(np.bincount(y))

# %% wrong signs-for-labels
# > A row counts as wrong only where label and prediction differ in sign, which works only for
# > labels of ±1.
# - says != y
# + says * y < 0

# %% wrong exponent-scaled
# > The update's exponent is scaled by (K − 1)/K, as in some other forms of SAMME. Here it is the
# > whole of α.
# - alpha * wrong
# + (K - 1) / K * alpha * wrong


# %% wrong first-alpha-always
# > The weights are updated with the first round's α in every round.
# - alpha * wrong
# + [*alphas, alpha][0] * wrong
