"""Turns what the judge reported into points."""

from dataclasses import fields, replace

from autograder.judging.attention import reasons_for_attention
from autograder.judging.graded import GradedNotebook
from autograder.judging.job import Report, Test, Tried
from autograder.judging.plan import tests_of
from autograder.judging.scored import Scored
from autograder.lab.cells import points
from autograder.sandbox.limits import Limits
from autograder.submission.work import Work
from labkit.verdict import Verdict

RAN_AGAIN = "The code was run again, past lines that fail, and with what is defined further down."


def score(work: Work, report: Report, limits: Limits) -> Scored:
    scored = Scored(repairs=list(work.notices))
    if report.rescued:
        scored.repairs += work.damage or ([] if work.is_outdated else [RAN_AGAIN])
    verdicts = {}
    for place, test in tests_of(work.template).items():
        tried = report.tests.get(test.name) or _not_run(report)
        verdicts[place] = verdict = _verdict(test, tried, limits)
        scored.scores[test.name] = _earned(tried, points(work.template.cells[place]))
        if verdict.mistake:
            mistake = {"exercise": test.exercise, "name": verdict.mistake, "nudge": verdict.nudge}
            scored.mistakes.append(mistake)
        if (measure := tried.verdict.get("measure")) is not None:
            scored.measures[test.name] = float(measure)
    GradedNotebook(work, report, limits, scored).build(verdicts)
    scored.attention = reasons_for_attention(work, report)
    return scored


def _not_run(report: Report) -> Tried:
    verdict = {"title": "The test was not reached", "status": "failed"}
    return Tried(verdict, limit="total-time" * report.ran_out_of_time)


def _earned(tried: Tried, most: float) -> float:
    """As in nbgrader, an instructor's own test may end with a number, for partial credit."""
    if not tried.passed:
        return 0
    return round(tried.value, 4) if tried.value is not None and 0 <= tried.value <= most else most


def _verdict(test: Test, tried: Tried, limits: Limits) -> Verdict:
    """What the student is told. The course's labkit may know other fields than ours."""
    told = {one.name for one in fields(Verdict)} - {"fault", "measure", "doubt"}
    known = {name: value for name, value in tried.verdict.items() if name in told}
    verdict = Verdict(**known | {"exercise": test.exercise})  # type: ignore[arg-type]
    if not tried.limit:
        return verdict
    if verdict.mistake:
        return replace(verdict, note=limits.describe(tried.limit))
    name = "runs-too-long" if "time" in tried.limit else f"{tried.limit}-stop"
    return replace(verdict, mistake=name, nudge=limits.describe(tried.limit))
