import numpy as np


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
def gradient_boost(X, y, residuals, make_regressor, n_rounds, learning_rate):
    scores, regressors = np.zeros(len(y)), []
    for _ in range(n_rounds):
        regressor = make_regressor()
        regressor.fit(X, y)
        scores = scores + learning_rate * regressor.predict(X)
        regressors.append(regressor)
    return regressors


# %% wrong learning-rate-ignored
def gradient_boost(X, y, residuals, make_regressor, n_rounds, learning_rate):
    scores, regressors = np.zeros(len(y)), []
    for _ in range(n_rounds):
        regressor = make_regressor()
        regressor.fit(X, residuals(y, scores))
        scores = scores + regressor.predict(X)
        regressors.append(regressor)
    return regressors


# %% wrong scores-overwritten
def gradient_boost(X, y, residuals, make_regressor, n_rounds, learning_rate):
    scores, regressors = np.zeros(len(y)), []
    for _ in range(n_rounds):
        regressor = make_regressor()
        regressor.fit(X, residuals(y, scores))
        scores = learning_rate * regressor.predict(X)
        regressors.append(regressor)
    return regressors


# %% wrong steps-uphill
def gradient_boost(X, y, residuals, make_regressor, n_rounds, learning_rate):
    scores, regressors = np.zeros(len(y)), []
    for _ in range(n_rounds):
        regressor = make_regressor()
        regressor.fit(X, residuals(y, scores))
        scores = scores - learning_rate * regressor.predict(X)
        regressors.append(regressor)
    return regressors


# %% wrong residuals-argument-ignored
def gradient_boost(X, y, residuals, make_regressor, n_rounds, learning_rate):
    scores, regressors = np.zeros(len(y)), []
    for _ in range(n_rounds):
        regressor = make_regressor()
        regressor.fit(X, logistic_residuals(y, scores))
        scores = scores + learning_rate * regressor.predict(X)
        regressors.append(regressor)
    return regressors
