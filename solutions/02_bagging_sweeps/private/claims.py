"""What lab 02's prose says. This runs in the lab's kernel, after its last cell."""

assert table["Cover_Type"].value_counts().tolist() == [2160] * 7
assert (len(X_train), len(X_test)) == (6048, 9072) and np.isin(X[:, 10:], (0, 1)).all()
assert X.shape[1] == 10 + 44 and np.array_equal(X_train, data.forest_split()[0])
first = [m.score(*rows) for m in (tree, bagger) for rows in ((X_train, y_train), (X_test, y_test))]
assert np.round(first, 2).tolist() == [1.00, 0.73, 0.99, 0.80]
assert np.isclose(0.7**3 + 3 * 0.7**2 * 0.3, 0.784)

by_size = dict(zip(sizes, size_scores.mean(axis=0)))
assert by_size[2] <= by_size[1] < one_tree
assert by_size[10] - by_size[5] > by_size[20] - by_size[10] > by_size[40] - by_size[20] > 0
by_share = dict(zip(shares, share_scores.mean(axis=0)))
assert by_share[0.01] < one_tree < by_share[0.25]
assert (enough_trees, enough_rows) == (20, 0.5)
made_up = np.array([[0.76, 0.78, 0.81, 0.80], [0.78, 0.80, 0.80, 0.82]])
assert diminishing_returns([5, 10, 20, 40], made_up, 0.01) == 20

assert abs(measured - 0.632) < 0.005
assert np.allclose(oob_scores, share_scores[0, :-1], atol=0.01)
assert np.std(right.mean(axis=1)) < 0.01
assert np.mean(gaps["Picked by test score"]) > 0.015
assert abs(np.mean(gaps["Picked by out-of-bag score"])) < 0.003
