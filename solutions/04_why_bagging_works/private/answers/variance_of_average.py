# %% right plain
def variance_of_average(rho, sigma2, n_members):
    return rho * sigma2 + (1 - rho) * sigma2 / n_members


# %% right factored
def variance_of_average(rho, sigma2, n_members):
    return sigma2 * (rho + (1 - rho) / n_members)


# %% right counting-terms
def variance_of_average(rho, sigma2, n_members):
    return (n_members * sigma2 + n_members * (n_members - 1) * rho * sigma2) / n_members**2


# %% wrong correlation-ignored
# > This is σ² over B, which would be right only for independent members. Is the shared part
# > divided too?
# - rho * sigma2 + (1 - rho) * sigma2
# + sigma2

# %% wrong unshared-part-too-large
# > The whole of σ² is divided among the members. Only the share 1 − ρ is a member's own.
# - (1 - rho) *
# +

# %% wrong variance-squared-again
# > `sigma2` has been squared. It is σ² already.
# - return
# + sigma2 = sigma2**2
# + return

# %% wrong correlation-squared
# > `rho` has been squared. The formula has ρ itself.
# - return
# + rho = rho**2
# + return

# %% wrong shares-swapped
# > ρ and 1 − ρ have changed places. It is the shared part that averaging cannot shrink.
# - return
# + rho = 1 - rho
# + return

# %% wrong shared-part-missing
# > This is the second term alone. The part that members share is missing.
# - rho * sigma2 +
# +

# %% wrong own-part-missing
# > This is the first term alone, or the second has been rounded away.
# - (1 - rho) * sigma2 / n_members
# + 0

# %% wrong whole-number-division
# > The second term has lost its fraction, as with `//`.
# - / n_members
# + // n_members

# %% wrong brackets-missing
# > This is what comes of leaving out the brackets around 1 − ρ.
# - (1 - rho)
# + 1 - rho

# %% wrong divides-by-square
# > The second term is divided by B². After tidying up, only B is left.
# - / n_members
# + / n_members**2

# %% wrong divides-by-root
# > The second term is divided by √B, as a standard deviation would be. A variance is divided by B.
# - / n_members
# + / n_members**0.5

# %% wrong divides-by-one-less
# > The second term is divided by B − 1. It should be B.
# - / n_members
# + / (n_members - 1)

# %% wrong variance-left-out
# > One of the two terms lacks its σ².
# - rho * sigma2
# + rho

# %% wrong variance-left-out
# - (1 - rho) * sigma2
# + (1 - rho)

# %% wrong terms-subtracted
# > The second term is subtracted. The two parts add up.
# - + (1
# + - (1


# %% wrong only-shared-part-divided
# > In the second term, only ρσ² is divided by B. Check the brackets.
# - (1 - rho) * sigma2
# + sigma2 - rho * sigma2
