"""Lab 05, on inputs that students do not see."""

from labkit.checking import hidden

LESSON = ([30, 4, 9, 4, 30, 9, 9, 4], [[1, 2, 6], [0, 3], [0, 1, 2, 4], [3, 5], [0, 6]])
BALLOT = (
    [[9, 3, 3], [9, 20, 4], [4, 3, 4], [9, 9, 4]],
    [0.5, 1.25, 2, 0.25],
    [3, 4, 9, 15, 20],
    [[0, 2, 2, 0, 0], [2.5, 0, 0.25, 0, 1.25], [0.5, 3.5, 0, 0, 0]],
)
CONTEST = (
    [3, 4, 9, 20],
    [([1, 0.5, 2, 0.5], 9, 2, 1), ([3, 0, 0.5, 0.5], 4, 0, 3), ([0.5, 1, 1, 1.5], 20, 1.5, 1)],
)
STEPS = [[2, 0, -1, 4], [1, 1, 3, -2], [0, -5, 1, 1], [2, 2, 0, 1], [1, 0, 0, 0]]

hidden(
    "samme_weight", "value", known=((0.3, 3, 1.540445), (0.9, 5, -0.81093), (0.01, 10, 6.792344))
)
hidden("samme", "rounds", "steps", lesson=LESSON)
hidden("samme", "parity", start=3000)
hidden("class_scores", "value", ballot=BALLOT)
hidden("margins", "value", contest=CONTEST)
hidden("flip_labels", "flips", cases=((13, 0.45, 6), (17, 0.25, 4), (6, 1.0, 6)))
hidden("logistic_residuals", "value", pulls=(-0.5, 0.02, -0.99, 0.3, 0.999999, -1e-6))
hidden("gradient_boost", "rounds", steps=STEPS[:2])
hidden("gradient_boost", "steps", steps=STEPS, rate=0.3)
