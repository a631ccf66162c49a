"""Works out which LMS a download came from, and whose each file is."""

import os
import re
from collections.abc import Callable
from dataclasses import dataclass

from autograder.course.upload import Upload
from autograder.lms.archive import Entry
from autograder.submission.reading import is_notebook

MOODLE = re.compile(
    r"(?P<prefix>(?P<name>.*?)_(?P<id>\d+)_assignsubmission_(?P<kind>[a-z]+)_?)(?P<file>.*)"
)
CANVAS_ANONYMOUS = re.compile(
    r"(?P<prefix>(?P<name>)(?P<late>LATE_)?anon_(?P<id>[A-Za-z0-9]+)_(?P<order>\d+)_)(?P<file>.+)"
)
CANVAS = re.compile(
    r"(?P<prefix>(?P<name>.*?)_(?P<late>LATE_)?(?P<id>\d+)_(?P<order>\d+)_)(?P<file>.+)"
)
RESUBMITTED = re.compile(r"-\d+(?=\.(?:ipynb|py|zip)$)")
# nbgrader puts ids into file patterns and paths.
UNFIT_FOR_ID = re.compile(r'[*?\[\]+:"<>|\x00-\x1f]|^\s|[\s.]$')


@dataclass
class Placed:
    student: str
    name: str
    path: tuple[str, ...]
    upload: Upload


# Gives a file's place, or the reason why it has none.
Layout = Callable[[Entry, tuple[str, ...]], Placed | str]


def recognise(entries: list[Entry], lab: str) -> tuple[str, Layout, int]:
    """The layout's name, its reader, and how many folders wrap the whole download."""
    shared = os.path.commonprefix([entry.parts[:-1] for entry in entries])
    for depth in range(len(shared) + 1):
        if any(MOODLE.match(entry.parts[depth]) for entry in entries):
            return "Moodle", _moodle, depth
    depth = len(shared)
    loose = [entry.parts[depth] for entry in entries if len(entry.parts) == depth + 1]
    if any(CANVAS.match(name) or CANVAS_ANONYMOUS.match(name) for name in loose):
        return "Canvas", _canvas, depth
    # With one student, the folders that all files share include the student's own.
    if lab in shared[1:]:
        depth = shared.index(lab, 1) - 1
    elif (
        len(loose) == len(entries)
        or f"{lab}.ipynb" in loose
        and not _has_deeper_notebook(entries, depth)
    ):
        depth = max(depth - 1, 0)
    return "one folder for each student", _plain, depth


def _has_deeper_notebook(entries: list[Entry], depth: int) -> bool:
    return any(is_notebook(entry.name) and len(entry.parts) > depth + 1 for entry in entries)


def _moodle(entry: Entry, parts: tuple[str, ...]) -> Placed | str:
    if not (found := MOODLE.match(parts[0])):
        return "its name has no Moodle participant id"
    if found["kind"] != "file":
        return f"it is Moodle's {found['kind']}, not an uploaded file"
    path = tuple(filter(None, (found["file"], *parts[1:])))
    if not path or path[0] in (".", ".."):
        return "it has no file name"
    name = "" if found["name"] == "Participant" else found["name"]
    prefix = found["prefix"] + ("" if found["file"] else "/")
    return Placed(found["id"], name, path, Upload("Moodle", entry.modified, prefix))


def _canvas(entry: Entry, parts: tuple[str, ...]) -> Placed | str:
    found = CANVAS_ANONYMOUS.match(parts[0]) or CANVAS.match(parts[0])
    if not found or found["file"] in (".", ".."):
        return "its name has no Canvas user id and attachment id"
    upload = Upload("Canvas", int(found["order"]), found["prefix"], bool(found["late"]))
    return Placed(
        found["id"], found["name"], (RESUBMITTED.sub("", found["file"]), *parts[1:]), upload
    )


def _plain(entry: Entry, parts: tuple[str, ...]) -> Placed | str:
    if len(parts) < 2:
        return "it is in no student's folder"
    if UNFIT_FOR_ID.search(parts[0]):
        return "its folder's name cannot be a student id: look for * ? [ ] + : or an outer space"
    return Placed(parts[0], "", parts[1:], Upload("", entry.modified))
