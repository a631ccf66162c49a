"""What grading remembers of each submission besides its grades, in grading/<lab>/<student>.json."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path

from autograder.course.folders import Lab
from autograder.errors import UserError
from autograder.files import write_whole

FORMAT = 1


@dataclass
class Record:
    """It is written last, so a record that matches the submission proves that grading finished."""

    # Digests of the files that were handed in, and of all that decides their score.
    submission: str = ""
    tests: str = ""
    # Why the latest files could not be graded. The fields below then describe an earlier result.
    problem: str = ""
    attention: list[str] = field(default_factory=list)
    repairs: list[str] = field(default_factory=list)
    answers: dict[str, str] = field(default_factory=dict)
    mistakes: list[dict[str, str]] = field(default_factory=list)
    # A digest of the marks and comments that the feedback page shows.
    feedback: str = ""
    format: int = FORMAT


def _path(lab: Lab, student: str) -> Path:
    return lab.course.root / "grading" / lab.name / f"{student}.json"


def load(lab: Lab, student: str) -> Record:
    """A record that is missing or damaged only means that the submission is graded again."""
    try:
        stored = json.loads(_path(lab, student).read_bytes())
        if stored["format"] > FORMAT:
            raise UserError("This course was graded by a newer ensemble-labs. Upgrade to open it.")
        return Record(**stored)
    except (FileNotFoundError, ValueError, TypeError, KeyError):
        return Record()


def save(lab: Lab, student: str, record: Record) -> None:
    write_whole(_path(lab, student), json.dumps(asdict(record), indent=1))
