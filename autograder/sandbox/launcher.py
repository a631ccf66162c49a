"""Starts kernels: on Linux by asking the warm process to fork, elsewhere as ordinary programs."""

import atexit
import json
import os
import site
import socket
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass
from typing import IO, Any

import psutil

from autograder.errors import UserError
from autograder.sandbox.job import Job

ONE_THREAD = ("OMP", "OPENBLAS", "MKL", "NUMEXPR")
# Python, its numeric libraries and matplotlib's font cache need these. The kernel drops the paths.
INHERITED = (
    "HOME",
    "USERPROFILE",
    "SYSTEMROOT",
    "PYTHONPATH",
    "LD_LIBRARY_PATH",
    "OPENBLAS_CORETYPE",
)


@dataclass
class Started:
    pid: int
    requests: IO[bytes]
    replies: IO[bytes]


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


class Spawner:
    """For macOS, where forking is unsafe, and Windows. It cannot contain what it starts."""

    def __init__(self) -> None:
        self.root = tempfile.gettempdir()
        self.running: set[subprocess.Popen] = set()
        self.alive = True

    def what_is_missing(self) -> str:
        return "containment needs Linux"

    @contextmanager
    def start(self, job: Job, scratch: str) -> Iterator[Started]:
        module = [sys.executable, "-P", "-m", "autograder.sandbox.kernel"]
        process = subprocess.Popen(
            [*module, scratch, str(job.limits.output_mb), str(os.getpid())],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=clean_environment(),
            start_new_session=True,
        )
        assert process.stdin and process.stdout
        self.running.add(process)
        try:
            yield Started(process.pid, process.stdin, process.stdout)
        finally:
            self._kill(process)

    def _kill(self, process: subprocess.Popen) -> None:
        with suppress(psutil.Error):
            for child in psutil.Process(process.pid).children(recursive=True):
                child.kill()
        process.kill()
        process.wait()
        self.running.discard(process)

    def close(self) -> None:
        self.alive = False
        for process in list(self.running):
            self._kill(process)


class Forker:
    """The grader's end of the warm process. Making one does not wait for its imports."""

    def __init__(self) -> None:
        self.root = tempfile.mkdtemp(prefix="ensemble-labs-")
        self.control, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        self.lock = threading.Lock()
        self.missing: str | None = None
        with theirs:
            self.process = subprocess.Popen(
                [
                    sys.executable,
                    "-P",
                    "-m",
                    "autograder.sandbox.warm",
                    str(theirs.fileno()),
                    self.root,
                ],
                pass_fds=[theirs.fileno()],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                cwd=self.root,
                env=clean_environment(),
                start_new_session=True,
            )

    @property
    def alive(self) -> bool:
        return self.process.poll() is None

    def what_is_missing(self) -> str:
        with self.lock:
            if self.missing is None:
                self.missing = self._receive()["missing"]
        return self.missing

    def _ask(self, request: dict[str, Any], *descriptors: int) -> dict[str, Any]:
        with self.lock:
            with suppress(OSError):
                socket.send_fds(self.control, [json.dumps(request).encode()], descriptors)
            return self._receive()

    def _receive(self) -> dict[str, Any]:
        try:
            return json.loads(self.control.recv(65536))
        except (OSError, ValueError):
            raise UserError(
                "The process that starts kernels has stopped. Run the command again."
            ) from None

    @contextmanager
    def start(self, job: Job, scratch: str) -> Iterator[Started]:
        self.what_is_missing()
        ours, theirs = socket.socketpair()
        with ours:
            with theirs:
                request = {"scratch": scratch, "limits": asdict(job.limits), "secrets": job.secrets}
                pid = self._ask(request, theirs.fileno())["pid"]
            try:
                yield Started(pid, ours.makefile("wb"), ours.makefile("rb"))
            finally:
                # This raises if the warm process has died, so its kernels' deaths are never
                # taken for the students' doing.
                self._ask({"stop": pid})

    def close(self) -> None:
        with suppress(OSError):
            self.control.shutdown(socket.SHUT_RDWR)
        with suppress(subprocess.TimeoutExpired):
            self.process.wait(5)


Launcher = Forker | Spawner
_shared: list[Launcher] = []
_lock = threading.Lock()


def launcher() -> Launcher:
    """This process's launcher, started if it is not running."""
    with _lock:
        if not (_shared and _shared[0].alive):
            _shared[:] = [Forker() if sys.platform == "linux" else Spawner()]
        return _shared[0]


@atexit.register
def stop_launcher() -> None:
    with _lock:
        while _shared:
            _shared.pop().close()
