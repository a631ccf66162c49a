# %% right factored
def variance_of_average(rho, sigma2, n_members):
    return sigma2 * (rho + (1 - rho) / n_members)


# %% right counting-terms
def variance_of_average(rho, sigma2, n_members):
    return (n_members * sigma2 + n_members * (n_members - 1) * rho * sigma2) / n_members**2


# %% wrong correlation-ignored
def variance_of_average(rho, sigma2, n_members):
    return (rho * sigma2 + (1 - rho) * sigma2) / n_members


# %% wrong unshared-part-too-large
def variance_of_average(rho, sigma2, n_members):
    return rho * sigma2 + sigma2 / n_members


# %% wrong variance-squared-again
def variance_of_average(rho, sigma2, n_members):
    return sigma2**2 * (rho + (1 - rho) / n_members)
