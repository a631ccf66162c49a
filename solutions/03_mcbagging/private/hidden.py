"""Lab 03, on inputs that students do not see."""

import numpy as np

from labkit.checking import hidden

BAGGER = "McBaggingClassifier"
LABELS = (1, 3, 4, 8, 20, 300)

_rng = np.random.default_rng(3)
# Many rows and few; as many members as rows, which hides a wrong axis from the shape; one member.
BALLOTS = tuple(_rng.choice(LABELS, shape) for shape in [(10, 40), (7, 7), (2, 9), (1, 4)])

hidden("bootstrap_sample", "pairs", labels=LABELS, n=31)
hidden("bootstrap_sample", "draws", n=457, few=4)
hidden("majority_vote", "winner", ballots=(*BALLOTS, BALLOTS[0][:, :1]))
hidden(BAGGER, "members", sizes=(1, 10, 17))
hidden(BAGGER, "samples", n=457, few=4)
hidden(BAGGER, "refit", members=6, n=53)
hidden(BAGGER, "vote", ballots=BALLOTS)
hidden(BAGGER, "estimator", members=2)
# A right answer scores 0.790 with a standard deviation of 0.0033, and scikit-learn 0.798, so the
# band's nearer edge is over six deviations away.
hidden(BAGGER, "parity", rows=None, band=0.03)
