"""The process in which student code runs. It runs cells and makes calls, and judges nothing.

A Jupyter kernel would need sockets, which containment forbids, and would hand the grader all
that a cell prints. Run as a module, this is the kernel for systems on which we do not fork.
"""

import builtins
import importlib
import os
import random
import sys
import tempfile
import threading
from contextlib import suppress
from pathlib import Path
from typing import Any, NoReturn, cast

import matplotlib.pyplot as plt
import numpy as np

from autograder.sandbox import preload
from autograder.sandbox.launcher import as_spawned, silence
from autograder.sandbox.outputs import Outputs, Stream
from autograder.sandbox.shell import Shell
from autograder.sandbox.troubles import limit_behind, trouble_behind
from autograder.sandbox.wire import Message, Wire


def move_in(scratch: str) -> None:
    os.chdir(scratch)
    silence(0, 1, 2)
    sys.dont_write_bytecode = True
    for name in ("PYTHONPATH", "PYTHONUSERBASE"):
        os.environ.pop(name, None)
    os.environ.update(dict.fromkeys(("HOME", "USERPROFILE", "TMPDIR", "TEMP", "TMP"), scratch))
    os.environ.update(dict.fromkeys(("USER", "USERNAME", "LOGNAME"), "student"))
    tempfile.tempdir = scratch
    # A forked process would otherwise draw the same numbers as every other.
    random.seed()
    np.random.seed()
    builtins.input = _no_input


def _no_input(prompt: object = "") -> NoReturn:
    raise EOFError("nobody can answer input() while a notebook is graded")


class Kernel:
    def __init__(self, wire: Wire) -> None:
        self.wire, self.shell, self.pid = wire, Shell.instance(), os.getpid()
        self.shell.move_in(os.getcwd())
        self.host: Any = None
        # A cell may ask for a check. A check, or a test that was asked for, may not.
        self.depth = 0
        self.formatter = cast(Any, self.shell.display_formatter)
        self.forms = list(self.formatter.active_types)
        sys.stdout, sys.stderr = Stream("stdout", self.shell), Stream("stderr", self.shell)
        # Only now that we are confined may an import find one of the student's files.
        sys.path[:0] = ["", os.getcwd()]
        if labkit := sys.modules.get("labkit"):
            labkit.__path__.append(os.path.abspath("labkit"))
            notebook = importlib.import_module("labkit.checking.notebook")
            vars(notebook).update(grader=self._check, folder=Path.cwd())
            hosts = importlib.import_module("labkit.checking.host")
            self.host = hosts.Host(self.shell.user_ns, self.shell.errors.append)

    def serve(self) -> None:
        self.wire.request({"ready": True}, self._handle)

    def _handle(self, request: Message) -> Message:
        self.depth += 1
        errors, known = self.shell.errors, len(self.shell.errors)
        if request["op"] == "run":
            reply = self._run(request["code"], request["room"])
        else:
            reply = self.host.handle(request, lambda asked: self.wire.request(asked, self._handle))
        if os.getpid() != self.pid:
            os._exit(0)  # The code forked, and this is the copy.
        self.depth -= 1
        latest = errors[known:][-20:]
        del errors[known:]
        return reply | {
            "troubles": list(filter(None, map(trouble_behind, latest))),
            "limit": next(filter(None, map(limit_behind, latest)), reply.get("limit", "")),
        }

    def _check(self, exercise: str, prop: str) -> bool:
        """What `labkit.check` does here: stop at this place while the judge runs the check."""
        is_main = os.getpid() == self.pid and threading.current_thread() is threading.main_thread()
        if self.depth != 1 or not is_main:
            return True
        asked = {"op": "check", "exercise": str(exercise), "prop": str(prop)}
        return self.wire.request(asked, self._handle)["go_on"]

    def _run(self, code: str, room: int) -> Message:
        shell, outer = self.shell, self.shell.outputs
        shell.outputs = outputs = Outputs(room)
        # Figures that nobody will see are not drawn.
        self.formatter.active_types = self.forms if room else ["text/plain"]
        result = shell.run(code)
        with suppress(Exception):
            if room and plt.get_fignums():
                plt.show()
            plt.close("all")
        shell.outputs = outer
        error, value = result.error_before_exec or result.error_in_exec, result.result
        frames = shell.frames(error) if error else []
        return {
            "ok": result.success,
            "line": frames[0].lineno if frames else 0,
            "limit": "output" if outputs.was_cut and room else "",
            "outputs": outputs.items,
            "is_false": value is False or value is np.False_,
            "value": _number(value),
        }


def _number(value: Any) -> float | None:
    with suppress(OverflowError):
        return float(value) if type(value) in (int, float, np.float64) else None
    return None


if __name__ == "__main__":
    request, reader, writer = as_spawned()
    preload.load_libraries(os.path.join(request["scratch"], ".ipython"))
    if request["labkit"]:
        preload.load_labkit(request["labkit"])
    move_in(request["scratch"])
    Kernel(Wire(reader, writer)).serve()
