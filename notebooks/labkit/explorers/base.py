"""What an explorer is. `canvas` makes its pictures, and `view` puts them on the screen."""

import os
import sys
from collections.abc import Callable
from html import escape
from typing import Any

import ipywidgets as widgets
from IPython.display import HTML, display
from matplotlib.artist import Artist
from matplotlib.figure import Figure

from labkit.checking.notebook import explain
from labkit.explorers.canvas import Canvas
from labkit.explorers.view import View

_views: dict[type, View] = {}


def _apology(error: Exception) -> str:
    cause = escape(f"{type(error).__name__}: {error}"[:160])
    return f"○ Here your own code stopped with <code>{cause}</code>. Its checks may say why."


class Explorer:
    """A figure of which a few artists move with the sliders. The rest is drawn only once."""

    # In inches at 100 dots: as wide as a 1280-pixel window allows beside the file browser.
    size = (8.1, 3.7)

    @classmethod
    def show(cls, *answers: Any) -> None:
        """Put it on the screen. While nbgrader runs the lab, this does nothing."""
        if os.environ.get("NBGRADER_EXECUTION"):
            return
        caller = sys._getframe(1)
        try:
            explorer = cls(*answers)
            view = View(
                Canvas(explorer.size, explorer.draw),
                sliders=explorer.sliders(),
                buttons=explorer.buttons(),
                move=explorer.move,
                work=explorer.work,
                apology=_apology,
            )
        except Exception as error:
            if not answers:
                raise
            display(HTML(explain(error, caller).html()))
            return
        # When its cell is run again, the old explorer must stop working and let go of its memory.
        if old := _views.pop(cls, None):
            old.close()
        _views[cls] = view
        view.open()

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
        """Fit ahead, for the few milliseconds that a slider can wait. Return the share now done."""
        return 1.0
