"""Set up .venv if need be, then run lint, types and tests. Any arguments go to pytest."""

import subprocess
import sys

from environment import ROOT, prepare

if __name__ == "__main__":
    python = prepare("requirements-dev.txt")
    pytest = ["pytest", "-q", "--numprocesses=auto", "--maxprocesses=4", *sys.argv[1:]]
    for tool in (["ruff", "check", "."], ["ruff", "format", "--check", "."], ["mypy"], pytest):
        if status := subprocess.call([python, "-m", *tool], cwd=ROOT):
            sys.exit(status)
