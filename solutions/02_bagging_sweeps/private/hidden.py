"""Lab 02, on inputs that students do not see."""

from labkit.checking import hidden

from .checks.sweeps import BEST_NOT_FIRST, NOT_THE_MEAN, STRICT, Curve

CURVES: tuple[Curve, ...] = (
    (
        [0.1, 0.2, 0.4, 0.8, 1.0],
        [
            [0.5, 0.74, 0.70, 0.74, 0.73],
            [0.5, 0.74, 0.75, 0.76, 0.73],
            [0.5, 0.56, 0.74, 0.72, 0.73],
        ],
        0.02,
        0.4,
        {NOT_THE_MEAN: 0.2, BEST_NOT_FIRST: 0.8},
    ),
    ([3, 9], [[0.80, 0.81], [0.82, 0.81]], 0.05, 3, {}),
    ([3, 9, 27], [[0.2, 0.3, 0.9], [0.2, 0.3, 0.9], [0.2, 0.3, 0.9]], 0.1, 27, {}),
    ([1, 7, 30], [[0.125, 0.25, 0.5], [0.125, 0.25, 0.5]], 0.25, 7, {STRICT: 30}),
)

hidden("sweep_n_estimators", "scores", sizes=(2, 4, 5, 11), start=1000, seed=17)
hidden("sweep_max_samples", "scores", shares=(0.05, 0.25, 0.8), size=3, start=1500, seed=8)
hidden("sweep_max_samples", "all_rows", size=3, start=2000, seed=5)
hidden("sweep_out_of_bag", "scores", shares=(0.25, 0.6, 1.0), size=5, start=2500, seed=11)
hidden("diminishing_returns", "rule", curves=CURVES)
hidden(
    "distinct_share",
    "value",
    samples=([6, 6, 6, 6], [0, 1, 2, 3], [9, 2, 9, 5], [1, 0, 0, 7]),
    distinct=(1, 4, 3, 3),
    sizes=(10, 25),
)
