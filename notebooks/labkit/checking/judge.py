"""Runs one check on one answer, and turns whatever happens into a verdict."""

import warnings
from contextlib import suppress
from dataclasses import replace

import numpy as np

from labkit.checking import errors
from labkit.checking.service import Service
from labkit.checking.showing import show
from labkit.checking.subject import MISSING, Raised, Subject, UsedEnsemble
from labkit.checking.suite import Check, Suite, fault
from labkit.checking.trial import Objection, Trial
from labkit.doubles.conventions import notebook_arrays
from labkit.verdict import FILE_TOO_LARGE, GENERIC, OUT_OF_MEMORY, WRAPS_ENSEMBLE, Mistake, Verdict

_MISFIT = "With your own it fails: do they return arrays, and leave their arguments alone?"


def judge(check: Check, subject: Subject, suite: Suite) -> Verdict:
    verdict, trial = _attempt(check, subject)
    mend_aliases = verdict.status == "failed" and subject.has_shadowed_aliases
    if mend_aliases:
        # A scratch variable called `np` is no fault of an answer that was written before it.
        verdict, trial = _attempt(check, subject, mend_aliases=True)
    helpers = [*dict.fromkeys([*check.builds_on, *trial.stand_ins])]
    if verdict.status in ("passed", "broken") or trial.answer is MISSING or not helpers:
        return verdict
    return _apart_from(helpers, check, verdict, trial, suite, mend_aliases)


def _apart_from(
    helpers: list[str], check: Check, first: Verdict, trial: Trial, suite: Suite, mend_aliases: bool
) -> Verdict:
    """Charge a mistake once: judge again, with right results in place of the earlier answers."""
    faults = {name: _faults(name, check, trial.subject, suite) for name in helpers}
    failing = [name for name in helpers if faults[name]]
    service = Service(suite, helpers, failing)
    second, _ = _attempt(check, trial.subject, mend_aliases, service)
    blamed = [name for name in failing if name in service.called]
    names = " and ".join(f"`{name}`" for name in blamed or sorted(service.called))
    inherited = any(
        first.mistake in faults[name] - GENERIC for name in set(blamed) - service.served
    )
    if second.status == "broken":
        return second
    if service.called and (second.status == "passed" or inherited):
        note = f"This passes with right results in place of your {names}. "
        note += "Mend that too: it costs points there, not here." if blamed else _MISFIT
        passed = Verdict(check.exercise, check.title, "passed")
        return replace(second if second.status == "passed" else passed, note=note)
    if not blamed:
        sound = [name for name in helpers if not faults[name] and f"in {name})" in first.line]
        note = "".join(
            f"`{name}` passes its own checks: look at what it is handed. " for name in sound[:1]
        )
        return replace(first, note=f"{note}{first.note}".strip())
    if second.status == "not attempted":
        return second
    note = f"This calls {names}, which must pass first: what is shown here may come from there."
    return replace(second, note=note)


def _faults(name: str, like: Check, subject: Subject, suite: Suite) -> set[str]:
    """What the earlier answer's own checks find in it."""
    checks = suite.of(name)
    checks += [one for one in suite.hidden.values() if like.is_hidden and one.exercise == name]
    verdicts = (_attempt(check, subject, mend_aliases=True)[0] for check in checks)
    return {verdict.mistake or verdict.status for verdict in verdicts if verdict.status != "passed"}


def _attempt(
    check: Check, subject: Subject, mend_aliases: bool = False, service: Service | None = None
) -> tuple[Verdict, Trial]:
    subject.allow_ensembles, subject.stand_ins = check.allow_ensembles, {}
    trial = Trial(check.exercise, subject.begin(check.exercise, mend_aliases=mend_aliases), subject)
    try:
        verdict = _run(check, trial, service)
    finally:
        printed = subject.end()
    return replace(verdict, printed=printed.rstrip()), trial


def _run(check: Check, trial: Trial, service: Service | None) -> Verdict:
    name = check.exercise
    if trial.answer is MISSING:
        note = f"`{name}` is not defined. Does its cell run without an error, and keep that name?"
        return Verdict(name, check.title, "not attempted", note=note)
    try:
        with warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
            if service:
                service.attend(trial)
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
    note = f"{trial.note} {verdict.note}".strip()
    return replace(verdict, note=note, measure=trial.measure, doubt=trial.doubt)


def _failure(
    check: Check, trial: Trial, mistake: Mistake, expected: str = "", got: str = ""
) -> Verdict:
    return Verdict(
        check.exercise,
        check.title,
        "failed",
        mistake=mistake.name,
        nudge=mistake.nudge,
        given=trial.given,
        about=trial.about,
        expected=expected,
        got=got,
        working=trial.working,
        detail=trial.detail,
        note=_notebook_arrays(trial),
    )


def _notebook_arrays(trial: Trial) -> str:
    with suppress(Raised, UsedEnsemble):
        if (names := trial.make(notebook_arrays, trial.answer)) and isinstance(names, str):
            return f"Your code reads {show(names)} from the notebook, not from its arguments."
    return ""


def _explain(error: Raised, check: Check, trial: Trial) -> Verdict:
    if error.kind is NotImplementedError:
        function = errors.function_of(error.frames[-1]) if error.frames else check.exercise
        note = (
            f"Write `{function}` in place of its `raise NotImplementedError()`, and run its cell."
        )
        return Verdict(check.exercise, check.title, "not attempted", note=note)
    if error.kind is MemoryError or error.file_too_large:
        verdict = _failure(check, trial, FILE_TOO_LARGE if error.file_too_large else OUT_OF_MEMORY)
        return replace(verdict, line=errors.calls(error))
    mistake, meaning = (trial.cause, "") if trial.cause else errors.explain(error)
    trial.detail = " ".join(filter(None, [meaning, error.variables, trial.detail]))
    verdict = _failure(check, trial, mistake, got=show(str(error)))
    return replace(verdict, line=errors.calls(error), missing=errors.missing_name(error))
