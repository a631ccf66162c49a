"""Runs one half of a test on a kernel as it is now, and reaches the verdict.

This is the only module of the judge that imports labkit. It is the course's copy.
"""

from dataclasses import asdict
from pathlib import Path
from typing import Any

from autograder.judging.job import Check, Test, Tried
from autograder.sandbox.results import Ran
from autograder.sandbox.session import Session
from autograder.sandbox.wire import Message

ROOM_FOR_AN_ERROR = 100_000


class Examiner:
    def __init__(self, folder: Path) -> None:
        """`folder` holds the lab's `checks` and its `private` files."""
        from labkit.checking.suite import load_suite

        self.suite = load_suite(folder, folder / "private")

    def examine(self, test: Test, session: Session, *, hidden: bool) -> Tried:
        """The first part that does not pass, or else the first that does."""
        verdicts, value = [], None
        for part in test.hidden if hidden else test.visible:
            if isinstance(part, Check):
                verdict, value = self._judge(part, session), None
            else:
                ran = run_code(part, session)
                verdict, value = _of_code(part, ran, test, hidden=hidden), ran.value
            if verdict["status"] != "passed":
                return Tried(verdict)
            verdicts.append(verdict)
        passed = {"exercise": test.exercise, "title": "The test", "status": "passed"}
        first = next((verdict for verdict in verdicts if verdict["title"] != "The test"), passed)
        return Tried(first, value=value)

    def _judge(self, check: Check, session: Session) -> dict[str, Any]:
        from labkit.checking.judge import judge
        from labkit.checking.subject import Garbled, Subject

        found = self.suite.find(check.exercise, check.prop, hidden=check.hidden)
        try:
            verdict = judge(found, Subject(session.exchange), self.suite)
        except Garbled:
            raise session.stop("crash") from None
        except KeyboardInterrupt:  # From the watch. Nobody can press Ctrl-C at a judge.
            session.stop("crash")
            broken = {"status": "broken", "fault": "its own code does not finish"}
            return {"exercise": check.exercise, "title": found.title} | broken
        told = asdict(verdict.without_inputs() if check.hidden else verdict) | {"printed": ""}
        return told | {name: getattr(verdict, name) for name in ("fault", "measure", "doubt")}


def run_code(code: str, session: Session) -> Ran:
    def go_on(request: Message) -> Message:
        return {"go_on": True}

    return session.run(code, room=ROOM_FOR_AN_ERROR, handle=go_on)


def _of_code(code: str, ran: Ran, test: Test, *, hidden: bool) -> dict[str, Any]:
    verdict = {"exercise": test.exercise, "title": "The test", "hidden": hidden}
    if ran.ok and not ran.is_false:
        return verdict | {"status": "passed"}
    errors = (output["traceback"][-1] for output in ran.outputs if "traceback" in output)
    error = next(errors, "False").strip()
    if error.startswith("NotImplementedError"):
        return verdict | {"status": "not attempted"}
    if hidden:
        nudge = "A hidden part of this test did not hold."
        return verdict | {"status": "failed", "mistake": "fails-a-hidden-test", "nudge": nudge}
    lines = code.splitlines()
    line = lines[ran.line - 1 if 0 < ran.line <= len(lines) else -1].strip()
    # The class report counts mistakes by name, and the line is the best name that this one has.
    facts = {"mistake": line[:100], "given": line, "got": error}
    return verdict | facts | {"status": "failed", "nudge": "This line of the test did not hold."}
