"""Each explorer's numbers are scikit-learn's."""

import numpy as np
import pytest
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.ensemble import AdaBoostClassifier, BaggingClassifier, RandomForestRegressor
from sklearn.tree import DecisionTreeClassifier

from autograder.lab import rehearsal
from classroom import ADABOOST, BAGGING
from labkit import toys
from labkit.data import forest_split
from labkit.explorers import bagger, correlation, forest, noise, rounds, step, view, vote
from labkit.plots import plane


def test_forest_cover():
    explorer = forest.ForestCover()
    while explorer.pools[0.1].size < 20:
        explorer.work(members=20, share=0.1)
    assert [pool.size for pool in explorer.pools.values()] == [0, 0, 0, 20, 0, 0, 0, 0, 10]
    X_train, X_test, y_train, y_test = forest_split()
    model = BaggingClassifier(None, 15, max_samples=0.1, oob_score=True, random_state=0).fit(
        X_train, y_train
    )
    direct = model.score(X_train, y_train), model.score(X_test, y_test), model.oob_score_
    assert tuple(explorer.pools[0.1].scores[14]) == direct
    # The lab says that with few trees the out-of-bag score is too gloomy.
    assert explorer.pools[1.0].scores[9, 2] < explorer.pools[1.0].scores[9, 1] - 0.02


def test_variance():
    explorer = vote.Variance()
    explorer.redraw()
    model = BaggingClassifier(None, 7, max_samples=0.5, random_state=0).fit(
        *toys.moons(vote.ROWS, 2)
    )
    assert np.allclose(
        explorer.now.support(7, 0.5), model.predict_proba(toys.grid(vote.SIDE))[:, 1]
    )
    members = np.mean(explorer.now.fits[0.5] != explorer.before.fits[0.5])
    votes = np.mean(
        (explorer.now.support(100, 0.5) > 0.5) != (explorer.before.support(100, 0.5) > 0.5)
    )
    assert votes < members / 2


def test_your_bagger():
    theirs = rehearsal.load(BAGGING)["McBaggingClassifier"]
    explorer = bagger.YourBagger(theirs)
    models = theirs(num_classifiers=5), BaggingClassifier(None, 5, random_state=1)
    direct = [model.fit(explorer.X, explorer.y).predict(toys.grid(bagger.SIDE)) for model in models]
    assert (
        np.mean(explorer.fits[5][0, : bagger.SIDE**2] == direct[0]) > 0.95
    )  # Its trees are unseeded.
    assert np.array_equal(explorer.fits[5][1, : bagger.SIDE**2], direct[1])


def test_boosting_rounds():
    answers = rehearsal.load(ADABOOST)
    explorer = rounds.BoostingRounds(
        *(answers[name] for name in ("coordinate_descent", "exp_loss", "exp_loss_gradient"))
    )

    class BestOfPool(ClassifierMixin, BaseEstimator):
        def fit(self, X, y, sample_weight):
            self.classes_ = np.array([-1, 1])
            self.stump_ = min(explorer.pool, key=lambda stump: sample_weight @ (stump(X) != y))
            return self

        def predict(self, X):
            return self.stump_(X)

    model = AdaBoostClassifier(BestOfPool(), n_estimators=rounds.ROUNDS).fit(explorer.X, explorer.y)
    assert [explorer.pool[j] for j in explorer.chosen] == [one.stump_ for one in model]
    assert np.allclose(explorer.steps, model.estimator_weights_ / 2)
    assert np.allclose(
        explorer.errors[1:], 1 - np.array(list(model.staged_score(explorer.X, explorer.y)))
    )


def test_line_search():
    answers = rehearsal.load(ADABOOST)
    explorer = step.LineSearch(answers["exp_loss"], answers["learner_weight"])
    lowest = min(
        np.arange(step.LOW, step.HIGH, 0.01), key=lambda alpha: explorer.parts(alpha).sum()
    )
    model = AdaBoostClassifier(n_estimators=1).fit(step.BY_HAND.H[:, [2]], step.BY_HAND.y)
    assert lowest == pytest.approx(model.estimator_weights_[0] / 2, abs=0.005)
    assert np.allclose(explorer.parts(explorer.formula), [2, 2])


def test_correlation():
    answers = rehearsal.load("04_why_bagging_works")
    explorer = correlation.Correlation(answers["member_correlation"], answers["bias_variance"])
    forests = (
        RandomForestRegressor(9, max_features=2, random_state=s).fit(*toys.hill(s))
        for s in range(20)
    )
    errors = [
        model.predict(explorer.X_eval) - toys.hill_truth(explorer.X_eval) for model in forests
    ]
    assert explorer.measures[2][1][8].sum() == pytest.approx(np.mean(np.square(errors)))
    # The lab says that fewer features lower ρ, at a cost in bias, and that a forest beats bagging.
    (low, few), (_, some), (high, every) = (explorer.measures[features] for features in (1, 3, 6))
    assert low < high / 2 and few[-1, 0] > every[-1, 0] and some[-1].sum() < every[-1].sum()
    # It also says that a twentieth of the variance shows up as bias.
    bias_lost, variance_lost = every[0] - every[-1]
    assert bias_lost == pytest.approx(variance_lost / 20, rel=0.4)


def test_label_noise():
    explorer = noise.LabelNoise()
    run = explorer.fits[2, 0.3]
    assert np.mean(run.y != explorer.y) == 0.3
    model = AdaBoostClassifier(DecisionTreeClassifier(max_depth=2), n_estimators=12, random_state=0)
    assert run.test_errors[11] == pytest.approx(
        1 - model.fit(explorer.X, run.y).score(explorer.X_test, explorer.y_test)
    )


def test_explorer_costs_nothing_under_nbgrader(monkeypatch):
    monkeypatch.setenv("NBGRADER_EXECUTION", "validate")
    made = []
    view.show(lambda: made.append("one"))
    assert made == []


def test_boundary_is_one_stroke_for_each_straight_stretch():
    x, y = toys.grid(8).T
    across, up = (part.reshape(-1, 3)[:, :2] for part in plane.boundary((x > -1) & (abs(y) < 0.5)))
    assert np.hstack([across, up]).tolist() == [
        [-1, -1, -0.5, 0.5],
        [-1, 2, -0.5, -0.5],
        [-1, 2, 0.5, 0.5],
    ]
    assert plane.boundary(x > 9)[0].size == 0
