"""What goes into running a submission, and what comes out. Plain data, so that it can travel."""

from dataclasses import dataclass, field
from typing import Any

LONGEST_STREAM = 20_000


@dataclass(frozen=True)
class Limits:
    cell_seconds: float = 60
    submission_seconds: float = 900
    memory_mb: int = 2048
    output_mb: float = 5
    file_mb: int = 50
    disk_mb: int = 200
    processes: int = 32

    def describe(self, limit: str) -> str:
        """What a student is told when a cell runs into `limit`."""
        return {
            "time": (
                f"This was stopped at the time limit of {self.cell_seconds:g} s for a cell. Is "
                "there a loop that never ends?"
            ),
            "short-time": (
                f"This was stopped at a time limit of {self.cell_seconds / 10:g} s, which applies "
                f"once other code has used up the full {self.cell_seconds:g} s."
            ),
            "total-time": f"The notebook reached its time limit of {self.submission_seconds:g} s.",
            "memory": f"This ran into the memory limit of {self.memory_mb} MB.",
            "output": (
                f"Output was cut short at the output limit: {LONGEST_STREAM:,} printed characters "
                f"a cell, and {self.output_mb:g} MB a notebook."
            ),
            "file": f"This ran into the file size limit of {self.file_mb} MB.",
            "disk": f"This was stopped at the disk limit of {self.disk_mb} MB.",
            "processes": f"This was stopped at the limit of {self.processes} processes.",
            "crash": "Python crashed or was told to exit while this ran.",
        }[limit]


@dataclass(frozen=True)
class Step:
    """Code to run for cell number `cell`. `exercise` is set for the two halves of a test."""

    cell: int
    code: str
    exercise: str = ""
    hidden: bool = False


@dataclass(frozen=True)
class Job:
    """`secrets` are folders to keep unreadable, even where they lie inside Python's own."""

    steps: list[Step]
    files: dict[str, bytes]
    limits: Limits
    secrets: list[str]
    allow_uncontained: bool


@dataclass
class Result:
    """What came of one step. All but `limit` is the kernel's word, and so the student's."""

    ok: bool = False
    limit: str = ""
    outputs: list[dict[str, Any]] = field(default_factory=list)
    verdicts: list[dict[str, Any]] = field(default_factory=list)
    value: float | None = None
