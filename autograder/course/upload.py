"""What we note about an imported upload, in a hidden file in its folder."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path

NOTE = ".upload.json"


@dataclass
class Upload:
    """`order` grows with each later upload. `prefix` starts the name of its feedback."""

    lms: str = ""
    order: float = 0
    prefix: str = ""
    late: bool = False
    format: int = 1

    @classmethod
    def load(cls, folder: Path) -> "Upload":
        try:
            return cls(**json.loads((folder / NOTE).read_bytes()))
        except (OSError, ValueError, TypeError):
            return cls()

    def encode(self) -> bytes:
        return json.dumps(asdict(self)).encode()
