"""The calls that a notebook makes, and how their results appear in it."""

import linecache
import sys
import traceback
from collections.abc import Callable
from html import escape
from pathlib import Path
from types import FrameType
from typing import Any, NoReturn

from IPython import get_ipython
from IPython.display import display

from labkit.checking.host import Host
from labkit.checking.judge import judge
from labkit.checking.subject import Subject
from labkit.checking.suite import Check, Suite, load_suite
from labkit.guide import notices
from labkit.guide.outline import Cell, read_outline
from labkit.guide.tally import tally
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
# What each check last came to, and on which function or class.
_latest: dict[tuple[str, str], tuple[str, Any]] = {}
# In grading the checks are elsewhere. This has one run, and says whether the cell goes on.
grader: Callable[[str, str], bool] | None = None


class NotPassed(AssertionError):
    """Shown by IPython as the verdict alone, with no traceback."""

    def _render_traceback_(self) -> list[str]:
        return str(self).splitlines()


def check(exercise: str, prop: str) -> None:
    """Check one property of the calling notebook's answer to `exercise`."""
    if grader:
        if not grader(exercise, prop):
            raise NotPassed(f"The check of {exercise} did not pass.")
        return
    caller = sys._getframe(1)
    namespace = caller.f_globals
    _latest.pop((exercise, prop), None)
    try:
        suite = load_suite(folder)
        verdict = judge_here(suite.find(exercise, prop), suite, namespace)
    except KeyboardInterrupt as interrupt:
        stop(notices.explain(interrupt, namespace, []))
    missing = verdict.missing if exercise in namespace else exercise
    if missing and (notice := notices.cell_to_run(missing, _above(caller))):
        verdicts.append(verdict)
        stop(notice)
    _latest[exercise, prop] = verdict.status, namespace.get(exercise)
    announce(verdict)


def judge_here(found: Check, suite: Suite, namespace: dict[str, Any]) -> Verdict:
    return judge(found, Subject(Host(namespace).handle), suite)


def needs(*exercises: str) -> None:
    """Stop the cell kindly if one of these answers is not written, or if it later goes wrong."""
    if grader:
        return
    caller = sys._getframe(1)
    namespace = caller.f_globals
    for name in exercises:
        if name not in namespace:
            stop(explain(NameError(f"name {name!r} is not defined", name=name), caller))
    if stubs := [stub for name in exercises for stub in notices.stubs_in(name, namespace[name])]:
        stop(notices.unwritten(stubs))
    # A handler that is there already is the student's own, or is from an earlier call in this cell.
    if (shell := get_ipython()) and not shell.custom_exceptions:
        _soften_errors(shell, caller)


def summary() -> None:
    """Show what the checks that have been run came to, and what is still unanswered."""
    if grader:
        return
    namespace = sys._getframe(1).f_globals
    states = {
        key: status if namespace.get(key[0]) is answer else "changed"
        for key, (status, answer) in _latest.items()
    }
    display(tally(read_outline(folder), states), raw=True)


def explain(error: BaseException, caller: FrameType) -> Verdict:
    """A calm card for an error in the cell that `caller` runs."""
    return notices.explain(error, caller.f_globals, _above(caller))


def _above(caller: FrameType) -> list[Cell]:
    return read_outline(folder).above("".join(linecache.getlines(caller.f_code.co_filename)))


def _soften_errors(shell: Any, caller: FrameType) -> None:
    """Until this cell ends, an error shows as a card, with its traceback folded away."""

    def show(_: Any, kind: type, error: BaseException, *args: Any, **kwargs: Any) -> None:
        if not isinstance(error, NotPassed):
            notice = explain(error, caller)
            details = escape("".join(traceback.format_exception(error)))
            folded = f"<details><summary>The full error</summary><pre>{details}</pre></details>"
            _display(notice, folded * bool(notice.got) + HIDE_THE_ERROR)
            error = NotPassed(notice.text())
        shell.showtraceback((NotPassed, error, None))

    def restore(*args: Any) -> None:
        shell.set_custom_exc((), None)
        shell.events.unregister("post_run_cell", restore)

    shell.set_custom_exc((Exception, KeyboardInterrupt), show)
    shell.events.register("post_run_cell", restore)


def announce(verdict: Verdict) -> None:
    verdicts.append(verdict)
    if verdict.status != "passed":
        stop(verdict)
    _display(verdict)


def stop(verdict: Verdict) -> NoReturn:
    _display(verdict, HIDE_THE_ERROR)
    raise NotPassed(verdict.text()) from None


def _display(verdict: Verdict, more: str = "") -> None:
    display({"text/html": verdict.html() + more, "text/plain": verdict.heading()}, raw=True)
