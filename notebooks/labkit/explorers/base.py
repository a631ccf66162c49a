"""What an explorer is: the class that each one extends."""

import asyncio
import os
import sys
from typing import Any

import ipywidgets as widgets
from IPython.display import HTML, display
from matplotlib.artist import Artist
from matplotlib.figure import Figure

from labkit.checking.notebook import explain
from labkit.explorers.pictures import Pictures
from labkit.explorers.view import View

_views: dict[type, View] = {}


class Explorer:
    """A figure of which a few artists move with the sliders. The rest is drawn only once."""

    # In inches at 100 dots: as wide as a 1280-pixel window allows beside the file browser.
    size = (8.1, 3.7)
    # Says what is drawn. Each picture's alt text adds the sliders' values and the caption.
    alt = "A figure that follows the sliders."

    @classmethod
    def show(cls, *answers: Any) -> None:
        """Put it on the screen. While nbgrader runs the lab, this does nothing."""
        if os.environ.get("NBGRADER_EXECUTION"):
            return
        if os.environ.get("LABKIT_SITE"):
            display(HTML(Pictures(cls(*answers)).whole()))
            return
        try:
            pictures = Pictures(cls(*answers))
        except Exception as error:
            if not answers:
                raise
            display(HTML(explain(error, sys._getframe(1)).html()))
            return
        if os.environ.get("LABKIT_STILL") or not _is_in_a_kernel():
            display(HTML(pictures.opening_image))
            return
        if earlier := _views.pop(cls, None):
            earlier.close()
        _views[cls] = View(pictures)

    def sliders(self) -> dict[str, widgets.ValueWidget]:
        """Return the sliders, under the names by which `move` and `work` receive their values."""
        raise NotImplementedError

    def draw(self, figure: Figure) -> list[Artist]:
        """Draw the figure, and return the artists that move, from back to front."""
        raise NotImplementedError

    def move(self, *args: Any, **position: Any) -> str:
        """Move the artists, and return the caption. Text is slow to draw, so numbers go there."""
        raise NotImplementedError

    def work(self, *args: Any, **position: Any) -> float:
        """Do a small part of the fitting, and return the share that is now done.

        Only the opening picture is drawn before that share is 1.
        """
        return 1.0


def _is_in_a_kernel() -> bool:
    """Outside one there is no event loop, so nothing could send the other pictures."""
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        return False
    return True
