"""Puts a download into submitted/. An upload that is replaced moves to replaced/."""

import os
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from nbgrader.api import Gradebook

from autograder.course.folders import Lab
from autograder.course.standing import submission_digest
from autograder.course.upload import NOTE, Upload
from autograder.errors import UserError, printable
from autograder.files import MB, new_folder, write_whole
from autograder.lms.archive import UNREADABLE, Entry, inner_entries, open_download
from autograder.lms.layouts import Placed, recognise
from autograder.submission.reading import (
    EXCHANGE_FILES,
    MOST_BYTES,
    MOST_FILES,
    digest,
    is_clutter,
    is_notebook,
)

TOO_LARGE = f"it is over the limit of {MOST_BYTES // MB} MB or {MOST_FILES} files for one student"


@dataclass
class Tally:
    students: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    unplaced: list[str] = field(default_factory=list)

    def skip(self, name: str, reason: str) -> None:
        self.unplaced.append(f"  {name}: {reason}")


def import_download(lab: Lab, path: Path) -> str:
    tally = Tally()
    with open_download(path) as entries, lab.course.lock(), lab.course.gradebook() as book:
        layout, uploads = _sort(entries, lab, tally)
        if not uploads:
            reason = (
                f"No student's work was found in {path}. It should be a Canvas or Moodle "
                "download, or hold one folder for each student."
            )
            raise UserError(printable("\n".join([reason, *tally.unplaced[:20]])))
        for student, placed in sorted(uploads.items()):
            placed.sort(key=lambda pair: pair[0].upload.order)
            if files := _gather(placed, tally):
                upload = max(placed, key=lambda pair: pair[0].upload.order)[0].upload
                tally.students[_store(lab, student, files, upload, tally)].append(student)
                tally.students["late"] += [student] * upload.late
                _name(book, student, placed[0][0].name)
    counts = ", ".join(
        f"{len(tally.students[kind])} {kind}" for kind in ("new", "replaced", "unchanged")
    )
    lines = [f"{lab.name}, from {path.name} ({layout}): {counts}"]
    if tally.students["replaced"]:
        lines.append(
            f"Earlier uploads are kept in replaced/: {', '.join(tally.students['replaced'])}"
        )
    if tally.students["late"]:
        lines.append(
            f"Marked late by the LMS, with no penalty here: {', '.join(tally.students['late'])}"
        )
    if tally.unplaced:
        lines += ["Not placed:", *tally.unplaced]
    return printable("\n".join(lines))


def _sort(
    entries: list[Entry], lab: Lab, tally: Tally
) -> tuple[str, dict[str, list[tuple[Placed, Entry]]]]:
    uploads = defaultdict(list)
    layout, place, depth = recognise([entry for entry in entries if not entry.fault()], lab.name)
    for entry in entries:
        placed = entry.fault() or place(entry, entry.parts[depth:])
        if isinstance(placed, str):
            tally.skip(entry.name, placed)
        else:
            uploads[placed.student].append((placed, entry))
    return layout, uploads


def _gather(placed: list[tuple[Placed, Entry]], tally: Tally) -> dict[str, bytes]:
    """One student's files, with their zips unpacked. Of two with one name, the later counts."""
    files: dict[str, bytes] = {}
    for place, entry in placed:
        name = "/".join(place.path)
        try:
            _require_room([entry], files)
            found = {name: entry.read()}
            if name.lower().endswith(".zip") and len(place.path) == 1:
                found = _unzip(name, found[name], files, entry.name, tally)
        except UNREADABLE as error:
            tally.skip(entry.name, str(error))
            # A note in its place makes `grade` list the student as needing attention.
            found = {f"{name} (not imported)": f"{error}\n".encode()}
        for path, content in found.items():
            if files.get(path, content) != content:
                tally.skip(
                    f"{path} of {place.student}",
                    "a later upload has that name, and is graded in its place",
                )
                files[f".superseded/{len(files)}/{path}"] = files[path]
            files[path] = content
    # Through an LMS, a timestamp.txt could only be the student's own.
    unwanted = EXCHANGE_FILES if placed[0][0].upload.lms else ()
    return {name: data for name, data in _flatten(files).items() if name not in unwanted}


def _require_room(entries: list[Entry], files: dict[str, bytes]) -> None:
    size = sum(entry.size for entry in entries) + sum(map(len, files.values()))
    if size > MOST_BYTES or len(entries) + len(files) > MOST_FILES:
        raise ValueError(TOO_LARGE)


def _unzip(
    name: str, content: bytes, files: dict[str, bytes], origin: str, tally: Tally
) -> dict[str, bytes]:
    entries = [entry for entry in inner_entries(content) if not entry.is_clutter()]
    _require_room(entries, files)
    for entry in entries:
        if entry.fault():
            tally.skip(f"{entry.name} in {origin}", entry.fault())
    return _flatten({entry.name: entry.read() for entry in entries if not entry.fault()}) or {
        name: content
    }


def _flatten(files: dict[str, bytes]) -> dict[str, bytes]:
    """Lift the notebook's folder to the top, which is the only place where nbgrader looks."""
    folders = [
        PurePosixPath(name).parts[:-1] for name in files if is_notebook(name) and name[0] != "."
    ]
    prefix = "".join(f"{part}/" for part in os.path.commonprefix(folders))
    lifted = {name.removeprefix(prefix): content for name, content in files.items()}
    return lifted if len(lifted) == len(files) else files


def _store(lab: Lab, student: str, files: dict[str, bytes], upload: Upload, tally: Tally) -> str:
    """Returns "new", "replaced" or "unchanged"."""
    folder, kept = lab.path("submitted", student), lab.course.root / "replaced" / student / lab.name
    outcome = "replaced" if folder.exists() else "new"
    if folder.exists():
        visible = {
            name: data for name, data in files.items() if not any(map(is_clutter, name.split("/")))
        }
        before, old_digest = Upload.load(folder), submission_digest(lab, student)
        is_older = upload.lms == before.lms and upload.order < before.order
        if old_digest == digest(visible):
            if upload.lms == "Canvas" and upload.order > before.order:
                write_whole(folder / NOTE, upload.encode())
            return "unchanged"
        if is_older:
            tally.skip(student, "this upload is older than the one already imported, which stays")
            return "unchanged"
    try:
        with new_folder(folder) as partial:
            for name, content in (files | {NOTE: upload.encode()}).items():
                (partial / name).parent.mkdir(parents=True, exist_ok=True)
                (partial / name).write_bytes(content)
            if folder.exists():
                kept.mkdir(parents=True, exist_ok=True)
                numbers = (int(path.name) for path in kept.iterdir() if path.name.isdecimal())
                folder.rename(kept / str(max(numbers, default=0) + 1))
    except (FileExistsError, NotADirectoryError, IsADirectoryError):
        tally.skip(student, "their upload uses one name for both a file and a folder")
        return "skipped"
    return outcome


def _name(book: Gradebook, student: str, name: str) -> None:
    """A name that the gradebook already has is better than one taken from a file's name."""
    known = book.update_or_create_student(student)
    if name and not (known.first_name or known.last_name):
        first, _, last = name.rpartition(" ")
        book.update_or_create_student(student, first_name=first or None, last_name=last)
