"""Lab 02's hand-written checks, on draws that students do not see."""

from labkit.checking import hidden

hidden("sweep_n_estimators", "scores", start=1733, seed=40_961)
hidden("sweep_max_samples", "scores", "all_rows", start=2917, seed=77_213)
hidden("sweep_out_of_bag", "scores", start=4409, seed=15_877)
