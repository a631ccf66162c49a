"""Ragged members and their steadier vote, on a toy that can be drawn afresh."""

import math
from collections.abc import Callable

import ipywidgets as widgets
import numpy as np
from matplotlib.artist import Artist
from matplotlib.figure import Figure
from sklearn.ensemble import BaggingClassifier

from labkit import toys
from labkit.explorers.base import Explorer
from labkit.explorers.pieces import Pieces
from labkit.explorers.sliders import bagging_sliders
from labkit.plots import plane
from labkit.results.bagging import MOST, SHARES
from labkit.style import RED

SIDE, ROWS = 100, 300
TREES_A_PIECE = 4


class TrainingSet:
    """One draw of the toy, and where each member that is fitted to it says class 2."""

    def __init__(self, seed: int) -> None:
        self.seed = seed
        self.X, self.y = toys.moons(ROWS, seed)
        self.grid = toys.grid(SIDE).astype(np.float32)
        # Small ensembles that share a generator draw what one large ensemble would.
        self.generators = {share: np.random.RandomState(0) for share in SHARES}
        self.fits = Pieces(SHARES, MOST // TREES_A_PIECE, self._fit)

    def _fit(self, share: float, piece: int) -> np.ndarray:
        model = BaggingClassifier(
            n_estimators=TREES_A_PIECE,
            max_samples=round(share * ROWS),
            random_state=self.generators[share],
        ).fit(self.X, self.y)
        return np.array([tree.predict(self.grid, check_input=False) == 1 for tree in model])

    def fitted(self, share: float) -> int:
        return TREES_A_PIECE * len(self.fits.made[share])

    def sides(self, members: int, share: float) -> np.ndarray:
        return np.vstack(self.fits.first(math.ceil(members / TREES_A_PIECE), share))[:members]


class Variance(Explorer):
    size = (8.1, 4.1)

    def __init__(self) -> None:
        self.before, self.now = TrainingSet(0), TrainingSet(1)
        self.is_new = True

    def sliders(self) -> dict[str, widgets.ValueWidget]:
        return bagging_sliders(50, 0.2)

    def buttons(self) -> dict[str, Callable[[], None]]:
        return {"Draw a new training set": self.redraw}

    def redraw(self) -> None:
        self.before, self.now = self.now, TrainingSet(self.now.seed + 1)
        self.is_new = True

    def work(self, members: int, share: float) -> float:
        sets = self.before, self.now
        min(sets, key=lambda one: (one.fitted(share), one.fits.done())).fits.work(share)
        return sum(one.fits.done() for one in sets) / 2

    def draw(self, figure: Figure) -> list[Artist]:
        left, right = figure.subplots(1, 2)
        self.edges, self.shading = plane.backdrop(left), plane.backdrop(right)
        self.marks = [plane.points(ax, self.now.X, self.now.y, 9) for ax in (left, right)]
        (self.newest,) = left.plot([], [], color=RED, linewidth=1.3, label="Newest member")
        (self.ghost,) = right.plot(
            [], [], color="#999999", linewidth=1.3, label="Vote on the last training set"
        )
        (self.vote,) = right.plot([], [], color="black", linewidth=1.7, label="Vote")
        plane.square(left, "Every member's boundary")
        plane.square(right, "Their vote")
        lines = [self.newest, self.ghost, self.vote]
        figure.legend(handles=lines, loc="outside lower center", ncols=3)
        return [self.edges, self.shading, *self.marks[0], *self.marks[1], *lines]

    def move(self, members: int, share: float) -> str:
        # A new training set is worth a short wait. A slider shows what has been fitted so far.
        ready = max(TREES_A_PIECE, min(self.before.fitted(share), self.now.fitted(share)))
        shown, self.is_new = members if self.is_new else min(members, ready), False
        sides, old_sides = self.now.sides(shown, share), self.before.sides(shown, share)
        support = _support(sides)
        vote, old_vote = support > 0.5, _support(old_sides) > 0.5
        self.edges.set_data(_edge_pixels(sides))
        self.shading.set_data(plane.shade(support))
        for line, side in ((self.newest, sides[-1]), (self.ghost, old_vote), (self.vote, vote)):
            line.set_data(*plane.boundary(side))
        for higher, lower in self.marks:
            higher.set_offsets(self.now.X[self.now.y == 2])
            lower.set_offsets(self.now.X[self.now.y == 1])
        if shown < members:
            return f"These members are being fitted: {shown} of {members} so far."
        changed = np.count_nonzero(sides != old_sides) / sides.size
        return (
            f"Each member is fitted on {round(share * ROWS)} rows drawn from {ROWS}.<br>"
            f"Against another training set, a member differs on <b>{changed:.1%}</b> of the "
            "square, "
            f"and the vote on <b>{np.mean(vote != old_vote):.1%}</b>."
        )


def _support(sides: np.ndarray) -> np.ndarray:
    return sides.sum(axis=0, dtype=np.uint8) / len(sides)


def _edge_pixels(sides: np.ndarray) -> np.ndarray:
    """Darker where more members have a boundary. A hundred lines would be too slow to draw."""
    cells = sides.reshape(-1, SIDE, SIDE)
    edges = np.zeros_like(cells)
    edges[:, 1:] = cells[:, 1:] != cells[:, :-1]
    edges[:, :, 1:] |= cells[:, :, 1:] != cells[:, :, :-1]
    darkness = (edges.sum(axis=0, dtype=np.uint8) / len(cells)) ** 0.6
    pixels = np.full((SIDE, SIDE, 4), 255, np.uint8)
    pixels[..., :3] = (255 - 225 * darkness)[..., None]
    return pixels
