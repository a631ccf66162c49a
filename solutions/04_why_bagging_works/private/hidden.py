"""Lab 04, on inputs that students do not see."""

from labkit.checking import hidden

from .checks.forest import IN_BAG, MEAN_VOTE, NO_VOTE, UNJUDGED, Bag

BAG = Bag(
    votes=[
        [40, 40, 3, 3, 3, 2, 40, 3, 10],
        [40, 40, 3, 3, 10, 2, 40, 3, 3],
        [40, 40, 3, 3, 3, 2, 40, 3, 3],
        [40, 40, 3, 3, 10, 3, 40, 3, 2],
        [40, 40, 3, 3, 3, 2, 40, 40, 2],
        [40, 40, 3, 10, 10, 2, 40, 3, 10],
        [40, 40, 3, 3, 3, 2, 40, 3, 3],
    ],
    samples=[
        [6, 2, 1, 7, 2, 1, 0, 6, 7],
        [5, 5, 6, 4, 5, 7, 6, 7, 2],
        [7, 6, 7, 1, 6, 2, 0, 7, 3],
        [4, 4, 2, 6, 8, 8, 2, 7, 0],
        [5, 3, 6, 3, 3, 1, 2, 3, 8],
        [7, 0, 5, 4, 6, 6, 6, 7, 5],
        [5, 2, 7, 3, 6, 5, 6, 6, 6],
    ],
    y=[40, 40, 3, 3, 10, 2, 40, 3, 2],
    score=5 / 8,
    symptoms=[(IN_BAG, 1), (IN_BAG, 7 / 9), (UNJUDGED, 5 / 9), (NO_VOTE, 0.52), (MEAN_VOTE, 0.5)],
)

hidden("repeated_predictions", "table", levels=(-3, 8, 1, 50, 7), points=2)
hidden("bias_variance", "value", gaps=(0.5, -3, 1, 2, -0.1), spreads=(2, 0, 0.5, 1, 4), sets=6)
hidden("member_correlation", "value", members=5, shared=(3, 0.5, 1), own=(1, 2, 4))
hidden("variance_of_average", "value", known=((0.4, 5, 6, 2.5), (0, 3, 4, 0.75), (1, 7, 50, 7)))
hidden("oob_score", "value", bag=BAG)
hidden("fit_forest", "trees", cases=((1, 4), (11, 1)), columns=9)
hidden("fit_forest", "samples", n=341, few=3)
# A right answer's accuracy has a standard deviation of 0.0026, and its mean lies within 0.004 of
# scikit-learn's however its trees are seeded, so the band's nearer edge is six deviations away.
hidden("fit_forest", "parity", rows=None, members=30, band=0.02)
