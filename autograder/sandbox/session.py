"""The judge's side of one kernel. Student code can write to the wire, so nothing is trusted."""

import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from autograder.errors import UserError
from autograder.files import MB, write_files
from autograder.sandbox.limits import Limits
from autograder.sandbox.meter import Meter
from autograder.sandbox.nursery import Nursery
from autograder.sandbox.results import Ran, Trouble
from autograder.sandbox.troubles import CAUSES, UNDEFINED
from autograder.sandbox.watch import Watch
from autograder.sandbox.wire import Broken, Handler, Message, Wire

# Room for the largest value that a check can get back, or for outputs with every character escaped.
LONGEST_VALUE, BYTES_A_CHARACTER = 16 * MB, 3


class Stopped(BaseException):
    """The kernel is gone, or cannot be relied on. Not an Exception, so that no check catches it."""

    def __init__(self, limit: str) -> None:
        self.limit = limit


@dataclass
class Session:
    """`troubles` and `limit` gather what the kernel reports, for the caller to empty."""

    wire: Wire
    watch: Watch
    stopped: str = ""
    troubles: list[Trouble] = field(default_factory=list)
    limit: str = ""

    def exchange(self, request: Message, handle: Handler) -> Message:
        if self.stopped:
            raise Stopped(self.stopped)
        outer, self.watch.is_waiting = self.watch.is_waiting, True
        try:
            reply = self.wire.request(request, handle)
        except Broken:
            raise self.stop("crash") from None
        finally:
            self.watch.is_waiting = outer
        with self._strictly():
            kinds = (UNDEFINED, *CAUSES)
            found = ((kind, str(about)[:80]) for kind, about in reply["troubles"] if kind in kinds)
            self.troubles = list(dict.fromkeys([*self.troubles, *found]))[:20]
            if reply["limit"] in ("memory", "file", "output"):
                self.limit = reply["limit"]
        return reply

    def run(self, code: str, *, room: int, handle: Handler) -> Ran:
        """Run a cell, and keep up to `room` characters of its outputs."""
        reply = self.exchange({"op": "run", "code": code, "room": room}, handle)
        with self._strictly():
            return Ran(
                ok=reply["ok"] is True,
                outputs=_bounded(reply["outputs"], room),
                line=int(reply["line"]),
                is_false=reply["is_false"] is True,
                value=None if reply["value"] is None else float(reply["value"]),
            )

    def stop(self, limit: str) -> Stopped:
        self.stopped = self.stopped or self.watch.limit or limit
        return Stopped(self.stopped)

    @contextmanager
    def allowing(self, seconds: float) -> Iterator[None]:
        with self.watch.allowing(seconds):
            yield
        if self.watch.meter.exceeded_disk():
            raise self.stop("disk")

    @contextmanager
    def _strictly(self) -> Iterator[None]:
        try:
            yield
        except (ValueError, TypeError, KeyError, AttributeError, OverflowError, RecursionError):
            raise self.stop("crash") from None


def _bounded(outputs: list[Message], room: int) -> list[dict[str, Any]]:
    """Outputs built afresh, of text alone."""
    kept = []
    for output in outputs:
        texts = {key: str(output[key]) for key in ("output_type", "name", "text") if key in output}
        lines = [str(line) for line in output.get("traceback", ())]
        data = {form: str(value) for form, value in output.get("data", {}).items()}
        room -= 1 + sum(map(len, [*texts.values(), *lines, *data, *data.values()])) + len(lines)
        if room < 0:
            break
        kept.append(texts | ({"traceback": lines} if lines else {"data": data} if data else {}))
    return kept


@contextmanager
def open_session(
    nursery: Nursery, *, files: dict[str, bytes], limits: Limits, secrets: list[str], seconds: float
) -> Iterator[Session]:
    """A new kernel in a new scratch folder, which may run for `seconds` in all."""
    with tempfile.TemporaryDirectory(dir=nursery.root, ignore_cleanup_errors=True) as scratch:
        write_files(Path(scratch), files)
        request = {"scratch": scratch, "secrets": secrets, "limits": asdict(limits)}
        with nursery.start(request) as kernel:
            longest = LONGEST_VALUE + int(BYTES_A_CHARACTER * limits.output_mb * MB)
            wire, hello = Wire(kernel.reader, kernel.writer, longest), {"error": "it exited"}
            with suppress(Broken):
                hello = wire.receive()
            if "error" in hello:
                raise UserError(f"A kernel could not be started: {hello['error']}")
            meter = Meter(kernel.pid, scratch, limits)
            with closing(Watch(meter, kernel.hang_up, seconds)) as watch:
                yield Session(wire, watch)
