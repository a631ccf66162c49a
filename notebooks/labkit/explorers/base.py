"""What an explorer is, apart from how it reaches the screen."""

from collections.abc import Callable, Iterable
from typing import Any

import ipywidgets as widgets
from matplotlib.artist import Artist
from matplotlib.figure import Figure

SHARES = (0.01, 0.02, 0.05, 0.1, 0.2, 0.35, 0.5, 0.75, 1.0)


class Explorer:
    """A figure of which a few artists move with the sliders. The rest is drawn only once."""

    # In inches at 100 dots: as wide as a 1280-pixel window allows beside the file browser.
    size = (8.1, 3.7)

    @classmethod
    def show(cls, *answers: Any) -> None:
        """Put it on the screen. While nbgrader runs the lab, this does nothing."""
        from labkit.explorers import view  # It imports this module.

        view.show(cls, *answers)

    def sliders(self) -> dict[str, widgets.ValueWidget]:
        """The sliders, under the names by which `move` and `work` receive their values."""
        raise NotImplementedError

    def buttons(self) -> dict[str, Callable[[], None]]:
        return {}

    def draw(self, figure: Figure) -> list[Artist]:
        """Draw the figure, and return the artists that move, from back to front."""
        raise NotImplementedError

    def move(self, *args: Any, **position: Any) -> str:
        """Move the artists, and return the caption. Text is slow to draw, so numbers go there."""
        raise NotImplementedError

    def work(self, *args: Any, **position: Any) -> float:
        """Do a small piece of the fitting, this position's first. Return the share now done."""
        return 1.0


class Fits(dict):
    """Results that are computed when first asked for, or ahead of time by `work`."""

    def __init__(self, wanted: Iterable[Any], compute: Callable[[Any], Any]) -> None:
        self.wanted, self.compute = list(wanted), compute

    def __missing__(self, key: Any) -> Any:
        self[key] = self.compute(key)
        return self[key]

    def work(self) -> float:
        for key in self.wanted:
            if key not in self:
                self[key] = self.compute(key)
                break
        return len(self) / len(self.wanted)


def _look() -> dict[str, Any]:
    return {"style": {"description_width": "115px"}, "layout": {"width": "395px"}}


def count_slider(label: str, value: int, highest: int) -> widgets.IntSlider:
    return widgets.IntSlider(value, min=1, max=highest, description=label, **_look())


def number_slider(label: str, value: float, low: float, high: float) -> widgets.FloatSlider:
    return widgets.FloatSlider(value, min=low, max=high, step=0.01, description=label, **_look())


def choice_slider(
    label: str, value: float, options: Iterable[float], form: str
) -> widgets.SelectionSlider:
    named = [(format(option, form), option) for option in options]
    return widgets.SelectionSlider(options=named, value=value, description=label, **_look())


def bagging_sliders(members: int, share: float) -> dict[str, widgets.ValueWidget]:
    return {
        "members": count_slider("n_estimators", members, 100),
        "share": choice_slider("max_samples", share, SHARES, ".0%"),
    }
