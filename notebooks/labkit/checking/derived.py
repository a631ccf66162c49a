"""Checks that are derived from answers: judged against a recorded table, and explained by it."""

from functools import cache, partial
from pathlib import Path
from typing import Any, NoReturn

import numpy as np

from labkit.checking import relations
from labkit.checking.parts import FORM, RESULT, Method, Part, agrees, first_departure
from labkit.checking.showing import as_list, as_numbers, describe, show, show_call
from labkit.checking.stand_ins import recorded_stand_in
from labkit.checking.subject import Outcome
from labkit.checking.suite import CheckFunction, hidden, loading, visible
from labkit.checking.tables import Case, Table, read_table, table_path
from labkit.checking.trial import Trial, changed_input
from labkit.verdict import NO_RETURN, WRONG_KIND, WRONG_VALUE, Mistake

SWAPPED = Mistake("results-swapped", "Both results are right, but they are in the wrong order.")
PLAIN = Method()


def derived(
    exercise: str, prop: str, title: str, method: Method = PLAIN, **options: Any
) -> CheckFunction:
    """Add a visible check and its hidden twin, which differ only in their tables' draws.

    `options` are those of `visible`.
    """
    suite = loading()

    @cache
    def load(folder: Path) -> "Comparison":
        return Comparison(read_table(table_path(folder, exercise, prop)), method)

    def check(trial: Trial, folder: Path = suite.folder / "checks") -> None:
        load(folder).judge(trial)

    check.__doc__ = title
    visible(exercise, prop, **options)(check)
    suite.methods[exercise, prop] = method
    if suite.private:
        hidden(exercise, prop, folder=suite.private)
    return check


class Comparison:
    """A table, ready to judge any number of answers. Nothing of an answer is kept in it."""

    def __init__(self, table: Table, method: Method) -> None:
        self.table, self.method, self.cases = table, method, table.cases
        # A result that cannot be taken apart is compared whole.
        self.expected = [
            [*method.parts(case.expected, case.inputs), Part(RESULT, case.expected)]
            for case in table.cases
        ]

    def run(self, trial: Trial) -> list[Outcome]:
        return self.method.run(trial, [case.inputs for case in self.cases])

    def failures(self, outcomes: list[Outcome]) -> list[bool]:
        return [
            bool(one.error or changed_input(case.inputs, one) or self._departure(index, one))
            for index, (case, one) in enumerate(zip(self.cases, outcomes))
        ]

    def marks(self, outcomes: list[Outcome]) -> list[float]:
        return [case.mark(outcome) for case, outcome in zip(self.cases, outcomes)]

    def judge(self, trial: Trial) -> None:
        for name, calls in self.table.stand_ins.items():
            trial.stand_ins[name] = partial(recorded_stand_in, calls)
        outcomes = self.run(trial)
        if any(failed := self.failures(outcomes)):
            self._object(trial, outcomes, failed)

    def _parts(self, index: int, outcome: Outcome) -> list[Part]:
        case = self.cases[index]
        return [] if outcome.error else self.method.parts(case.untied(outcome.value), case.inputs)

    def _departure(self, index: int, outcome: Outcome) -> tuple[Part, Part] | None:
        parts = self._parts(index, outcome)
        return first_departure(parts, self.expected[index], self.method.tolerance)

    def _object(self, trial: Trial, outcomes: list[Outcome], failed: list[bool]) -> NoReturn:
        """Show the smallest case that fails, and say the most that is true of all of them."""
        index = failed.index(True)
        case, outcome, tell = self.cases[index], outcomes[index], self.method.tell
        trial.given = tell(**case.inputs) if tell else show_call(trial.exercise, case.inputs)
        fitting = self.table.mistakes_like(self.marks(outcomes), failed)
        trial.cause = fitting.pop() if len(fitting) == 1 else None
        pattern = relations.when_it_fails(failed, [case.traits for case in self.cases])
        if outcome.error:
            trial.detail = "" if trial.cause else pattern
            raise outcome.error
        trial.require_unchanged(case.inputs, outcome)
        got, wanted = self._departure(index, outcome)  # type: ignore[misc]
        trial.working = case.working
        mistake = trial.cause or self._relate(trial, outcomes, got, wanted, pattern)
        if not self.method.driver:
            if got.round and not trial.cause:
                trial.detail = f"Here that is in round {got.round}. {trial.detail}".strip()
            trial.fail(mistake, _fair_results(case), _quoted(outcome.value))
        if got.name == FORM:
            trial.fail(mistake, case.expected["returned"], got.value)
        trial.about = (got.name + f", in round {got.round}" * bool(got.round)).removeprefix(RESULT)
        if got.name == RESULT:
            trial.fail(mistake, _fair_results(case, wanted), _quoted(outcome.value["returned"]))
        trial.fail(mistake, wanted.value, got.value)

    def _relate(
        self, trial: Trial, outcomes: list[Outcome], got: Part, wanted: Part, pattern: str
    ) -> Mistake:
        """With no known mistake: how this part of the results stands to what is expected."""
        method = self.method
        if got.name in (RESULT, FORM) and show(got.value) == "None":
            trial.detail = pattern
            return NO_RETURN
        if got.name == FORM:
            form = self.cases[0].expected
            size = len(form["returned"] if method.driver else form)
            is_tuple = isinstance(form["returned"] if method.driver else form, tuple)
            trial.detail = f"It should be {f'{size} results' if is_tuple else 'one list'}."
            return WRONG_KIND
        if len(method.results) == 2 and all(map(self._is_swapped, self.cases, outcomes)):
            return SWAPPED
        subject = got.name[0].upper() + got.name[1:] if got.name.isascii() else got.name
        if found := relations.relation(self._pairs(outcomes, got), method.tolerance):
            trial.detail = found.detail
            when = " in the first round that goes wrong" * bool(got.round)
            words = f"{subject}{when} came out {found.words}, on every input tried."
            return Mistake(found.name, words)
        array = as_numbers(got.value)
        is_text = isinstance(wanted.value, str)
        if not is_text and (array is None or array.shape != np.shape(wanted.value)):
            kinds = f"should be {describe(wanted.value)}, and came out as {describe(got.value)}"
            trial.detail = f"Here {got.name} {kinds}. {pattern}".strip()
            return WRONG_KIND
        where = relations.where_it_differs(got.value, wanted.value, got.entry, method.tolerance)
        trial.detail = " ".join(filter(None, [where, self._lean(outcomes, got), pattern]))
        if got.name == RESULT:
            return WRONG_VALUE
        return Mistake(WRONG_VALUE.name, f"The first thing that is not as expected is {got.name}.")

    def _pairs(self, outcomes: list[Outcome], like: Part) -> list[relations.Pair]:
        """This part of every result that should have it. Empty if any of them is no numbers."""
        pairs = []
        for index, outcome in enumerate(outcomes):
            wanted = [part for part in self.expected[index] if part.key == like.key]
            found = [part for part in self._parts(index, outcome) if part.key == like.key]
            if not wanted:
                continue
            got, expected = (
                as_numbers(found[0].value if found else None),
                as_numbers(wanted[0].value),
            )
            if got is None or expected is None:
                return []
            pairs.append(relations.Pair(got, expected, self.cases[index].inputs))
        return pairs

    def _lean(self, outcomes: list[Outcome], like: Part) -> str:
        """Whether a single number is always off in the same direction."""
        pairs = self._pairs(outcomes, like)
        if like.round or any(pair.got.ndim or pair.expected.ndim for pair in pairs):
            return ""
        wrong = [p for p in pairs if not agrees(p.got, p.expected, self.method.tolerance)]
        for word, sign in (("large", 1), ("small", -1)):
            if len(wrong) >= 6 and all(sign * (p.got - p.expected) > 0 for p in wrong):
                return f"Wherever it is wrong, it is too {word}."
        return ""

    def _is_swapped(self, case: Case, outcome: Outcome) -> bool:
        backwards = (as_list(outcome.value) or [])[::-1]
        return agrees(backwards, case.expected, self.method.tolerance)


def _fair_results(case: Case, part: Part | None = None) -> str:
    expected = part.value if part else case.expected
    if not case.choices:
        return show(expected)
    entries = [" or ".join(map(show, fair)) for fair in case.choices]
    return show(entries if np.ndim(expected) else entries[0])


def _quoted(value: Any) -> Any:
    return repr(value) if isinstance(value, str) else value
