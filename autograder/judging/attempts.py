"""Which runs a submission gets: as written, and then repaired for the tests that it did not earn.

An attempt is at least two runs, each in a kernel of its own. The first takes the visible halves of
the tests. Only later ones see a hidden input, and nothing that they print or write is kept.
"""

from dataclasses import replace

from autograder.judging.job import Code, Report, Step, Test, Tried
from autograder.judging.run import Context, Place, Run
from autograder.sandbox.troubles import UNDEFINED

MOST_PLACES = 3


def judge_submission(context: Context) -> Report:
    job = context.job
    first = _Visible(context, job.as_written, wanted=job.tests)
    first.go(keep_outputs=True)
    cells = {step.cell: first.ran[n] for n, step in first.code() if n in first.ran}
    report = Report(cells=cells, tests=_with_hidden_halves(first))
    is_damaged = job.is_damaged or not all(ran.ok for ran in cells.values())
    wanted = [test for test in job.tests if _may_gain(report.tests.get(test.name), is_damaged)]
    if wanted and not context.ran_out_of_time:
        second = _Forgiving(context, job.repaired, wanted=wanted)
        second.go()
        _merge(report, _with_hidden_halves(second))
    report.ran_out_of_time = context.ran_out_of_time
    report.met_a_time_limit = bool(context.timed_out)
    return report


def _may_gain(tried: Tried | None, is_damaged: bool) -> bool:
    if tried is None:
        return True
    is_settled = tried.passed or tried.limit or tried.verdict["status"] == "broken"
    return not is_settled and (is_damaged or tried.lacks_a_name)


def _merge(report: Report, repaired: dict[str, Tried]) -> None:
    """Where both attempts fail, the repaired one says more of the answer if the first missed it."""
    for name, tried in repaired.items():
        first = report.tests.get(name)
        missed = not first or first.lacks_a_name or first.verdict["status"] == "not attempted"
        if tried.passed or missed or tried.verdict["status"] == "broken":
            troubles = list(dict.fromkeys([*(first.troubles if first else ()), *tried.troubles]))
            report.tests[name] = replace(tried, troubles=troubles)
        if tried.passed:
            report.rescued.append(name)


class _Visible(Run):
    """Takes the visible half of each wanted test, wherever the notebook reaches it."""

    def __init__(self, context: Context, steps: list[Step], *, wanted: list[Test]) -> None:
        seconds = context.job.limits.submission_seconds
        super().__init__(context, list(steps), _Visible._visit, seconds=seconds)  # type: ignore[arg-type]
        self.wanted = set(wanted)
        self.tried: dict[Place, Tried] = {}

    def _visit(self, place: Place) -> bool:
        if place[1] not in self.wanted:
            return self.pass_by(place[1])
        self.tried[place] = self.examine(place[1], hidden=False)
        return self.tried[place].passed

    def code(self) -> list[tuple[int, Code]]:
        return [(n, step) for n, step in enumerate(self.steps) if isinstance(step, Code)]


class _Forgiving(_Visible):
    """At the end, goes back to what lacked a name, for as long as that mends something."""

    start, lacking = 0, float("inf")

    def after_each_step(self) -> None:
        if self.done < len(self.steps):
            return
        code = [
            step
            for n, step in self.code()
            if n >= self.start and any(kind == UNDEFINED for kind, _ in self.ran[n].troubles)
        ]
        latest = {place[1]: tried for place, tried in self.tried.items()}
        tests = [test for test, tried in latest.items() if tried.lacks_a_name and not tried.passed]
        if tests and len(code) < self.lacking:
            self.start, self.lacking = len(self.steps), len(code)
            self.steps += [*code, *tests]


def _with_hidden_halves(visible: _Visible) -> dict[str, Tried]:
    """A test is earned if both of its halves pass at one place."""
    found = {place[1].name: tried for place, tried in visible.tried.items()}
    passes: dict[Test, list[Place]] = {}
    for place, tried in visible.tried.items():
        if tried.passed:
            passes.setdefault(place[1], []).append(place)
            found[place[1].name] = tried
    passes = {test: places for test, places in passes.items() if test.hidden}
    hidden = _Hidden(visible)
    together = hidden.take([places[0] for places in passes.values()], alone=False)
    for test, places in passes.items():
        tried = together.get(places[0]) or _never_reached(test, visible.context)
        # The other hidden halves may have left a trace, and the visible ones had none to leave.
        for place in list(dict.fromkeys([places[0], *places[::-1]]))[:MOST_PLACES]:
            if not tried.passed and not (tried.limit and place == places[0]):
                again = hidden.take([place], alone=True).get(place)
                tried = again if again and again.passed else tried
        found[test.name] = _joined(visible.tried[places[0]], tried)
    return found


def _joined(visible: Tried, hidden: Tried) -> Tried:
    if not hidden.passed:
        return hidden
    noted = {name: value for name in ("measure", "doubt") if (value := hidden.verdict.get(name))}
    return replace(hidden, verdict=visible.verdict | noted)


def _never_reached(test: Test, context: Context) -> Tried:
    verdict = {"exercise": test.exercise, "title": "The test was not reached", "hidden": True}
    return Tried(verdict | {"status": "failed"}, limit="total-time" * context.ran_out_of_time)


class _Hidden:
    """Runs the same steps again for hidden halves. These runs share one allowance of time."""

    def __init__(self, visible: _Visible) -> None:
        self.visible, self.seconds_left = visible, visible.limits.submission_seconds

    def take(self, places: list[Place], *, alone: bool) -> dict[Place, Tried]:
        """`alone` runs the visible checks again too, so that the notebook is just as it was."""
        found: dict[Place, Tried] = {}

        def visit(run: Run, place: Place) -> bool:
            before = self.visible.tried.get(place)
            if before and alone and not before.limit:
                run.examine(place[1], hidden=False)
            elif not (before and before.limit):
                run.pass_by(place[1])
            if place in places and not run.session.stopped:
                found[place] = run.examine(place[1], hidden=True)
            return not run.session.stopped and (before is None or before.passed)

        steps = self.visible.steps[: max((place[0] + 1 for place in places), default=0)]
        run = Run(self.visible.context, steps, visit, seconds=self.seconds_left)
        run.go()
        self.seconds_left = run.seconds_left
        return found
