"""Set up .venv if need be, and run `ensemble-labs` with these arguments (default: start)."""

import os
import subprocess
import sys

from environment import prepare

if __name__ == "__main__":
    command = [prepare("requirements.txt"), "-P", "-m", "autograder", *(sys.argv[1:] or ["start"])]
    if os.name == "posix":
        os.execv(command[0], command)  # So that Ctrl-C reaches the command alone.
    sys.exit(subprocess.call(command))
