"""Replaces several of a lab's files as one step, and keeps a copy of what was there.

The whole change is first written to history/<lab>/pending. Whoever next opens the course finishes
one that a kill cut short. Files go by `<step>/<path>`, as in `source/checks/adaboost.py`.
"""

import json
import shutil
from itertools import count
from pathlib import Path

from autograder.course.layout import Layout
from autograder.files import new_folder, write_files, write_whole


def replace(
    course: Layout, lab: str, before: dict[str, bytes], after: dict[str, bytes]
) -> Path | None:
    """Hold the lock. Returns the folder of copies, if anything was replaced."""
    new = {path: content for path, content in after.items() if before.get(path) != content}
    gone = sorted(before.keys() - after.keys())
    with new_folder(course.path("history", lab) / "pending") as pending:
        write_files(pending / "new", new)
        write_files(pending / "old", {path: before[path] for path in before.keys() & {*new, *gone}})
        (pending / "gone.json").write_text(json.dumps(gone))
    return finish(course, lab)


def unfinished(course: Layout) -> list[str]:
    return [path.parent.name for path in course.root.glob("history/*/pending")]


def finish(course: Layout, lab: str) -> Path | None:
    history = course.path("history", lab)
    pending, done, copies = history / "pending", history / ".done", None

    def place(path: str) -> Path:
        step, _, rest = path.partition("/")
        return course.path(step, lab) / rest

    for file in filter(Path.is_file, sorted((pending / "new").rglob("*"))):
        write_whole(place(file.relative_to(pending / "new").as_posix()), file.read_bytes())
    for path in json.loads((pending / "gone.json").read_bytes()):
        place(path).unlink(missing_ok=True)
        if {one.name for one in place(path).parent.glob("*")} <= {"__pycache__"}:
            shutil.rmtree(place(path).parent, ignore_errors=True)
    if (pending / "old").is_dir():
        names = (history / f"replaced-{number}" for number in count(1))
        copies = (pending / "old").rename(next(name for name in names if not name.exists()))
    shutil.rmtree(done, ignore_errors=True)
    shutil.rmtree(pending.rename(done))
    return copies
