"""Reasons why a person should look before a score counts."""

from autograder.judging.job import Report
from autograder.judging.plan import tests_of
from autograder.lab.cells import grade_id
from autograder.sandbox.results import Trouble
from autograder.sandbox.troubles import CAUSES, UNDEFINED
from autograder.submission.work import Work

OUT_OF_TIME = "the notebook reached its time limit, so not all of it was run"
MOST_CAUSES = 3


def reasons_for_attention(work: Work, report: Report) -> list[str]:
    tried = {at: report.tests.get(test.name) for at, test in tests_of(work.template).items()}
    lost = {place: one for place, one in tried.items() if one and not one.passed}
    reasons = [OUT_OF_TIME] * report.ran_out_of_time
    for name, one in report.tests.items():
        if one.verdict["status"] == "broken":
            reasons.append(f"the check {name} is broken, not the answer: {one.verdict['fault']}")
        elif doubt := one.verdict.get("doubt"):
            reasons.append(doubt)
    reasons += [
        f"`{grade_id(work.template.cells[place])}` is defined in different ways, and the version "
        "that was graded lost points"
        for place in work.rivals
        if any(work.template.owners[test] == place for test in lost)
    ]
    troubles = [trouble for one in lost.values() for trouble in one.troubles]
    if work.edited_files and any(kind == UNDEFINED for kind, _ in troubles):
        reasons.append(f"it lost points without its own changes to `{work.edited_files[0]}`")
    return list(dict.fromkeys([*reasons, *causes(troubles)]))


def causes(troubles: list[Trouble]) -> list[str]:
    """For troubles that came before points were lost."""
    # A file is often missing only because writing or fetching it was refused.
    kinds = CAUSES.keys() - {"file" for kind, _ in troubles if kind == "refused"}
    found = (
        f"it lost points after {CAUSES[kind].format(about or 'something')}"
        for kind, about in dict.fromkeys(troubles)
        if kind in kinds
    )
    return list(found)[:MOST_CAUSES]
