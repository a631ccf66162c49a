"""Takes from this process, for good, all that student code has no need of. Linux only.

Landlock limits files and signals. It does not cover every socket, nor a file's mode and times,
so seccomp refuses those calls.
"""

import ctypes
import errno
import os
import resource
import signal
import site
import socket
import sys
import sysconfig
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import numpy
import psutil
from py_landlock import AccessFs, Landlock, get_abi_version

from autograder.files import MB
from autograder.paths import PACKAGE, SOLUTIONS
from autograder.sandbox.limits import Limits

SYSTEM = (
    *("/bin", "/lib", "/lib32", "/lib64", "/usr/bin", "/usr/lib", "/usr/lib64", "/usr/local/lib"),
    *(
        "/usr/share",
        "/etc/ld.so.cache",
        "/etc/localtime",
        "/etc/fonts",
        "/dev/urandom",
        "/dev/zero",
    ),
    *("/proc/cpuinfo", "/proc/meminfo", "/proc/stat", "/sys/devices/system/cpu", "/sys/fs/cgroup"),
)
REFUSED = (
    # The network.
    *("socket", "connect", "bind", "io_uring_setup"),
    # Other processes.
    *(
        "ptrace",
        "process_vm_readv",
        "process_vm_writev",
        "pidfd_getfd",
        "setpriority",
        "ioprio_set",
    ),
    *("sched_setaffinity", "sched_setscheduler", "sched_setparam", "sched_setattr"),
    # Changing a file without opening it.
    "truncate",
    # Memory that no limit counts, or that outlives the process.
    *("memfd_create", "shmget", "shmat", "shmctl", "msgget", "msgsnd", "msgrcv", "msgctl"),
    *("semget", "semop", "semctl", "mq_open", "mq_unlink"),
    # The rest of the kernel.
    *("keyctl", "add_key", "request_key", "unshare", "setns", "bpf", "perf_event_open"),
)
# Landlock cannot tell whose file these would change. They pretend to work, as copying needs them.
IGNORED = (
    *("chmod", "fchmod", "fchmodat", "fchmodat2", "chown", "fchown", "lchown", "fchownat"),
    *("utime", "utimes", "utimensat", "futimesat"),
    *("setxattr", "lsetxattr", "fsetxattr", "setxattrat"),
    *("removexattr", "lremovexattr", "fremovexattr", "removexattrat"),
    # So that whatever is started stays in the group that we later kill.
    *("setsid", "setpgid"),
)
SIGNALS = ("kill", "tkill", "tgkill", "rt_sigqueueinfo", "rt_tgsigqueueinfo", "pidfd_send_signal")
# Calls too new for some versions of libseccomp to name. They have one number on every processor.
NUMBERS = {"fchmodat2": 452, "setxattrat": 463, "removexattrat": 466}
SIGNALS_SCOPED_FROM_ABI = 6
PR_SET_PDEATHSIG, CAPABILITY_VERSION = 1, 0x20080522

READ_FILE = AccessFs.READ_FILE | AccessFs.EXECUTE
LIBC = ctypes.CDLL(None, use_errno=True)


@cache
def what_is_missing() -> str:
    """Why this system cannot contain code, or nothing if it can."""
    try:
        get_abi_version()
    except Exception:
        return "this Linux kernel has no Landlock, or has it switched off"
    try:
        import pyseccomp  # noqa: F401
    except (RuntimeError, OSError):
        return "the system library libseccomp is not installed"
    return ""


@cache
def readable(secrets: tuple[str, ...], labkit: str) -> list[tuple[Path, AccessFs]]:
    """The system's and Python's libraries and the lab's labkit, with the secrets cut out."""
    hidden = [p.resolve() for p in (*map(Path, secrets), PACKAGE, SOLUTIONS.parent, Path.home())]
    # Other Pythons under the folders below may have their own copy of this package.
    for prefix in (sys.base_prefix, "/usr", "/usr/local"):
        hidden += Path(prefix).resolve().glob("lib/python*/*-packages/autograder")
    packages = [*site.getsitepackages(), str(Path(numpy.__file__).parents[1])]
    packages += [site.getusersitepackages()] if site.ENABLE_USER_SITE else []
    python = [
        Path(p, part)
        for p in (sys.prefix, sys.base_prefix)
        for part in ("lib", "bin", "pyvenv.cfg")
    ]
    ours = [labkit, sysconfig.get_path("stdlib")]
    roots = {Path(str(root)).resolve() for root in (*SYSTEM, *packages, *python, *ours)}
    rules = {rule for root in roots if root.exists() for rule in _around(root, hidden)}
    # Python lists a folder to import from it. This shows names within it, but no contents.
    return [*rules, *((Path(p), AccessFs.READ_DIR) for p in packages if os.path.isdir(p))]


def _around(path: Path, hidden: list[Path]) -> Iterator[tuple[Path, AccessFs]]:
    if path in hidden or path.is_symlink():
        return
    if any(secret.is_relative_to(path) for secret in hidden):
        for child in path.iterdir():
            yield from _around(child, hidden)
    else:
        yield path, READ_FILE | AccessFs.READ_DIR if path.is_dir() else READ_FILE


def restrain(limits: Limits) -> None:
    """The limits, which hold whether or not the code is contained."""
    LIBC.prctl(PR_SET_PDEATHSIG, signal.SIGKILL)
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


def contain(scratch: str, rules: list[tuple[Path, AccessFs]]) -> None:
    ruleset = Landlock(strict=False).allow_read_write(scratch).allow_read("/proc/self")
    ruleset.add_path_rule(scratch, access=AccessFs.REFER)
    ruleset.add_path_rule(
        os.devnull, access=AccessFs.READ_FILE | AccessFs.WRITE_FILE | AccessFs.TRUNCATE
    )
    for path, access in rules:
        ruleset.add_path_rule(path, access=access)
    ruleset.apply()
    _refuse_calls(scoped_signals=ruleset.abi_version >= SIGNALS_SCOPED_FROM_ABI)
    # Without this, code that is graded by root could lift its own limits.
    if LIBC.capset((ctypes.c_uint32 * 2)(CAPABILITY_VERSION, 0), (ctypes.c_uint32 * 6)()):
        raise OSError(ctypes.get_errno(), "could not give up capabilities")


def _refuse_calls(scoped_signals: bool) -> None:
    import pyseccomp as seccomp

    calls, refuse = seccomp.SyscallFilter(seccomp.ALLOW), seccomp.ERRNO(errno.EPERM)
    for name in REFUSED:
        calls.add_rule(refuse, NUMBERS.get(name, name))
    calls.add_rule(refuse, "prlimit64", seccomp.Arg(0, seccomp.NE, 0))
    # Either end of a datagram pair could send to any local address.
    for kind in (socket.SOCK_DGRAM, socket.SOCK_RAW):
        calls.add_rule(refuse, "socketpair", seccomp.Arg(1, seccomp.MASKED_EQ, 0xF, kind))
    for name in IGNORED:
        calls.add_rule(seccomp.ERRNO(0), NUMBERS.get(name, name))
    for name in () if scoped_signals else SIGNALS:
        calls.add_rule(refuse, name, seccomp.Arg(0, seccomp.NE, os.getpid()))
    calls.load()
