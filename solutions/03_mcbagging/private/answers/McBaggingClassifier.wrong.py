import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.ensemble import BaggingClassifier
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils import resample


# %% wrong one-object-refitted
class McBaggingClassifier(ClassifierMixin, BaseEstimator):
    def __init__(self, classifier_factory=DecisionTreeClassifier, num_classifiers=10):
        self.classifier_factory = classifier_factory
        self.num_classifiers = num_classifiers

    def fit(self, X, y):
        self.members_, member = [], self.classifier_factory()
        for _ in range(self.num_classifiers):
            rows = np.random.randint(len(X), size=len(X))
            self.members_.append(member.fit(X[rows], y[rows]))
        return self

    def predict(self, X):
        votes = np.array([member.predict(X) for member in self.members_])
        return np.array([np.bincount(column).argmax() for column in votes.T])


# %% wrong same-draw-every-time: seeded inside the loop
class McBaggingClassifier(ClassifierMixin, BaseEstimator):
    def __init__(self, classifier_factory=DecisionTreeClassifier, num_classifiers=10):
        self.classifier_factory = classifier_factory
        self.num_classifiers = num_classifiers

    def fit(self, X, y):
        self.members_ = []
        for _ in range(self.num_classifiers):
            np.random.seed(0)
            rows = np.random.randint(len(X), size=len(X))
            self.members_.append(self.classifier_factory().fit(X[rows], y[rows]))
        return self

    def predict(self, X):
        votes = np.array([member.predict(X) for member in self.members_])
        return np.array([np.bincount(column).argmax() for column in votes.T])


# %% wrong every-row-once: drawn but not used
class McBaggingClassifier(ClassifierMixin, BaseEstimator):
    def __init__(self, classifier_factory=DecisionTreeClassifier, num_classifiers=10):
        self.classifier_factory = classifier_factory
        self.num_classifiers = num_classifiers

    def fit(self, X, y):
        self.members_ = []
        for _ in range(self.num_classifiers):
            rows = np.random.randint(len(X), size=len(X))
            self.members_.append(self.classifier_factory().fit(X, y))
        return self

    def predict(self, X):
        votes = np.array([member.predict(X) for member in self.members_])
        return np.array([np.bincount(column).argmax() for column in votes.T])


# %% wrong every-row-once: without replacement
class McBaggingClassifier(ClassifierMixin, BaseEstimator):
    def __init__(self, classifier_factory=DecisionTreeClassifier, num_classifiers=10):
        self.classifier_factory = classifier_factory
        self.num_classifiers = num_classifiers

    def fit(self, X, y):
        self.members_ = []
        for _ in range(self.num_classifiers):
            rows = np.random.choice(len(X), len(X), replace=False)
            self.members_.append(self.classifier_factory().fit(X[rows], y[rows]))
        return self

    def predict(self, X):
        votes = np.array([member.predict(X) for member in self.members_])
        return np.array([np.bincount(column).argmax() for column in votes.T])


# %% wrong rows-and-labels-drawn-apart
class McBaggingClassifier(ClassifierMixin, BaseEstimator):
    def __init__(self, classifier_factory=DecisionTreeClassifier, num_classifiers=10):
        self.classifier_factory = classifier_factory
        self.num_classifiers = num_classifiers

    def fit(self, X, y):
        self.members_ = []
        for _ in range(self.num_classifiers):
            rows = np.random.randint(len(X), size=len(X))
            self.members_.append(self.classifier_factory().fit(X[rows], resample(y)))
        return self

    def predict(self, X):
        votes = np.array([member.predict(X) for member in self.members_])
        return np.array([np.bincount(column).argmax() for column in votes.T])


# %% wrong wrong-sample-size
class McBaggingClassifier(ClassifierMixin, BaseEstimator):
    def __init__(self, classifier_factory=DecisionTreeClassifier, num_classifiers=10):
        self.classifier_factory = classifier_factory
        self.num_classifiers = num_classifiers

    def fit(self, X, y):
        self.members_ = []
        for _ in range(self.num_classifiers):
            rows = np.random.randint(len(X), size=int(0.8 * len(X)))
            self.members_.append(self.classifier_factory().fit(X[rows], y[rows]))
        return self

    def predict(self, X):
        votes = np.array([member.predict(X) for member in self.members_])
        return np.array([np.bincount(column).argmax() for column in votes.T])


# %% wrong rows-not-equally-likely: the first row is never drawn
class McBaggingClassifier(ClassifierMixin, BaseEstimator):
    def __init__(self, classifier_factory=DecisionTreeClassifier, num_classifiers=10):
        self.classifier_factory = classifier_factory
        self.num_classifiers = num_classifiers

    def fit(self, X, y):
        self.members_ = []
        for _ in range(self.num_classifiers):
            rows = np.random.randint(1, len(X), size=len(X))
            self.members_.append(self.classifier_factory().fit(X[rows], y[rows]))
        return self

    def predict(self, X):
        votes = np.array([member.predict(X) for member in self.members_])
        return np.array([np.bincount(column).argmax() for column in votes.T])


# %% wrong draws-not-independent: each sample is drawn from the last
class McBaggingClassifier(ClassifierMixin, BaseEstimator):
    def __init__(self, classifier_factory=DecisionTreeClassifier, num_classifiers=10):
        self.classifier_factory = classifier_factory
        self.num_classifiers = num_classifiers

    def fit(self, X, y):
        self.members_ = []
        for _ in range(self.num_classifiers):
            X, y = resample(X, y)
            self.members_.append(self.classifier_factory().fit(X, y))
        return self

    def predict(self, X):
        votes = np.array([member.predict(X) for member in self.members_])
        return np.array([np.bincount(column).argmax() for column in votes.T])


# %% wrong drawn-class-by-class
class McBaggingClassifier(ClassifierMixin, BaseEstimator):
    def __init__(self, classifier_factory=DecisionTreeClassifier, num_classifiers=10):
        self.classifier_factory = classifier_factory
        self.num_classifiers = num_classifiers

    def fit(self, X, y):
        self.members_ = []
        for _ in range(self.num_classifiers):
            rows = resample(np.arange(len(X)), stratify=y)
            self.members_.append(self.classifier_factory().fit(X[rows], y[rows]))
        return self

    def predict(self, X):
        votes = np.array([member.predict(X) for member in self.members_])
        return np.array([np.bincount(column).argmax() for column in votes.T])


# %% wrong old-members-kept
class McBaggingClassifier(ClassifierMixin, BaseEstimator):
    def __init__(self, classifier_factory=DecisionTreeClassifier, num_classifiers=10):
        self.classifier_factory = classifier_factory
        self.num_classifiers = num_classifiers
        self.members_ = []

    def fit(self, X, y):
        for _ in range(self.num_classifiers):
            rows = np.random.randint(len(X), size=len(X))
            self.members_.append(self.classifier_factory().fit(X[rows], y[rows]))
        return self

    def predict(self, X):
        votes = np.array([member.predict(X) for member in self.members_])
        return np.array([np.bincount(column).argmax() for column in votes.T])


# %% wrong members-shared-between-models
class McBaggingClassifier(ClassifierMixin, BaseEstimator):
    def __init__(self, classifier_factory=DecisionTreeClassifier, num_classifiers=10):
        self.classifier_factory = classifier_factory
        self.num_classifiers = num_classifiers

    def fit(self, X, y):
        McBaggingClassifier.members_ = []
        for _ in range(self.num_classifiers):
            rows = np.random.randint(len(X), size=len(X))
            self.members_.append(self.classifier_factory().fit(X[rows], y[rows]))
        return self

    def predict(self, X):
        votes = np.array([member.predict(X) for member in self.members_])
        return np.array([np.bincount(column).argmax() for column in votes.T])


# %% wrong wrong-number-of-members
class McBaggingClassifier(ClassifierMixin, BaseEstimator):
    def __init__(self, classifier_factory=DecisionTreeClassifier, num_classifiers=10):
        self.classifier_factory = classifier_factory
        self.num_classifiers = num_classifiers

    def fit(self, X, y):
        self.members_ = []
        for _ in range(10):
            rows = np.random.randint(len(X), size=len(X))
            self.members_.append(self.classifier_factory().fit(X[rows], y[rows]))
        return self

    def predict(self, X):
        votes = np.array([member.predict(X) for member in self.members_])
        return np.array([np.bincount(column).argmax() for column in votes.T])


# %% wrong settings-read-too-early
class McBaggingClassifier(ClassifierMixin, BaseEstimator):
    def __init__(self, classifier_factory=DecisionTreeClassifier, num_classifiers=10):
        self.classifier_factory = classifier_factory
        self.num_classifiers = num_classifiers
        self.size = num_classifiers

    def fit(self, X, y):
        self.members_ = []
        for _ in range(self.size):
            rows = np.random.randint(len(X), size=len(X))
            self.members_.append(self.classifier_factory().fit(X[rows], y[rows]))
        return self

    def predict(self, X):
        votes = np.array([member.predict(X) for member in self.members_])
        return np.array([np.bincount(column).argmax() for column in votes.T])


# %% wrong factory-ignored
class McBaggingClassifier(ClassifierMixin, BaseEstimator):
    def __init__(self, classifier_factory=DecisionTreeClassifier, num_classifiers=10):
        self.classifier_factory = classifier_factory
        self.num_classifiers = num_classifiers

    def fit(self, X, y):
        self.members_ = []
        for _ in range(self.num_classifiers):
            rows = np.random.randint(len(X), size=len(X))
            self.members_.append(DecisionTreeClassifier().fit(X[rows], y[rows]))
        return self

    def predict(self, X):
        votes = np.array([member.predict(X) for member in self.members_])
        return np.array([np.bincount(column).argmax() for column in votes.T])


# %% wrong members-left-out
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
        return self.members_[-1].predict(X)


# %% wrong mean-of-labels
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
        return np.mean([member.predict(X) for member in self.members_], axis=0).round()


# %% wrong position-for-label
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
        return np.argmax([(votes == label).sum(axis=0) for label in np.unique(votes)], axis=0)


# %% wrong not-the-plurality: only the seven cover types are counted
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
        return np.array([np.bincount(column)[:8].argmax() for column in votes.T])


# %% wrong averages-probabilities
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
        total = sum(member.predict_proba(X) for member in self.members_)
        return self.members_[0].classes_[total.argmax(axis=1)]


# %% wrong fit-does-not-return-self
class McBaggingClassifier(ClassifierMixin, BaseEstimator):
    def __init__(self, classifier_factory=DecisionTreeClassifier, num_classifiers=10):
        self.classifier_factory = classifier_factory
        self.num_classifiers = num_classifiers

    def fit(self, X, y):
        self.members_ = []
        for _ in range(self.num_classifiers):
            rows = np.random.randint(len(X), size=len(X))
            self.members_.append(self.classifier_factory().fit(X[rows], y[rows]))

    def predict(self, X):
        votes = np.array([member.predict(X) for member in self.members_])
        return np.array([np.bincount(column).argmax() for column in votes.T])


# %% wrong changes-its-input
class McBaggingClassifier(ClassifierMixin, BaseEstimator):
    def __init__(self, classifier_factory=DecisionTreeClassifier, num_classifiers=10):
        self.classifier_factory = classifier_factory
        self.num_classifiers = num_classifiers

    def fit(self, X, y):
        order = np.random.permutation(len(X))
        X[:], y[:] = X[order], y[order]
        self.members_ = []
        for _ in range(self.num_classifiers):
            rows = np.random.randint(len(X), size=len(X))
            self.members_.append(self.classifier_factory().fit(X[rows], y[rows]))
        return self

    def predict(self, X):
        votes = np.array([member.predict(X) for member in self.members_])
        return np.array([np.bincount(column).argmax() for column in votes.T])


# %% wrong constructor-changed
class McBaggingClassifier(ClassifierMixin, BaseEstimator):
    def __init__(self, classifier_factory=DecisionTreeClassifier, num_classifiers=50):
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


# %% wrong wraps-scikit-learn
class McBaggingClassifier(ClassifierMixin, BaseEstimator):
    def __init__(self, classifier_factory=DecisionTreeClassifier, num_classifiers=10):
        self.classifier_factory = classifier_factory
        self.num_classifiers = num_classifiers

    def fit(self, X, y):
        self.inner_ = BaggingClassifier(self.classifier_factory(), self.num_classifiers).fit(X, y)
        return self

    def predict(self, X):
        return self.inner_.predict(X)


# %% wrong one-member-decides: votes are weighted by accuracy
class McBaggingClassifier(ClassifierMixin, BaseEstimator):
    def __init__(self, classifier_factory=DecisionTreeClassifier, num_classifiers=10):
        self.classifier_factory = classifier_factory
        self.num_classifiers = num_classifiers

    def fit(self, X, y):
        draws = (resample(X, y) for _ in range(self.num_classifiers))
        self.members_ = [self.classifier_factory().fit(*draw) for draw in draws]
        self.says_ = [member.score(X, y) for member in self.members_]
        return self

    def predict(self, X):
        votes = np.array([member.predict(X) for member in self.members_])
        return np.array([np.bincount(column, self.says_).argmax() for column in votes.T])
