"""What we note about an imported upload, in a hidden file in its folder."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path

NOTE = ".upload.json"


@dataclass
class Upload:
    # The LMS's name, which is empty for work that came any other way.
    lms: str = ""
    # What the LMS calls the student, or the group. A note of format 1 has neither.
    key: str = ""
    name: str = ""
    # The LMS gives this person another key in each assignment.
    is_of_one_lab: bool = False
    # Grows with each later upload.
    order: float = 0
    # The upload's name in the download is `prefix`, then `file`. Feedback is named after it.
    prefix: str = ""
    file: str = ""
    late: bool = False
    # The hand-in time as the download shows it, and the time zone that it was read in, if known.
    clock: str = ""
    zone: str = ""
    # By LMS, the order and the digest of the last upload taken, whatever was done to it since.
    seen: dict[str, list] = field(default_factory=dict)
    format: int = 2

    @classmethod
    def load(cls, folder: Path) -> "Upload":
        try:
            note = cls(**json.loads((folder / NOTE).read_bytes()))
        except (OSError, ValueError, TypeError):
            return cls()
        if note.format == 1:
            note.is_of_one_lab, note.seen = note.lms == "Moodle", {note.lms: [note.order, ""]}
        return note

    def encode(self) -> bytes:
        return json.dumps(asdict(self) | {"format": Upload.format}).encode()
