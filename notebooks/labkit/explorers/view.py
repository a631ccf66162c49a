"""Puts an explorer on the screen, and keeps its fitting going between the student's moves."""

import asyncio
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

import ipywidgets as widgets
from IPython.display import display

from labkit.explorers import still
from labkit.explorers.canvas import Canvas
from labkit.explorers.sliders import one_more_step
from labkit.progress import bar

# Fitting waits this long after a move, so that a drag has the kernel to itself.
QUIET_SECONDS = 0.2
REFRESH_SECONDS = 0.25
# By then the last picture has left the kernel, and a held key has not yet repeated.
AHEAD_SECONDS = 0.015


def _key(position: dict[str, Any]) -> tuple[Any, ...]:
    return tuple(round(one, 9) if isinstance(one, float) else one for one in position.values())


class Box(widgets.VBox):
    def __repr__(self) -> str:
        """This is what a viewer without widgets prints, and there the still has said it all."""
        return ""


class View:
    """`move` and `work` are an explorer's methods. `apology` words their errors as a caption."""

    def __init__(
        self,
        canvas: Canvas,
        *,
        sliders: dict[str, widgets.ValueWidget],
        buttons: dict[str, Callable[[], None]],
        move: Callable[..., str],
        work: Callable[..., float],
        apology: Callable[[Exception], str],
    ) -> None:
        self.canvas, self.sliders, self.buttons = canvas, sliders, buttons
        self.move, self.work, self.apology = move, work, apology
        # JupyterLab may deliver a slider's move on another thread than the one that is fitting.
        self.lock = threading.RLock()
        self.loop = asyncio.get_running_loop()
        self.working: Any = None
        self.moved_at = 0.0
        # One position that has not been asked for yet, with its picture and caption.
        self.ahead: dict[tuple[Any, ...], tuple[bytes, str]] = {}
        width, height = self.canvas.agg.get_width_height()
        # Fixed sizes, so that nothing on the page jumps while pictures and captions change.
        self.image = widgets.Image(
            format="jpeg",
            width=width,
            height=height,
            layout={"object_fit": "contain", "margin": "0"},
        )
        self.caption = widgets.HTML(layout={"height": "64px", "overflow": "hidden"})
        self.progress = widgets.HTML(layout={"height": "30px"})
        controls = widgets.HBox(self._controls(), layout={"flex_flow": "row wrap"})
        hider = widgets.HTML(still.hider(self.image.model_id), layout={"display": "none"})
        self.box = Box(
            [controls, self.image, self.caption, self.progress, hider],
            layout={"max_width": f"{width}px"},
        )
        self.box.add_class(still.EXPLORER)
        self.refresh()

    def open(self) -> None:
        display(still.still(bytes(self.image.value), self.image.model_id), raw=True)
        display(self.box)
        self.start_working()

    def _controls(self) -> list[widgets.Widget]:
        controls = list(self.sliders.values())
        for name, slider in self.sliders.items():
            slider.observe(partial(self._slid, name), "value")
        if rounds := self.sliders.get("rounds"):
            play = widgets.Play(
                rounds.value, min=rounds.min, max=rounds.max, interval=16_000 // rounds.max
            )
            # Linked in the browser, the two would each send a message ahead of the picture.
            self.link = widgets.link((play, "value"), (rounds, "value"))
            controls.append(play)
        for label, action in self.buttons.items():
            controls.append(widgets.Button(description=label, layout={"width": "200px"}))
            controls[-1].on_click(lambda _, action=action: self._pressed(action))
        return controls

    def position(self) -> dict[str, Any]:
        return {name: slider.value for name, slider in self.sliders.items()}

    def _frame(self, position: dict[str, Any]) -> tuple[bytes, str]:
        caption = self.move(**position)
        return self.canvas.picture(), caption

    def refresh(self) -> None:
        with self.lock:
            position = self.position()
            self.image.value, caption = self.ahead.get(_key(position)) or self._frame(position)
            self.caption.value = f'<div style="line-height:1.5;font-size:14px">{caption}</div>'

    def _slid(self, name: str, change: Any) -> None:
        """Show the new position. Keys, play and a steady drag then take the same step again."""
        self._moved()
        if (guess := one_more_step(change.owner, change.old)) is not None:
            coming = self._draw_ahead(self.position() | {name: guess}, self.moved_at)
            asyncio.run_coroutine_threadsafe(coming, self.loop)

    async def _draw_ahead(self, position: dict[str, Any], moved_at: float) -> None:
        await asyncio.sleep(AHEAD_SECONDS)
        # An error is reported if the slider really gets there.
        with self.lock, suppress(Exception):
            if self.moved_at == moved_at:
                self.ahead = {_key(position): self._frame(position)}

    def _moved(self) -> None:
        self.moved_at = time.monotonic()
        try:
            self.refresh()
        except Exception as error:
            self.caption.value = self.apology(error)

    def _pressed(self, action: Callable[[], None]) -> None:
        with self.lock:
            action()
            self.ahead = {}
        self._moved()
        self.start_working()

    def start_working(self) -> None:
        if self.working is None or self.working.done():
            self.working = asyncio.run_coroutine_threadsafe(self._work(), self.loop)

    async def _work(self) -> None:
        done, shown_at = 0.0, 0.0
        while done < 1:
            # Sleeping hands the kernel back, so that other cells and the sliders get their turn.
            await asyncio.sleep(0.002)
            if time.monotonic() < self.moved_at + QUIET_SECONDS:
                continue
            try:
                with self.lock:
                    done, self.ahead = self.work(**self.position()), {}
            except Exception as error:
                self.caption.value, self.progress.value = self.apology(error), ""
                return
            if done == 1 or time.monotonic() > shown_at + REFRESH_SECONDS:
                self.progress.value = bar("Fitting while you explore", done) if done < 1 else ""
                self.refresh()
                shown_at = time.monotonic()

    def close(self) -> None:
        self.working.cancel()
        for slider in self.sliders.values():
            slider.unobserve_all()
        self.box.close()
