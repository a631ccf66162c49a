"""A judge: the process that holds a lab's checks, and never runs student code.

On Linux this module is run once, as a fork server with the libraries loaded, and each judge is a
fork of that. Elsewhere each judge is started as an ordinary program.
"""

import gc
import os
import pickle
import socket
import sys
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import IO, Any

from autograder.errors import UserError
from autograder.files import write_files
from autograder.judging.attempts import judge_submission
from autograder.judging.examiner import Examiner
from autograder.judging.job import Job, Report
from autograder.judging.run import Context
from autograder.sandbox import forks, preload
from autograder.sandbox.launcher import as_spawned
from autograder.sandbox.nursery import Nursery

UNCONTAINED = """Student code cannot be contained here, because {reason}. No code was run.
Grade on Linux 5.13 or later with Landlock and libseccomp. A virtual machine will do.
To run students' code regardless, with all your rights, add this to nbgrader_config.py:
    c.Grading.allow_uncontained = True"""


def work(
    root: Path, reader: IO[bytes], writer: IO[bytes], open_nursery: Callable[[Path, str], Nursery]
) -> None:
    """Serve the grader, which is trusted. It sends labkit, then the checks, then jobs."""

    def reply(message: Any) -> None:
        pickle.dump(message, writer)
        writer.flush()

    sys.dont_write_bytecode = True
    public, secret, scratch = root / "public", root / "secret", root / "scratch"
    scratch.mkdir()
    if labkit := pickle.load(reader):
        write_files(public, labkit)
        preload.load_labkit(str(public))
    nursery = open_nursery(scratch, str(public) if labkit else "")
    reply(None)  # Only now may anything secret come, as the kernels' parent has been forked.
    secret.mkdir(mode=0o700)
    write_files(secret, pickle.load(reader))
    examiner = Examiner(secret) if labkit else None
    gc.freeze()
    while True:
        job = pickle.load(reader)
        try:
            reply(_judge(replace(job, secrets=[*job.secrets, str(secret)]), nursery, examiner))
        except Exception as error:
            reply(error)


def _judge(job: Job, nursery: Nursery, examiner: Examiner | None) -> Report:
    if nursery.what_is_missing and not job.allow_uncontained:
        raise UserError(UNCONTAINED.format(reason=nursery.what_is_missing))
    return judge_submission(Context(job, nursery, examiner))


def _as_forked(request: dict[str, Any], channel: socket.socket) -> None:
    streams = channel.makefile("rb"), channel.makefile("wb")
    work(Path(request["root"]), *streams, partial(Nursery.forking, closing=channel))


def main() -> None:
    if sys.argv[1] == "--fork-server":
        control, root = socket.socket(fileno=int(sys.argv[2])), sys.argv[3]
        preload.load_libraries(os.path.join(root, "ipython"))
        forks.serve(control, root, lambda request: partial(_as_forked, request))
    request, reader, writer = as_spawned()
    work(Path(request["root"]), reader, writer, Nursery.spawning)


if __name__ == "__main__":
    main()
