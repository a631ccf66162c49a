"""The loss along one coordinate, for the five rows that lab 01 works by hand."""

from collections.abc import Callable

import ipywidgets as widgets
import numpy as np
from matplotlib.artist import Artist
from matplotlib.figure import Figure

from labkit.explorers.base import Explorer
from labkit.explorers.sliders import number_slider
from labkit.style import BLUE, ORANGE, RED

LOW, HIGH = -0.2, 1.8
# The labels, and the column of H for h₂, which is wrong on row 0 alone.
Y, H = np.array([1, -1, 1, -1, 1]), np.array([[-1], [-1], [1], [-1], [1]])


class LineSearch(Explorer):
    size = (8.1, 3.5)

    def __init__(self, loss: Callable, learner_weight: Callable) -> None:
        self.loss = loss
        self.formula = float(learner_weight(1 / 5))

    def parts(self, alpha: float) -> np.ndarray:
        """The loss on the rows that the learner gets right, and on those it gets wrong."""
        right = H[:, 0] == Y
        return np.array(
            [self.loss(np.array([alpha]), H[rows], Y[rows]) for rows in (right, ~right)]
        )

    def sliders(self) -> dict[str, widgets.ValueWidget]:
        return {"alpha": number_slider("Step α", 0, LOW, HIGH)}

    def draw(self, figure: Figure) -> list[Artist]:
        left, right = figure.subplots(1, 2, width_ratios=[3, 1], sharey=True)
        steps = np.linspace(LOW, HIGH, 80)
        parts = np.array([self.parts(alpha) for alpha in steps])
        left.plot(steps, parts.sum(axis=1), color="black", linewidth=2, label="Loss $L$")
        left.plot(steps, parts[:, 0], "--", color=BLUE, label="From right rows")
        left.plot(steps, parts[:, 1], ":", color=ORANGE, linewidth=2, label="From wrong rows")
        (self.tangent,) = left.plot(
            [], [], "o-", color=RED, linewidth=2, markersize=9, markevery=[1], label="Slope here"
        )
        left.set(xlabel="Step α along $h_2$", ylabel="Loss", xlim=(LOW, HIGH), ylim=(0, 7))
        self.bars = right.bar(["Right\nrows", "Wrong\nrows"], [0, 0], color=[BLUE, ORANGE])
        figure.legend(loc="outside upper center", ncols=4)
        return [self.tangent, *self.bars]

    def move(self, alpha: float) -> str:
        parts = self.parts(alpha)
        slope = (self.parts(alpha + 1e-5).sum() - self.parts(alpha - 1e-5).sum()) / 2e-5
        reach = np.array([-0.22, 0, 0.22])
        self.tangent.set_data(alpha + reach, parts.sum() + slope * reach)
        for bar, part in zip(self.bars, parts):
            bar.set_height(part)
        advice = "Still downhill to the right." if slope < 0 else "Downhill is back to the left."
        if abs(slope) < 0.03:
            advice = (
                "✓ This is the bottom. Your <code>learner_weight(1/5)</code> is "
                f"<b>{self.formula:.2f}</b>."
            )
        return (
            f"At α = {alpha:.2f} the loss is <b>{parts.sum():.3f}</b> and its slope is "
            f"<b>{slope:+.2f}</b>.<br>{advice}"
        )
