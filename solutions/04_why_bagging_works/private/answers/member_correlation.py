import numpy as np


# %% right every-pair
def member_correlation(predictions):
    d, members = predictions - predictions.mean(axis=0), range(predictions.shape[1])
    c = np.mean([np.mean(d[:, a] * d[:, b]) for a in members for b in members if a != b])
    sigma2 = np.mean(d**2)
    return c / sigma2, sigma2


# %% right covariance-matrices
def member_correlation(predictions):
    points = range(predictions.shape[2])
    matrix = np.mean([np.cov(predictions[:, :, p].T, bias=True) for p in points], axis=0)
    return matrix[np.triu_indices(len(matrix), 1)].mean() / np.diag(matrix).mean(), np.diag(
        matrix
    ).mean()


# %% wrong member-paired-with-itself
def member_correlation(predictions):
    d, members = predictions - predictions.mean(axis=0), range(predictions.shape[1])
    c = np.mean([np.mean(d[:, a] * d[:, b]) for a in members for b in members])
    sigma2 = np.mean(d**2)
    return c / sigma2, sigma2


# %% wrong covariance-for-correlation
def member_correlation(predictions):
    d, members = predictions - predictions.mean(axis=0), range(predictions.shape[1])
    c = np.mean([np.mean(d[:, a] * d[:, b]) for a in members for b in members if a != b])
    sigma2 = np.mean(d**2)
    return c, sigma2


# %% wrong deviation-for-variance
def member_correlation(predictions):
    d, members = predictions - predictions.mean(axis=0), range(predictions.shape[1])
    c = np.mean([np.mean(d[:, a] * d[:, b]) for a in members for b in members if a != b])
    sigma2 = np.mean(d**2)
    return c / sigma2, np.sqrt(sigma2)


# %% wrong results-swapped
def member_correlation(predictions):
    d, members = predictions - predictions.mean(axis=0), range(predictions.shape[1])
    c = np.mean([np.mean(d[:, a] * d[:, b]) for a in members for b in members if a != b])
    sigma2 = np.mean(d**2)
    return sigma2, c / sigma2
