"""Grades one submission in Gradescope's container, with the judge that `grade` uses.

The visible checks get a run of their own, with no hidden input, and students see only that. A run
that is cut short leaves the results of the last one that finished.
"""

import sys
import time
from dataclasses import dataclass, field, replace
from pathlib import Path

from autograder.errors import UserError
from autograder.files import MB, write_whole
from autograder.judging.grading import Prepared, conclude, prepare
from autograder.judging.job import Job, Report, Step, Test
from autograder.judging.pools import LocalPool
from autograder.platforms.gradescope import results, stored
from autograder.sandbox import machine
from autograder.sandbox.limits import Limits
from autograder.submission.reading import Unusable, read_folder

# Gradescope allows 10 minutes by default, and gives 0 for a run that goes over.
SECONDS = 540
# On half a core, a few endless loops at the course's limit would use all of that. So the first runs
# allow a cell this share of its time, and the score is found again only if that stopped anything.
QUICK_SHARE = 1 / 6
# What the grader and the judge need of the container's memory.
OURS_MB, LEAST_MB = 400, 64
NO_TIME = "Grading ended before {what}. Grade this with `ensemble-labs grade`."
LESS_MEMORY = "it ran out of memory with {given} MB here, where the course allows {allowed} MB"


@dataclass
class Sheet:
    """results.json, which is written again whenever more is known."""

    path: Path
    output: str = results.UNFINISHED
    visible: list[results.Entry] = field(default_factory=list)
    scores: list[results.Entry] = field(default_factory=list)

    def write(self, *attention: str) -> None:
        tests = [*self.visible, *self.scores, *results.for_staff(list(attention))]
        write_whole(self.path, results.document(self.output, tests))


def grade(root: Path, *, seconds: float = SECONDS) -> None:
    """`root` is Gradescope's /autograder."""
    deadline, sheet = time.monotonic() + seconds, Sheet(root / "results" / "results.json")
    sheet.write(NO_TIME.format(what="any check had run"))
    package, limits = stored.load(root / "source")
    pool = LocalPool(1)

    def run(job: Job) -> tuple[Report, Prepared]:
        return pool.submit(job).result(deadline - time.monotonic()), replace(ready, job=job)

    try:
        files = read_folder(root / "submission")
        ready = prepare(package, files, limits=limits, secrets=[str(root)], allow_uncontained=False)
        full = _within_memory(limits)
        quick = replace(full, cell_seconds=full.cell_seconds * QUICK_SHARE)
        report, ran = run(_visible_only(replace(ready.job, limits=quick)))
        hurried = results.HURRIED.format(quick=quick.cell_seconds, full=full.cell_seconds)
        notes = [hurried] * report.met_a_time_limit
        sheet.output, sheet.visible = results.first_look(conclude(ran, report), notes)
        sheet.write(NO_TIME.format(what="there was a score"))
        for allowed in (quick, full):
            report, ran = run(replace(ready.job, limits=allowed))
            scored = conclude(ran, report)
            sheet.scores = results.scores(scored)
            attention = [*scored.attention, *_lacked_memory(report, full, limits)]
            if allowed is full or not report.met_a_time_limit:
                return sheet.write(*attention)
            again = f"it could run again with {full.cell_seconds:g} s for a cell"
            sheet.write(*attention, NO_TIME.format(what=again))
    except Unusable as problem:
        sheet.output = results.UNREADABLE.format(problem=problem, name=package.template.name)
        sheet.write()
    except TimeoutError:
        pass  # The sheet says so already.
    except Exception as error:
        sheet.write(str(error) if isinstance(error, UserError) else f"The grader failed: {error!r}")
        raise
    finally:
        pool.close()


def _visible_only(job: Job) -> Job:
    def strip(steps: list[Step]) -> list[Step]:
        return [replace(step, hidden=()) if isinstance(step, Test) else step for step in steps]

    tests = [replace(test, hidden=()) for test in job.tests]
    return replace(job, as_written=strip(job.as_written), repaired=strip(job.repaired), tests=tests)


def _within_memory(limits: Limits) -> Limits:
    spare = max(machine.memory() // MB - OURS_MB, LEAST_MB)
    return replace(limits, memory_mb=min(limits.memory_mb, spare))


def _lacked_memory(report: Report, given: Limits, allowed: Limits) -> list[str]:
    """When the container itself runs out, the kernel is killed, which looks like any crash."""
    met = {one.limit for one in report.cells.values()} | {t.limit for t in report.tests.values()}
    lost = not all(tried.passed for tried in report.tests.values())
    lacked = lost and met & {"memory", "crash"} and given.memory_mb < allowed.memory_mb
    return [LESS_MEMORY.format(given=given.memory_mb, allowed=allowed.memory_mb)] if lacked else []


if __name__ == "__main__":
    grade(Path(sys.argv[1]))
