"""Lab 05, first half: boosting with many classes, and its margins."""

from typing import Any

import numpy as np
from sklearn.ensemble import AdaBoostClassifier
from sklearn.tree import DecisionTreeClassifier

from labkit.checking import Mistake, Trial, visible
from labkit.checking.shared import boosting
from labkit.checking.shared.boosting import TOLERANCE
from labkit.checking.stand_ins import with_stand_ins
from labkit.data import forest_split
from labkit.doubles.learners import Says, Script, factory_of

NO_CLASS_TERM = Mistake(
    "class-term-missing", "This is the weight for two classes. Where does K come in?"
)
K_FOR_K_LESS_ONE = Mistake(
    "counts-all-classes", "How many of the K classes are wrong answers for a row?"
)
HALVED = Mistake("half-kept", "This is half of what it should be. SAMME has no ½.")
CLASS_COUNT = Mistake(
    "wrong-number-of-classes", "This α is for another K. Count the different labels in `y`."
)
STOPS_EARLY = Mistake(
    "stops-at-one-half",
    "With many classes, a learner that is wrong over half the time still helps.",
)
ONE_OBJECT = Mistake(
    "one-object-refitted",
    "Each round needs a new model from the factory, and the list must keep them in order.",
)
NO_WEIGHTS = Mistake("weights-not-passed", "The learner was fitted with no `sample_weight`.")
NO_PARITY = Mistake(
    "alphas-differ", "These are not scikit-learn's weights. Do the checks above pass?"
)
EQUAL_SAY = Mistake("alphas-ignored", "Every learner has counted as 1. Each has its own say.")
LAST_WINS = Mistake(
    "scores-overwritten", "Only one learner counts for each class. Are the votes added up?"
)
SCALED = Mistake("scores-normalised", "The scores have been scaled. Return the plain sums.")
NOT_SCALED = Mistake("margin-not-normalised", "A margin lies between −1 and 1. A share of what?")
NO_RIVAL = Mistake("rival-forgotten", "This is the true class's share. What is taken from it?")
OWN_RIVAL = Mistake(
    "true-class-among-rivals", "No margin is positive: the true class is competing with itself."
)
ALL_RIVALS = Mistake("all-rivals-summed", "Only the strongest of the other classes counts.")
CONFIDENCE = Mistake(
    "winner-for-true-class",
    "No margin is negative. Start from the true class, whether or not it won.",
)


@visible("samme_weight", "value")
def weighs_a_learner(
    trial: Trial,
    known: tuple[tuple[float, int, float], ...] = (
        (0.6, 7, 1.386294),
        (0.2, 2, 1.386294),
        (0.75, 4, 0),
    ),
) -> None:
    """Gives α for any number of classes."""
    for error, classes, alpha in known:
        suspects = [
            (NO_CLASS_TERM, alpha - np.log(classes - 1)),
            (K_FOR_K_LESS_ONE, alpha + np.log(classes / (classes - 1))),
            (HALVED, alpha / 2),
            (HALVED, (alpha + np.log(classes - 1)) / 2),
            (boosting.WRONG_LOG, alpha / np.log(2)),
            (boosting.WRONG_LOG, alpha / np.log(10)),
        ]
        trial.expect(trial.call(error, classes), alpha, *suspects, tolerance=TOLERANCE)


def _replies(y: np.ndarray, wrong: list[list[int]]) -> list[np.ndarray]:
    """What learners say that are wrong on set rows in each round."""
    labels = np.unique(y)
    rival = np.roll(labels, 1)[np.searchsorted(labels, y)]
    return [np.where(np.isin(np.arange(len(y)), rows), rival, y) for rows in wrong]


# Labels, and the rows that are wrong in each round. The third round's error is over one half.
Lesson = tuple[list[int], list[list[int]]]
LESSON: Lesson = ([1, 2, 5, 7, 1, 2], [[0, 1], [2, 3], [0, 1, 2], [4]])


def _boost(trial: Trial, lesson: Lesson, judge: Any) -> None:
    """Run the answer and scikit-learn on the same script, and let `judge` compare them."""
    y, wrong = np.array(lesson[0]), lesson[1]
    X, theirs = np.arange(len(y))[:, None], Script(_replies(y, wrong))
    library = AdaBoostClassifier(theirs(), n_estimators=len(wrong)).fit(X, y)
    pairs = zip(library.estimator_errors_, library.estimator_weights_)
    table = [({"error": error, "n_classes": library.n_classes_}, alpha) for error, alpha in pairs]

    def attempt() -> None:
        ours = trial.make(Script, _replies(y, wrong))
        judge(
            *map(trial.items, trial.items(trial.call(X, y, ours, len(wrong)), 2)),
            ours,
            theirs,
            library,
        )

    with_stand_ins(trial, attempt, samme_weight=table)


@visible("samme", "rounds")
def one_learner_a_round(trial: Trial, lesson: Lesson = LESSON) -> None:
    """Returns a new fitted learner and an α for each round, in order."""

    def judge(learners: Any, alphas: Any, ours: Script, theirs: Script, library: Any) -> None:
        rounds = len(theirs.weights)
        if not len(learners) == len(alphas) == rounds:
            stopped = (
                len(learners) < rounds and library.estimator_errors_[len(ours.weights) - 1] > 0.5
            )
            mistake = (
                STOPS_EARLY
                if stopped and len(ours.weights) > len(learners)
                else boosting.WRONG_ROUNDS
            )
            trial.fail(mistake, f"{rounds} of each", f"{len(learners)} and {len(alphas)}")
        if [getattr(learner, "round_", None) for learner in learners] != list(range(rounds)):
            trial.fail(
                ONE_OBJECT, "each round's own learner", f"{len(set(map(id, learners)))} different"
            )

    _boost(trial, lesson, judge)


@visible("samme", "steps")
def follows_scikit_learn(trial: Trial, lesson: Lesson = LESSON) -> None:
    """Fits each learner with the right weights, and finds the right α."""

    def judge(learners: Any, alphas: Any, ours: Script, theirs: Script, library: Any) -> None:
        if min(len(ours.weights), len(alphas)) < 2:
            trial.fail(boosting.WRONG_ROUNDS, f"{len(theirs.weights)} rounds", f"{len(alphas)}")
        steps = zip(ours.weights, alphas, theirs.weights, library.estimator_weights_)
        for t, (weights, alpha, wanted, step) in enumerate(steps):
            trial.given = f"the weights for round {t + 1} of samme, on labels {lesson[0]}"
            if weights is None:
                trial.fail(NO_WEIGHTS, wanted, "None")
            if not abs(weights.sum() - 1) <= TOLERANCE:
                trial.fail(boosting.NOT_NORMALISED if t else boosting.WRONG_START, wanted, weights)
            suspects = boosting.update_suspects(theirs.weights[t - 1], wanted) if t else []
            trial.expect(weights, wanted, *suspects, tolerance=TOLERANCE)
            trial.given = trial.given.replace("the weights", "α")
            others = np.log(np.arange(1, 10) / (library.n_classes_ - 1))
            suspects = [(HALVED, step / 2), *((CLASS_COUNT, step + shift) for shift in others)]
            trial.expect(alpha, step, *suspects, tolerance=TOLERANCE)

    _boost(trial, lesson, judge)


@visible("samme", "parity")
def matches_scikit_learn(trial: Trial, start: int = 0) -> None:
    """Finds scikit-learn's α with real trees on all seven cover types."""
    X, _, y, _ = forest_split()
    # Shallow trees on many rows and measured features, so that no two splits tie.
    X, y = X[start : start + 1500, :10], y[start : start + 1500]
    tree = DecisionTreeClassifier(max_depth=2, random_state=0)
    library = AdaBoostClassifier(tree, n_estimators=5, random_state=0).fit(X, y)
    pairs = zip(library.estimator_errors_, library.estimator_weights_)

    shallow = trial.make(DecisionTreeClassifier, max_depth=2, random_state=0)
    make_learner = trial.make(factory_of, shallow)

    def attempt() -> None:
        alphas = trial.numbers(trial.items(trial.call(X, y, make_learner, 5), 2)[1], (5,))
        if not np.allclose(alphas, library.estimator_weights_, rtol=TOLERANCE, atol=TOLERANCE):
            trial.fail(NO_PARITY, library.estimator_weights_, alphas)

    with_stand_ins(
        trial, attempt, samme_weight=[({"error": e, "n_classes": 7}, a) for e, a in pairs]
    )


# What each learner says, their α, the classes, and the scores worked out.
Ballot = tuple[list[list[int]], list[float], list[int], list[list[float]]]
BALLOT: Ballot = ([[1, 7], [2, 7], [1, 2]], [2, 3, 5], [1, 2, 7], [[7, 3, 0], [0, 5, 5]])


@visible("class_scores", "value")
def adds_up_the_alphas(trial: Trial, ballot: Ballot = BALLOT) -> None:
    """Gives each class the total α of the learners that predict it."""
    says, alphas, classes, scores = ballot
    X = np.arange(len(scores))[:, None]
    got = trial.call([trial.make(Says, labels) for labels in says], alphas, X, np.array(classes))
    counts = [[column.count(label) for label in classes] for column in zip(*says)]
    last = [[dict(zip(column, alphas)).get(label, 0) for label in classes] for column in zip(*says)]
    suspects = [(EQUAL_SAY, counts), (LAST_WINS, last), (SCALED, np.divide(scores, sum(alphas)))]
    trial.expect(got, np.array(scores), *suspects, tolerance=TOLERANCE)


# The classes. Then for each row: its scores, its label, that label's score and its best rival's.
Contest = tuple[list[int], list[tuple[list[float], int, float, float]]]
CONTEST: Contest = (
    [1, 2, 7],
    [([7, 2, 1], 1, 7, 2), ([1, 6, 3], 7, 3, 6), ([0, 5, 5], 2, 5, 5), ([0, 0, 10], 7, 10, 0)],
)


@visible("margins", "value")
def lead_over_the_best_rival(trial: Trial, contest: Contest = CONTEST) -> None:
    """Gives each row's lead over its strongest rival, as a share of all votes."""
    scores, y, own, rival = map(np.array, zip(*contest[1]))
    total = scores.sum(axis=1)
    leads = (own - rival) / total
    suspects = [
        (NOT_SCALED, own - rival),
        (NO_RIVAL, own / total),
        (OWN_RIVAL, np.minimum(leads, 0)),
        (ALL_RIVALS, 2 * own / total - 1),
        (CONFIDENCE, np.diff(np.sort(scores))[:, -1] / total),
    ]
    got = trial.call(scores.astype(float), y, np.array(contest[0]), keeps_inputs=True)
    trial.expect(got, leads, *suspects, tolerance=TOLERANCE)
