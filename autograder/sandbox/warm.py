"""The process that imports everything once, and forks a kernel for each submission.

It never sees a notebook, so a kernel inherits nothing of a solution or of another student. It
outlives a grader that is killed for just long enough to kill the kernels and clear up.
"""

import gc
import json
import os
import shutil
import signal
import socket
import sys
from contextlib import suppress
from typing import Any, NoReturn

from autograder.sandbox import confine, kernel
from autograder.sandbox.job import Limits
from autograder.sandbox.shell import Shell


def main(control: socket.socket, root: str) -> None:
    kernels: set[int] = set()
    try:
        shell = kernel.prepare(os.path.join(root, "ipython"))
        missing = confine.what_is_missing()
        gc.freeze()  # So that a kernel's collector does not copy every page that it inherited.
        control.send(json.dumps({"missing": missing}).encode())
        while True:
            message, descriptors, _, _ = socket.recv_fds(control, 65536, 1)
            if not message:
                break
            request = json.loads(message)
            if "stop" in request:
                kernels.remove(request["stop"])
                _kill(request["stop"])
                control.send(b"{}")
                continue
            rules = None if missing else confine.readable(tuple(request["secrets"]))
            if (pid := os.fork()) == 0:
                control.close()
                _become_kernel(shell, socket.socket(fileno=descriptors[0]), request, rules)
            kernels.add(pid)
            os.close(descriptors[0])
            control.send(json.dumps({"pid": pid}).encode())
    except ConnectionError:
        pass
    finally:
        for pid in kernels:
            _kill(pid)
        shutil.rmtree(root, ignore_errors=True)


def _become_kernel(
    shell: Shell, channel: socket.socket, request: dict[str, Any], rules: Any
) -> NoReturn:
    try:
        os.setsid()
        kernel.silence()
        limits = Limits(**request["limits"])
        kernel.move_in(request["scratch"])
        confine.restrain(limits)
        if rules is not None:
            confine.contain(request["scratch"], rules)
        kernel.serve(shell, channel.makefile("rb"), channel.makefile("wb"), limits.output_mb)
    except Exception as error:
        channel.sendall(json.dumps({"error": repr(error)}).encode() + b"\n")
    finally:
        os._exit(0)


def _kill(pid: int) -> None:
    for kill in (os.killpg, os.kill):
        with suppress(ProcessLookupError):
            kill(pid, signal.SIGKILL)
    os.waitpid(pid, 0)


if __name__ == "__main__":
    main(socket.socket(fileno=int(sys.argv[1])), sys.argv[2])
    os._exit(0)  # Tearing down the libraries takes a noticeable time, and achieves nothing.
