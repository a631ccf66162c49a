"""Lab 02's hand-written checks, on draws that students do not see."""

from labkit.checking import hidden

# Only the first call of each has a seed of its own. The second would show nothing new, and fitting
# is most of what this lab costs to grade.
hidden("sweep_n_estimators", "scores", start=1733, seed=40_961, calls=1)
hidden("sweep_max_samples", "scores", start=2917, seed=77_213, calls=1)
hidden("sweep_max_samples", "all_rows", start=2917, seed=77_213)
hidden("sweep_out_of_bag", "scores", start=4409, seed=15_877, calls=1)
