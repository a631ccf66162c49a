"""Starts processes: on Linux by asking a fork server, and elsewhere as ordinary programs."""

import json
import os
import site
import socket
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import IO, Any

import psutil

from autograder.errors import UserError

ONE_THREAD = ("OMP", "OPENBLAS", "MKL", "NUMEXPR")
# Python, its numeric libraries and matplotlib's font cache need these. The kernel drops the paths.
INHERITED = (
    *("HOME", "USERPROFILE", "SYSTEMROOT"),
    *("PYTHONPATH", "LD_LIBRARY_PATH", "OPENBLAS_CORETYPE"),
)
GONE = "A process that grading needs has stopped. Run the command again."


@dataclass
class Started:
    """`hang_up` ends any read or write that is waiting, from any thread."""

    pid: int
    reader: IO[bytes]
    writer: IO[bytes]
    hang_up: Callable[[], None]


def clean_environment() -> dict[str, str]:
    return {
        **{name: os.environ[name] for name in INHERITED if name in os.environ},
        **{f"{library}_NUM_THREADS": "1" for library in ONE_THREAD},
        "PATH": os.pathsep.join([os.path.dirname(sys.executable), os.defpath]),
        "PYTHONUSERBASE": site.getuserbase(),
        "PYTHONUTF8": "1",
        "PYTHONHASHSEED": "0",
        "JOBLIB_MULTIPROCESSING": "0",
        "MALLOC_ARENA_MAX": "2",
        "NBGRADER_EXECUTION": "autograde",
    }


def run_module(module: str, *arguments: str, **options: Any) -> subprocess.Popen:
    command = [sys.executable, "-P", "-m", module, *arguments]
    return subprocess.Popen(command, env=clean_environment(), start_new_session=True, **options)


class Spawner:
    """For macOS, where forking is unsafe, and Windows. `module` begins with `as_spawned`."""

    def __init__(self, module: str) -> None:
        self.module = module

    @contextmanager
    def start(self, request: dict[str, Any]) -> Iterator[Started]:
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        process = run_module(self.module, json.dumps(request), str(os.getpid()), **pipes)
        assert process.stdin and process.stdout

        def kill() -> None:
            with suppress(psutil.Error):
                for child in psutil.Process(process.pid).children(recursive=True):
                    child.kill()
            process.kill()

        try:
            yield Started(process.pid, process.stdout, process.stdin, hang_up=kill)
        finally:
            kill()
            process.wait()


def as_spawned() -> tuple[dict[str, Any], IO[bytes], IO[bytes]]:
    """The request and channel of a process that a `Spawner` started. It ends with its parent."""

    def exit_with(parent: psutil.Process) -> None:
        parent.wait()
        os._exit(0)

    threading.Thread(target=exit_with, args=[psutil.Process(int(sys.argv[2]))], daemon=True).start()
    reader, writer = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    silence(0, 1)
    return json.loads(sys.argv[1]), reader, writer


def silence(*streams: int) -> None:
    """What C code and child processes read or write on these standard streams goes nowhere."""
    nowhere = os.open(os.devnull, os.O_RDWR)
    for stream in streams:
        os.dup2(nowhere, stream)
    os.close(nowhere)


class Forker:
    """The client's end of `forks.serve`."""

    def __init__(self, control: socket.socket) -> None:
        self.control, self.lock = control, threading.Lock()

    @contextmanager
    def start(self, request: dict[str, Any]) -> Iterator[Started]:
        ours, theirs = socket.socketpair()
        with theirs:
            pid = self._ask(request, theirs.fileno())["pid"]
        reader, writer = ours.makefile("rb"), ours.makefile("wb")
        try:
            yield Started(pid, reader, writer, hang_up=lambda: _shut(ours))
        finally:
            _shut(ours)
            for end in (reader, writer, ours):
                with suppress(OSError):
                    end.close()
            # This raises if the server has died, so that its children's deaths are never taken
            # for the students' doing.
            self._ask({"stop": pid})

    def _ask(self, request: dict[str, Any], *descriptors: int) -> dict[str, Any]:
        with self.lock:
            try:
                socket.send_fds(self.control, [json.dumps(request).encode()], descriptors)
                return json.loads(self.control.recv(65536))
            except (OSError, ValueError):
                raise UserError(GONE) from None

    def close(self) -> None:
        _shut(self.control)


def _shut(channel: socket.socket) -> None:
    with suppress(OSError):
        channel.shutdown(socket.SHUT_RDWR)


Launcher = Forker | Spawner
