"""Lab 02: reading the results of a sweep."""

from labkit.checking import Method, derived

# The answer is one of the values, so nothing is computed that could round.
derived(
    "diminishing_returns",
    "rule",
    "Gives the smallest value whose mean score is close enough to the best",
    Method(tolerance=1e-6),
)
derived("distinct_share", "value", "Gives the average share of the data's rows that a sample holds")
