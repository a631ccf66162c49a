"""Runs one check on one answer, and turns whatever happens into a verdict."""

import warnings
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from labkit.checking.subject import MISSING, Raised, Subject, UsedEnsemble
from labkit.checking.suite import Check, Suite, fault
from labkit.checking.trial import Objection, Trial, show
from labkit.verdict import (
    FILE_TOO_LARGE,
    GENERIC,
    OUT_OF_MEMORY,
    RAISED,
    WRAPS_ENSEMBLE,
    Mistake,
    Verdict,
)


def judge(check: Check, subject: Subject, suite: Suite) -> Verdict:
    called: set[str] = set()
    verdict = _attempt(check, subject, called)
    if verdict.status == "failed" and subject.has_shadowed_aliases:
        # A scratch variable called `np` is no fault of an answer that was written before it.
        verdict = _attempt(check, subject, called, mend_aliases=True)
    if verdict.status == "failed":
        return _trace_back(verdict, sorted(called), subject, suite)
    return verdict


def _trace_back(verdict: Verdict, called: list[str], subject: Subject, suite: Suite) -> Verdict:
    """Charge a mistake once, where it was made, and point to an earlier answer that fails."""
    for name in called:
        earlier = [judge(check, subject, suite) for check in suite.of(name)]
        mistakes = {found.mistake for found in earlier if found.status == "failed"}
        if verdict.mistake in mistakes - GENERIC:
            note = f"It inherits a mistake from `{name}`, which costs points there and not here."
            return Verdict(verdict.exercise, verdict.title, "passed", note=note)
        if mistakes:
            verdict = replace(
                verdict, note=f"This calls `{name}`, which fails its own check. Mend that first."
            )
    return verdict


def _attempt(
    check: Check, subject: Subject, called: set[str], mend_aliases: bool = False
) -> Verdict:
    def spy(name: str, /, *args: Any, **kwargs: Any) -> None:
        called.add(name)
        subject.stand_ins.pop(name, None)  # Once is enough to know.

    subject.allow_ensembles = check.allow_ensembles
    subject.stand_ins = {name: partial(spy, name) for name in check.builds_on}
    answer = subject.begin(check.exercise, mend_aliases=mend_aliases)
    try:
        verdict = _run(check, Trial(check.exercise, answer, subject))
    finally:
        printed = subject.end()
    return replace(verdict, printed=printed.rstrip())


def _run(check: Check, trial: Trial) -> Verdict:
    name = check.exercise
    if trial.answer is MISSING:
        note = f"`{name}` is not defined. Does its cell run without an error, and keep that name?"
        return Verdict(name, check.title, "not attempted", note=note)
    try:
        with warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
            check.function(trial)
        verdict = Verdict(name, check.title, "passed")
    except Objection as objection:
        verdict = _failure(check, trial, objection.mistake, objection.expected, objection.got)
    except UsedEnsemble:
        verdict = _failure(check, trial, WRAPS_ENSEMBLE)
    except Raised as error:
        verdict = _explain(error, check, trial)
    except Exception as error:
        note = "This is a fault in the check, not in your answer. Please tell your instructor."
        return Verdict(name, check.title, "broken", note=note, fault=fault(error))
    return replace(verdict, measure=trial.measure, doubt=trial.doubt)


def _failure(
    check: Check, trial: Trial, mistake: Mistake, expected: str = "", got: str = "", line: str = ""
) -> Verdict:
    facts = {"given": trial.given, "expected": expected, "got": got, "line": line}
    failed = Verdict(check.exercise, check.title, "failed", mistake=mistake.name)
    return replace(failed, nudge=mistake.nudge, **facts)  # type: ignore[arg-type]


def _explain(error: Raised, check: Check, trial: Trial) -> Verdict:
    function, number, text = error.frames[-1] if error.frames else (check.exercise, 0, "")
    if error.kind is NotImplementedError:
        note = (
            f"Write `{function}` in place of its `raise NotImplementedError()`, and run its cell."
        )
        return Verdict(check.exercise, check.title, "not attempted", note=note)
    line = f"{text}   (line {number})" if number else ""
    if error.kind is MemoryError:
        return _failure(check, trial, OUT_OF_MEMORY, line=line)
    if error.file_too_large:
        return _failure(check, trial, FILE_TOO_LARGE, line=line)
    # The nudge outlives a hidden check's inputs, so it names only a built-in kind of error.
    raised = Mistake(RAISED.name, f"{RAISED.nudge} It was of the kind `{error.kind.__name__}`.")
    return _failure(check, trial, raised, got=show(str(error)), line=line)
