"""What came of running a cell. Plain data, so that it can travel."""

from dataclasses import dataclass, field
from typing import Any

# A kind from `troubles`, and what it was about.
Trouble = tuple[str, str]


@dataclass
class Ran:
    """It is the kernel's word, and so the student's. `line` is where the cell raised."""

    ok: bool = False
    limit: str = ""
    outputs: list[dict[str, Any]] = field(default_factory=list)
    troubles: list[Trouble] = field(default_factory=list)
    line: int = 0
    is_false: bool = False
    value: float | None = None
