"""Compares what an answer did on a table's cases with what the reference did."""

from labkit.checking.parts import RESULT, Method, Part, first_departure
from labkit.checking.subject import Outcome
from labkit.checking.tables import Table
from labkit.checking.trial import changed_input


class Comparison:
    """A table, ready to judge any number of answers. Nothing of an answer is kept in it."""

    def __init__(self, table: Table, method: Method) -> None:
        self.table, self.method = table, method
        # A result that cannot be taken apart is compared whole.
        self.expected = [
            [*method.parts(case.expected, case.inputs), Part(RESULT, case.expected)]
            for case in table.cases
        ]

    def failures(self, outcomes: list[Outcome]) -> list[bool]:
        return [
            bool(one.error or changed_input(case.inputs, one) or self.departure(index, one))
            for index, (case, one) in enumerate(zip(self.table.cases, outcomes))
        ]

    def marks(self, outcomes: list[Outcome]) -> list[float]:
        return [case.mark(outcome) for case, outcome in zip(self.table.cases, outcomes)]

    def parts(self, index: int, outcome: Outcome) -> list[Part]:
        case = self.table.cases[index]
        return [] if outcome.error else self.method.parts(case.untied(outcome.value), case.inputs)

    def departure(self, index: int, outcome: Outcome) -> tuple[Part, Part] | None:
        parts = self.parts(index, outcome)
        return first_departure(parts, self.expected[index], self.method.tolerance)
