"""The bank of sample answers, right and wrong, in a lab's private/answers/."""

import re
from dataclasses import dataclass
from pathlib import Path

from autograder.paths import SOLUTIONS

HEADER = re.compile(r"^# %% (right|wrong) ([\w-]+).*\n", re.M)
BASE = "plain"
NUDGE = re.compile(r"^# > (.*)\n?", re.M)
EDIT = re.compile(r"^# - (.*)\n((?:# \+.*\n?)*)", re.M)


@dataclass(frozen=True)
class Sample:
    """One answer. A wrong one's `name` is the mistake that the checks must find in it.

    A sample that `is_edit` is written as changes to the exercise's `plain` answers. `code` is the
    first that they fit, and `variants` are all.
    """

    lab: str
    exercise: str
    right: bool
    name: str
    code: str
    nudge: str = ""
    is_edit: bool = False
    variants: tuple[str, ...] = ()


def samples(lab: str) -> list[Sample]:
    return read_bank(lab, SOLUTIONS / lab / "private" / "answers")


def read_bank(lab: str, folder: Path) -> list[Sample]:
    """Read `<exercise>[.anything].py` files: shared imports, then one answer under each header."""
    found: list[Sample] = []
    for path in sorted(folder.glob("*.py")):
        preamble, *parts = HEADER.split(path.read_text(encoding="utf-8"))
        imports = re.sub(r'(?s)^""".*?"""', "", preamble).strip()
        exercise = path.name.partition(".")[0]
        for kind, name, text in zip(parts[::3], parts[1::3], parts[2::3]):
            edits = EDIT.findall(text)
            bases = [s.code for s in found if s.exercise == exercise and s.name.startswith(BASE)]
            whole = f"{imports}\n\n\n{NUDGE.sub('', text)}".strip()
            codes = _edited(bases, edits) if edits else [whole]
            if not codes:
                raise ValueError(f"{path.name}: no plain answer holds the text that {name} edits")
            sample = Sample(
                lab=lab,
                exercise=exercise,
                right=kind == "right",
                name=name,
                code=codes[0],
                nudge=" ".join(NUDGE.findall(text)),
                is_edit=bool(edits),
                variants=tuple(codes),
            )
            found.append(sample)
    return found


def _edited(bases: list[str], edits: list[tuple[str, str]]) -> list[str]:
    codes = [code for code in bases if all(old in code for old, _ in edits)]
    for old, new in edits:
        codes = [_replace(code, old, [line[4:] for line in new.splitlines()]) for code in codes]
    return codes


def _replace(code: str, old: str, new: list[str]) -> str:
    """Replace the first `old`. Further lines get the indentation of the line that it is on."""
    line = code[: code.index(old) + len(old)].rpartition("\n")[2]
    indent = line[: len(line) - len(line.lstrip())]
    return code.replace(old, f"\n{indent}".join(new), 1)
