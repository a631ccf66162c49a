"""Tells from an error whether the grader, and not the code, may be at fault."""

import errno
import socket
import traceback
from collections.abc import Iterator

# A name that something further down may define.
UNDEFINED = "undefined"
# Things that the student's own machine may have had, and what an instructor is told of each.
CAUSES = {
    "package": "importing {}, which the grader does not have",
    "refused": "containment refused it {}",
    "file": "looking for {}, which was not handed in",
}


def trouble_behind(error: BaseException) -> list[str] | None:
    """A kind of trouble, and what it was about."""
    for one in _chain(error):
        if isinstance(one, ModuleNotFoundError):
            return ["package", str(one.name or "a package")]
        if isinstance(one, socket.gaierror):
            return ["refused", "the network"]
        if isinstance(one, EOFError) and _passed_through(one, "multiprocessing.managers"):
            return ["refused", "the socket that a multiprocessing manager needs"]
        if isinstance(one, PermissionError):
            return ["refused", str(one.filename or "the network or a system call")]
        if isinstance(one, OSError) and one.errno == errno.EXDEV:  # Before Linux 5.19.
            return ["refused", "a move between folders"]
        if isinstance(one, FileNotFoundError):
            return ["file", str(one.filename or "a file")]
    is_undefined = isinstance(error, NameError | AttributeError | ImportError)
    return [UNDEFINED, ""] if is_undefined else None


def _passed_through(error: BaseException, module: str) -> bool:
    frames = traceback.walk_tb(error.__traceback__)
    return any(frame.f_globals.get("__name__") == module for frame, _ in frames)


def _chain(error: BaseException) -> Iterator[BaseException]:
    """Libraries wrap the error that tells the cause, as `URLError` does."""
    link: BaseException | None = error
    for _ in range(10):
        if link is not None:
            yield link
            link = link.__cause__ or link.__context__


def limit_behind(error: BaseException | None) -> str:
    if isinstance(error, MemoryError):
        return "memory"
    return "file" if isinstance(error, OSError) and error.errno == errno.EFBIG else ""
