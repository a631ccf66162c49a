"""The student's McBaggingClassifier beside scikit-learn's."""

import ipywidgets as widgets
import numpy as np
from matplotlib.artist import Artist
from matplotlib.figure import Figure
from sklearn.ensemble import BaggingClassifier

from labkit import toys
from labkit.checking.isolation import isolated
from labkit.explorers.base import Explorer, Fits, count_slider
from labkit.plots import plane

SIDE, MOST = 70, 30


class YourBagger(Explorer):
    def __init__(self, bagger: type) -> None:
        self.bagger = bagger
        self.X, self.y = toys.moons(200, seed=1)
        X_test, self.y_test = toys.moons(1000, seed=2)
        self.asked = np.vstack([toys.grid(SIDE), X_test])
        self.fits = Fits(range(1, MOST + 1), self._fit)

    def _fit(self, members: int) -> np.ndarray:
        """The student's predictions, then scikit-learn's: for the grid, then for the test rows."""
        with isolated():
            yours = self.bagger(num_classifiers=members)
            yours.fit(self.X.copy(), self.y.copy())
            labels = np.asarray(yours.predict(self.asked.copy()))
        if labels.shape != (len(self.asked),):
            raise ValueError("predict did not return one label for each row")
        theirs = BaggingClassifier(None, members, random_state=1).fit(self.X, self.y)
        return np.array([labels, theirs.predict(self.asked)])

    def sliders(self) -> dict[str, widgets.ValueWidget]:
        return {"members": count_slider("num_classifiers", 1, MOST)}

    def work(self, members: int) -> float:
        return self.fits.work()

    def draw(self, figure: Figure) -> list[Artist]:
        self.panels, moving = [], []
        titles = ("Your McBaggingClassifier", "scikit-learn's BaggingClassifier")
        for ax, title in zip(figure.subplots(1, 2), titles):
            regions, marks = plane.backdrop(ax), plane.points(ax, self.X, self.y, 12)
            (edge,) = ax.plot([], [], color="black", linewidth=1.5)
            plane.square(ax, title)
            self.panels.append((regions, edge))
            moving += [regions, *marks, edge]
        figure.legend(handles=marks, loc="outside right center")
        return moving

    def move(self, members: int) -> str:
        on_grid, on_test = np.split(self.fits[members], [SIDE**2], axis=1)
        for (regions, edge), labels in zip(self.panels, on_grid):
            regions.set_data(plane.shade(labels == 2))
            edge.set_data(*plane.boundary(labels == 2))
        yours, theirs = (on_test == self.y_test).mean(axis=1)
        return (
            f"With num_classifiers = {members}, the two agree on "
            f"<b>{np.mean(on_grid[0] == on_grid[1]):.1%}</b> of the square.<br>"
            f"Accuracy on new points: yours <b>{yours:.3f}</b>, scikit-learn's <b>{theirs:.3f}</b>"
        )
