"""Turns an explorer's figure into pictures, redrawing only what moves."""

import io
from collections.abc import Callable

import numpy as np
from matplotlib import rc_context
from matplotlib.artist import Artist
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.image import imsave
from matplotlib.layout_engine import ConstrainedLayoutEngine

from labkit.style import STYLE

# JPEG encodes several times faster than PNG, and at this quality looks the same.
QUALITY = {"quality": 88, "subsampling": 0}


class Canvas:
    def __init__(self, size: tuple[float, float], draw: Callable[[Figure], list[Artist]]) -> None:
        with rc_context(STYLE):
            self.figure = Figure(
                figsize=size, layout=ConstrainedLayoutEngine(h_pad=0.08, w_pad=0.1)
            )
            self.agg = FigureCanvasAgg(self.figure)
            self.moving = draw(self.figure)
            # A moving backdrop would cover half of the frame around it.
            self.moving += [s for ax in self.figure.axes if ax.images for s in ax.spines.values()]
            for artist in self.moving:
                artist.set_visible(False)
            self.agg.draw()
        self.background = self.agg.copy_from_bbox(self.figure.bbox)
        for artist in self.moving:
            artist.set_visible(True)

    def picture(self) -> bytes:
        self.agg.restore_region(self.background)
        for artist in self.moving:
            self.figure.draw_artist(artist)
        encoded = io.BytesIO()
        pixels = np.asarray(self.agg.buffer_rgba())
        imsave(encoded, pixels, format="jpeg", pil_kwargs=dict(QUALITY))
        return encoded.getvalue()
