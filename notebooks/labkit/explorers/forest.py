"""Bagging's two settings on the forest-cover data."""

import ipywidgets as widgets
import numpy as np
from matplotlib.artist import Artist
from matplotlib.figure import Figure
from sklearn.ensemble import BaggingClassifier
from sklearn.tree import DecisionTreeClassifier

from labkit.data import forest_split
from labkit.explorers.base import SHARES, Explorer, bagging_sliders
from labkit.style import BLUE, GREEN, GREY, ORANGE

MOST = 100
CURVES = {
    "Training": (ORANGE, "--", "s"),
    "Test": (BLUE, "-", "o"),
    "Out-of-bag": (GREEN, ":", "D"),
}


class Pool:
    """The scores of the first k trees of one ensemble, for every k. The trees are not kept."""

    def __init__(self, share: float, X: np.ndarray, y: np.ndarray, n_train: int) -> None:
        self.share, self.X, self.y, self.n_train = share, X, y, n_train
        # Ensembles of one that share a generator draw what one large ensemble would.
        self.generator = np.random.RandomState(0)
        self.totals = np.zeros((len(y), y.max()))
        self.unseen_totals = np.zeros((n_train, y.max()))
        self.scores = np.full((MOST, len(CURVES)), np.nan)
        self.size = 0

    def grow(self) -> None:
        n = self.n_train
        model = BaggingClassifier(None, 1, max_samples=self.share, random_state=self.generator)
        probabilities = model.fit(self.X[:n], self.y[:n]).predict_proba(self.X)
        self.totals += probabilities
        probabilities[model.estimators_samples_[0]] = 0
        self.unseen_totals += probabilities[:n]
        right = model.classes_[self.totals.argmax(axis=1)] == self.y
        unseen_right = model.classes_[self.unseen_totals.argmax(axis=1)] == self.y[:n]
        judged = self.unseen_totals.any(axis=1)
        self.scores[self.size] = right[:n].mean(), right[n:].mean(), unseen_right[judged].mean()
        self.size += 1


class ForestCover(Explorer):
    def __init__(self) -> None:
        X_train, X_test, y_train, y_test = forest_split()
        self.n_train = len(y_train)
        self.one_tree = (
            DecisionTreeClassifier(random_state=0).fit(X_train, y_train).score(X_test, y_test)
        )
        X, y = np.vstack([X_train, X_test]).astype(np.float32), np.concatenate([y_train, y_test])
        self.pools = {share: Pool(share, X, y, self.n_train) for share in SHARES}
        for _ in range(10):
            self.pools[1.0].grow()

    def sliders(self) -> dict[str, widgets.ValueWidget]:
        return bagging_sliders(10, 1.0)

    def work(self, members: int, share: float) -> float:
        pools = self.pools.values()
        # First the current point, then the curve across it, then whichever pool lags.
        pool = min(
            pools, key=lambda p: (p.size >= members, p.share != share or p.size >= members, p.size)
        )
        if pool.size < MOST:
            pool.grow()
        return sum(pool.size for pool in pools) / (MOST * len(pools))

    def draw(self, figure: Figure) -> list[Artist]:
        left, right = figure.subplots(1, 2, sharey=True)
        left.set(xscale="log", xlim=(0.9, 112), ylim=(0.42, 1.02), ylabel="Accuracy")
        left.set_xticks([1, 2, 5, 10, 20, 50, 100], ["1", "2", "5", "10", "20", "50", "100"])
        right.set(xscale="log", xlim=(0.009, 1.12))
        right.set_xticks([0.01, 0.05, 0.2, 0.5, 1], ["1%", "5%", "20%", "50%", "100%"])
        self.lines, self.dots, self.rules = [], [], []
        for ax, setting in ((left, "n_estimators"), (right, "max_samples")):
            ax.set_xlabel(f"{setting} (logarithmic scale)")
            ax.minorticks_off()
            ax.grid(axis="y", color="#EEEEEE")
            tree = ax.axhline(self.one_tree, color=GREY, linewidth=1, label="One tree, test")
            self.rules.append(ax.axvline(1, color="#BBBBBB", linewidth=1))
            for name, (colour, line, marker) in CURVES.items():
                self.lines += ax.plot([], [], line, color=colour, linewidth=2.2, label=name)
                self.dots += ax.plot(
                    [], [], marker, color=colour, markersize=8, markeredgecolor="white"
                )
        figure.legend(handles=[*self.lines[:3], tree], loc="outside upper center", ncols=4)
        return [*self.rules, *self.lines, *self.dots]

    def move(self, members: int, share: float) -> str:
        by_size = self.pools[share].scores
        by_share = np.array([pool.scores[members - 1] for pool in self.pools.values()])
        here = by_size[members - 1]
        panels = ((np.arange(1, MOST + 1), by_size, members), (np.array(SHARES), by_share, share))
        for panel, (settings, scores, setting) in enumerate(panels):
            self.rules[panel].set_xdata([setting, setting])
            for curve in range(3):
                self.lines[3 * panel + curve].set_data(settings, scores[:, curve])
                self.dots[3 * panel + curve].set_data([setting], [here[curve]])
        rows = int(share * self.n_train)
        cost = f"Cost: {members} × {rows:,} rows a tree = <b>{members * rows:,}</b> rows"
        if np.isnan(here).any():
            return f"These trees are being fitted: {self.pools[share].size} so far.<br>{cost}"
        scored = " · ".join(f"{name} <b>{score:.3f}</b>" for name, score in zip(CURVES, here))
        return (
            f"{scored} · Against one tree on the test set "
            f"<b>{here[1] - self.one_tree:+.3f}</b><br>{cost}"
        )
