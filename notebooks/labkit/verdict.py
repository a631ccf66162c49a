"""What a check concludes, and how that reads as text and as HTML."""

from dataclasses import dataclass
from html import escape
from typing import Literal

Status = Literal["passed", "failed", "not attempted", "broken"]


@dataclass(frozen=True)
class Mistake:
    """A way to be wrong. Class reports count by `name`, so it must never change."""

    name: str
    nudge: str


WRONG_VALUE = Mistake(
    "wrong-value", "Work this input by hand, and print your code's steps to see where they part."
)
WRONG_KIND = Mistake(
    "wrong-kind-of-result",
    "What came back is not the kind or shape of thing that the contract promises.",
)
NO_RETURN = Mistake("returns-nothing", "The call returned None. Is a `return` missing?")
RAISED = Mistake("raises-an-error", "Your code stopped with an error.")
CHANGED_INPUT = Mistake(
    "changes-its-input",
    "An argument was different after the call. `*=`, `a[i] = ...`, `sort` and `shuffle` "
    "all change the caller's array.",
)
WRAPS_ENSEMBLE = Mistake(
    "wraps-scikit-learn",
    "This calls on a finished ensemble from `sklearn.ensemble`. Here you build it yourself.",
)
OUT_OF_MEMORY = Mistake("out-of-memory", "Your code ran out of memory.")
FILE_TOO_LARGE = Mistake("file-too-large", "Your code tried to write too large a file.")
GENERIC = {mistake.name for mistake in (WRONG_VALUE, WRONG_KIND, NO_RETURN, RAISED)}

MARKS = {
    "passed": ("✓", "#009E73"),
    "failed": ("✗", "#D55E00"),
    "not attempted": ("○", "#888888"),
    "broken": ("!", "#CC79A7"),
}


@dataclass(frozen=True)
class Verdict:
    """The result of one check on one answer."""

    exercise: str
    title: str
    status: Status
    hidden: bool = False
    mistake: str = ""
    nudge: str = ""
    given: str = ""
    expected: str = ""
    got: str = ""
    line: str = ""
    # What was compared, how the expected value comes about, and what else was seen to be true.
    about: str = ""
    working: str = ""
    detail: str = ""
    note: str = ""
    printed: str = ""
    # The name that the answer used and the notebook lacks, if that is what stopped it.
    missing: str = ""
    # For the instructor: what is wrong with a broken check, a figure that the check measured, and
    # a reason to look at the submission.
    fault: str = ""
    measure: float | None = None
    doubt: str = ""

    def without_inputs(self) -> "Verdict":
        """What may be told of a hidden check: only text that no input and no answer can shape."""
        return Verdict(self.exercise, self.title, self.status, True, self.mistake, self.nudge)

    def heading(self) -> str:
        kind = " (hidden check, on other inputs)" if self.hidden else ""
        return f"{MARKS[self.status][0]} {self.status.capitalize()}{kind}: {self.title}"

    def facts(self) -> list[tuple[str, str]]:
        rows = [
            ("Input", self.given),
            ("Compared", self.about),
            ("Expected", self.expected),
            ("Got", self.got),
            ("Your line", self.line),
            ("By hand", self.working),
            ("Printed", self.printed),
            ("Fault", self.fault),
        ]
        return [(label, value) for label, value in rows if value]

    def advice(self) -> list[str]:
        return [text for text in (self.nudge, self.detail, self.note) if text]

    def text(self) -> str:
        facts = [
            f"  {label + ':':<11}" + value.replace("\n", "\n" + " " * 13)
            for label, value in self.facts()
        ]
        return "\n".join([self.heading(), *facts, *(f"  {text}" for text in self.advice())])

    def html(self) -> str:
        """A card that takes its text colour from the page, so it suits any theme."""
        colour = MARKS[self.status][1]
        facts = "".join(
            f'<div style="display:flex;gap:.6em"><span style="flex:0 0 5.5em;opacity:.8">{label}'
            '</span><span style="font:.92em/1.55 monospace;white-space:pre-wrap;'
            f'overflow-wrap:anywhere">{escape(value)}</span></div>'
            for label, value in self.facts()
        )
        advice = "".join(
            f'<div style="margin-top:.3em">{with_code(text)}</div>' for text in self.advice()
        )
        return (
            f'<div class="labkit-verdict" style="border-left:4px solid {colour};'
            f"background:{colour}1a;padding:.45em .8em;"
            f'margin:.25em 0;line-height:1.5"><b>{with_code(self.heading())}</b>'
            f"{facts}{advice}</div>"
        )


def with_code(text: str) -> str:
    """Escape `text` for HTML, setting what stands between backticks as code."""
    parts = escape(text).split("`")
    return "".join(f"<code>{part}</code>" if i % 2 else part for i, part in enumerate(parts))
