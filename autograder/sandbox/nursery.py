"""Where a judge gets its kernels. It is set up before the judge has seen anything secret."""

import os
import socket
import sys
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from autograder.sandbox import forks, kernel
from autograder.sandbox.launcher import Forker, Launcher, Spawner
from autograder.sandbox.limits import Limits
from autograder.sandbox.wire import Wire

if sys.platform == "linux":
    from autograder.sandbox import confine, processes


@dataclass
class Nursery:
    """`labkit` is the folder that holds the lab's copy of labkit, if it has one."""

    launcher: Launcher
    root: Path
    labkit: str
    what_is_missing: str

    @classmethod
    def forking(cls, root: Path, labkit: str, *, closing: socket.socket) -> "Nursery":
        """Fork this process, as it is now, into a fork server."""
        missing = confine.what_is_missing()
        ours, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        serve = partial(forks.serve, root=str(root), prepare=partial(_prepare, not missing))
        with theirs:
            forks.fork(serve, theirs, closing=[ours, closing])
        return cls(Forker(ours), root, labkit, missing)

    @classmethod
    def spawning(cls, root: Path, labkit: str) -> "Nursery":
        return cls(Spawner(kernel.__name__), root, labkit, "containment needs Linux")


def _prepare(contained: bool, request: dict[str, Any]) -> forks.Child:
    labkit = request["labkit"] or os.devnull
    rules = confine.readable(tuple(request["secrets"]), labkit) if contained else None

    def become_kernel(channel: socket.socket) -> None:
        wire = Wire(channel.makefile("rb"), channel.makefile("wb"))
        try:
            kernel.move_in(request["scratch"])
            confine.restrain(Limits(**request["limits"]))
            processes.keep_private()
            if rules is not None:
                confine.contain(request["scratch"], rules)
            ready = kernel.Kernel(wire)
        except Exception as error:
            wire.send({"error": repr(error)})
        else:
            ready.serve()

    return become_kernel
