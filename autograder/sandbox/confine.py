"""Takes from this process, for good, all that student code has no need of. Linux only.

Files and other processes are kept out of reach by Landlock, or else by a jail. Under either,
seccomp refuses the network and the calls that would get around them.
"""

import ctypes
import os
import resource
import signal
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import psutil

from autograder.files import MB
from autograder.sandbox import jail, landlock, processes, syscalls
from autograder.sandbox.landlock import Landlock
from autograder.sandbox.limits import Limits

PR_SET_PDEATHSIG, PR_SET_NO_NEW_PRIVS, CAPABILITY_VERSION = 1, 38, 0x20080522
# CHOWN, DAC_OVERRIDE, FOWNER, KILL, SETGID, SETUID and SYS_CHROOT. Docker gives root all of them.
JAILER_CAPABILITIES = sum(1 << number for number in (0, 1, 3, 5, 6, 7, 18))

LIBC = ctypes.CDLL(None, use_errno=True)


@dataclass(frozen=True)
class Method:
    """How kernels are contained on this system, or else `what_is_missing` for that."""

    landlock: Landlock | None = None
    is_jail: bool = False
    what_is_missing: str = ""

    @classmethod
    def best(cls) -> "Method":
        if not syscalls.has_libseccomp():
            return cls(what_is_missing="the system library libseccomp is not installed")
        if found := Landlock.newest():
            return cls(landlock=found)
        held = (ctypes.c_uint32 * 6)()
        LIBC.capget(_this_process(), held)
        if held[0] & JAILER_CAPABILITIES == JAILER_CAPABILITIES:
            return cls(is_jail=True)
        return cls(what_is_missing="this Linux has no Landlock, and grading lacks root's rights")

    def prepare(self, request: dict[str, Any]) -> Callable[[], None]:
        """Do in the nursery all that can be done once. What this returns confines a kernel."""
        limits, scratch = Limits(**request["limits"]), request["scratch"]
        if self.what_is_missing:
            return lambda: _restrain(limits)
        leaks_signals = bool(self.landlock and not self.landlock.keeps_signals_in)
        calls = syscalls.compiled(refuse_signals=leaks_signals)
        secrets = tuple(request["secrets"])
        rules = landlock.readable(secrets, request["labkit"]) if self.landlock else []

        def confine() -> None:
            _restrain(limits)
            _require(LIBC.prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0))
            if self.landlock:
                self.landlock.enter(scratch, rules)
            else:
                jail.enter(scratch, request["user"])
                _end_with_parent()  # A change of user undoes it.
            if leaks_signals:
                processes.signal_through_the_judge(scratch)
            syscalls.load(calls)
            # Without this, code that is graded by root could lift its own limits.
            _require(LIBC.capset(_this_process(), (ctypes.c_uint32 * 6)()))

        return confine


def _restrain(limits: Limits) -> None:
    """The limits, which hold whether or not the code is contained."""
    _end_with_parent()
    # If the machine or the container runs out of memory, this is what dies, and not its judge.
    with suppress(OSError):
        Path("/proc/self/oom_score_adj").write_bytes(b"1000")
    sizes = {
        resource.RLIMIT_AS: psutil.Process().memory_info().vms + limits.memory_mb * MB,
        resource.RLIMIT_FSIZE: limits.file_mb * MB,
        resource.RLIMIT_NOFILE: 256,
        resource.RLIMIT_CORE: 0,
    }
    for kind, size in sizes.items():
        ceiling = resource.getrlimit(kind)[1]
        size = size if ceiling == resource.RLIM_INFINITY else min(size, ceiling)
        resource.setrlimit(kind, (size, size))
    processes.keep_private()


def _end_with_parent() -> None:
    LIBC.prctl(PR_SET_PDEATHSIG, signal.SIGKILL)


def _this_process() -> ctypes.Array:
    return (ctypes.c_uint32 * 2)(CAPABILITY_VERSION, 0)


def _require(status: int) -> None:
    if status:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
