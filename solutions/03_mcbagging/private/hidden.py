"""Lab 03's hand-written checks, on draws that students do not see."""

from collections.abc import Callable
from typing import Any

from scipy.stats import mode

from labkit.checking import hidden
from labkit.checking.showing import as_numbers
from labkit.checking.stand_ins import stand_in

BAGGER = "McBaggingClassifier"

hidden("bootstrap_sample", "pairs", seed=730_215_946)
hidden("bootstrap_sample", "draws", seed=209_874_131, many=1157)
hidden(BAGGER, "members", sizes=(2, 11))
hidden(BAGGER, "samples", many=1157, members=200)
hidden(BAGGER, "refit", members=4, n=17)
hidden(BAGGER, "estimator", members=2)
# A right answer scores 0.790 with a standard deviation of 0.0033, and scikit-learn 0.798, so the
# band's nearer edge is over six deviations away.
hidden(BAGGER, "parity", rows=None, band=0.03)


@stand_in("majority_vote")
def votes_on_real_data() -> Callable[..., Any]:
    """For parity, whose table of votes is larger than the reference is ever given."""

    def vote(*args: Any, **kwargs: Any) -> Any:
        given = [as_numbers(one) for one in (*args, *kwargs.values())]
        if len(given) != 1 or (votes := given[0]) is None or votes.ndim != 2 or not votes.size:
            return None
        return mode(votes).mode.astype(int)

    return vote
