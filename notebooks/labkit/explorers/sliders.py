"""Sliders of one look, made only of what ipywidgets 7 and 8 have in common."""

from collections.abc import Iterable
from typing import Any

import ipywidgets as widgets

from labkit.results.bagging import MOST, SHARES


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


def one_more_step(slider: widgets.ValueWidget, old: Any) -> Any:
    """Where a slider that has just left `old` would be after the same step again, or None."""
    if isinstance(slider, widgets.SelectionSlider):
        values = [value for _, value in slider.options]
        place = 2 * slider.index - values.index(old)
        return values[place] if 0 <= place < len(values) else None
    value = 2 * slider.value - old
    return value if slider.min <= value <= slider.max else None


def bagging_sliders(members: int, share: float) -> dict[str, widgets.ValueWidget]:
    return {
        "members": count_slider("n_estimators", members, MOST),
        "share": choice_slider("max_samples", share, SHARES, ".0%"),
    }
