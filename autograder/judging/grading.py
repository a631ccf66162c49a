"""One submission, from its files to its scores: `prepare`, run the job on a pool, `conclude`."""

from dataclasses import dataclass
from typing import Any

from autograder.judging.plan import plan
from autograder.judging.score import Scored, score
from autograder.lab.package import Package
from autograder.sandbox.job import Job, Limits
from autograder.submission.rebuild import Rebuilt
from autograder.submission.submission import repair


@dataclass
class Prepared:
    job: Job
    rebuilt: Rebuilt


def prepare(
    package: Package,
    files: dict[str, bytes],
    *,
    limits: Limits,
    secrets: list[str],
    allow_uncontained: bool,
) -> Prepared:
    """Raises `Unusable` if a person must look at the files first."""
    rebuilt = repair(files, package.template, package.files)
    job = Job(
        plan(rebuilt.cells),
        rebuilt.files
        | {f"private/{k}": v for k, v in package.private.items() if k.startswith("hidden")},
        limits,
        secrets,
        allow_uncontained,
    )
    return Prepared(job, rebuilt)


def conclude(prepared: Prepared, result: Any) -> Scored:
    scored = score(prepared.rebuilt, result, prepared.job.limits)
    scored.repairs = prepared.rebuilt.repairs
    return scored
