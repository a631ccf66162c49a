"""Makes the checkout's .venv from pinned versions. It needs nothing but Python itself."""

import hashlib
import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
PYTHON = VENV / "Scripts" / "python.exe" if os.name == "nt" else VENV / "bin" / "python"


def prepare(requirements: str) -> str:
    """Install `requirements` and the project, unless that is done, and return the interpreter."""
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit(f"Ensemble Labs needs Python 3.11 or later. This is {sys.version.split()[0]}.")
    inputs = (ROOT / requirements).read_bytes() + (ROOT / "pyproject.toml").read_bytes()
    digest = hashlib.sha256(inputs + os.fsencode(ROOT)).hexdigest()
    stamp = VENV / f"{requirements}.installed"
    if PYTHON.exists() and stamp.exists() and stamp.read_text() == digest:
        return str(PYTHON)
    print(f"Installing into {VENV}. This takes about a minute, once.", flush=True)
    pip = [str(PYTHON), "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    pip += ["--no-deps", "--no-compile"]  # The pins list all that is wanted.
    steps = [
        [sys.executable, "-m", "venv", str(VENV)],
        [*pip, "--only-binary=:all:", "-r", str(ROOT / requirements)],
        [*pip, "--editable", str(ROOT)],
    ]
    for step in steps:
        if subprocess.call(step):
            sys.exit("Setting up .venv failed, for the reason above. Fix that, and run this again.")
    # pip would compile on one core, and the libraries' own tests too. Some of their files are
    # not meant for this Python, so warnings and failures here mean nothing.
    options = ["-qq", "-j0", "-x", r"site-packages.*\btests\b", str(VENV)]
    subprocess.call([str(PYTHON), "-W", "ignore", "-m", "compileall", *options])
    stamp.write_text(digest)
    return str(PYTHON)
