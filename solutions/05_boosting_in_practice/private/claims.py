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

log_weights = np.dot(pair_alphas, [tree.predict(X_pair) != y_pair for tree in pair_learners])
assert np.ptp(log_weights + last * np.sum(pair_alphas) / 2) < 1e-9

assert -0.005 < on_test[-1] - bagged_clean < 0.025
assert boosted[-1] < bagged and min(on_flipped[10:]) > 0.25
logistic, exponential = draws["logistic"], draws["exponential"]
assert logistic.shape == (10, 5) and np.mean(logistic[:, 2] > draws["AdaBoost"]) > 0.7
by_loss = logistic - exponential
assert all(abs(by_loss.mean(axis=0)) < 0.006) and abs(by_loss.mean()) < 0.003
for loss in (logistic, exponential):
    assert np.mean(loss[:, 0] - loss[:, -1]) > 5 * abs(by_loss.mean())
    assert loss.mean(axis=0).max() < draws["Bagging"].mean() - 0.01
flipped = y_noisy != y_pair
on_wrong = np.cumsum([one.predict(X_pair[flipped]) for one in regressors], axis=0)
fitted = np.mean(np.sign(on_wrong) == y_noisy[flipped], axis=1)
by_adaboost = accuracy_by_round(noters, noisy_alphas, X_pair[flipped], y_noisy[flipped])
assert fitted[20] < fitted[100] < fitted[-1] < by_adaboost[-1]

early, good, late = (np.mean((fit - toys.wave_truth(line)) ** 2) for fit in fits.values())
assert good < min(early, late) and len(y_wave) == 60

by_model = runs.groupby("model")
means, seconds = by_model["accuracy"].mean().sort_values(), by_model["seconds"].mean()
spreads = by_model["accuracy"].agg(np.ptp)
assert set(means.index) == set(family) and by_model.size().tolist() == [5] * 5
assert means.index[0] == "One tree" and means.iloc[1] - means.iloc[0] > 2 * np.ptp(means.iloc[1:])
assert np.diff(means).min() < spreads.max() and spreads["Histogram boosting"] == 0
assert means.max() - means["Random forest"] < 0.01
assert seconds["Random forest"] < seconds[means.idxmax()] / 3
assert len(family["Histogram boosting"]._parameter_constraints["loss"][0].options) == 1
