"""Lets `multiprocessing` work when contained, where it has no /dev/shm and no sockets.

/dev/shm is shared by the whole machine, so it would be a way from one submission to another.
"""

import ctypes
import mmap
import multiprocessing.context
import multiprocessing.heap
import multiprocessing.synchronize
import os
from types import SimpleNamespace
from typing import Any

from autograder.sandbox.meter import SIGNAL_NOTE

# A pool starts a worker for each core, which on a large server would pass the limit on processes.
MOST_CORES = 4
SEMAPHORE_BYTES = 64

_named: Any = multiprocessing.synchronize._multiprocessing.SemLock  # type: ignore[attr-defined]
_memory: list[mmap.mmap] = []


def _unnamed(kind: int, value: int, most: int, name: str, unlink: bool) -> Any:
    """A semaphore in memory that only this process and its forks share."""
    _memory.append(shared := mmap.mmap(-1, SEMAPHORE_BYTES))
    address = ctypes.addressof(ctypes.c_char.from_buffer(shared))
    ctypes.CDLL(None).sem_init(ctypes.c_void_p(address), 1, value)
    return _named._rebuild(address, kind, most, None)


def keep_private() -> None:
    library: Any = multiprocessing
    library.synchronize._multiprocessing = SimpleNamespace(SemLock=_unnamed)
    library.heap.Arena._dir_candidates = []
    # Only a fork inherits such a semaphore, and a fork can do all that a fresh process can.
    ways = library.context._concrete_contexts
    ways.update(dict.fromkeys(ways, ways["fork"]))
    library.context._default_context._default_context = ways["fork"]
    cores = min(os.cpu_count() or 1, MOST_CORES)
    os.cpu_count = os.process_cpu_count = lambda: cores  # type: ignore[attr-defined]


def signal_through_the_judge(scratch: str) -> None:
    """Before Linux 6.12 a kernel may signal only itself, but a pool must stop its workers."""
    directly = os.kill

    def kill(pid: int, number: int, /) -> None:
        try:
            directly(pid, number)
        except PermissionError:
            if pid <= 0 or os.getsid(pid) != os.getsid(0):
                raise
            os.makedirs(os.path.join(scratch, f"{SIGNAL_NOTE} {pid} {number:d}"), exist_ok=True)

    os.kill = kill
