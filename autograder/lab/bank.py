"""The bank of sample answers, right and wrong, in solutions/<lab>/private/answers/."""

import re
from dataclasses import dataclass

from autograder.paths import SOLUTIONS

HEADER = re.compile(r"^# %% (right|wrong) ([\w-]+).*\n", re.M)


@dataclass(frozen=True)
class Sample:
    """One answer. A wrong one's `name` is the mistake that the checks must find in it."""

    lab: str
    exercise: str
    right: bool
    name: str
    code: str


def samples(lab: str) -> list[Sample]:
    """Read `<exercise>[.anything].py` files: shared imports, then one answer under each header."""
    found = []
    for path in sorted((SOLUTIONS / lab / "private" / "answers").glob("*.py")):
        preamble, *parts = HEADER.split(path.read_text(encoding="utf-8"))
        imports = re.sub(r'(?s)^""".*?"""', "", preamble).strip()
        exercise = path.name.partition(".")[0]
        for kind, name, code in zip(parts[::3], parts[1::3], parts[2::3]):
            whole = f"{imports}\n\n\n{code}".strip()
            found.append(Sample(lab, exercise, kind == "right", name, whole))
    return found
