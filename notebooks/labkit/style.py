"""One look for every figure, in Okabe and Ito's colour-blind-safe palette."""

from typing import Any

import matplotlib as mpl
from matplotlib.rcsetup import cycler

BLUE = "#0072B2"
ORANGE = "#E69F00"
GREEN = "#009E73"
RED = "#D55E00"
PURPLE = "#CC79A7"
SKY = "#56B4E9"
YELLOW = "#F0E442"
GREY = "#666666"

STYLE: dict[Any, Any] = {
    "axes.prop_cycle": cycler(color=[BLUE, ORANGE, GREEN, RED, PURPLE, SKY, GREY]),
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlesize": 12,
    "figure.constrained_layout.use": True,
    "figure.dpi": 100,
    # Opaque, so that black labels stay readable in a dark theme.
    "figure.facecolor": "white",
    "figure.figsize": (7.5, 3.8),
    "font.size": 11,
    "legend.frameon": False,
}


def use_style() -> None:
    """Give every later figure, the student's too, the look of the labs."""
    mpl.rcParams.update(STYLE)
