"""What lab 04's prose says. This runs in the lab's kernel, after its last cell."""

assert bias_variance(np.array([[4], [6]]), np.array([3])) == (4, 1)
by_hand = np.array([[9, 10], [7, 2], [3, 4], [1, 8]])[:, :, None]
assert np.allclose(member_correlation(by_hand), (0.1, 10))
assert np.isclose(sum(parts["One deep tree"]), np.mean((tables["One deep tree"] - wave_truth) ** 2))

stump, deep, bagged = (parts[name] for name in makers)
assert stump[0] > 5 * deep[0] and deep[1] > 3 * stump[1]
assert max(deep[0], bagged[0]) < 0.01 and 0.45 < bagged[1] / deep[1] < 0.55
assert np.allclose(measured, predicted, rtol=0.1) and min(measured) > rho * sigma2

assert scores["One member of your forest"] < scores["One member of your bagger"]
assert scores["Your forest of 50"] > scores["Your bagger of 50"]
assert abs(scores["Your forest of 50"] - scores["scikit-learn's forest of 50"]) < 0.02
assert yours == forest.oob_score_ and abs(yours - forest.score(X_test, y_test)) < 0.01
assert forest.score(X_train, y_train) > 0.999

assert np.allclose(parts["One line"], parts["25 bagged lines"], atol=0.005)
assert parts["One line"][0] > 5 * parts["One line"][1]
assert abs(lda.score(X_test, y_test) - bagged_lda.score(X_test, y_test)) < 0.005
