"""What a course's lab was when we supplied it. Whatever differs from that is the instructor's."""

import json
from dataclasses import asdict, dataclass, field

from nbformat import NotebookNode

from autograder.course.layout import Layout
from autograder.lab.cells import grade_id, points, role
from autograder.lab.package import fingerprint
from autograder.lab.shipped import private_files, public_files

FILE = "origin.json"


@dataclass
class Origin:
    """Fingerprints: of files by `<step>/<path>`, and of cells by id, in the notebook's order."""

    files: dict[str, str] = field(default_factory=dict)
    cells: dict[str, str] = field(default_factory=dict)

    @classmethod
    def of(cls, files: dict[str, bytes], notebook: NotebookNode) -> "Origin":
        return cls(
            files={path: fingerprint(content) for path, content in files.items()},
            cells={cell.id: cell_fingerprint(cell) for cell in notebook.cells},
        )

    @classmethod
    def load(cls, course: Layout, lab: str) -> "Origin":
        path = course.path("history", lab) / FILE
        return cls(**json.loads(path.read_bytes())) if path.is_file() else cls()

    def as_file(self) -> dict[str, bytes]:
        return {f"history/{FILE}": json.dumps(asdict(self), indent=1).encode()}


def cell_fingerprint(cell: NotebookNode) -> str:
    """Running and saving a notebook is no edit."""
    tags = sorted(cell.metadata.get("tags", ()))
    parts = [cell.source.strip(), role(cell), grade_id(cell), points(cell), tags]
    return fingerprint(json.dumps(parts).encode())


def by_step(**folders: dict[str, bytes]) -> dict[str, bytes]:
    return {f"{step}/{path}": one for step, files in folders.items() for path, one in files.items()}


def in_step(step: str, files: dict[str, bytes]) -> dict[str, bytes]:
    within = (path for path in files if path.startswith(f"{step}/"))
    return {path.removeprefix(f"{step}/"): files[path] for path in within}


def shipped_files(lab: str) -> dict[str, bytes]:
    return by_step(source=public_files(lab), private=private_files(lab))
