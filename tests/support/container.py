"""A stand-in for a container engine: a fresh Debian, with Docker's rights and with no Landlock.

It needs root, debootstrap and overlayfs. Every mount is in a namespace of its own.
"""

import ctypes
import errno
import json
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

CLONE = Path(__file__).parents[2]
# What is slow to fetch is kept here from one run to the next.
DOWNLOADS = Path(os.environ.get("PLATFORM_DOWNLOADS", CLONE / "build/platforms"))
DOCKER_CAPABILITIES = (0, 1, 3, 4, 5, 6, 7, 8, 10, 13, 18, 27, 29, 31)
PR_CAPBSET_DROP = 24
# A network that inspects TLS needs its own certificates in the new root too.
CERTIFICATES = "usr/local/share/ca-certificates"
TRUST = ("SSL_CERT_FILE", "PIP_CERT", "NODE_EXTRA_CA_CERTS")
CPU_GROUPS = Path("/sys/fs/cgroup/cpu")


@dataclass
class Ran:
    status: int
    said: str
    seconds: float
    peak_mb: float


def copy_context(to):
    """Copy what the package is built from."""
    for line in (CLONE / ".dockerignore").read_text().splitlines():
        if line.startswith("!"):
            (to / line[1:]).parent.mkdir(parents=True, exist_ok=True)
            copy = shutil.copytree if (CLONE / line[1:]).is_dir() else shutil.copy
            copy(CLONE / line[1:], to / line[1:])


def debian():
    if not (root := DOWNLOADS / "base").exists():
        partial = root.with_suffix(".partial")
        partial.mkdir(parents=True)
        options = ["--variant=minbase", "--include=ca-certificates,python3"]
        subprocess.run(["debootstrap", *options, "bookworm", partial], check=True)
        partial.rename(root)
    return root


class Image:
    """Layers, the newest first. `build` adds one, and `run` throws its own away."""

    has_landlock = False

    def __init__(self, folder):
        self.folder, self.layers = folder, [debian()]
        self.environment = {"PATH": "/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin", "HOME": "/root"}
        shutil.copytree(f"/{CERTIFICATES}", self.new_layer() / CERTIFICATES)
        self.build("update-ca-certificates")

    def new_layer(self):
        self.layers.insert(0, self._new_folder())
        return self.layers[0]

    def build(self, command):
        trust = {name: os.environ[name] for name in TRUST if name in os.environ}
        ran = self._run(command, upper := self._new_folder(), environment=trust)
        assert ran.status == 0, ran.said
        self.layers.insert(0, upper)

    def run(self, command, **options):
        try:
            return self._run(command, upper := self._new_folder(), **options)
        finally:
            shutil.rmtree(upper)

    def _new_folder(self):
        (folder := Path(tempfile.mkdtemp(dir=self.folder))).chmod(0o755)
        return folder

    def _run(
        self, command, upper, *, environment=(), shared=(), offline=False, cores=0, memory_mb=0
    ):
        """`cores` is enforced. `memory_mb` is shown as the limit, and the peak is measured."""
        root, work, quote = self._new_folder(), self._new_folder(), shlex.quote
        lower = ":".join(map(str, self.layers))
        steps = [
            f"mount -t overlay overlay -o lowerdir={lower},upperdir={upper},workdir={work} {root}",
            f"cd {root}; mount -t proc proc proc; mount -t tmpfs tmpfs sys; mkdir -p sys/fs/cgroup",
            f"echo {memory_mb * 2**20 or 'max'} > sys/fs/cgroup/memory.max",
            "mkdir -p dev/shm; mount -t tmpfs tmpfs dev/shm; cp /etc/resolv.conf /etc/hosts etc",
            *(f"mkdir -p .{to}; mount --bind {quote(str(at))} .{to}" for at, to in shared),
        ]
        inside = json.dumps(
            [str(root), command, self.environment | dict(environment), self.has_landlock]
        )
        script = "; ".join([*steps, f"exec {sys.executable} {__file__} {quote(inside)}"])
        spaces = ["--mount", "--pid", "--fork", "--kill-child", *["--net"] * offline]
        with _cpu_quota(cores) as join, tempfile.TemporaryFile("w+") as log:
            start, peak = time.monotonic(), 0
            process = psutil.Popen(
                ["unshare", *spaces, "sh", "-ec", script], stdout=log, stderr=log, preexec_fn=join
            )
            while process.poll() is None:
                peak = max(peak, _memory(process) if memory_mb else 0)
                time.sleep(0.2)
            log.seek(0)
            return Ran(process.returncode, log.read(), time.monotonic() - start, peak / 2**20)


def _memory(process):
    total = 0
    with suppress(psutil.Error):
        for one in process.children(recursive=True):
            with suppress(psutil.Error):
                total += one.memory_full_info().pss
    return total


@contextmanager
def _cpu_quota(cores):
    """Yields what a new process calls to come under it. It needs version 1 of control groups."""
    if not cores:
        yield None
        return
    group = Path(tempfile.mkdtemp(prefix="ensemble-labs-", dir=CPU_GROUPS))
    try:
        period = int((group / "cpu.cfs_period_us").read_text())
        (group / "cpu.cfs_quota_us").write_text(str(int(cores * period)))
        yield lambda: (group / "cgroup.procs").write_text("0")
    finally:
        group.rmdir()


def _enter(root, command, environment, has_landlock):
    import pyseccomp

    calls = pyseccomp.SyscallFilter(pyseccomp.ALLOW)
    calls.set_attr(pyseccomp.Attr.CTL_NNP, 0)
    calls.add_rule(pyseccomp.ERRNO(errno.ENOSYS), "landlock_create_ruleset")
    if not has_landlock:
        calls.load()
    libc = ctypes.CDLL(None)
    for capability in set(range(64)) - set(DOCKER_CAPABILITIES):
        libc.prctl(PR_CAPBSET_DROP, capability, 0, 0, 0)
    os.chroot(root)
    os.chdir("/")
    os.execve("/bin/sh", ["sh", "-ec", command], environment)


if __name__ == "__main__":
    _enter(*json.loads(sys.argv[1]))
