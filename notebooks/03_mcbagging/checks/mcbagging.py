"""Lab 03: a bootstrap sample, a vote, and McBaggingClassifier."""

from contextlib import suppress
from functools import cache
from typing import Any

import numpy as np
from sklearn.ensemble import BaggingClassifier
from sklearn.tree import DecisionTreeClassifier

from labkit.checking import WRONG_KIND, Mistake, Trial, visible
from labkit.checking.shared import sampling, voting
from labkit.checking.subject import Raised
from labkit.data import forest_split
from labkit.doubles.conventions import parameters, settings_of_a_copy
from labkit.doubles.learners import factory_of
from labkit.doubles.recorder import Log

BAGGER = "McBaggingClassifier"
LABELS = (2, 5, 9, 11)
# Five members on six rows: unanimous, three majorities, a plurality of two, and a tie.
VOTES = np.array(
    [
        [5, 2, 11, 2, 2, 9],
        [5, 11, 2, 9, 5, 2],
        [5, 11, 2, 9, 11, 9],
        [5, 11, 9, 9, 11, 2],
        [5, 2, 2, 5, 9, 5],
    ]
)

FACTORY_IGNORED = Mistake(
    "factory-ignored", "No classifier from `classifier_factory` was fitted. Who makes the members?"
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
SHARED_MEMBERS = Mistake(
    "members-shared-between-models",
    "Fitting a second model changed the first. Do the members belong to `self`?",
)
NOT_SELF = Mistake("fit-does-not-return-self", "`model.fit(X, y).predict(X)` needs `fit` to help.")
CONSTRUCTOR = Mistake(
    "constructor-changed",
    "Keep the class line and `__init__` as they were given: scikit-learn copies a model by them.",
)
SOFT_VOTE = Mistake(
    "averages-probabilities",
    "This averages `predict_proba`. Here each member has one vote, however sure it is.",
)
NO_PARITY = Mistake(
    "accuracy-differs", "On real data this is not bagging's accuracy. Do the checks above pass?"
)


@visible("bootstrap_sample", "pairs")
def rows_keep_their_labels(trial: Trial, labels: tuple[int, ...] = LABELS, n: int = 12) -> None:
    """Returns whole rows with their own labels, and leaves `X` and `y` alone."""
    X, y = sampling.numbered_rows(n, labels)
    rng = trial.rng(n)
    for _ in range(5):
        X_sample, y_sample = trial.items(trial.call(X, y, rng, keeps_inputs=True), 2)
        if np.ndim(X_sample) != 2 or np.shape(X_sample)[1] != X.shape[1]:
            trial.fail(WRONG_KIND, "a table of whole rows", X_sample)
        rows = np.asarray(X_sample)[:, 0].astype(int)
        if not np.array_equal(X_sample, X[rows]):
            trial.fail(WRONG_KIND, "rows of X, unchanged", X_sample)
        if not np.array_equal(y_sample, y[rows]):
            trial.fail(sampling.DRAWN_APART, f"labels {y[rows].tolist()}", np.asarray(y_sample))
    if np.array_equal(X_sample, X):
        trial.fail(sampling.NOT_RESAMPLED, "a sample", "the data as it was")


@visible("bootstrap_sample", "draws")
def draws_are_uniform(trial: Trial, n: int = 400, few: int = 5) -> None:
    """Draws n rows, uniformly and with replacement, afresh on every call."""
    rng = trial.rng(n)

    def counts(rows: int, calls: int) -> np.ndarray:
        X, y = sampling.numbered_rows(rows, LABELS)
        trial.given = f"{calls} calls of bootstrap_sample(X, y, rng) on {rows} rows"
        drawn = [np.asarray(trial.run(trial.answer, X, y, rng)[0])[:, 0] for _ in range(calls)]
        return np.array([np.bincount(sample.astype(int), minlength=rows) for sample in drawn])

    sampling.require_bootstraps(trial, counts(n, 12), sampling.numbered_rows(n, LABELS)[1])
    sampling.require_uniform(trial, counts(few, 400))


@visible("majority_vote", "winner")
def commonest_label_wins(trial: Trial, ballots: tuple[np.ndarray, ...] = (VOTES,)) -> None:
    """Gives each column a label that no other label beats."""
    for votes in ballots:
        voting.require_plurality(trial, votes, trial.call(votes))


class Bench:
    """The student's bagger, with members that record what is done to them."""

    def __init__(self, trial: Trial, members: int, n: int, script: np.ndarray | None = None):
        # Unless the vote is under test the members agree, so that a faulty count costs nothing.
        script = np.array([LABELS]) if script is None else script
        self.trial = trial
        self.X, self.y = sampling.numbered_rows(n, tuple(np.unique(script)))
        self.log = trial.make(Log, self.y, script)
        trial.given = f"{BAGGER}(factory, num_classifiers={members}).fit(X, y) on {n} rows"
        factory = self.log.factory()
        self.model = trial.run(trial.answer, classifier_factory=factory, num_classifiers=members)

    def fit(self, keeps_inputs: bool = False) -> set[int]:
        """Fit, and return the serial numbers of the members' fits that this made."""
        before = self.log.count()
        self.returned = self.trial.run(self.model.fit, self.X, self.y, keeps_inputs=keeps_inputs)
        if not self.log.count():
            self.trial.fail(FACTORY_IGNORED, "members made by the factory, and fitted", "none")
        return set(range(before, self.log.count()))

    def predict(self, rows: slice = slice(None)) -> Any:
        self.log.forget_who_was_asked()
        return self.trial.run(self.model.predict, self.log.questions()[rows])

    def voters(self) -> set[int] | None:
        """Who is asked in a prediction. None if `predict` raises, which the vote check charges."""
        with suppress(Raised):
            self.predict()
            return set(self.log.who_was_asked())
        return None

    def require_all_asked(self, fitted: set[int], asked: set[int] | None) -> None:
        if asked is not None and not fitted <= asked:
            members = self.log.of_each_fit("member")
            objects = {members[serial] for serial in fitted}
            mistake = ONE_OBJECT if len(objects) == 1 < len(fitted) else SILENT_MEMBERS
            self.trial.fail(mistake, f"{len(fitted)} members to vote", f"{len(fitted & asked)}")


@visible(BAGGER, "members")
def fits_the_members_asked_for(trial: Trial, sizes: tuple[int, ...] = (3, 12)) -> None:
    """Fits `num_classifiers` separate members, all made by the factory."""
    for size in sizes:
        bench = Bench(trial, size, 40)
        fitted = bench.fit()
        if len(fitted) != size:
            trial.fail(WRONG_COUNT, f"{size} members", f"{len(fitted)}")
        bench.require_all_asked(fitted, bench.voters())
    bench = Bench(trial, size, 40)
    bench.log = trial.make(Log, bench.y, bench.log.script)
    bench.model.num_classifiers, bench.model.classifier_factory = size + 2, bench.log.factory()
    trial.given = f"a new factory and num_classifiers = {size + 2}, set between __init__ and fit"
    trial.run(bench.model.fit, bench.X, bench.y)
    if bench.log.count() != size + 2:
        trial.fail(READ_TOO_EARLY, f"{size + 2} members of the new kind", f"{bench.log.count()}")


@visible(BAGGER, "samples", builds_on=("bootstrap_sample",))
def members_get_bootstrap_samples(trial: Trial, n: int = 400, few: int = 5) -> None:
    """Fits each member on a bootstrap sample of its own."""
    bench = Bench(trial, 12, n)
    bench.fit()
    each, y = bench.log.of_each_fit, bench.y
    rows = np.concatenate(each("rows"))
    sampling.require_own_labels(trial, y[rows], np.concatenate(each("labels")))
    sampling.require_bootstraps(trial, np.array(each("counts")), y)
    bench = Bench(trial, 400, few)
    bench.fit()
    sampling.require_uniform(trial, np.array(bench.log.of_each_fit("counts")))


@visible(BAGGER, "refit")
def fit_starts_afresh(trial: Trial, members: int = 3, n: int = 40) -> None:
    """Starts afresh on every `fit`, and leaves `X` and `y` alone."""
    bench = Bench(trial, members, n)
    old = bench.fit(keeps_inputs=True)
    trial.given += ", twice"
    new = bench.fit(keeps_inputs=True)
    if not new or old & (bench.voters() or set()):
        trial.fail(OLD_MEMBERS, "only the second fit's members to vote", "the first fit's")
    before = bench.voters()
    Bench(trial, members, n).fit()
    if bench.voters() != before:
        trial.given = "two models, fitted one after the other"
        trial.fail(SHARED_MEMBERS, "the first to keep its members", "other members")


@visible(BAGGER, "vote", builds_on=("majority_vote",))
def predicts_by_plurality(trial: Trial, ballots: tuple[np.ndarray, ...] = (VOTES,)) -> None:
    """Predicts, for each row, the label that most members predict."""
    for script in ballots:
        # With 30 rows a label, a sample lacks some label less than once in 1e11 times.
        bench = Bench(trial, len(script), 30 * len(np.unique(script)), script)
        fitted = bench.fit()
        for rows in (slice(None), slice(-1, None)):
            trial.given = f"predict(X), where X has {len(bench.log.questions()[rows])} row(s)"
            result, votes = bench.predict(rows), bench.log.votes()[:, rows]
            # Either fault would otherwise be reported as one member deciding.
            if bench.log.asked_for_probabilities and np.array_equal(result, votes[0]):
                trial.fail(SOFT_VOTE, "the label with most votes", "the surest member's label")
            if len(asked := set(bench.log.who_was_asked())) <= 1:
                bench.require_all_asked(fitted, asked)
            voting.require_plurality(trial, votes, result)


@visible(BAGGER, "estimator")
def follows_the_conventions(trial: Trial, members: int = 3) -> None:
    """Is a scikit-learn classifier: the constructor is as given, and `fit` returns `self`."""
    X, y = sampling.numbered_rows(20, LABELS)
    trial.given = f"{BAGGER}(num_classifiers={members}).fit(X, y)"
    model = trial.run(trial.answer, num_classifiers=members)
    returned = trial.run(model.fit, X, y)
    if returned is not model:
        trial.fail(NOT_SELF, "the model itself", returned)
    found = trial.make(parameters, trial.answer)
    wanted = [("classifier_factory", "DecisionTreeClassifier"), ("num_classifiers", "10")]
    if [(name, repr(default)) for name, default in found] != wanted:
        given = "(classifier_factory=DecisionTreeClassifier, num_classifiers=10)"
        trial.fail(CONSTRUCTOR, given, found)
    with suppress(Raised):
        if (trial.make(settings_of_a_copy, model) or {}).get("num_classifiers") == members:
            return
    trial.fail(CONSTRUCTOR, "a classifier that sklearn.base.clone can copy", "one that it cannot")


@cache
def _library_accuracy(rows: int | None) -> float:
    X_train, X_test, y_train, y_test = (part[:rows] for part in forest_split())
    library = BaggingClassifier(DecisionTreeClassifier(random_state=0), 10, random_state=0)
    return library.fit(X_train, y_train).score(X_test, y_test)


# On this slice a right answer's accuracy has a standard deviation of 0.014, and its mean lies
# within 0.03 of scikit-learn's under any tie rule, so 0.12 is over six deviations away.
@visible(BAGGER, "parity", builds_on=("bootstrap_sample", "majority_vote"))
def matches_scikit_learn(trial: Trial, rows: int | None = 600, band: float = 0.12) -> None:
    """Is as accurate as scikit-learn's `BaggingClassifier` on the forest-cover data."""
    X_train, X_test, y_train, y_test = (part[:rows] for part in forest_split())
    trial.given = f"ten trees fitted on {len(y_train):,} rows and tested on {len(y_test):,}"
    model = trial.run(
        trial.answer, trial.make(factory_of, trial.make(DecisionTreeClassifier, random_state=0)), 10
    )
    trial.run(model.fit, X_train, y_train)
    accuracy = np.mean(trial.numbers(trial.run(model.predict, X_test), y_test.shape) == y_test)
    target = _library_accuracy(rows)
    if abs(accuracy - target) > band:
        trial.fail(NO_PARITY, f"accuracy {target:.3f} ± {band}", f"{accuracy:.3f}")
