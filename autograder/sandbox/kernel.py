"""The process in which student code runs. It answers each line of JSON with one of its own.

A Jupyter kernel would need sockets, which containment forbids, and would hand the grader all
that a cell prints. Run as a module, this is the kernel for systems on which we do not fork.
"""

import builtins
import importlib
import json
import os
import pkgutil
import random
import shutil
import sys
import tempfile
import threading
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any, BinaryIO, NoReturn

import matplotlib.pyplot as plt
import numpy as np
import psutil
from IPython.core.pylabtools import select_figure_formats
from IPython.display import display

import autograder.checks  # noqa: F401
import labkit
from autograder.files import MB
from autograder.sandbox.shell import Shell, limit_behind
from labkit import data
from labkit.checking import notebook
from labkit.verdict import FILE_TOO_LARGE, OUT_OF_MEMORY

LIMIT_OF_MISTAKE = {OUT_OF_MEMORY.name: "memory", FILE_TOO_LARGE.name: "file"}


def prepare(folder: str) -> Shell:
    """Load all that every submission needs, hidden checks included: their files are off limits."""
    shell = Shell.create(folder)
    plt.switch_backend("module://matplotlib_inline.backend_inline")
    select_figure_formats(shell, {"png"})
    for module in pkgutil.walk_packages(labkit.__path__, "labkit."):
        if not module.name.startswith("labkit.explorers."):
            importlib.import_module(module.name)
    _ = data.forest_split()
    return shell


def move_in(scratch: str) -> None:
    os.chdir(scratch)
    shutil.copytree(data.data_folder(), "labkit/dataset")
    sys.dont_write_bytecode = True
    for name in ("PYTHONPATH", "PYTHONUSERBASE"):
        os.environ.pop(name, None)
    os.environ.update(dict.fromkeys(("HOME", "USERPROFILE", "TMPDIR", "TEMP", "TMP"), scratch))
    tempfile.tempdir = scratch
    # A forked process would otherwise draw the same numbers as every other.
    random.seed()
    np.random.seed()
    builtins.input = _no_input


def _no_input(prompt: object = "") -> NoReturn:
    raise EOFError("nobody can answer input() while a notebook is graded")


def serve(shell: Shell, requests: BinaryIO, replies: BinaryIO, output_mb: float) -> None:
    # Only now that we are confined may an import find one of the student's files.
    sys.path.insert(0, os.getcwd())
    notebook.folder = Path.cwd()
    shell.outputs.room = int(output_mb * MB)
    variables: dict[int, dict[str, Any]] = {}
    pid, loads, dumps = os.getpid(), json.loads, json.dumps
    replies.write(b'{"ready": true}\n')
    replies.flush()
    for line in requests:
        request = loads(line)
        if request["hidden"]:
            # A hidden test runs late, but on the names as they were at its place in the notebook.
            shell.user_ns.update(variables.get(request["cell"], {}))
        reply = _run(shell, request)
        if request["exercise"] and not request["hidden"]:
            variables[request["cell"]] = dict(shell.user_ns)
        if os.getpid() != pid:
            os._exit(0)  # The cell forked, and this is the copy.
        replies.write(dumps(reply | {"token": request["token"]}, default=str).encode() + b"\n")
        replies.flush()


def _run(shell: Shell, request: dict[str, Any]) -> dict[str, Any]:
    outputs, room = shell.outputs, shell.outputs.room
    outputs.start()
    notebook.verdicts.clear()
    is_test = bool(request["exercise"])
    if is_test:
        vars(labkit).pop("check", None)  # In case the student replaced it.
        outputs.room = 0  # Of a test, only the verdicts are kept.
    error, value = shell.run(request["code"], request["only_definitions"])
    with suppress(Exception):
        if value is not None and not is_test:
            display(value)
        if not is_test and plt.get_fignums():
            plt.show()
        plt.close("all")
    if is_test:
        outputs.room = room
    limits = [limit_behind(error), *(LIMIT_OF_MISTAKE.get(v.mistake) for v in notebook.verdicts)]
    limits.append("output" if outputs.was_cut and not is_test else "")
    return {
        "ok": error is None and not (is_test and (value is False or value is np.False_)),
        "limit": next(filter(None, limits), ""),
        "outputs": outputs.items,
        "verdicts": [asdict(verdict) for verdict in notebook.verdicts[:50]],
        "value": float(value) if is_test and type(value) in (int, float, np.float64) else None,
    }


def silence() -> None:
    """What C code and child processes read or write on the standard streams goes nowhere."""
    nowhere = os.open(os.devnull, os.O_RDWR)
    for stream in (0, 1, 2):
        os.dup2(nowhere, stream)
    os.close(nowhere)


def _exit_with(grader: psutil.Process) -> None:
    grader.wait()
    os._exit(0)


if __name__ == "__main__":
    scratch, output_mb, grader = sys.argv[1:]
    threading.Thread(target=_exit_with, args=[psutil.Process(int(grader))], daemon=True).start()
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    silence()
    shell = prepare(os.path.join(scratch, ".ipython"))
    move_in(scratch)
    serve(shell, requests, replies, float(output_mb))
