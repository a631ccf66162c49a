"""What a judge is given, and what it reports. Plain data, so that it can travel."""

from dataclasses import dataclass, field
from typing import Any

from autograder.sandbox.limits import Limits
from autograder.sandbox.results import Ran, Trouble


@dataclass(frozen=True)
class Check:
    """A check, which runs in the judge."""

    exercise: str
    prop: str
    hidden: bool


@dataclass(frozen=True)
class Test:
    """A test cell. A part that is text is the instructor's own code, and runs in the kernel."""

    name: str
    exercise: str
    visible: tuple[Check | str, ...]
    hidden: tuple[Check | str, ...]

    @property
    def opening(self) -> Check | None:
        """The call by which a student's cell asks for this test."""
        return next((part for part in self.visible if isinstance(part, Check)), None)


@dataclass(frozen=True)
class Code:
    """Code from cell number `cell`. If the cell runs away, only `harmless` is run from then on."""

    cell: int
    source: str
    harmless: str = ""


Step = Code | Test


@dataclass(frozen=True)
class Kit:
    """A course's copy of labkit, which kernels may read, and of its checks, which they may not."""

    digest: str = ""
    labkit: dict[str, bytes] = field(default_factory=dict)
    checks: dict[str, bytes] = field(default_factory=dict)


@dataclass(frozen=True)
class Job:
    """`secrets` are folders to keep unreadable, even where they lie inside Python's own."""

    as_written: list[Step]
    repaired: list[Step] = field(default_factory=list)
    is_damaged: bool = False
    tests: list[Test] = field(default_factory=list)
    kit: Kit = field(default_factory=Kit)
    files: dict[str, bytes] = field(default_factory=dict)
    limits: Limits = field(default_factory=Limits)
    secrets: list[str] = field(default_factory=list)
    allow_uncontained: bool = False


@dataclass
class Tried:
    """What came of a test. `verdict` has the fields of a `labkit.verdict.Verdict`.

    `value` is the number with which an instructor's own code ended. `troubles` are those that the
    notebook met up to the end of the test.
    """

    verdict: dict[str, Any]
    value: float | None = None
    limit: str = ""
    lacks_a_name: bool = False
    troubles: list[Trouble] = field(default_factory=list)

    @property
    def passed(self) -> bool:
        return self.verdict["status"] == "passed"


@dataclass
class Report:
    """`cells` ran as written. `rescued` names the tests that only the repaired notebook passed."""

    cells: dict[int, Ran] = field(default_factory=dict)
    tests: dict[str, Tried] = field(default_factory=dict)
    rescued: list[str] = field(default_factory=list)
    ran_out_of_time: bool = False
    met_a_time_limit: bool = False
