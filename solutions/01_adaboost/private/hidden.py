"""Lab 01, on a worked example that students do not see."""

import numpy as np

from labkit.checking import hidden

from .checks.example import Example

# Here some learners are worse than chance, and in round 6 the steepest slope is a positive one.
EXAMPLE = Example(
    y=np.array([-1, 1, -1, -1, 1, 1, -1, -1, 1]),
    H=np.array(
        [
            [1, -1, -1, -1, -1],
            [1, -1, 1, 1, -1],
            [-1, 1, 1, 1, 1],
            [-1, -1, -1, 1, -1],
            [-1, 1, 1, 1, 1],
            [1, -1, -1, -1, 1],
            [1, 1, 1, -1, -1],
            [-1, -1, -1, -1, -1],
            [-1, 1, -1, 1, 1],
        ]
    ),
    chosen=[4, 0, 3, 0, 4, 0],
    errors=[2 / 9, 2 / 7, 11 / 40, 10 / 29, 70 / 209, 209 / 556],
    alphas=[0.626381, 0.458145, 0.4847, 0.320927, 0.342989, 0.253495],
    weights=np.array(
        [
            [1 / 9] * 9,
            [0.071429, 0.25, 0.25, 0.071429, 0.071429, 0.071429, 0.071429, 0.071429, 0.071429],
            [0.125, 0.175, 0.175, 0.05, 0.125, 0.05, 0.125, 0.05, 0.125],
            [
                0.086207,
                0.12069,
                0.318182,
                0.090909,
                0.086207,
                0.090909,
                0.086207,
                0.034483,
                0.086207,
            ],
            [0.125, 0.092105, 0.242823, 0.069378, 0.125, 0.069378, 0.125, 0.026316, 0.125],
            [0.093975, 0.1375, 0.3625, 0.052158, 0.093975, 0.052158, 0.093975, 0.019784, 0.093975],
            [0.125, 0.110159, 0.290418, 0.041787, 0.125, 0.041787, 0.125, 0.01585, 0.125],
        ]
    ),
    losses=[9.0, 7.483315, 6.761234, 6.037975, 5.739844, 5.418015, 5.248477],
    gradients=np.array(
        [
            [-1.0, -1.0, -1.0, -3.0, -5.0],
            [-3.207135, 2.13809, -0.534522, -1.603567, 0.0],
            [0.0, 0.338062, -0.338062, -3.042555, -2.02837],
            [-1.873854, 1.400659, 0.984247, 0.0, -0.738185],
            [0.0, 0.336426, 0.714048, -1.359437, -1.894973],
            [-1.344759, 1.583503, 1.111863, -0.359577, 0.0],
            [0.0, 0.707108, 0.862898, -1.322707, -1.043645],
        ]
    ),
    third_errors=[0.5, 0.525, 0.475, 0.275, 0.35],
    third_steps=[0.0, -0.050042, 0.050042, 0.4847, 0.30952],
)
# The six decimals of a row need not sum to 1, and the contract promises weights that do.
EXAMPLE.weights[:] /= EXAMPLE.weights.sum(axis=1, keepdims=True)

hidden("weighted_error", "value", example=EXAMPLE)
hidden("learner_weight", "value", known=((0.35, 0.30952), (0.004, 2.758726), (0.9, -1.098612)))
hidden("reweight", "shift", "normalised", example=EXAMPLE)
hidden("adaboost", "rounds", "steps", example=EXAMPLE)
hidden("exp_loss", "value", example=EXAMPLE)
hidden("exp_loss_gradient", "value", example=EXAMPLE)
hidden(
    "choose_coordinate",
    "index",
    gradients=([-7.5, -0.4, 3.0], [-0.02, 9.0, -0.01, 0.0, -0.03, 1.0], [-2.0], [1.0, -4.0, -4.0]),
)
hidden("line_search", "step", example=EXAMPLE)
hidden("coordinate_descent", "path", example=EXAMPLE)
