"""Runs a job's steps, so that code that runs away costs only the steps that it touches."""

from autograder.errors import UserError
from autograder.sandbox.job import Job, Result, Step
from autograder.sandbox.launcher import Launcher, launcher
from autograder.sandbox.session import Session, open_session

# After these the kernel is gone, or cannot be relied on, and a new one takes over.
FATAL = {"time", "short-time", "total-time", "memory", "disk", "processes", "crash"}

UNCONTAINED = """Student code cannot be contained here, because {reason}. No code was run.
Grade on Linux 5.13 or later with Landlock and libseccomp. A virtual machine will do.
To run students' code regardless, with all your rights, add this to nbgrader_config.py:
    c.Grading.allow_uncontained = True"""


def execute(job: Job, kernels: Launcher | None = None) -> dict[Step, Result]:
    kernels = kernels or launcher()
    if (reason := kernels.what_is_missing()) and not job.allow_uncontained:
        raise UserError(UNCONTAINED.format(reason=reason))
    run = _Run(job)
    while run.waiting:
        with open_session(job, kernels) as session:
            if run.replay(session):
                run.advance(session)
    return run.results


class _Run:
    def __init__(self, job: Job) -> None:
        self.limits = job.limits
        self.waiting = list(job.steps)
        self.results: dict[Step, Result] = {}
        # What a new kernel must run to catch up, and whether just the step's definitions.
        self.history: dict[Step, bool] = {}
        self.seconds_left = job.limits.submission_seconds
        self.timed_out: set[str] = set()

    def replay(self, session: Session) -> bool:
        for step, only_definitions in list(self.history.items()):
            if self.seconds_left > 0 and self._run(session, step, only_definitions).limit in FATAL:
                if only_definitions:
                    del self.history[step]
                else:
                    self.history[step] = True
                return False
        return True

    def advance(self, session: Session) -> None:
        """Run steps until the last, or until one takes the kernel with it."""
        while self.waiting:
            step = self.waiting.pop(0)
            if step.hidden and not self._visible_half_passed(step):
                continue
            if self.seconds_left <= 0:
                self.results[step] = Result(limit="total-time")
                continue
            self.results[step] = result = self._run(session, step)
            stopped = result.limit in FATAL
            if not step.exercise:
                self.history[step] = stopped
            elif not step.hidden and result.ok:
                # One of our checks leaves nothing behind but the names that its hidden half needs.
                self.history[
                    Step(step.cell, "" if result.verdicts else step.code, step.exercise)
                ] = False
            if stopped:
                return

    def _visible_half_passed(self, step: Step) -> bool:
        return all(result.ok for other, result in self.results.items() if other.cell == step.cell)

    def _run(self, session: Session, step: Step, only_definitions: bool = False) -> Result:
        # One endless loop is met again by every check of its exercise and every cell that calls
        # it. Those get a tenth of the time, so that they do not use up the other exercises'.
        again = step.exercise in self.timed_out if step.exercise else bool(self.timed_out)
        allowed = self.limits.cell_seconds / (10 if again and step not in self.history else 1)
        result = session.run(step, min(allowed, self.seconds_left), only_definitions)
        self.seconds_left -= session.spent
        if result.limit == "time":
            self.timed_out.add(step.exercise)
            result.limit = (
                "total-time" if self.seconds_left <= 0 else "short-time" if again else "time"
            )
        return result
