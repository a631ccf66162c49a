"""Figures about bootstrap samples and bagged trees."""

from collections.abc import Callable, Sequence

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap

from labkit.data import COVER_TYPES
from labkit.style import BLUE, GREEN, GREY, ORANGE, RED, SKY


def bootstrap_counts(n_rows: int, n_samples: int) -> None:
    counts = np.random.default_rng(1).multinomial(n_rows, [1 / n_rows] * n_rows, size=n_samples)
    _, ax = plt.subplots(figsize=(7, 3.4))
    ax.pcolormesh(
        counts,
        cmap=ListedColormap(["#F2F2F2", "#C5E4F7", SKY, BLUE]),
        vmin=-0.5,
        vmax=3.5,
        edgecolors="white",
        linewidth=2,
    )
    for (sample, row), count in np.ndenumerate(counts):
        colour = "white" if count > 2 else "black" if count else GREY
        ax.text(row + 0.5, sample + 0.5, str(count), ha="center", va="center", color=colour)
    ax.set_xticks(np.arange(n_rows) + 0.5, map(str, range(n_rows)))
    ax.set_yticks(np.arange(n_samples) + 0.5, [f"sample {b}" for b in range(n_samples)])
    ax.set(xlabel="Row of the data", title="How many times each row was drawn")
    ax.invert_yaxis()
    ax.tick_params(length=0)
    ax.spines[:].set_visible(False)
    plt.show()


def accuracy_bars(scores: dict[str, float], highlight: str = "") -> None:
    _, ax = plt.subplots(figsize=(7, 0.9 + 0.45 * len(scores)))
    colours = [BLUE if name == highlight else "#B0B0B0" for name in scores]
    ax.bar_label(ax.barh(list(scores), list(scores.values()), color=colours), fmt="%.3f", padding=4)
    ax.set(xlim=(0, 1), xlabel="Test accuracy")
    ax.invert_yaxis()
    plt.show()


def elevation_by_cover(table: pd.DataFrame) -> None:
    _, ax = plt.subplots(figsize=(7.5, 3.6))
    groups = table.groupby("Cover_Type")["Elevation"]
    order = groups.median().sort_values().index
    parts = ax.violinplot(
        [groups.get_group(kind) for kind in order],
        orientation="horizontal",
        showextrema=False,
        widths=0.9,
    )
    plt.setp(parts["bodies"], facecolor=BLUE, alpha=0.7)
    ax.set_yticks(range(1, 8), [f"{COVER_TYPES[kind]} ({kind})" for kind in order])
    ax.set(xlabel="Elevation (m)", title="Each cover type has its heights, and they overlap")
    plt.show()


def sweep(
    setting: str,
    values: Sequence[float],
    scores: np.ndarray,
    one_tree: float,
    enough: float | None = None,
    yours: Sequence[float] = (),
) -> None:
    """`scores` has a row for each seed, and `yours` is one more run, over the first few values.

    `enough` marks the point of diminishing returns.
    """
    _, ax = plt.subplots()
    _band(ax, values, scores, "o-", BLUE, f"Mean of {len(scores)} seeds, and range")
    if len(yours):
        ax.plot(values[: len(yours)], yours, "x", color="black", markersize=8, label="Your sweep")
    ax.axhline(one_tree, color=GREY, linestyle="--", label="One tree on all rows")
    if enough is not None:
        ax.axvline(enough, color=RED, linestyle=":", label=f"Good enough: {enough:g}")
    _settings_axis(ax, setting, values)
    ax.set_ylabel("Test accuracy")
    ax.legend(loc="upper left")
    plt.show()


def out_of_bag_and_test(
    shares: Sequence[float], sizes: Sequence[int], scores: Callable[..., np.ndarray]
) -> None:
    """A panel for each size. `scores(shares, size, kind)` has a row for each seed."""
    _, axes = plt.subplots(1, len(sizes), figsize=(8, 3.4), sharey=True)
    for ax, size in zip(axes, sizes):
        _band(ax, shares, scores(shares, size, "test"), "o-", BLUE, "Test")
        _band(ax, shares, scores(shares, size, "out-of-bag"), "D:", GREEN, "Out-of-bag")
        _settings_axis(ax, "max_samples", shares)
        ax.set_title(f"{size} trees")
    axes[0].set_ylabel("Accuracy")
    axes[0].legend(loc="upper left")
    plt.show()


def _band(
    ax: Axes, values: Sequence[float], scores: np.ndarray, line: str, colour: str, label: str
) -> None:
    low, mean, high = np.min(scores, axis=0), np.mean(scores, axis=0), np.max(scores, axis=0)
    ax.plot(values, mean, line, color=colour, markersize=4, label=label)
    ax.fill_between(values, low, high, color=colour, alpha=0.25, linewidth=0)


def _settings_axis(ax: Axes, setting: str, values: Sequence[float]) -> None:
    ax.set(xscale="log", xlabel=f"{setting} (logarithmic scale)")
    ax.set_xticks(values, [f"{value:g}" for value in values])
    ax.minorticks_off()


def optimism(gaps: dict[str, Sequence[float]]) -> None:
    _, ax = plt.subplots(figsize=(7.5, 3.5))
    bins = np.linspace(-0.07, 0.09, 33).tolist()
    for (label, gap), colour, hatch in zip(gaps.items(), (ORANGE, BLUE), ("//", None)):
        name = f"{label}: {np.mean(gap):+z.3f} on average"
        ax.hist(gap, bins, color=colour, alpha=0.6, hatch=hatch, edgecolor="white", label=name)
    ax.axvline(0, color="black", linewidth=1)
    ax.set(xlabel="Reported test accuracy minus accuracy on fresh rows", ylabel="Experiments")
    ax.legend(loc="lower center", bbox_to_anchor=(0.5, 1))
    plt.show()
