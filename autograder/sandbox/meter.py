"""Measures what a kernel and the processes that it starts are using."""

import glob
import os
import sys
import time
from contextlib import suppress

import psutil

from autograder.files import MB
from autograder.sandbox.limits import Limits

# Where we cannot tell sleeping from waiting for a core, this share of the clock always counts.
LEAST_CHARGE = 0.02 if sys.platform == "linux" else 0.25
MOST_FILES = 10_000
# A kernel that may not signal a process of its own asks for it, by a folder of this name.
SIGNAL_NOTE = ".signal"


class Meter:
    def __init__(self, pid: int, scratch: str, limits: Limits) -> None:
        self.kernel, self.scratch, self.limits = psutil.Process(pid), scratch, limits
        self.idle_memory, self.idle_disk = self.kernel.memory_info().rss, self._disk()
        self.clock, self.cpu = time.monotonic(), self._cpu([self.kernel])

    def is_dead(self) -> bool:
        with suppress(psutil.Error):
            return self.kernel.status() == psutil.STATUS_ZOMBIE
        return True

    def family(self) -> list[psutil.Process]:
        """The kernel and all that it started, also those whose parent has gone."""
        found = [self.kernel]
        if sys.platform != "linux":
            with suppress(psutil.Error):
                found += self.kernel.children(recursive=True)
            return found
        for pid in psutil.pids():
            with suppress(OSError, psutil.Error):
                if pid != self.kernel.pid and os.getsid(pid) == self.kernel.pid:
                    process = psutil.Process(pid)
                    found += [process] if process.status() != psutil.STATUS_ZOMBIE else []
        return found

    def pass_on_signals(self, family: list[psutil.Process]) -> None:
        members = {str(process.pid): process for process in family}
        for note in glob.glob(f"{SIGNAL_NOTE} * *", root_dir=self.scratch):
            with suppress(OSError, ValueError, KeyError, OverflowError, psutil.Error):
                os.rmdir(os.path.join(self.scratch, note))
                _, pid, number = note.split()
                members[pid].send_signal(int(number))

    def charge(self, family: list[psutil.Process]) -> float:
        """Seconds spent computing or sleeping since the last call. Waiting for a core is free."""
        clock, cpu = time.monotonic(), self._cpu(family)
        waited, computed = clock - self.clock, cpu - self.cpu
        self.clock, self.cpu = clock, cpu
        return max(computed, waited * (LEAST_CHARGE if _any_runnable(family) else 1))

    def exceeded(self, family: list[psutil.Process]) -> str:
        if len(family) > self.limits.processes:
            return "processes"
        memory = 0
        for process in family:
            with suppress(psutil.Error):
                memory += max(0, process.memory_info().rss - self.idle_memory)
        return "memory" if memory > self.limits.memory_mb * MB else self.exceeded_disk()

    def exceeded_disk(self) -> str:
        return "disk" if self._disk() - self.idle_disk > self.limits.disk_mb * MB else ""

    def _cpu(self, family: list[psutil.Process]) -> float:
        seconds = 0.0
        for process in family:
            with suppress(psutil.Error):
                seconds += sum(process.cpu_times()[:4])
        return seconds

    def _disk(self) -> float:
        size, count, folders = 0, 0, [self.scratch]
        while folders and count <= MOST_FILES:
            with suppress(OSError), os.scandir(folders.pop()) as entries:
                for entry in entries:
                    size, count = size + entry.stat(follow_symlinks=False).st_size, count + 1
                    folders += [entry.path] if entry.is_dir(follow_symlinks=False) else []
        return size if count <= MOST_FILES else float("inf")


def _any_runnable(family: list[psutil.Process]) -> bool:
    for process in family:
        with suppress(psutil.Error):
            ids = [t.id for t in process.threads()] if sys.platform == "linux" else [process.pid]
            busy = (psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP)
            if any(psutil.Process(id).status() in busy for id in ids):
                return True
    return False
