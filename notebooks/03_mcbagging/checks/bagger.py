"""Lab 03, second half: McBaggingClassifier, with members that record what is done to them."""

from functools import cache
from typing import Any

import numpy as np
from sklearn.ensemble import BaggingClassifier
from sklearn.tree import DecisionTreeClassifier

from labkit.checking import CHANGED_INPUT, Method, Mistake, Part, Trial, derived, visible
from labkit.checking.parts import RESULT, Inputs
from labkit.checking.shared import sampling
from labkit.checking.showing import count, listing, show
from labkit.data import forest_split
from labkit.doubles import bagging

from .helpers import LABELS

BAGGER = "McBaggingClassifier"
HELPERS = ("bootstrap_sample", "majority_vote")
SIGNATURE = "classifier_factory=DecisionTreeClassifier, num_classifiers=10"

FACTORY_IGNORED = Mistake(
    "factory-ignored", "When `fit` ended, no classifier from `classifier_factory` had been fitted."
)
FITTED_LATE = Mistake(
    "members-fitted-in-predict",
    "Members were fitted while `predict` ran. `fit` must fit them all, and keep them in a list.",
)
WRONG_COUNT = Mistake(
    "wrong-number-of-members", "The number of members fitted is not `self.num_classifiers`."
)
READ_TOO_EARLY = Mistake(
    "settings-read-too-early",
    "A setting that changed after `__init__` was missed. Read the settings when `fit` runs.",
)
ONE_OBJECT = Mistake(
    "one-object-refitted",
    "One classifier was fitted again and again, and each fit erased the last. Where is the "
    "factory called?",
)
SILENT_MEMBERS = Mistake(
    "members-left-out", "Some members were fitted but never asked. Are all kept, and all used?"
)
OLD_MEMBERS = Mistake(
    "old-members-kept", "Members from an earlier `fit` still vote. Where does the list start empty?"
)
STALE = Mistake(
    "earlier-fit-remembered",
    "A model that was fitted before behaves unlike a new one. What does it keep from that `fit`?",
)
SHARED_MEMBERS = Mistake(
    "members-shared-between-models",
    "Fitting a second model changed the first. Do the members belong to `self`?",
)
NOT_SELF = Mistake(
    "fit-does-not-return-self",
    "`fit` must end with `return self`, so that `model.fit(X, y).predict(X)` works.",
)
CONSTRUCTOR = Mistake(
    "constructor-changed",
    "Keep the class line and `__init__` as they were given: scikit-learn copies a model by them.",
)
NO_PARITY = Mistake(
    "accuracy-differs",
    "On real data this is not bagging's accuracy. If a check above fails, it says more.",
)
ROUGH = (
    "That was on a small slice, where chance hides all but a wide gap. Grading asks for 0.03 on "
    "the whole split, and the bars below show whether you are that close."
)


def _fitted(members: int, n: int) -> str:
    return f"{BAGGER}(factory, num_classifiers={members}).fit(X, y) on {n} rows"


@visible(BAGGER, "members", builds_on=HELPERS)
def fits_the_members_asked_for(trial: Trial, sizes: tuple[int, ...] = (3, 1, 4, 12)) -> None:
    """Fits `num_classifiers` separate members, all made by the factory."""
    y = np.resize(LABELS, 40)
    for size in sizes:
        trial.given = _fitted(size, len(y))
        seen = trial.watch(bagging.watch_members, y, size, None)
        if seen["fitted_late"]:
            trial.fail(FITTED_LATE, "no fits in predict", f"{seen['fitted_late']}")
        if seen["fitted"] != size:
            mistake = WRONG_COUNT if seen["fitted"] else FACTORY_IGNORED
            trial.fail(mistake, f"{count(size, 'member')} fitted", f"{seen['fitted']}")
        if seen["silent"] and seen["objects"] == 1 < size:
            trial.fail(ONE_OBJECT, f"{size} separate members", f"one, fitted {size} times")
        if seen["silent"]:
            silent = f"predict never asked {listing('member', seen['silent'])}, counting from 0"
            trial.fail(SILENT_MEMBERS, f"all {size} to vote", silent)
    trial.given = "num_classifiers=2, then a new factory and num_classifiers = 5, and then fit"
    seen = trial.watch(bagging.watch_members, y, 2, 5)
    if seen["fitted"] != 5:
        got = f"{seen['fitted']} from the new one, and {seen['by_first_factory']} from the old"
        trial.fail(READ_TOO_EARLY, "5 members from the new factory", got)


@visible(BAGGER, "samples", builds_on=HELPERS)
def members_get_bootstrap_samples(trial: Trial, many: int = 1300, members: int = 400) -> None:
    """Fits each member on a bootstrap sample of its own."""
    for n, size in ((5, members), (many, 12)):
        trial.given, y = _fitted(size, n), np.resize(LABELS, n)
        seen = trial.watch(bagging.watch_draws, y, size)
        if not len(seen["counts"]):
            trial.fail(FACTORY_IGNORED, f"{size} members fitted", "0")
        # Labels may be recoded, say from 0 upwards, so long as that is one to one.
        truth, given = ([show(pair[side]) for pair in seen["pairs"]] for side in (0, 1))
        if not len(truth) == len(set(truth)) == len(set(given)):
            got = ", ".join(sorted(f"{ours} as {theirs}" for ours, theirs in zip(truth, given)))
            trial.fail(sampling.DRAWN_APART, "each row with its own label", f"rows labelled {got}")
        sampling.require_bootstraps(trial, seen["counts"], y)


@visible(BAGGER, "refit", builds_on=HELPERS)
def fit_starts_afresh(trial: Trial, members: int = 3, n: int = 12) -> None:
    """Starts afresh on every `fit`, and leaves `X` and `y` alone."""
    X, y = sampling.numbered_rows(n, LABELS)
    trial.given = f"one model, fitted on {n} rows and then on {10 * n} others, and a second model"
    seen = trial.watch(bagging.watch_refit, y, np.resize([7, 3, 12], 10 * n), members)
    for name, before, after in zip("Xy", (X, y), seen["after"]):
        if not np.array_equal(before, after):
            trial.about = f"{name}, after fit"
            trial.fail(CHANGED_INPUT, before, after)
    if not seen["old"]:
        trial.fail(FACTORY_IGNORED, "members to be fitted", "none")
    if seen["old_voters"] or not seen["new"]:
        got = f"{seen['new']} newly fitted, and {seen['old_voters']} of the first fit's voting"
        trial.fail(OLD_MEMBERS, "only the second fit's members to vote", got)
    if seen["is_disturbed"]:
        trial.fail(SHARED_MEMBERS, "the first model to keep its members", "other members")
    if seen["again"] != seen["fresh"]:
        trial.about = "a new model, and the one that was fitted twice"
        trial.fail(STALE, seen["fresh"], seen["again"])


def read_vote(report: dict[str, Any], inputs: Inputs) -> list[Part]:
    """A wrong number of members is charged above, so judge the vote where the number is right."""
    members, voters = len(inputs["votes"]), report["voters"]
    counted = Part("the number of the factory's members that `predict` asked", f"{voters}")
    if voters == members:
        return [counted, Part(RESULT, report["returned"])]
    return [counted] if voters <= 1 < members or members == 10 else []


def tell_vote(votes: np.ndarray) -> str:
    says = (f"\nmember {i} predicts {show(labels)}" for i, labels in enumerate(votes))
    return f"predict(X), where X has {count(votes.shape[1], 'row')} and{''.join(says)}"


predicts_by_plurality = derived(
    BAGGER,
    "vote",
    "Predicts, for each row, the label that most members predict",
    Method(driver=bagging.watch_vote, read=read_vote, tell=tell_vote, tolerance=1e-9),
    builds_on=HELPERS,
)


@visible(BAGGER, "estimator", builds_on=HELPERS)
def follows_the_conventions(trial: Trial, members: int = 3) -> None:
    """Is a scikit-learn classifier: the constructor is as given, and `fit` returns `self`."""
    trial.given = f"{BAGGER}(num_classifiers={members}).fit(X, y)"
    seen = trial.watch(bagging.watch_conventions, np.resize(LABELS, 20), members)
    if not seen["is_self"]:
        returned = "None" if seen["returned"] == "NoneType" else f"<another {seen['returned']}>"
        trial.fail(NOT_SELF, "the model itself", returned)
    if seen["signature"] != SIGNATURE:
        trial.fail(CONSTRUCTOR, f"({SIGNATURE})", f"({seen['signature']})")
    if seen["copy"] != (wanted := f"num_classifiers={members}"):
        trial.about = "a copy made by sklearn.base.clone"
        trial.fail(CONSTRUCTOR, f"a classifier with {wanted}", seen["copy"])


@cache
def _forest_cover(rows: int | None) -> tuple[Any, ...]:
    X, X_test, y, y_test = (part[:rows] for part in forest_split())
    library = BaggingClassifier(DecisionTreeClassifier(random_state=0), 10, random_state=0)
    target = library.fit(X, y).score(X_test, y_test)
    return X.astype(np.int16), y, X_test.astype(np.int16), y_test, target


# On this slice a right answer's accuracy has a standard deviation of 0.014, and its mean lies
# within 0.03 of scikit-learn's under any tie rule, so 0.12 is over six deviations away.
@visible(BAGGER, "parity", builds_on=HELPERS)
def matches_scikit_learn(trial: Trial, rows: int | None = 600, band: float = 0.12) -> None:
    """Is as accurate as scikit-learn's `BaggingClassifier` on the forest-cover data."""
    # No table holds a vote on real data. A class that fits, draws and votes rightly has parity.
    parts = fits_the_members_asked_for, members_get_bootstrap_samples, predicts_by_plurality
    if trial.failing_helpers and all(map(trial.passes, parts)):
        return
    X, y, X_test, y_test, target = _forest_cover(rows)
    trial.given = f"ten trees fitted on {len(y):,} rows and tested on {len(y_test):,}"
    predictions = trial.watch(bagging.watch_forest_cover, X, y, X_test)["returned"]
    accuracy = np.mean(trial.numbers(predictions, y_test.shape) == y_test)
    if abs(accuracy - target) > band:
        trial.fail(NO_PARITY, f"accuracy {target:.3f} ± {band}", f"{accuracy:.3f}")
    trial.note = ROUGH if rows else ""
