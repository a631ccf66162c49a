"""What lab 05's prose says. This runs in the lab's kernel, after its last cell."""

assert np.isclose(samme_weight(0.6, 7), np.log(4)) and np.isclose(samme_weight(0.75, 4), 0)
assert np.allclose(
    margins(np.array([[7, 2, 1]] * 2), np.array([1, 3]), np.array([1, 2, 3])), [0.5, -0.6]
)
assert np.allclose(logistic_residuals(np.array([1, -1]), np.zeros(2)), [0.5, -0.5])

assert curves["Depth 1"][-1] == levels[1] < 0.55
assert abs(curves["Depth 8"][-1] - levels[8]) < 0.015 and levels[8] > 0.75
assert perfect < 100 and on_train[-1] == 1 and on_test[-1] > on_test[perfect - 1] + 0.015
first, last = found[f"Round {perfect}"], found["Round 200"]
assert (
    0 < first.min() < 0.02 and last.min() > 0.1 and np.quantile(last, 0.9) < np.quantile(first, 0.9)
)

assert -0.005 < on_test[-1] - bagged_clean < 0.025
assert boosted[-1] < bagged - 0.015 and min(on_flipped[10:]) > 0.27
assert gentle[-1] > boosted[-1] and gentle[-1] < gentle.max()

means = runs.groupby("model")["accuracy"].mean().sort_values()
spread = runs.groupby("model")["accuracy"].agg(np.ptp).max()
assert means.index[0] == "One tree" and means.iloc[1] - means.iloc[0] > 2 * np.ptp(means.iloc[1:])
assert np.diff(means).min() < spread
