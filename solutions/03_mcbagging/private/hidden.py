"""Lab 03's hand-written checks, on draws that students do not see."""

from labkit.checking import hidden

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
