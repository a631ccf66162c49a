"""What lab 04's prose says. This runs in the lab's kernel, after its last cell."""

assert bias_variance(np.array([[4], [6]]), np.array([3])) == (4, 1)
by_hand = np.array([[9, 10], [7, 2], [3, 4], [1, 8]])[:, :, None]
assert np.allclose(member_correlation(by_hand), (0.1, 10))
assert np.isclose(sum(parts["One deep tree"]), np.mean((tables["One deep tree"] - wave_truth) ** 2))

stump, deep, bagged = (parts[name] for name in makers)
assert stump[0] > 5 * deep[0] and deep[1] > 3 * stump[1]
assert sum(stump) < sum(deep) and stump[0] > sum(stump) / 3 and deep[1] > 0.9 * sum(deep)
assert max(deep[0], bagged[0]) < 0.02 and 0.42 < bagged[1] / deep[1] < 0.58
assert 0.4 < wave_rho < 0.55 and rho < wave_rho / 2 and measured[-1] < measured[0] / 4
assert np.isclose(variance_of_average(wave_rho, wave_sigma2, 25), bagged[1], rtol=0.1)
X, y = wave_sets[0]
nearest = y[np.abs(X_wave - X.T).argmin(axis=1)]
assert np.allclose(DecisionTreeRegressor().fit(X, y).predict(X_wave), nearest)
assert np.allclose(measured, predicted, rtol=0.1) and min(measured) > rho * sigma2

outvoted = np.random.default_rng(0).binomial(501, [0.6, 0.4], (1000, 2)) < 251
assert np.allclose(outvoted.mean(axis=0), [0, 1], atol=0.01)
assert scores["One member of your forest"] < scores["One member of your bagger"]
assert scores["Your forest of 40"] > scores["Your bagger of 40"]
assert abs(scores["Your forest of 40"] - scores["scikit-learn's forest of 40"]) < 0.02
assert yours == forest.oob_score_ and abs(yours - forest.score(X_test, y_test)) < 0.01
assert forest.score(X_train, y_train) > 0.999

assert np.allclose(parts["One line"], parts["10 bagged lines"], atol=0.005)
assert parts["One line"][0] > 5 * parts["One line"][1]
assert abs(lda.score(X_test, y_test) - bagged_lda.score(X_test, y_test)) < 0.005
