"""What lab 03's prose says. This runs in the lab's kernel, after its last cell."""

import warnings

assert round(guess_score, 2) == 0.14 and (len(X_train), X_train.shape[1]) == (6048, 54)
table = np.array([[1, 2, 3], [1, 5, 6], [7, 2, 3], [1, 1, 6], [7, 6, 4]])
assert majority_vote(table).tolist() == [1, 2, 3] and table[:, 0].mean() == 3.4
assert [data.COVER_TYPES[k] for k in (3, 1, 7)] == ["Ponderosa Pine", "Spruce/Fir", "Krummholz"]

rng = np.random.default_rng(1)
many = np.array(
    [seeded_tree().fit(*bootstrap_sample(X_train, y_train, rng)).predict(X_test) for _ in range(60)]
)
assert (many == y_test).mean(axis=1).max() < tree_score
tens = [np.mean(majority_vote(rng.choice(many, 10, replace=False)) == y_test) for _ in range(100)]
assert round(np.mean(tens), 2) == 0.79 and round(np.std(tens), 3) == 0.003
library = scores["scikit-learn's ten trees"]
assert abs(scores["Your ten trees"] - library) < 0.02
if not RESEEDED:
    assert np.mean(tens) < library < np.mean(tens) + 0.03 - 6 * np.std(tens)


def share_as_voted(model):
    votes = np.array([model.classes_[tree.predict(X_test).astype(int)] for tree in model])
    return np.mean(majority_vote(votes) == model.predict(X_test))


shallow = BaggingClassifier(DecisionTreeClassifier(max_depth=4), random_state=0)
assert share_as_voted(theirs) == 1 > share_as_voted(shallow.fit(X_train, y_train))

order = rng.permutation(len(y_train))
assert seeded_tree().fit(X_train[order], y_train[order]).score(X_test, y_test) == tree_score
assert (folds["Your bagger"] > folds["One tree"]).all()


class Unlabelled(McBaggingClassifier):
    def fit(self, X, y):
        del super().fit(X, y).classes_
        return self


with warnings.catch_warnings(action="ignore"):
    without = cross_val_score(Unlabelled(), X_train[:200], y_train[:200], cv=2, scoring="accuracy")
assert np.isnan(without).all()
