import random
import warnings
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from copy import deepcopy

import numpy as np
import pandas as pd
from joblib import Parallel, delayed
from scipy.stats import mode
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils import resample
from sklearn.utils.validation import check_is_fitted, validate_data


# %% right global-generator
class McBaggingClassifier(ClassifierMixin, BaseEstimator):
    def __init__(self, classifier_factory=DecisionTreeClassifier, num_classifiers=10):
        self.classifier_factory = classifier_factory
        self.num_classifiers = num_classifiers

    def fit(self, X, y):
        self.members_ = []
        for _ in range(self.num_classifiers):
            rows = np.random.randint(len(X), size=len(X))
            self.members_.append(self.classifier_factory().fit(X[rows], y[rows]))
        return self

    def predict(self, X):
        votes = np.array([member.predict(X) for member in self.members_])
        return np.array([np.bincount(column).argmax() for column in votes.T])


# %% right seeded-once-per-fit
class McBaggingClassifier(ClassifierMixin, BaseEstimator):
    def __init__(self, classifier_factory=DecisionTreeClassifier, num_classifiers=10):
        self.classifier_factory = classifier_factory
        self.num_classifiers = num_classifiers

    def fit(self, X, y):
        rng = np.random.RandomState(42)
        draws = rng.choice(len(y), (self.num_classifiers, len(y)))
        self.trees = [self.classifier_factory().fit(X[rows], y[rows]) for rows in draws]
        return self

    def predict(self, X):
        ballots = zip(*(tree.predict(X) for tree in self.trees))
        return [Counter(ballot).most_common(1)[0][0] for ballot in ballots]


# %% right resample-and-clone
class McBaggingClassifier(ClassifierMixin, BaseEstimator):
    def __init__(self, classifier_factory=DecisionTreeClassifier, num_classifiers=10):
        self.classifier_factory = classifier_factory
        self.num_classifiers = num_classifiers

    def fit(self, X, y):
        template = self.classifier_factory()
        self.members_ = [
            clone(template).fit(*resample(X, y, random_state=i))
            for i in range(self.num_classifiers)
        ]
        return self

    def predict(self, X):
        votes = np.array([member.predict(X) for member in self.members_])
        return pd.DataFrame(votes).mode().iloc[0]


# %% right data-frames
class McBaggingClassifier(ClassifierMixin, BaseEstimator):
    def __init__(self, classifier_factory=DecisionTreeClassifier, num_classifiers=10):
        self.classifier_factory = classifier_factory
        self.num_classifiers = num_classifiers

    def fit(self, X, y):
        table = pd.DataFrame(X).assign(label=y)
        self.members_ = []
        for _ in range(self.num_classifiers):
            drawn = table.sample(frac=1, replace=True)
            member = self.classifier_factory()
            self.members_.append(member.fit(drawn.drop(columns="label"), drawn["label"]))
        return self

    def predict(self, X):
        votes = np.array([member.predict(pd.DataFrame(X)) for member in self.members_])
        return np.array([np.bincount(column).argmax() for column in votes.T])


# %% right lists-and-the-random-module
class McBaggingClassifier(ClassifierMixin, BaseEstimator):
    def __init__(self, classifier_factory=DecisionTreeClassifier, num_classifiers=10):
        self.classifier_factory = classifier_factory
        self.num_classifiers = num_classifiers

    def fit(self, X, y):
        self.members_ = []
        while len(self.members_) < self.num_classifiers:
            pairs = random.choices(list(zip(X.tolist(), y.tolist())), k=len(X))
            rows, labels = zip(*pairs)
            self.members_.append(self.classifier_factory().fit(list(rows), list(labels)))
        return self

    def predict(self, X):
        votes = np.array([member.predict(X) for member in self.members_])
        return [float(max(set(ballot), key=ballot.count)) for ballot in votes.T.tolist()]


# %% right counts-as-sample-weight
class McBaggingClassifier(ClassifierMixin, BaseEstimator):
    def __init__(self, classifier_factory=DecisionTreeClassifier, num_classifiers=10):
        self.classifier_factory = classifier_factory
        self.num_classifiers = num_classifiers

    def fit(self, X, y):
        n, rng = len(y), np.random.default_rng()
        self.members_ = [
            self.classifier_factory().fit(X, y, sample_weight=rng.multinomial(n, np.ones(n) / n))
            for _ in range(self.num_classifiers)
        ]
        return self

    def predict(self, X):
        votes = np.array([member.predict(X) for member in self.members_])
        return np.array([np.bincount(column).argmax() for column in votes.T])


# %% right copies-of-one-object
class McBaggingClassifier(ClassifierMixin, BaseEstimator):
    def __init__(self, classifier_factory=DecisionTreeClassifier, num_classifiers=10):
        self.classifier_factory = classifier_factory
        self.num_classifiers = num_classifiers

    def fit(self, X, y):
        model, self.members_ = self.classifier_factory(), []
        for _ in range(self.num_classifiers):
            self.members_.append(deepcopy(model.fit(*resample(X, y))))
        return self

    def predict(self, X):
        votes = np.array([member.predict(X) for member in self.members_])
        return np.array([np.bincount(column).argmax() for column in votes.T])


# %% right random-ties
class McBaggingClassifier(ClassifierMixin, BaseEstimator):
    def __init__(self, classifier_factory=DecisionTreeClassifier, num_classifiers=10):
        self.classifier_factory = classifier_factory
        self.num_classifiers = num_classifiers

    def fit(self, X, y):
        self.members_ = []
        for _ in range(self.num_classifiers):
            rows = np.random.randint(len(X), size=len(X))
            self.members_.append(self.classifier_factory().fit(X[rows], y[rows]))
        return self

    def predict(self, X):
        votes = np.array([member.predict(X) for member in self.members_])
        tallies = [np.bincount(column) for column in votes.T]
        return np.array([random.choice(np.flatnonzero(t == t.max())) for t in tallies])


# %% right largest-label-wins-ties
class McBaggingClassifier(ClassifierMixin, BaseEstimator):
    def __init__(self, classifier_factory=DecisionTreeClassifier, num_classifiers=10):
        self.classifier_factory = classifier_factory
        self.num_classifiers = num_classifiers

    def fit(self, X, y):
        self.members_ = []
        for _ in range(self.num_classifiers):
            rows = np.random.randint(len(X), size=len(X))
            self.members_.append(self.classifier_factory().fit(X[rows], y[rows]))
        return self

    def predict(self, X):
        votes = np.array([member.predict(X) for member in self.members_])
        labels = np.unique(votes)[::-1]
        return labels[np.argmax([(votes == label).sum(axis=0) for label in labels], axis=0)]


# %% right row-by-row
class McBaggingClassifier(ClassifierMixin, BaseEstimator):
    def __init__(self, classifier_factory=DecisionTreeClassifier, num_classifiers=10):
        self.classifier_factory = classifier_factory
        self.num_classifiers = num_classifiers

    def fit(self, X, y):
        self.members_ = []
        for _ in range(self.num_classifiers):
            rows = np.random.randint(len(X), size=len(X))
            self.members_.append(self.classifier_factory().fit(X[rows], y[rows]))
        return self

    def predict(self, X):
        answers = []
        for row in X:
            ballot = [member.predict(row.reshape(1, -1))[0] for member in self.members_]
            answers.append(Counter(ballot).most_common(1)[0][0])
        return np.array(answers)


# %% right recoded-labels
class McBaggingClassifier(ClassifierMixin, BaseEstimator):
    def __init__(self, classifier_factory=DecisionTreeClassifier, num_classifiers=10):
        self.classifier_factory = classifier_factory
        self.num_classifiers = num_classifiers

    def fit(self, X, y):
        self.classes_, y = np.unique(y, return_inverse=True)
        self.members_ = []
        for _ in range(self.num_classifiers):
            rows = np.random.randint(len(X), size=len(X))
            self.members_.append(self.classifier_factory().fit(X[rows], y[rows]))
        return self

    def predict(self, X):
        tally = np.zeros((len(X), len(self.classes_)))
        for member in self.members_:
            tally[np.arange(len(X)), member.predict(X)] += 1
        return self.classes_[tally.argmax(axis=1)]


# %% right prints-warns-and-reseeds
class McBaggingClassifier(ClassifierMixin, BaseEstimator):
    def __init__(self, classifier_factory=DecisionTreeClassifier, num_classifiers=10):
        self.classifier_factory = classifier_factory
        self.num_classifiers = num_classifiers
        self.members_ = []

    def fit(self, X, y):
        np.random.seed(0)
        print("fitting", X.shape)
        warnings.warn("nearly there")
        self.members_.clear()
        for _ in range(self.num_classifiers):
            rows = np.random.randint(len(X), size=len(X))
            self.members_.append(self.classifier_factory().fit(X[rows], y[rows]))
        return self

    def predict(self, X):
        votes = np.array([member.predict(X) for member in self.members_])
        return np.array([np.bincount(column).argmax() for column in votes.T])


# %% right validated-and-in-parallel
class McBaggingClassifier(ClassifierMixin, BaseEstimator):
    def __init__(self, classifier_factory=DecisionTreeClassifier, num_classifiers=10):
        self.classifier_factory = classifier_factory
        self.num_classifiers = num_classifiers

    def fit(self, X, y):
        X, y = validate_data(self, X, y)
        shares = np.random.multinomial(len(y), [1 / len(y)] * len(y), self.num_classifiers) / len(y)
        jobs = (delayed(self.classifier_factory().fit)(X, y, weights) for weights in shares)
        self.members_ = Parallel(n_jobs=2)(jobs)
        return self

    def predict(self, X):
        check_is_fitted(self)
        X = validate_data(self, X, reset=False)
        return mode([member.predict(X) for member in self.members_], axis=0).mode


# %% right on-threads
class McBaggingClassifier(ClassifierMixin, BaseEstimator):
    def __init__(self, classifier_factory=DecisionTreeClassifier, num_classifiers=10):
        self.classifier_factory = classifier_factory
        self.num_classifiers = num_classifiers

    def fit(self, X, y):
        def member(rows):
            return self.classifier_factory().fit(X[rows], y[rows])

        draws = np.random.randint(len(X), size=(self.num_classifiers, len(X)))
        with ThreadPoolExecutor(4) as pool:
            self.members_ = list(pool.map(member, draws))
        return self

    def predict(self, X):
        with ThreadPoolExecutor(4) as pool:
            return mode(list(pool.map(lambda member: member.predict(X), self.members_))).mode
