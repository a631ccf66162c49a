"""Gathers one student's files from a download, and writes them into submitted/ if they are new.

Zips are unpacked, and each attempt is laid over the last. What they replace moves to replaced/.
"""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from itertools import groupby
from pathlib import Path, PurePosixPath
from typing import Literal

from autograder.course.course import Assignment
from autograder.course.upload import NOTE, Listing, Upload, in_utc
from autograder.files import MB, new_folder, write_files, write_whole
from autograder.lms.archive import UNREADABLE, Entry, inner_entries, shared_start
from autograder.lms.system import Placed
from autograder.submission.reading import (
    EXCHANGE_FILES,
    MOST_BYTES,
    MOST_FILES,
    Unusable,
    digest,
    is_clutter,
    is_notebook,
    read_folder,
)

TOO_LARGE = f"it is over the limit of {MOST_BYTES // MB} MB or {MOST_FILES} files for one student"
NOT_IMPORTED, SUPERSEDED = " (not imported)", ".superseded/"

Files = dict[str, bytes]
# Takes a name, and why it was not placed.
Skip = Callable[[str, str], None]


def gather(placed: list[Placed], notebooks: set[str], skip: Skip) -> tuple[Files, str]:
    """Return the files, and when an attempt last changed them. `notebooks` are the lab's."""
    files: Files = {}
    handed_in = ""
    for clock, attempt in groupby(placed, key=lambda file: file.upload.clock):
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
    for file in placed:
        name = "/".join(file.path)
        try:
            _require_room([file.entry], files)
            found = {name: file.entry.read()}
            if name.lower().endswith(".zip") and len(file.path) == 1:
                found = _unzip(found[name], files, file.entry.name, skip) or found
        except UNREADABLE as error:
            skip(file.entry.name, str(error))
            # A note in its place makes `grade` list the student as needing attention.
            found = {name + NOT_IMPORTED: f"{error}\n".encode()}
        for path, content in found.items():
            if files.get(path, content) != content:
                why = "a later upload has that name, and is graded in its place"
                skip(f"{path} of {file.upload.key}", why)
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
    prefix = "".join(f"{part}/" for part in shared_start(folders))
    lifted = {name.removeprefix(prefix): content for name, content in files.items()}
    return lifted if len(lifted) == len(files) else files


Change = Literal["new", "replaced", "unchanged", "edited", "older", "clash"]


def store(
    assignment: Assignment, student: str, files: Files, upload: Upload, *, rezone: bool
) -> Change:
    """Write an upload, unless it is already here, and return what became of it.

    With `rezone`, the time of an upload that is already here is read again in the upload's zone.
    """
    folder = assignment.path("submitted", student)
    before = Upload.load(folder)
    visible = {n: data for n, data in files.items() if not any(map(is_clutter, n.split("/")))}
    # Work that came by hand is still that of the person whom the LMS named.
    by_hand = replace(before, clock="", zone="", listing=Listing(people=before.listing.people))
    note = upload if upload.lms or not before.lms else by_hand
    note = replace(note, seen=before.seen | {upload.lms: [upload.order, digest(visible)]})
    if not folder.exists():
        return _write(assignment, student, files, note) or "new"
    order, known = before.seen.get(upload.lms, (None, ""))
    present = _present(folder, upload)
    is_taken = present == visible or known == digest(visible)
    if order is not None and upload.order < order:
        return "unchanged" if is_taken else "older"
    if not is_taken and order is not None and not known:
        is_taken = _was_edited(folder, present, visible, upload, order)
    if not is_taken:
        return _write(assignment, student, files, note) or "replaced"
    if before.clock or present != visible:
        # The same files again are no later than they were.
        is_rezoned = before.clock and upload.lms and (rezone or not before.zone)
        note = replace(note, clock=before.clock, zone=note.zone if is_rezoned else before.zone)
    note = replace(note, listing=before.listing)
    if note.clock and (note.clock, note.zone) != (before.clock, before.zone):
        write_whole(folder / "timestamp.txt", _timestamp(note))
    if note != before:
        write_whole(folder / NOTE, note.encode())
    return "unchanged" if present == visible else "edited"


def _timestamp(note: Upload) -> bytes:
    return f"{in_utc(note.clock, note.zone):%Y-%m-%d %H:%M:%S.%f} UTC".encode()


def _present(folder: Path, upload: Upload) -> Files:
    with suppress(Unusable, OSError):
        ours = EXCHANGE_FILES if upload.lms or Upload.load(folder).clock else ()
        return {name: data for name, data in read_folder(folder).items() if name not in ours}
    return {}


def _was_edited(folder: Path, present: Files, files: Files, upload: Upload, order: float) -> bool:
    """A note of format 1 has no digest to show that this is the upload that it was made for."""
    if upload.lms == "Canvas":
        return upload.order == order
    # The note was written last, so a folder that changed after it has lost or gained a file.
    changed = max(path.stat().st_mtime_ns for path in folder.glob("**/"))
    is_touched = changed > (folder / NOTE).stat().st_mtime_ns
    return is_touched and present.items() < files.items() and any(map(is_notebook, present))


def _write(
    assignment: Assignment, student: str, files: Files, note: Upload
) -> Literal["clash"] | None:
    folder = assignment.path("submitted", student)
    kept = assignment.course.root / "replaced" / student / assignment.name
    ours = {NOTE: note.encode()}
    if note.clock:
        ours["timestamp.txt"] = _timestamp(note)
    try:
        with new_folder(folder) as partial:
            write_files(partial, files | ours)
            if folder.exists():
                kept.mkdir(parents=True, exist_ok=True)
                numbers = (int(path.name) for path in kept.iterdir() if path.name.isdecimal())
                folder.rename(kept / str(max(numbers, default=0) + 1))
    except (FileExistsError, NotADirectoryError, IsADirectoryError):
        return "clash"
    return None
