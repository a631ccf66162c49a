"""One student's files out of a download: zips unpacked, and each attempt laid over the last."""

import os
from collections.abc import Callable
from itertools import groupby
from pathlib import PurePosixPath

from autograder.files import MB
from autograder.lms.archive import UNREADABLE, Entry, inner_entries
from autograder.lms.system import Placed
from autograder.submission.reading import EXCHANGE_FILES, MOST_BYTES, MOST_FILES, is_notebook

TOO_LARGE = f"it is over the limit of {MOST_BYTES // MB} MB or {MOST_FILES} files for one student"
NOT_IMPORTED, SUPERSEDED = " (not imported)", ".superseded/"

Files = dict[str, bytes]
# Takes a name, and why it was not placed.
Skip = Callable[[str, str], None]


def gather(placed: list[Placed], notebooks: set[str], skip: Skip) -> tuple[Files, str]:
    """The files, and the time of the last attempt that changed them. `notebooks` are the lab's."""
    files: Files = {}
    handed_in = ""
    for clock, attempt in groupby(placed, key=lambda one: one.upload.clock):
        new = _attempt(list(attempt), skip)
        if any(files.get(name) != content for name, content in new.items()):
            handed_in = clock
            for name in [name for name in files if _is_outdated(name, new, notebooks)]:
                _put_aside(name, files)
            files |= new
    return files, handed_in


def _is_outdated(name: str, new: Files, notebooks: set[str]) -> bool:
    """A later notebook replaces an earlier one under any name, but a helper file stays."""
    if name in new or name.startswith(SUPERSEDED):
        return not name.startswith(SUPERSEDED)
    is_another_part = name in notebooks and len(notebooks) > 1
    return _is_work(name) and any(map(_is_work, new)) and not is_another_part


def _is_work(name: str) -> bool:
    return is_notebook(name.removesuffix(NOT_IMPORTED)) or name.endswith(f".zip{NOT_IMPORTED}")


def _put_aside(name: str, files: Files) -> None:
    kept = sum(path.startswith(SUPERSEDED) for path in files)
    files[f"{SUPERSEDED}{kept + 1}/{name}"] = files.pop(name)


def _attempt(placed: list[Placed], skip: Skip) -> Files:
    """Of two files with one name, the later counts."""
    files: Files = {}
    for one in placed:
        name = "/".join(one.path)
        try:
            _require_room([one.entry], files)
            found = {name: one.entry.read()}
            if name.lower().endswith(".zip") and len(one.path) == 1:
                found = _unzip(found[name], files, one.entry.name, skip) or found
        except UNREADABLE as error:
            skip(one.entry.name, str(error))
            # A note in its place makes `grade` list the student as needing attention.
            found = {name + NOT_IMPORTED: f"{error}\n".encode()}
        for path, content in found.items():
            if files.get(path, content) != content:
                why = "a later upload has that name, and is graded in its place"
                skip(f"{path} of {one.upload.key}", why)
                _put_aside(path, files)
            files[path] = content
    # Through an LMS, a timestamp.txt could only be the student's own.
    unwanted = EXCHANGE_FILES if placed[0].upload.lms else ()
    return {name: data for name, data in _flatten(files).items() if name not in unwanted}


def _require_room(entries: list[Entry], files: Files) -> None:
    size = sum(entry.size for entry in entries) + sum(map(len, files.values()))
    if size > MOST_BYTES or len(entries) + len(files) > MOST_FILES:
        raise ValueError(TOO_LARGE)


def _unzip(content: bytes, files: Files, origin: str, skip: Skip) -> Files:
    entries = [entry for entry in inner_entries(content) if not entry.is_clutter()]
    _require_room(entries, files)
    for entry in entries:
        if entry.fault():
            skip(f"{entry.name} in {origin}", entry.fault())
    return _flatten({entry.name: entry.read() for entry in entries if not entry.fault()})


def _flatten(files: Files) -> Files:
    """Lift the notebook's folder to the top, which is the only place where nbgrader looks."""
    folders = [
        PurePosixPath(name).parts[:-1] for name in files if is_notebook(name) and name[0] != "."
    ]
    prefix = "".join(f"{part}/" for part in os.path.commonprefix(folders))
    lifted = {name.removeprefix(prefix): content for name, content in files.items()}
    return lifted if len(lifted) == len(files) else files
