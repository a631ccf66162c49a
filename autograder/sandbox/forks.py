"""A fork server: a process that has loaded what its children need, and forks one on request.

It sees nothing but the requests, so a child inherits nothing of a solution or of another student.
It outlives a client that is killed for just long enough to kill the children and clear up.
"""

import ctypes
import gc
import json
import os
import shutil
import signal
import socket
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NoReturn

Request = dict[str, Any]
Child = Callable[[socket.socket], None]
PR_SET_CHILD_SUBREAPER = 36


def serve(control: socket.socket, root: str, prepare: Callable[[Request], Child]) -> NoReturn:
    """`prepare` runs here, where it may cache. What it returns runs in the child."""
    children: set[int] = set()
    try:
        ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1)
        gc.freeze()  # So that a child's collector does not copy every page that it inherited.
        while (received := socket.recv_fds(control, 65536, 1))[0]:
            request = json.loads(received[0])
            if "stop" in request:
                children.remove(request["stop"])
                _kill(request["stop"])
                control.send(b"{}")
                continue
            with socket.socket(fileno=received[1][0]) as channel:
                children.add(pid := fork(prepare(request), channel, closing=[control]))
            control.send(json.dumps({"pid": pid}).encode())
    except ConnectionError:
        pass
    finally:
        for pid in children:
            _kill(pid)
        with suppress(ChildProcessError):
            while True:  # A child's own fork server is now ours, and has clearing up to do.
                os.wait()
        shutil.rmtree(root, ignore_errors=True)
        os._exit(0)  # Tearing down the libraries takes a noticeable time, and achieves nothing.


def fork(child: Child, channel: socket.socket, closing: list[socket.socket]) -> int:
    """Run `child` in a session of its own, without the sockets in `closing`."""
    if pid := os.fork():
        return pid
    try:
        os.setsid()
        for other in closing:
            os.close(other.detach())
        child(channel)
    finally:
        os._exit(0)


def _kill(pid: int) -> None:
    for kill in (os.killpg, os.kill):
        with suppress(ProcessLookupError):
            kill(pid, signal.SIGKILL)
    os.waitpid(pid, 0)
    with suppress(ChildProcessError):
        while True:
            os.waitpid(-pid, 0)
