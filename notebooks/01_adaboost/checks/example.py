"""A run of AdaBoost, worked out in full, against which lab 01's answers are compared."""

from dataclasses import dataclass

import numpy as np

from labkit.checking.stand_ins import Table


@dataclass(frozen=True)
class Example:
    """Entry t of `weights`, `losses` and `gradients` is the state after t rounds."""

    y: np.ndarray
    H: np.ndarray
    chosen: list[int]
    errors: list[float]
    alphas: list[float]
    weights: np.ndarray
    losses: list[float]
    gradients: np.ndarray
    # For every learner of the pool, not only the best, after two rounds.
    third_errors: list[float]
    third_steps: list[float]

    def coefficients(self, t: int) -> np.ndarray:
        return np.bincount(self.chosen[:t], self.alphas[:t], self.H.shape[1]).astype(float)

    def moves(self) -> list[tuple[int, int, float, float]]:
        """Every move that is worked out, as (rounds done, learner, its error, its step)."""
        taken = zip(range(len(self.chosen)), self.chosen, self.errors, self.alphas)
        others = enumerate(zip(self.third_errors, self.third_steps))
        return [*taken, *((2, j, error, step) for j, (error, step) in others)]

    def tables(self, *names: str) -> dict[str, Table]:
        """The example's values of the named exercises, to stand in for the student's."""
        y, H, w, moves = self.y, self.H, self.weights, self.moves()
        at = [{"coefficients": self.coefficients(t), "H": H, "y": y} for t in range(len(w))]
        tables: dict[str, Table] = {
            "weighted_error": [
                (
                    {"y": y, "predictions": H[:, j], "weights": w[t]},
                    (1 + slope / self.losses[t]) / 2,
                )
                for (t, j), slope in np.ndenumerate(self.gradients)
            ],
            "learner_weight": [({"error": e}, step) for _, _, e, step in moves],
            "reweight": [
                ({"weights": w[t], "alpha": step, "y": y, "predictions": H[:, j]}, w[t + 1])
                for t, j, _, step in moves[: len(self.chosen)]
            ],
            "exp_loss": zip(at, self.losses),
            "exp_loss_gradient": zip(at, self.gradients),
            "choose_coordinate": zip(({"gradient": g} for g in self.gradients), self.chosen),
            "line_search": [
                ({"coefficients": self.coefficients(t), "j": j, "H": H, "y": y}, step)
                for t, j, _, step in moves
            ],
        }
        return {name: tables[name] for name in names}


# The five rows that the notebook works by hand.
BY_HAND = Example(
    y=np.array([1, -1, 1, -1, 1]),
    H=np.array([[1, 1, -1], [-1, 1, -1], [-1, 1, 1], [-1, 1, -1], [-1, -1, 1]]),
    chosen=[2, 0, 2, 1],
    errors=[1 / 5, 1 / 4, 1 / 3, 5 / 16],
    alphas=[0.693147, 0.549306, 0.346574, 0.394229],
    weights=np.array(
        [
            [1 / 5, 1 / 5, 1 / 5, 1 / 5, 1 / 5],
            [1 / 2, 1 / 8, 1 / 8, 1 / 8, 1 / 8],
            [1 / 3, 1 / 12, 1 / 4, 1 / 12, 1 / 4],
            [1 / 2, 1 / 16, 3 / 16, 1 / 16, 3 / 16],
            [4 / 11, 1 / 10, 3 / 22, 1 / 10, 3 / 10],
        ]
    ),
    losses=[5.0, 4.0, 3.464102, 3.265986, 3.02765],
    gradients=np.array(
        [
            [-1.0, 1.0, -3.0],
            [-2.0, -1.0, 0.0],
            [0.0, -0.57735, -1.154701],
            [-0.816497, -1.224745, 0.0],
            [-0.385337, 0.0, -0.825723],
        ]
    ),
    third_errors=[1 / 2, 5 / 12, 1 / 3],
    third_steps=[0.0, 0.168236, 0.346574],
)
