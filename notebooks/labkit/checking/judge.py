"""Runs one check on one answer, and turns whatever happens into a verdict."""

import errno
import linecache
import sys
import traceback
from dataclasses import replace
from functools import partial, wraps
from types import ModuleType
from typing import Any

from labkit.checking.isolation import isolated, replacing
from labkit.checking.registry import Check, visible
from labkit.checking.trial import Objection, Trial, show
from labkit.verdict import (
    FILE_TOO_LARGE,
    GENERIC,
    OUT_OF_MEMORY,
    RAISED,
    WRONG_KIND,
    Mistake,
    Verdict,
)

Namespace = dict[str, Any]

ALIASES = {"np": "numpy", "pd": "pandas"}


def judge(check: Check, namespace: Namespace) -> Verdict:
    """Judge the answer that `namespace`, a notebook's global variables, holds."""
    called: set[str] = set()
    spies = {
        name: _spy(name, namespace[name], called)
        for name in check.builds_on
        if callable(namespace.get(name)) and not isinstance(namespace[name], type)
    }
    with replacing(namespace, **spies):
        verdict = _attempt(check, namespace)
    if verdict.status == "failed" and (modules := _shadowed_modules(namespace)):
        # A scratch variable called `np` is no fault of an answer that was written before it.
        with replacing(namespace, **modules):
            return judge(check, namespace)
    if verdict.status == "failed":
        return _trace_back(verdict, sorted(called), namespace)
    return verdict


def _shadowed_modules(namespace: Namespace) -> Namespace:
    return {
        alias: sys.modules[module]
        for alias, module in ALIASES.items()
        if alias in namespace and not isinstance(namespace[alias], ModuleType)
    }


def _spy(name: str, function: Any, called: set[str]) -> Any:
    @wraps(function)
    def spy(*args: Any, **kwargs: Any) -> Any:
        called.add(name)
        return function(*args, **kwargs)

    return spy


def _trace_back(verdict: Verdict, called: list[str], namespace: Namespace) -> Verdict:
    """Charge a mistake once, where it was made, and point to an earlier answer that fails."""
    for name in called:
        earlier = [judge(check, namespace) for check in visible.of(name)]
        mistakes = {found.mistake for found in earlier if found.status == "failed"}
        if verdict.mistake in mistakes - GENERIC:
            note = f"It inherits a mistake from `{name}`, which costs points there and not here."
            return Verdict(verdict.exercise, verdict.title, "passed", note=note)
        if mistakes:
            verdict = replace(
                verdict, note=f"This calls `{name}`, which fails its own check. Mend that first."
            )
    return verdict


def _attempt(check: Check, namespace: Namespace) -> Verdict:
    name = check.exercise
    if name not in namespace:
        note = f"`{name}` is not defined. Does its cell run without an error, and keep that name?"
        return Verdict(name, check.title, "not attempted", note=note)
    trial = Trial(name, namespace, check.allow_ensembles)
    with isolated() as printed:
        try:
            check.function(trial)
            verdict = Verdict(name, check.title, "passed")
        except Objection as objection:
            verdict = _failure(check, trial, objection.mistake, objection.expected, objection.got)
        except (Exception, SystemExit) as error:
            verdict = _explain(error, check, trial)
    return replace(verdict, printed=printed.getvalue().rstrip())


def _failure(
    check: Check, trial: Trial, mistake: Mistake, expected: str = "", got: str = "", line: str = ""
) -> Verdict:
    failed = partial(Verdict, check.exercise, check.title, "failed", False)
    return failed(mistake.name, mistake.nudge, trial.given, expected, got, line)


def _explain(error: BaseException, check: Check, trial: Trial) -> Verdict:
    frames = list(traceback.walk_tb(error.__traceback__))
    theirs = [(frame.f_code, n) for frame, n in frames if frame.f_globals is trial.namespace]
    if isinstance(error, NotImplementedError):
        where = theirs[-1][0].co_name if theirs else check.exercise
        note = f"Write `{where}` in place of its `raise NotImplementedError()`, and run its cell."
        return Verdict(check.exercise, check.title, "not attempted", note=note)
    line = ""
    if theirs:
        code, number = theirs[-1]
        line = f"{linecache.getline(code.co_filename, number).strip()}   (line {number})"
    if isinstance(error, MemoryError):
        return _failure(check, trial, OUT_OF_MEMORY, line=line)
    if isinstance(error, OSError) and error.errno == errno.EFBIG:
        return _failure(check, trial, FILE_TOO_LARGE, line=line)
    if theirs or any(frame.f_code is Trial.run.__code__ for frame, _ in frames):
        # The nudge outlives a hidden check's inputs, so it names only a built-in kind of error.
        kind = next(kind for kind in type(error).__mro__ if kind.__module__ == "builtins")
        raised = Mistake(RAISED.name, f"{RAISED.nudge} It was of the kind `{kind.__name__}`.")
        got = show(f"{type(error).__name__}: {error}")
        return _failure(check, trial, raised, got=got, line=line)
    # The check itself tripped over what the answer returned.
    return _failure(check, trial, WRONG_KIND, got=show(trial.last_result))
