"""Where a judge gets its kernels. It is set up before the judge has seen anything secret."""

import os
import socket
import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from autograder.files import write_files
from autograder.sandbox import forks, kernel, preload
from autograder.sandbox.launcher import Forker, Launcher, Spawner, Started
from autograder.sandbox.wire import Wire

if sys.platform == "linux":
    from autograder.sandbox import confine, jail, syscalls


@dataclass
class Nursery:
    """`root` takes the scratch folders. `labkit` holds the lab's copy of labkit, if it has one."""

    launcher: Launcher
    root: Path
    labkit: str
    what_is_missing: str
    spare_user: Callable[[], AbstractContextManager[int | None]] = nullcontext

    @staticmethod
    def warm_up() -> None:
        """Load in the judges' fork server what each of them would."""
        syscalls.has_libseccomp()

    @classmethod
    def forking(cls, root: Path, labkit: dict[str, bytes], *, closing: socket.socket) -> "Nursery":
        """Load labkit, and fork this process, as it is then, into a fork server."""
        method = confine.Method.best()
        if method.is_jail:
            os.umask(0o022)  # Other users are to read labkit.
            try:
                root = jail.workplace()
            except OSError as error:
                method = confine.Method(what_is_missing=f"its jail could not be made ({error})")
        public = _load(labkit, root)
        ours, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        serve = partial(forks.serve, root=str(root), prepare=partial(_prepare, method))
        with theirs:
            forks.fork(serve, theirs, closing=[ours, closing])
        spare_user = jail.spare_user if method.is_jail else nullcontext
        return cls(Forker(ours), root, public, method.what_is_missing, spare_user)

    @classmethod
    def spawning(cls, root: Path, labkit: dict[str, bytes]) -> "Nursery":
        return cls(Spawner(kernel.__name__), root, _load(labkit, root), "containment needs Linux")

    @contextmanager
    def start(self, request: dict[str, Any]) -> Iterator[Started]:
        with (
            self.spare_user() as user,
            self.launcher.start(request | {"labkit": self.labkit, "user": user}) as started,
        ):
            yield started


def _load(labkit: dict[str, bytes], root: Path) -> str:
    root.mkdir(exist_ok=True)
    if not labkit:
        return ""
    write_files(public := root / "public", labkit)
    preload.load_labkit(str(public))
    return str(public)


def _prepare(method: "confine.Method", request: dict[str, Any]) -> forks.Child:
    confine_this_process = method.prepare(request)

    def become_kernel(channel: socket.socket) -> None:
        wire = Wire(channel.makefile("rb"), channel.makefile("wb"))
        try:
            kernel.move_in(request["scratch"])
            confine_this_process()
            ready = kernel.Kernel(wire)
        except Exception as error:
            wire.send({"error": repr(error)})
        else:
            ready.serve()

    return become_kernel
