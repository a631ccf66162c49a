"""Calm cards for what is no verdict on an answer: a cell not run, a stub, an interrupt."""

import dis
import linecache
import traceback
from typing import Any

from labkit.guide.outline import Cell
from labkit.verdict import Verdict

CATCH_UP = (
    "Python forgets everything when its kernel restarts. To catch up in one go, click this cell "
    "and choose Run → Run All Above Selected Cell. Then run this cell again."
)


class Notice(Verdict):
    """It looks like a verdict, but its title stands alone."""

    def heading(self) -> str:
        return f"○ {self.title}"


def _notice(title: str, first: str, second: str = "", **facts: Any) -> Notice:
    return Notice("", title, "not attempted", nudge=first, note=second, **facts)


def cell_to_run(name: str, above: list[Cell]) -> Notice | None:
    """Which of the cells `above` would define the missing `name`, if any would."""
    setup = [cell for cell in above if cell.marks.get("grade_id") == "setup"]
    for cell in [*setup, *reversed(above)]:
        if not (line := cell.line_that_defines(name)):
            continue
        if cell in setup:
            title, where = "Run the set-up cell first", "the first code cell of the lab"
        elif cell.marks.get("solution"):
            title, where = f"Run your cell for `{name}` first", f"the cell under “{cell.heading}”"
        else:
            title = "Run an earlier cell first"
            where = f"the cell under “{cell.heading}” that has `{line}`"
        return _notice(title, f"`{name}` is not defined yet. It comes from {where}.", CATCH_UP)
    return None


def stubs_in(name: str, answer: Any) -> list[str]:
    """The answer's name, or those of a class's methods, where they are still to be written."""
    if isinstance(answer, type):
        return [f"{name}.{method}" for method, one in vars(answer).items() if _is_stub(one)]
    return [name] if _is_stub(answer) else []


def _is_stub(function: Any) -> bool:
    """It has no way out but NotImplementedError. One left behind a `return` does no harm."""
    code = getattr(function, "__code__", None)
    if code is None or "NotImplementedError" not in code.co_names:
        return False
    return not any(step.opname.startswith("RETURN") for step in dis.get_instructions(code))


def unwritten(names: list[str]) -> Notice:
    return _notice(
        f"This cell uses your {', '.join(f'`{name}`' for name in names)}",
        "Write your code in place of `raise NotImplementedError()`, and run its cell. "
        "Then come back and run this one.",
    )


def explain(error: BaseException, namespace: dict[str, Any], above: list[Cell]) -> Notice:
    """Why a check, a demonstration or an explorer did not finish."""
    # Of the notebook's own lines, those inside a function are the likeliest to be the student's.
    theirs = [
        (frame.f_code, number)
        for frame, number in traceback.walk_tb(error.__traceback__)
        if frame.f_globals is namespace and not frame.f_code.co_qualname.startswith("<")
    ]
    function = line = ""
    if theirs:
        code, number = theirs[-1]
        function = code.co_qualname.partition(".<")[0]
        text = linecache.getline(code.co_filename, number).strip()
        line = f"{text}   (in {function}, line {number})"
    if isinstance(error, KeyboardInterrupt):
        advice = "If it seemed never to end, look for a loop that does not finish."
        return _notice("Interrupted", "Nothing is lost: run this cell again.", advice, line=line)
    if isinstance(error, NotImplementedError) and function:
        return unwritten([function])
    if isinstance(error, NameError) and (notice := cell_to_run(error.name or "", above)):
        return notice
    return _notice(
        "This cell could not finish",
        "If it uses an answer of yours, get that answer's checks to pass first. If they do, "
        "choose Kernel → Restart Kernel and Run All Cells.",
        got=f"{type(error).__name__}: {error}"[:300],
        line=line,
    )
