"""Shows the smallest case that an answer fails, and says the most that is true of all cases."""

from typing import Any, NoReturn

import numpy as np

from labkit.checking import relations
from labkit.checking.comparison import Comparison
from labkit.checking.parts import FORM, RESULT, Part, agrees
from labkit.checking.patterns import how_it_leans, when_it_fails, where_it_differs
from labkit.checking.showing import as_list, as_numbers, describe, show, show_call
from labkit.checking.subject import Outcome
from labkit.checking.tables import Case, Table
from labkit.checking.trial import Trial
from labkit.verdict import NO_RETURN, WRONG_KIND, WRONG_VALUE, Mistake

SWAPPED = Mistake("results-swapped", "Both results are right, but they are in the wrong order.")
# A mistake, and what else there is to say that an input or an answer may have shaped.
Finding = tuple[Mistake, str]


class Diagnosis:
    def __init__(self, comparison: Comparison, outcomes: list[Outcome], failed: list[bool]) -> None:
        self.comparison, self.outcomes, self.failed = comparison, outcomes, failed
        self.method, self.cases = comparison.method, comparison.table.cases
        self.marks = comparison.marks(outcomes)
        self.pattern = when_it_fails(failed, [case.traits for case in self.cases])

    def tell(self, trial: Trial) -> NoReturn:
        spent = [outcome.is_out_of_memory for outcome in self.outcomes]
        index, tell = (spent if any(spent) else self.failed).index(True), self.method.tell
        case, outcome = self.cases[index], self.outcomes[index]
        trial.given = tell(**case.inputs) if tell else show_call(trial.exercise, case.inputs)
        if outcome.error and outcome.is_out_of_memory:
            # The cases after it were not tried, so no cause or pattern can be claimed.
            raise outcome.error
        trial.cause = self._only_fit(self.comparison.table)
        if outcome.error:
            trial.detail = "" if trial.cause else self.pattern
            raise outcome.error
        trial.require_unchanged(case.inputs, outcome)
        got, wanted = self.comparison.departure(index, outcome)  # type: ignore[misc]
        mistake, trial.detail = (trial.cause, "") if trial.cause else self._finding(got, wanted)
        trial.working = case.working
        if not self.method.driver:
            if got.round and not trial.cause:
                trial.detail = f"Here that is in round {got.round}. {trial.detail}".strip()
            trial.fail(mistake, _fair(case, case.expected), _quoted(outcome.value))
        if got.name == FORM:
            trial.fail(mistake, case.expected["returned"], got.value)
        if got.name == RESULT:
            trial.fail(mistake, _fair(case, wanted.value), _quoted(outcome.value["returned"]))
        trial.about = got.name.replace("`", "") + f", in round {got.round}" * bool(got.round)
        trial.fail(mistake, wanted.value, got.value)

    def _only_fit(self, table: Table) -> Mistake | None:
        fitting = table.mistakes_like(self.marks, self.failed)
        return fitting.pop() if len(fitting) == 1 else None

    def _finding(self, got: Part, wanted: Part) -> Finding:
        """With no known mistake: how this part of the results stands to what is expected."""
        if got.name in (RESULT, FORM) and show(got.value) == "None":
            return NO_RETURN, self.pattern
        if got.name == FORM:
            return WRONG_KIND, f"It should be {self._form()}. {self.pattern}".strip()
        if len(self.method.results) == 2 and all(map(self._is_swapped, self.cases, self.outcomes)):
            return SWAPPED, ""
        if found := self._relation(got):
            return found
        if variation := self._only_fit(Table([], self.comparison.table.variations)):
            return variation, ""
        array = as_numbers(got.value)
        if not isinstance(wanted.value, str) and getattr(array, "shape", None) != np.shape(
            wanted.value
        ):
            kinds = f"should be {describe(wanted.value)}, and came out as {describe(got.value)}"
            return WRONG_KIND, f"Here {got.name} {kinds}. {self.pattern}".strip()
        where = where_it_differs(got.value, wanted.value, got.entry, self.method.tolerance)
        lean = "" if got.round else how_it_leans(self._wrong_pairs(got), self.method.tolerance)
        detail = " ".join(filter(None, [where, self._others(got), lean, self.pattern]))
        first = Mistake(WRONG_VALUE.name, f"The first thing that is not as expected is {got.name}.")
        return WRONG_VALUE if got.name == RESULT else first, detail

    def _form(self) -> str:
        form = self.cases[0].expected["returned"] if self.method.driver else self.cases[0].expected
        return f"{len(form)} results" if isinstance(form, tuple) else "one list"

    def _relation(self, got: Part) -> Finding | None:
        if not (found := relations.relation(self._pairs(got), self.method.tolerance)):
            return None
        subject = got.name[0].upper() + got.name[1:] if got.name.isascii() else got.name
        nudge = f"{subject} came out {found.words}, on every input tried"
        nudge += " that has no tie" * any(case.choices for case in self.cases)
        nudge += ", in the round that is shown" * bool(got.round)
        return Mistake(found.name, f"{nudge}."), found.detail

    def _pairs(self, like: Part) -> list[relations.Pair]:
        """This part of every result that should have it. Empty if any of them is no numbers."""
        pairs = []
        for index, (case, outcome) in enumerate(zip(self.cases, self.outcomes)):
            wanted = [
                part.value for part in self.comparison.expected[index] if part.key == like.key
            ]
            if case.choices or not wanted:
                continue
            parts = {part.key: part.value for part in self.comparison.parts(index, outcome)}
            got, expected = as_numbers(parts.get(like.key)), as_numbers(wanted[0])
            if got is None or expected is None:
                return []
            pairs.append(relations.Pair(got, expected, case.inputs))
        return pairs

    def _wrong_pairs(self, like: Part) -> list[relations.Pair]:
        return [
            p for p in self._pairs(like) if not agrees(p.got, p.expected, self.method.tolerance)
        ]

    def _others(self, like: Part) -> str:
        """Which other members of a tuple are always right."""
        others = [
            Part(name, None) for name in self.method.results if name not in (like.name, RESULT)
        ]
        right = [one.name for one in others if self._pairs(one) and not self._wrong_pairs(one)]
        return f"On every input, {' and '.join(right)} came out right." if right else ""

    def _is_swapped(self, case: Case, outcome: Outcome) -> bool:
        backwards = (as_list(outcome.value) or [])[::-1]
        return agrees(backwards, case.expected, self.method.tolerance)


def _fair(case: Case, expected: Any) -> str:
    """What was expected, with every fair choice where there is a tie."""
    if not case.choices:
        return show(expected)
    entries = [" or ".join(map(show, fair)) for fair in case.choices]
    return show(entries if np.ndim(expected) else entries[0])


def _quoted(value: Any) -> Any:
    return repr(value) if isinstance(value, str) else value
