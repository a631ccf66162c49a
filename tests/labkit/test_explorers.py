"""Each explorer's numbers are scikit-learn's, and each position gets its own picture."""

import asyncio
import math
import re

import ipywidgets as widgets
import numpy as np
import pytest
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.ensemble import AdaBoostClassifier, BaggingClassifier, RandomForestRegressor
from sklearn.tree import DecisionTreeClassifier

from autograder.lab import rehearsal
from classroom import ADABOOST, BAGGING, FULL, earned, judged, notebook
from labkit import toys
from labkit.data import forest_split
from labkit.explorers import bagger, correlation, forest, noise, rounds, step, view, vote
from labkit.explorers.base import Explorer
from labkit.explorers.pictures import Pictures, distance
from labkit.explorers.pieces import Pieces
from labkit.explorers.sliders import MOST_POSITIONS, count_slider, read_scales
from labkit.plots import plane
from labkit.results import disc
from labkit.results.bagging import SEEDS, SHARES

WIDGET_STATE = "application/vnd.jupyter.widget-state+json"


@pytest.mark.slow
def test_forest_cover():
    explorer, (X_train, X_test, y_train, y_test) = forest.ForestCover(), forest_split()
    direct = []
    for seed in SEEDS:
        model = BaggingClassifier(None, 8, max_samples=0.05, oob_score=True, random_state=seed)
        model.fit(X_train, y_train)
        direct += [(model.score(X_train, y_train), model.score(X_test, y_test), model.oob_score_)]
    assert np.allclose(explorer.scores[SHARES.index(0.05), 7], np.mean(direct, axis=0), atol=5e-4)


def test_variance():
    first, second, _ = vote.Variance().sets
    model = RandomForestRegressor(7, max_samples=0.5, random_state=0).fit(second.X, second.y == 2)
    assert np.allclose(second.sides(7, 0.5).mean(axis=0), model.predict(toys.grid(vote.SIDE)))
    this, other = second.sides(100, 0.5), first.sides(100, 0.5)
    votes = np.mean((this.mean(axis=0) > 0.5) != (other.mean(axis=0) > 0.5))
    assert votes < np.mean(this != other) / 2


class Dot(Explorer):
    """An author's explorer that uses each documented method. It cannot be drawn at (3, 3)."""

    size = (1.5, 1.5)

    def __init__(self):
        self.fits = Pieces(["only"], 3, lambda setting, number: number)

    def sliders(self):
        return {"x": count_slider("Across", 1, 4), "y": count_slider("Up", 2, 3)}

    def draw(self, figure):
        ax = figure.subplots()
        ax.set(xlim=(0, 5), ylim=(0, 4))
        (self.dot,) = ax.plot([], [], "o")
        return [self.dot]

    def move(self, x, y):
        if (x, y) == (3, 3):
            raise KeyError("<b>")
        self.dot.set_data([x], [y])
        return f"At <b>{x}, {y}</b> with {self.fits.done():.0%} fitted."

    def work(self, x, y):
        self.fits.work("only")
        return self.fits.done()


def frames(html):
    return dict(re.findall(r'data-position="(\d+)">(.*?)</div></div>', html))


def test_every_position_has_its_own_picture_caption_and_alt_text_after_all_the_fitting():
    drawn = frames(Pictures(Dot()).whole())
    failed = drawn.pop("8")
    assert "KeyError: &#x27;&lt;b&gt;&#x27;" in failed and "<img" not in failed
    assert len({re.search('src="(.*?)"', frame)[1] for frame in drawn.values()}) == 11
    for number, frame in drawn.items():
        x, y = (index + 1 for index in divmod(int(number), 3))
        assert f'Across {x}, Up {y}. At {x}, {y} with 100% fitted."' in frame
        assert frame.endswith(f"At <b>{x}, {y}</b> with 100% fitted.")


def test_pictures_nearest_to_the_sliders_are_sent_first_and_closing_frees_them(monkeypatch):
    ticks = iter(range(1000))
    monkeypatch.setattr(view, "monotonic", lambda: 0.07 * next(ticks))  # One picture a turn.
    pictures = Pictures(Dot())

    async def use():
        shown = view.View(pictures)
        while len(shown.unsent) > 8:
            await asyncio.sleep(0)
        shown.wanted.value = 11
        await shown.sending
        return shown

    shown = asyncio.run(use())
    numbers = frames("".join(part.value for part in shown.unseen.children[1:]))
    sent = [pictures.positions[int(number)] for number in numbers]
    assert sorted(sent) == pictures.positions and shown.progress.value == ""
    assert [distance(position, pictures.opening) for position in sent[:4]] == [0, 1, 1, 1]
    later = [distance(position, (3, 2)) for position in sent[4:]]
    assert later == sorted(later) and later[0] == 0
    shown.close()
    assert all(part.comm is None for part in shown.unseen.children)


@pytest.mark.slow
def test_a_notebook_saved_with_its_widgets_state_is_graded():
    html = Pictures(noise.LabelNoise()).whole()
    model = {"model_name": "HTMLModel", "state": {"value": html}}
    work = notebook()
    # Colab leaves out the `state` level that other programs write.
    work["metadata"]["widgets"] = {WIDGET_STATE: {"first": model, "second": model}}
    assert 2_000_000 < len(html) < 5_000_000
    scored = judged(work)
    assert (earned(scored), scored.attention) == (FULL, [])


def test_an_error_while_fitting_is_shown(monkeypatch):
    monkeypatch.setattr(Dot, "work", lambda self, x, y: 1 / 0)

    async def use():
        shown = view.View(Pictures(Dot()))
        await shown.sending
        return shown.progress.value

    assert "ZeroDivisionError" in asyncio.run(use())


@pytest.mark.parametrize(
    ("slider", "values", "opening"),
    [
        (widgets.IntSlider(4, min=2, max=7, step=2), [2, 4, 6], 4),
        (widgets.FloatSlider(0.2, min=0, max=0.3, step=0.1), [0, 0.1, 0.2, 0.3], 0.2),
        (widgets.FloatLogSlider(10, min=0, max=2, step=1), [1, 10, 100], 10),
        (widgets.Dropdown(options={"low": 1, "high": 9}, value=9), [1, 9], 9),
        (widgets.SelectionSlider(options=["a", "b"]), ["a", "b"], "a"),
        (widgets.Checkbox(True), [False, True], True),
    ],
)
def test_any_kind_of_slider_gives_its_stops(slider, values, opening):
    (scale,) = read_scales({"setting": slider}).values()
    assert ([value for _, value in scale.stops], scale.opening[1]) == (values, opening)


def test_too_many_positions_are_thinned_but_keep_the_ends_and_the_opening():
    scales = read_scales({"a": count_slider("a", 37, 1000), "b": count_slider("b", 2, 9)})
    assert 60 < math.prod(len(scale.stops) for scale in scales.values()) <= MOST_POSITIONS
    assert {1, 37, 1000} <= {value for _, value in scales["a"].stops}


def test_your_bagger():
    theirs = rehearsal.load(BAGGING)["McBaggingClassifier"]
    explorer = bagger.YourBagger(theirs)
    models = theirs(num_classifiers=5), BaggingClassifier(None, 5, random_state=1)
    direct = [model.fit(explorer.X, explorer.y).predict(toys.grid(bagger.SIDE)) for model in models]
    yours, library = explorer.predictions(5)[:, : bagger.SIDE**2]
    assert np.mean(yours == direct[0]) > 0.95  # Its trees are unseeded.
    assert np.array_equal(library, direct[1])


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
    assert [explorer.pool[j] for j in explorer.chosen] == [member.stump_ for member in model]
    assert np.allclose(explorer.steps, model.estimator_weights_ / 2)
    assert np.allclose(
        explorer.errors[1:], 1 - np.array(list(model.staged_score(explorer.X, explorer.y)))
    )


def test_line_search():
    answers = rehearsal.load(ADABOOST)
    explorer = step.LineSearch(answers["exp_loss"], answers["learner_weight"])
    lowest = step.STEPS[explorer.losses.sum(axis=1).argmin()]
    assert [step.STEPS[at] for at in np.flatnonzero(abs(explorer.slopes) < 0.03)] == [lowest]
    model = AdaBoostClassifier(n_estimators=1).fit(step.H, step.Y)
    assert lowest == pytest.approx(model.estimator_weights_[0] / 2, abs=0.005)
    assert np.allclose(explorer.parts(explorer.formula), [2, 2])


@pytest.mark.slow
def test_correlation():
    answers = rehearsal.load("04_why_bagging_works")
    explorer = correlation.Correlation(answers["member_correlation"], answers["bias_variance"])
    errors = explorer.predictions(6) - toys.hill_truth(explorer.X_eval)
    by_size = explorer.measures[6][1].sum(axis=1)
    # One member stands for all of them, and not for the first alone.
    assert by_size[0] == pytest.approx(np.mean(errors**2))
    assert by_size[-1] == pytest.approx(np.mean(errors.mean(axis=1) ** 2))
    forests = [RandomForestRegressor(25, random_state=s).fit(*toys.hill(s)) for s in range(20)]
    direct = [fit.predict(explorer.X_eval) - toys.hill_truth(explorer.X_eval) for fit in forests]
    assert by_size[-1] == pytest.approx(np.mean(np.square(direct)), rel=0.05)


def test_label_noise():
    run = noise.LabelNoise().runs[2, 0.3]
    X, y = toys.disc(len(run.y), seed=1)
    assert np.mean(run.y != y) == 0.3
    model = AdaBoostClassifier(DecisionTreeClassifier(max_depth=2), n_estimators=12, random_state=0)
    model.fit(X, run.y)
    assert run.train_errors[11] == pytest.approx(1 - model.score(X, run.y))
    assert run.test_errors[11] == pytest.approx(1 - model.score(*toys.disc(1000, seed=0)))
    assert np.array_equal(run.side(12), model.predict(toys.grid(disc.SIDE)) > 0)


def test_explorer_costs_nothing_under_nbgrader(monkeypatch):
    monkeypatch.setenv("NBGRADER_EXECUTION", "validate")
    made = []
    monkeypatch.setattr(vote.Variance, "__init__", lambda self: made.append(self))
    vote.Variance.show()
    assert made == []


@pytest.mark.parametrize("still, is_sending", [("", True), ("1", False)])
def test_verify_has_only_the_opening_picture_drawn(monkeypatch, still, is_sending):
    monkeypatch.setenv("LABKIT_STILL", still)

    async def show():
        Dot.show()
        return len(asyncio.all_tasks()) > 1

    assert asyncio.run(show()) == is_sending


def test_boundary_is_one_stroke_for_each_straight_stretch():
    x, y = toys.grid(8).T
    across, up = (part.reshape(-1, 3)[:, :2] for part in plane.boundary((x > -1) & (abs(y) < 0.5)))
    assert np.hstack([across, up]).tolist() == [
        [-1, -1, -0.5, 0.5],
        [-1, 2, -0.5, -0.5],
        [-1, 2, 0.5, 0.5],
    ]
    assert plane.boundary(x > 9)[0].size == 0


@pytest.mark.slow
def test_a_forest_s_best_setting_is_not_that_of_one_member():
    answers = rehearsal.load("04_why_bagging_works")
    explorer = correlation.Correlation(answers["member_correlation"], answers["bias_variance"])
    (low, few), (_, some), (high, every) = (explorer.measure(features) for features in (1, 3, 6))
    assert low < 0.6 * high and few[-1, 0] > 1.5 * every[-1, 0]
    assert every[0].sum() < some[0].sum() < few[0].sum() and some[-1].sum() < every[-1].sum()
    assert np.ptp(every[:, 0]) < 1e-9  # Averaging leaves the bias alone.
