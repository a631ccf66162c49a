"""What lab 02's prose says. This runs in the lab's kernel, after its last cell."""

assert table["Cover_Type"].value_counts().tolist() == [2160] * 7
assert (len(X_train), len(X_test)) == (6048, 9072) and np.isin(X[:, 10:], (0, 1)).all()
assert X.shape[1] == 10 + 44 and np.array_equal(X_train, data.forest_split()[0])
first = [m.score(*rows) for m in (tree, bagger) for rows in ((X_train, y_train), (X_test, y_test))]
assert first[0] == 1 > first[2] > 0.98 and first[3] - 0.04 > first[1] and first[1] < 0.75
assert np.isclose(0.7**3 + 3 * 0.7**2 * 0.3, 0.784)

# The student's run and ours each bear out the prose, and they agree.
for run in (your_sizes, *size_scores):
    assert run[1] <= run[0] < one_tree < run[2] < run[3] < run[4] < run[5]
assert all(abs(size_scores[:, -1] - size_scores[:, -2]) < 0.007)
assert np.allclose(your_sizes, size_scores.mean(axis=0)[:6], atol=0.025)
for run in (your_shares, *share_scores):
    assert run[0] < one_tree < run[shares.index(0.2)]
assert np.allclose(your_shares, share_scores.mean(axis=0), atol=0.02)
assert (enough_trees, enough_rows) == (20, 0.5)
made_up = np.array([[0.76, 0.78, 0.81, 0.80], [0.78, 0.80, 0.80, 0.82]])
assert diminishing_returns([5, 10, 20, 40], made_up, 0.01) == 20

assert abs(measured - 0.632) < 0.005
assert np.allclose(oob_scores, your_shares, atol=0.025)
assert your_shares[-1] > your_shares[-2] and oob_scores[-1] < your_shares[-1]
few, many = (
    {kind: earlier_runs.by_share([0.5, 1.0], size, kind) for kind in ("test", "out-of-bag")}
    for size in (20, 100)
)
assert all(few["out-of-bag"][:, 1] < few["test"][:, 1] - 0.005)
assert np.diff(few["out-of-bag"]).mean() < 0.002 and np.diff(few["test"]).min() > 0.005
assert np.diff(many["out-of-bag"]).min() > 0.004 and np.diff(many["test"]).min() > 0.004
missed = 1 - distinct_share(candidates[0].estimators_samples_, len(X_train)), 1 - measured
assert np.round([20 * missed[0], 20 * missed[1], 100 * missed[1]]).tolist() == [18, 7, 37]
assert np.ptp(earlier_runs.by_size([37, 100]).mean(axis=0)) < 0.005
assert earlier_runs.accuracies("out-of-bag").mean(axis=0).max() > 0.8

assert np.std(right.mean(axis=1)) < 0.01
assert np.mean(gaps["Picked by test score"]) > 0.015
assert abs(np.mean(gaps["Picked by out-of-bag score"])) < 0.003
