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
from labkit.guide import history, notices
from labkit.guide.outline import SavedCell, read_outline
from labkit.guide.summary import summarise
from labkit.verdict import Verdict

# A check that does not pass must raise, for nbgrader's sake, and Validate shows the error's text.
# In JupyterLab the card has said it all already, so the card hides the error that follows it.
HIDE_THE_ERROR = (
    '<style class="labkit-raises">.jp-OutputArea-child:has(.labkit-raises) '
    "+ .jp-OutputArea-child {display: none !important}</style>"
)
FULL_ERROR = (
    '<details><summary>The full error</summary><pre style="white-space:pre-wrap">{}</pre></details>'
)

# The lab's folder holds its copy of labkit, unless labkit is installed and the lab is here.
folder = Path(__file__).resolve().parents[2]
folder = folder if (folder / "checks").is_dir() else Path.cwd()
verdicts: list[Verdict] = []
# Each check's last verdict, and the era of the notebook's history in which it holds.
_latest: dict[tuple[str, str], tuple[object, Verdict]] = {}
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
    history.catch_up(caller.f_globals)
    announce(_run_check(exercise, prop, caller))


def _run_check(exercise: str, prop: str, caller: FrameType) -> Verdict:
    """The verdict, or a notice if some cell has to run first."""
    namespace = caller.f_globals
    _latest.pop((exercise, prop), None)
    if history.did_not_run(exercise, namespace):
        return notices.did_not_run(exercise)
    try:
        suite = load_suite(folder)
        verdict = judge_here(suite.find(exercise, prop), suite, namespace)
    except KeyboardInterrupt as interrupt:
        stop(notices.explain(interrupt, namespace, []))
    if missing := verdict.missing if exercise in namespace else exercise:
        if history.did_not_run(missing, namespace):
            return notices.did_not_run(missing)
        verdict = notices.cell_to_run(missing, _above(caller)) or verdict
    _latest[exercise, prop] = history.era, verdict
    return verdict


def judge_here(found: Check, suite: Suite, namespace: dict[str, Any]) -> Verdict:
    """Return the verdict of a check on the answer in `namespace`, in this process."""
    return judge(found, Subject(Host(namespace).handle), suite)


def needs(*exercises: str) -> None:
    """End the cell with a card if one of these answers is not written, or if it later raises."""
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
    """Show the points that the checks give now, and what is left to do."""
    if grader:
        return
    caller, outline = sys._getframe(1), read_outline(folder)
    history.catch_up(caller.f_globals)

    def state_of(exercise: str, prop: str) -> str:
        era, verdict = _latest.get((exercise, prop), (None, None))
        if verdict is None or era is not history.era:
            verdict = _run_check(exercise, prop, caller)
        if isinstance(verdict, notices.Notice):
            return "not run"
        if verdict.status == "passed" and verdict.doubt:
            return "doubted"
        cell = history.last_cell_for(exercise, caller.f_globals)
        is_edited = verdict.status == "passed" and cell and outline.lacks(cell)
        return "edited" if is_edited else verdict.status

    display(summarise(outline, state_of, folder), raw=True)


def explain(error: BaseException, caller: FrameType) -> Verdict:
    """Return a card for an error in the cell that `caller` runs."""
    return notices.explain(error, caller.f_globals, _above(caller))


def _above(caller: FrameType) -> list[SavedCell]:
    return read_outline(folder).above("".join(linecache.getlines(caller.f_code.co_filename)))


def _soften_errors(shell: Any, caller: FrameType) -> None:
    """Until this cell ends, an error shows as a card, with its traceback folded away."""

    def show(_: Any, kind: type, error: BaseException, *args: Any, **kwargs: Any) -> None:
        if not isinstance(error, NotPassed):
            notice = explain(error, caller)
            details = escape("".join(traceback.format_exception(error)))
            folded = FULL_ERROR.format(details)
            _display(notice, folded + HIDE_THE_ERROR if notice.got else HIDE_THE_ERROR)
            error = NotPassed(notice.text())
        shell.showtraceback((NotPassed, error, None))

    def restore(*args: Any) -> None:
        shell.set_custom_exc((), None)
        shell.events.unregister("post_run_cell", restore)

    shell.set_custom_exc((Exception, KeyboardInterrupt), show)
    shell.events.register("post_run_cell", restore)


def announce(verdict: Verdict) -> None:
    """Show a verdict, and end the cell unless it is a pass."""
    verdicts.append(verdict)
    if verdict.status != "passed":
        stop(verdict)
    _display(verdict)


def stop(verdict: Verdict) -> NoReturn:
    """Show a card, and end the cell."""
    _display(verdict, HIDE_THE_ERROR)
    raise NotPassed(verdict.text()) from None


def _display(verdict: Verdict, more: str = "") -> None:
    display({"text/html": verdict.html() + more, "text/plain": verdict.heading()}, raw=True)


def _end_the_run_after_an_interrupt(result: Any) -> None:
    """Make one press of Stop drop the cells that are waiting to run.

    The kernel does that after any error, except in a cell with the tag `raises-exception`. Our
    cells have that tag, so that Run All goes on past a failed check.
    """
    error = result and result.error_in_exec
    if error and any(isinstance(e, KeyboardInterrupt) for e in (error, error.__context__)):
        _shell.kernel._abort_queues()


_shell: Any = get_ipython()
if hasattr(_shell, "kernel"):
    _shell.events.register("post_run_cell", _end_the_run_after_an_interrupt)
