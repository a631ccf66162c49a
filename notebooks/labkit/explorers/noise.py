"""AdaBoost against label noise, by rounds and depth."""

from dataclasses import dataclass
from itertools import product

import ipywidgets as widgets
import numpy as np
from matplotlib.artist import Artist
from matplotlib.figure import Figure
from sklearn.ensemble import AdaBoostClassifier
from sklearn.tree import DecisionTreeClassifier

from labkit import toys
from labkit.explorers.base import Explorer, Fits, choice_slider, count_slider
from labkit.plots import plane
from labkit.style import BLUE, ORANGE, RED

ROUNDS, SIDE, ROWS = 100, 90, 200
DEPTHS, NOISES = (1, 2, 3, 4), (0.0, 0.1, 0.2, 0.3)


@dataclass
class Run:
    """A row of `sides` and an entry of each error for every round."""

    y: np.ndarray
    sides: np.ndarray
    train_errors: np.ndarray
    test_errors: np.ndarray


class LabelNoise(Explorer):
    def __init__(self) -> None:
        self.X, self.y = toys.disc(ROWS, seed=1)
        self.X_test, self.y_test = toys.disc(1000, seed=5)
        self.fits = Fits(product(DEPTHS, NOISES), self._fit)

    def _fit(self, key: tuple[int, float]) -> Run:
        depth, noise = key
        # The rows are in no order, so the first few are as good as a random few.
        y = np.where(np.arange(ROWS) < noise * ROWS, -self.y, self.y)
        model = AdaBoostClassifier(
            DecisionTreeClassifier(max_depth=depth), n_estimators=ROUNDS, random_state=0
        )
        stages = list(
            model.fit(self.X, y).staged_predict(np.vstack([self.X, self.X_test, toys.grid(SIDE)]))
        )
        # Boosting stops at a perfect tree, and then stays as it is.
        stages += stages[-1:] * (ROUNDS - len(stages))
        train, test, grid = np.split(np.array(stages), [ROWS, ROWS + len(self.y_test)], axis=1)
        return Run(y, grid > 0, np.mean(train != y, axis=1), np.mean(test != self.y_test, axis=1))

    def sliders(self) -> dict[str, widgets.ValueWidget]:
        return {
            "depth": choice_slider("Tree depth", 3, DEPTHS, "d"),
            "noise": choice_slider("Labels flipped", 0.1, NOISES, ".0%"),
            "rounds": count_slider("Rounds", 5, ROUNDS),
        }

    def work(self, depth: int, noise: float, rounds: int) -> float:
        return self.fits.work()

    def draw(self, figure: Figure) -> list[Artist]:
        left, right = figure.subplots(1, 2, width_ratios=[1, 1.2])
        self.regions, self.marks = plane.backdrop(left), plane.points(left, self.X, self.y, 14)
        (self.edge,) = left.plot([], [], color="black", linewidth=0.7)
        (self.rings,) = left.plot(
            [], [], "o", color=RED, fillstyle="none", markersize=8, label="Flipped label"
        )
        plane.square(left)
        (self.train,) = right.plot(
            [], [], "--", color=ORANGE, linewidth=2, label="Error on the training labels"
        )
        (self.test,) = right.plot(
            [], [], color=BLUE, linewidth=2, label="Error on clean test points"
        )
        (self.here,) = right.plot(
            [], [], "o:", color="black", markersize=6, linewidth=1, clip_on=False
        )
        right.set(xlim=(0, ROUNDS + 1), ylim=(0, 0.45), xlabel="Round", ylabel="Error")
        figure.legend(
            handles=[self.rings, self.train, self.test], loc="outside lower center", ncols=3
        )
        return [self.regions, *self.marks, self.edge, self.rings, self.train, self.test, self.here]

    def move(self, depth: int, noise: float, rounds: int) -> str:
        run, t = self.fits[depth, noise], rounds - 1
        self.regions.set_data(plane.shade(run.sides[t]))
        self.edge.set_data(*plane.boundary(run.sides[t]))
        for marks, label in zip(self.marks, (1, -1)):
            marks.set_offsets(self.X[run.y == label])
        self.rings.set_data(*self.X[run.y != self.y].T)
        for line, errors in ((self.train, run.train_errors), (self.test, run.test_errors)):
            line.set_data(np.arange(1, ROUNDS + 1), errors)
        self.here.set_data([rounds, rounds], [run.train_errors[t], run.test_errors[t]])
        return (
            f"After round {rounds}: training error <b>{run.train_errors[t]:.1%}</b>, test error "
            f"<b>{run.test_errors[t]:.1%}</b>.<br>"
            "With these trees and this noise, test error is lowest at round "
            f"{run.test_errors.argmin() + 1}: {run.test_errors.min():.1%}."
        )
