"""The two calls that a notebook makes, and how their results appear in it."""

import sys
from typing import Any

from IPython.display import display

from labkit.checking.judge import judge
from labkit.checking.registry import visible
from labkit.verdict import Verdict

# A check that does not pass must raise, for nbgrader's sake, and Validate shows the error's text.
# In JupyterLab the card has said it all already, so the card hides the error that follows it.
HIDE_THE_ERROR = (
    '<style class="labkit-raises">.jp-OutputArea-child:has(.labkit-raises) '
    "+ .jp-OutputArea-child {display: none !important}</style>"
)

# The grader empties this after each cell. It is the evidence that a check really ran.
verdicts: list[Verdict] = []


class NotPassed(AssertionError):
    """Shown by IPython as the verdict alone, with no traceback."""

    def _render_traceback_(self) -> list[str]:
        return str(self).splitlines()


def check(exercise: str, prop: str) -> None:
    """Check one property of the calling notebook's answer to `exercise`."""
    announce(judge(visible.checks[exercise, prop], sys._getframe(1).f_globals))


def needs(*exercises: str) -> None:
    """Stop the cell with a kind word if an answer that it uses has not been written yet."""
    namespace = sys._getframe(1).f_globals
    missing = [
        f"`{name}`"
        for name in _with_those_they_call(exercises, namespace)
        if judge(visible.of(name)[0], namespace).status == "not attempted"
    ]
    if missing:
        note = "Come back and run this cell once that is written."
        _show(Verdict("", f"this cell uses your {', '.join(missing)}", "not attempted", note=note))


def _with_those_they_call(exercises: tuple[str, ...], namespace: dict[str, Any]) -> list[str]:
    found = list(exercises)
    for name in found:
        code = getattr(namespace.get(name), "__code__", None)
        found += [
            other
            for other in getattr(code, "co_names", ())
            if other not in found and visible.of(other)
        ]
    return found


def announce(verdict: Verdict) -> None:
    verdicts.append(verdict)
    _show(verdict)


def _show(verdict: Verdict) -> None:
    passed = verdict.status == "passed"
    card = verdict.html() + ("" if passed else HIDE_THE_ERROR)
    display({"text/html": card, "text/plain": verdict.heading()}, raw=True)
    if not passed:
        raise NotPassed(verdict.text())
