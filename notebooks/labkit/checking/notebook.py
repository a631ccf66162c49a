"""The two calls that a notebook makes, and how their results appear in it."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from IPython.display import display

from labkit.checking.host import Host
from labkit.checking.judge import judge
from labkit.checking.subject import Subject
from labkit.checking.suite import Check, Suite, load_suite
from labkit.verdict import Verdict

# A check that does not pass must raise, for nbgrader's sake, and Validate shows the error's text.
# In JupyterLab the card has said it all already, so the card hides the error that follows it.
HIDE_THE_ERROR = (
    '<style class="labkit-raises">.jp-OutputArea-child:has(.labkit-raises) '
    "+ .jp-OutputArea-child {display: none !important}</style>"
)

# The lab's folder holds its copy of labkit, unless labkit is installed and the lab is here.
folder = Path(__file__).resolve().parents[2]
folder = folder if (folder / "checks").is_dir() else Path.cwd()
verdicts: list[Verdict] = []
# In grading the checks are elsewhere. This has one run, and says whether the cell goes on.
grader: Callable[[str, str], bool] | None = None


class NotPassed(AssertionError):
    """Shown by IPython as the verdict alone, with no traceback."""

    def _render_traceback_(self) -> list[str]:
        return str(self).splitlines()


def check(exercise: str, prop: str) -> None:
    """Check one property of the calling notebook's answer to `exercise`."""
    if grader is None:
        suite = load_suite(folder)
        announce(judge_here(suite.find(exercise, prop), suite, sys._getframe(1).f_globals))
    elif not grader(exercise, prop):
        raise NotPassed(f"The check of {exercise} did not pass.")


def judge_here(found: Check, suite: Suite, namespace: dict[str, Any]) -> Verdict:
    return judge(found, Subject(Host(namespace).handle), suite)


def needs(*exercises: str) -> None:
    """Stop the cell with a kind word if an answer that it uses has not been written yet."""
    if grader:
        return
    namespace, suite = sys._getframe(1).f_globals, load_suite(folder)
    missing = [
        f"`{name}`"
        for name in _with_those_they_call(exercises, namespace, suite)
        if judge_here(suite.of(name)[0], suite, namespace).status == "not attempted"
    ]
    if missing:
        note = "Come back and run this cell once that is written."
        _show(Verdict("", f"this cell uses your {', '.join(missing)}", "not attempted", note=note))


def _with_those_they_call(
    exercises: tuple[str, ...], namespace: dict[str, Any], suite: Suite
) -> list[str]:
    found = list(exercises)
    for name in found:
        code = getattr(namespace.get(name), "__code__", None)
        found += [
            other
            for other in getattr(code, "co_names", ())
            if other not in found and suite.of(other)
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
