"""Runs steps from top to bottom, so that code that runs away costs only what it touches."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial

from autograder.files import MB
from autograder.judging.examiner import Examiner, run_code
from autograder.judging.job import Code, Job, Step, Test, Tried
from autograder.sandbox.nursery import Nursery
from autograder.sandbox.results import Ran, Trouble
from autograder.sandbox.session import Session, Stopped, open_session
from autograder.sandbox.troubles import UNDEFINED
from autograder.sandbox.wire import Message

# A step's number, a test, and how often that step has asked for that test before.
Place = tuple[int, Test, int]
# Does whatever is due when a test is reached, and says whether the cell that asked goes on.
Visit = Callable[["Run", Place], bool]
MOST_REPEATS = 20


@dataclass
class Context:
    """What all the runs of one submission share, so that none waits again for the same loop."""

    job: Job
    nursery: Nursery
    examiner: Examiner | None
    runaway_cells: set[int] = field(default_factory=set)
    runaway_code: set[Code] = field(default_factory=set)
    timed_out: set[str] = field(default_factory=set)
    ran_out_of_time: bool = False


class _TestStopped(Stopped):
    """The kernel was lost in a test that a cell asked for, which is no fault of that cell."""


class Run:
    """One pass over `steps`. When a kernel is lost, a new one catches up and takes over."""

    session: Session

    def __init__(self, context: Context, steps: list[Step], visit: Visit, *, seconds: float):
        self.context, self.steps, self.visit, self.seconds_left = context, steps, visit, seconds
        self.limits = context.job.limits
        self.ran: dict[int, Ran] = {}
        self.troubles: list[Trouble] = []
        self.room = 0
        # What each test that was reached told its cell, and so tells it again in a new kernel.
        self.went_on: dict[Place, bool] = {}
        self.done = 0

    def go(self, *, keep_outputs: bool = False) -> None:
        job = self.context.job
        self.room = int(self.limits.output_mb * MB) if keep_outputs else 0
        while self.done < len(self.steps) and self.seconds_left > 0:
            options = {"files": job.files, "limits": self.limits, "secrets": job.secrets}
            with open_session(self.context.nursery, seconds=self.seconds_left, **options) as one:  # type: ignore[arg-type]
                self.session = one
                self._from_the_top()
                self.seconds_left -= one.watch.spent
        self.context.ran_out_of_time |= self.seconds_left <= 0

    def after_each_step(self) -> None:
        """For a run that adds to its own steps."""

    def _from_the_top(self) -> None:
        for number, step in enumerate(self.steps):
            is_new = number == self.done
            self.done += is_new
            if isinstance(step, Test):
                self._reach((number, step, 0))
            else:
                self.ran.setdefault(number, self._run(number, step, is_new=is_new))
            if is_new:
                self.after_each_step()
            if self.session.stopped:
                return

    def _reach(self, place: Place) -> bool:
        if place not in self.went_on:
            self.went_on[place] = False
            self.went_on[place] = self.visit(self, place)
        elif self.went_on[place]:
            self.went_on[place] = self.pass_by(place[1])
        return self.went_on[place]

    def _run(self, number: int, code: Code, *, is_new: bool) -> Ran:
        context, session = self.context, self.session
        is_tamed = code.cell in context.runaway_cells
        source = code.harmless if is_tamed else code.source
        if not source or code in context.runaway_code:
            return Ran()
        # An endless loop is met again by each cell that calls it. Those get a tenth of the time.
        is_short = bool(context.timed_out) and is_new and bool(self.room)
        session.troubles, session.limit = [], ""
        try:
            with session.allowing(self.limits.cell_seconds / (10 if is_short else 1)):
                handle = partial(self._asked, number, Counter[Test]())
                ran = session.run(source, room=self.room * is_new, handle=handle)
        except _TestStopped:
            return Ran()  # From now on the cell ends there, as at any check that fails.
        except Stopped as stop:
            context.runaway_cells.add(code.cell)
            context.runaway_code.update([code] if is_tamed else [])
            return Ran(limit=self._named(stop.limit, "", is_short=is_short))
        self.room = max(self.room - len(repr(ran.outputs)), 1) if self.room else 0
        self.troubles += session.troubles
        return replace(ran, limit=session.limit, troubles=session.troubles)

    def _asked(self, number: int, repeats: Counter[Test], request: Message) -> Message:
        """A cell has called `labkit.check`."""
        asked, go_on = (request.get("exercise"), request.get("prop")), True
        for test in self.context.job.tests:
            if test.opening and (test.opening.exercise, test.opening.prop) == asked:
                repeats[test] += 1
                if repeats[test] <= MOST_REPEATS:
                    go_on &= self._reach((number, test, repeats[test] - 1))
        if self.session.stopped:
            raise _TestStopped(self.session.stopped)
        return {"go_on": go_on}

    def examine(self, test: Test, *, hidden: bool) -> Tried:
        context, session = self.context, self.session
        assert context.examiner
        is_short = test.exercise in context.timed_out
        outer = session.troubles, session.limit
        session.troubles, session.limit = [], ""
        try:
            with session.allowing(self.limits.cell_seconds / (10 if is_short else 1)):
                tried = context.examiner.examine(test, session, hidden=hidden)
            tried.limit = "" if tried.passed or session.limit == "output" else session.limit
        except Stopped as stop:
            limit = self._named(stop.limit, test.exercise, is_short=is_short)
            title = f"The check of `{test.exercise}` could not finish"
            verdict = {"exercise": test.exercise, "title": title, "hidden": hidden}
            tried = Tried(verdict | {"status": "failed"}, limit=limit)
        # What an error is about could be a hidden input.
        own = [(kind, "") if hidden else (kind, about) for kind, about in session.troubles]
        tried.troubles = list(dict.fromkeys([*self.troubles, *outer[0], *own]))
        tried.lacks_a_name = any(kind == UNDEFINED for kind, _ in own)
        session.troubles, session.limit = outer
        return tried

    def pass_by(self, test: Test) -> bool:
        """Run only the instructor's own code in a test, which may define what a later cell uses."""
        try:
            for code in (part for part in test.visible if isinstance(part, str)):
                with self.session.allowing(self.limits.cell_seconds):
                    run_code(code, self.session)
        except Stopped:
            return False
        return True

    def _named(self, limit: str, exercise: str, *, is_short: bool) -> str:
        if limit == "time":
            self.context.timed_out.add(exercise)
        return "short-time" if limit == "time" and is_short else limit
