"""The grader's side of one kernel: its scratch folder, its steps, and the limits on them."""

import json
import queue
import secrets
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any

from autograder.errors import UserError
from autograder.files import MB
from autograder.sandbox.job import Job, Result, Step
from autograder.sandbox.launcher import Launcher, Started
from autograder.sandbox.meter import Meter

TICK_SECONDS = 0.25
START_SECONDS = 600


@contextmanager
def open_session(job: Job, launcher: Launcher) -> Iterator["Session"]:
    with tempfile.TemporaryDirectory(dir=launcher.root, ignore_cleanup_errors=True) as scratch:
        for name, content in job.files.items():
            Path(scratch, name).parent.mkdir(parents=True, exist_ok=True)
            Path(scratch, name).write_bytes(content)
        with launcher.start(job, scratch) as kernel:
            try:
                yield Session(job, kernel, scratch)
            finally:
                with suppress(OSError):
                    kernel.requests.close()


class Session:
    def __init__(self, job: Job, kernel: Started, scratch: str) -> None:
        self.kernel = kernel
        # JSON spells a character with up to 12 bytes, and a verdict is not counted as output.
        self.longest_reply = int(12 * job.limits.output_mb * MB) + MB
        self.spent = 0.0
        hello = self._listen().get(timeout=START_SECONDS)
        if b'"ready"' not in hello:
            raise UserError(f"A kernel could not be started: {hello.decode() or 'it exited'}")
        self.meter = Meter(kernel.pid, scratch, job.limits)

    def _listen(self, request: bytes = b"") -> queue.SimpleQueue[bytes]:
        """Send and read on a thread, so that a stuck kernel cannot block the watch on it."""
        reply: queue.SimpleQueue[bytes] = queue.SimpleQueue()

        def exchange() -> None:
            line = b""
            with suppress(OSError, ValueError):
                self.kernel.requests.write(request)
                self.kernel.requests.flush()
                line = self.kernel.replies.readline(self.longest_reply)
            reply.put(line)

        threading.Thread(target=exchange, daemon=True).start()
        return reply

    def run(self, step: Step, seconds: float, only_definitions: bool = False) -> Result:
        """Run a step. `spent` is then the time that it was charged."""
        token = secrets.token_hex(8)
        request = asdict(step) | {"token": token, "only_definitions": only_definitions}
        self.spent = 0.0
        self.meter.start()
        reply = self._listen(json.dumps(request).encode() + b"\n")
        while True:
            with suppress(queue.Empty):
                result = _parse(reply.get(timeout=TICK_SECONDS), token)
                self.meter.kill_leftovers()
                return Result(limit="disk") if self.meter.exceeded_disk() else result
            if self.meter.is_dead():
                return Result(limit="crash")
            family = self.meter.family()
            self.spent += self.meter.charge(family)
            if limit := "time" if self.spent > seconds else self.meter.exceeded(family):
                return Result(limit=limit)


def _parse(line: bytes, token: str) -> Result:
    """Student code can write anything to the channel, so trust no part of a reply's shape."""
    try:
        reply: Any = json.loads(line)
        outputs, verdicts = ([dict(item) for item in reply[key]] for key in ("outputs", "verdicts"))
        value = None if reply["value"] is None else float(reply["value"])
        if reply["token"] == token and reply["limit"] in ("", "memory", "file", "output"):
            return Result(reply["ok"] is True, reply["limit"], outputs, verdicts, value)
    except (ValueError, TypeError, KeyError, RecursionError):
        pass
    return Result(limit="crash")
