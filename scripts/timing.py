"""Measures what a command costs, for the benchmarks."""

import compileall
import os
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import psutil

from autograder.commands.grade import NEEDS_ATTENTION


class Cost(NamedTuple):
    """`own_cpu` and `peak_mb` are the command's own process. `cpu` includes all that it starts."""

    seconds: float
    cpu: float
    own_cpu: float
    peak_mb: float


def compile_checkout(checkout: Path) -> None:
    """Compile our code, as installing it would, so that no command is timed doing that."""
    for package in ("autograder", "notebooks/labkit"):
        compileall.compile_dir(checkout / package, quiet=1)


def cost_of(command: list[str], folder: Path) -> Cost:
    """Run a command, and return its cost. Some sample answers are meant to need attention."""
    start, before, own_cpu, peak = time.perf_counter(), sum(os.times()[2:4]), 0, 0
    with tempfile.TemporaryFile("w+") as output:
        process = psutil.Popen(command, cwd=folder, stdout=output, stderr=output)
        while process.poll() is None:
            own_cpu, peak = sum(process.cpu_times()[:2]), max(peak, process.memory_info().rss)
            time.sleep(0.05)
        if process.returncode not in (0, NEEDS_ATTENTION):
            output.seek(0)
            sys.exit(f"`{' '.join(command)}` failed:\n{output.read()}")
    return Cost(time.perf_counter() - start, sum(os.times()[2:4]) - before, own_cpu, peak / 2**20)
