"""Answers an answer's calls of earlier exercises, while it is judged apart from them."""

from typing import Any

from labkit.checking.stand_ins import reference_stand_in
from labkit.checking.subject import StandIn
from labkit.checking.suite import Suite
from labkit.checking.trial import Trial

# Each call is a round trip, and a search over a grid can make millions.
MOST_CALLS, MOST_CALLS_IF_HELPERS_PASS, COST_OF_A_MISS = 20_000, 1000, 100


class Service:
    """`called` are the helpers that the answer asked for, and `served` those that had a result."""

    def __init__(self, suite: Suite, helpers: list[str], failing: list[str]) -> None:
        self.suite, self.helpers, self.failing = suite, helpers, failing
        self.budget = MOST_CALLS if failing else MOST_CALLS_IF_HELPERS_PASS
        self.called: set[str] = set()
        self.served: set[str] = set()

    def attend(self, trial: Trial) -> None:
        trial.failing_helpers = self.failing
        trial.subject.stand_ins = {name: self._stand_in(name, trial) for name in self.helpers}

    def _stand_in(self, name: str, trial: Trial) -> StandIn:
        make = self.suite.stand_ins.get(name)
        own = make() if make else None

        def serve(*args: Any, **kwargs: Any) -> Any:
            result = reference_stand_in(self.suite, name, *args, **kwargs)
            if result is None and (other := own or trial.stand_ins.get(name)):
                result = other(*args, **kwargs)
            self.called.add(name)
            self.served.update([] if result is None else [name])
            self.budget -= COST_OF_A_MISS if result is None else 1
            if self.budget <= 0:
                trial.subject.stand_ins = {}
            return result

        return serve
