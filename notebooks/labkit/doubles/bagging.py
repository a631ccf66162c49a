"""Drivers that put a bagging class to work with recording members, and report what it did."""

import inspect
from collections.abc import Callable
from contextlib import suppress
from functools import wraps
from typing import Any

import numpy as np
from sklearn.base import clone, is_classifier
from sklearn.tree import DecisionTreeClassifier

from labkit.doubles.factories import Factory
from labkit.doubles.recorder import Log, numbered

Bagger = Callable[..., Any]
Report = dict[str, Any]


def tidy(driver: Callable[..., Report]) -> Callable[..., Report]:
    """A class that keeps its members in one list for all models must not keep a check's."""

    @wraps(driver)
    def tidied(bagger: Bagger, *args: Any) -> Report:
        attributes = getattr(bagger, "__dict__", {}).values()
        shared = [(one, one.copy()) for one in attributes if type(one) is list]
        try:
            return driver(bagger, *args)
        finally:
            for one, before in shared:
                one[:] = before

    return tidied


def _made(bagger: Bagger, log: Log, members: int) -> Any:
    return bagger(classifier_factory=log.factory(), num_classifiers=members)


def _fit(model: Any, log: Log) -> range:
    """Fit on the log's labels, and return the serial numbers of the members' fits."""
    before = len(log.fits)
    model.fit(numbered(np.arange(len(log.y))), log.y.copy())
    return range(before, len(log.fits))


def _voters(model: Any, log: Log) -> list[int] | None:
    """None if `predict` raises, which is the vote check's matter."""
    with suppress(Exception):
        return log.ask(model, range(3))[1]
    return None


@tidy
def watch_members(bagger: Bagger, y: np.ndarray, members: int, later: int | None) -> Report:
    """With `later`, both settings are changed between `__init__` and `fit`."""
    log = first = Log(y)
    model = _made(bagger, log, members)
    if later:
        log = Log(y)
        model.classifier_factory, model.num_classifiers = log.factory(), later
    fitted, voters = _fit(model, log), _voters(model, log)
    return {
        "fitted": len(fitted),
        "fitted_late": len(log.fits) - len(fitted),
        "by_first_factory": len(first.fits),
        "objects": len({fit.member for fit in log.fits}),
        "silent": [] if voters is None else [one for one in fitted if one not in voters],
    }


@tidy
def watch_draws(bagger: Bagger, y: np.ndarray, members: int) -> Report:
    _fit(_made(bagger, log := Log(y), members), log)
    pairs = {pair for fit in log.fits for pair in zip(fit.truth.tolist(), fit.labels.tolist())}
    return {"counts": np.array([fit.counts for fit in log.fits]), "pairs": list(pairs)}


@tidy
def watch_refit(bagger: Bagger, first_y: np.ndarray, y: np.ndarray, members: int) -> Report:
    """Fits one model twice, on different data, and then another model beside it."""
    log, X = Log(first_y), numbered(np.arange(len(first_y)))
    model, given = _made(bagger, log, members + 2), (X.copy(), first_y.copy())
    model.fit(*given)
    old = range(len(log.fits))
    log.y, log.script, model.num_classifiers = y, y[None, :1], members
    new, voters = _fit(model, log), _voters(model, log)
    # Whatever else is wrong with the class, a model that is fitted twice must be like a new one.
    report = {
        "after": given,
        "old": len(old),
        "new": len(new),
        "again": _behaviour(model, log, new),
    }
    fresh = _made(bagger, log, members)
    report["fresh"] = _behaviour(fresh, log, _fit(fresh, log))
    return report | {
        "old_voters": len(set(old) & set(voters or ())),
        "is_disturbed": _voters(model, log) != voters,
    }


def _behaviour(model: Any, log: Log, fitted: range) -> str:
    says: Any = "an error"
    with suppress(Exception):
        says = np.ravel(log.ask(model, range(1))[0])[:1].tolist()
    is_reached = any(log.fits[one].rows.max() >= len(log.y) // 2 for one in fitted)
    return (
        f"members fitted on {'any' if is_reached else 'only the first'} rows, and predicts {says}"
    )


@tidy
def watch_vote(bagger: Bagger, votes: np.ndarray) -> Report:
    """The class's prediction when its members vote as the rows of `votes` say."""
    # With 30 rows a label, a sample lacks some label less than once in 1e11 times.
    y, members = np.tile(np.unique(votes), 30), len(votes)
    model, log, voters = _seated(bagger, y, members)
    if 0 < abs(voters - members) < 3 and 2 * members > voters:
        # A miscount of the members is another check's matter, so make up for it.
        again = _seated(bagger, y, 2 * members - voters)
        model, log, voters = again if again[2] == members else (model, log, voters)
    log.script, log.also_asked_for = votes, log.also_asked_for - {"probabilities"}
    returned, _ = log.ask(model, range(votes.shape[1], 2 * votes.shape[1]))
    return {"returned": returned, "voters": voters, "also_asked_for": sorted(log.also_asked_for)}


def _seated(bagger: Bagger, y: np.ndarray, members: int) -> tuple[Any, Log, int]:
    """A fitted model, with a seat for each member that it consults, and how many those are."""
    fitted = _fit(model := _made(bagger, log := Log(y), members), log)
    with suppress(Exception):
        log.ask(model, range(1))
    log.seats = {serial: seat for seat, serial in enumerate(log.asked())}
    if len(log.seats) == len({fit.member for fit in log.fits}) == 1 < len(fitted):
        log.turns = {}  # One object was fitted for every member, which is charged elsewhere.
        return model, log, len(fitted)
    return model, log, len(log.seats)


@tidy
def watch_conventions(bagger: Bagger, y: np.ndarray, members: int) -> Report:
    model = bagger(num_classifiers=members)
    returned = model.fit(numbered(np.arange(len(y))), y)
    found = inspect.signature(bagger).parameters.values()
    defaults = (f"{one.name}={getattr(one.default, '__name__', one.default)}" for one in found)
    report = {"is_self": returned is model, "returned": type(returned).__name__}
    report |= {"signature": ", ".join(defaults), "copy": "not a classifier"}
    try:
        if is_classifier(model):
            report["copy"] = f"num_classifiers={clone(model).num_classifiers}"
    except Exception as error:
        report["copy"] = f"{type(error).__name__}: {error}"
    return report


@tidy
def watch_forest_cover(bagger: Bagger, X: np.ndarray, y: np.ndarray, X_test: np.ndarray) -> Report:
    """The tables come as short integers, which are quicker to send."""
    model = bagger(Factory(DecisionTreeClassifier(random_state=0), "classifier_factory"), 10)
    model.fit(X.astype(int), y)
    return {"returned": model.predict(X_test.astype(int))}
