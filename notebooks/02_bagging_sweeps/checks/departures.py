"""Lab 02: how the ensembles that a sweep was seen to fit depart from those asked for."""

from typing import Any

from labkit.checking import Mistake, Trial

Fits = list[dict[str, Any]]

NOT_MEASURED = Mistake("scores-not-measured", "No `BaggingClassifier` was fitted during the call.")
OTHER_ENSEMBLE = Mistake("another-ensemble", "The ensemble is not a `BaggingClassifier`.")
OTHER_MEMBERS = Mistake(
    "members-changed", "The members should be decision trees with every setting at its default."
)
TEST_IN_TRAINING = Mistake("fits-on-test-data", "The ensemble was fitted on the test set.")
OTHER_DATA = Mistake(
    "fits-on-other-data", "The ensemble was not fitted on the training set that was passed in."
)
SEED_IGNORED = Mistake("seed-not-used", "The ensemble's own `random_state` is not `seed`.")
SETTING_IGNORED = Mistake(
    "setting-never-changes", "Every ensemble got the same setting. Does each value reach its own?"
)
OUT_OF_ORDER = Mistake("values-reordered", "The values were gone through in another order.")
WRONG_SIZE = Mistake("n-estimators-ignored", "The ensemble has another number of trees than asked.")
WRONG_ROWS = Mistake("wrong-share", "Each tree drew another number of rows than was asked for.")
ONE_ROW = Mistake(
    "one-row-for-all-rows",
    "Each tree got a single row. To scikit-learn an int counts rows, and a float is a share.",
)
NOT_DEFAULT = Mistake(
    "setting-not-default", "A setting that should stay at its default is changed."
)
GROWN = Mistake(
    "old-trees-kept", "With `warm_start`, the trees of one share are kept for the next share."
)
WRONG_FITS = Mistake("wrong-number-of-fits", "Not every value got an ensemble of its own.")


def require_plain_bagging(trial: Trial, fits: Fits, asked: Fits, n: int) -> None:
    """What may by chance change no score on a small slice, and yet change it on all of the data."""
    for fit in fits:
        if fit["kind"] != "BaggingClassifier":
            trial.fail(OTHER_ENSEMBLE, "BaggingClassifier", fit["kind"])
        if fit["estimator"] != "DecisionTreeClassifier()":
            trial.fail(OTHER_MEMBERS, "DecisionTreeClassifier()", fit["estimator"])
        if fit["bootstrap"] != "True":
            trial.fail(NOT_DEFAULT, "bootstrap=True", f"bootstrap={fit['bootstrap']}")
    rows = sorted(round(n * one["max_samples"]) for one in asked)
    if len(fits) == len(asked) and sorted(fit["rows"] for fit in fits) != rows:
        require_as_asked(trial, fits, asked, n)


def require_as_asked(trial: Trial, fits: Fits, asked: Fits, n: int) -> None:
    """For a sweep whose scores are wrong. A right one may get them by other fits than these."""
    if not fits:
        trial.fail(NOT_MEASURED, f"{len(asked)} fits", "none")
    for fit in fits:
        _require_defaults(trial, fit, asked[0]["random_state"])
    is_of_sizes = asked[0]["n_estimators"] != asked[-1]["n_estimators"]
    sizes = [str(one["n_estimators"]) for one in asked], [fit["n_estimators"] for fit in fits]
    rows = [round(n * one["max_samples"]) for one in asked], [fit["rows"] for fit in fits]
    sides: list[Any] = [("trees in each ensemble", WRONG_SIZE, *sizes)]
    sides += [("rows that each ensemble's trees drew", WRONG_ROWS, *rows)]
    for about, mistake, wanted, got in sides:
        is_swept = is_of_sizes == (mistake is WRONG_SIZE)
        if got == wanted or (set(got) <= set(wanted) and len(got) != len(wanted)):
            continue
        if is_swept and len(set(got)) == 1 < len(set(wanted)):
            mistake = SETTING_IGNORED
        elif sorted(got) == sorted(wanted):
            mistake = OUT_OF_ORDER
        trial.about = f"the {about}"
        if about.startswith("rows"):
            trial.detail = f"`max_samples` was {', '.join(fit['max_samples'] for fit in fits)}."
        trial.fail(mistake, wanted, got)
    if not is_of_sizes and any(fit["was_grown"] for fit in fits):
        trial.fail(GROWN, "warm_start=False", "warm_start=True")
    # The first trees of one large ensemble are a fair way to score the smaller ones.
    if len(fits) < len(asked) and not (is_of_sizes and sizes[1] == sizes[0][-1:]):
        trial.fail(WRONG_FITS, f"{len(asked)} fits", f"{len(fits)}")


def _require_defaults(trial: Trial, fit: dict[str, Any], seed: int) -> None:
    if fit["data"] != "X_train, y_train":
        mistake = TEST_IN_TRAINING if fit["data"] == "X_test, y_test" else OTHER_DATA
        trial.fail(mistake, "fit(X_train, y_train)", f"fit({fit['data']})")
    for name, value in {
        "random_state": seed,
        "bootstrap": True,
        "bootstrap_features": False,
    }.items():
        if fit[name] != str(value):
            mistake = SEED_IGNORED if name == "random_state" else NOT_DEFAULT
            trial.fail(mistake, f"{name}={value}", f"{name}={fit[name]}")
    if not fit["has_all_features"]:
        trial.fail(NOT_DEFAULT, "max_features=1.0", f"max_features={fit['max_features']}")


def require_all_rows(trial: Trial, fits: Fits, with_float: Fits) -> None:
    """Among `fits`, the share of 1 must have drawn as many rows as the share of 1.0 did."""
    drawn, wanted = ([fit["rows"] for fit in some if "rows" in fit] for some in (fits, with_float))
    if not drawn or not wanted:
        trial.fail(NOT_MEASURED, "a fit for each share", "none")
    if 1 in drawn or (len(drawn) == len(wanted) and drawn != wanted):
        trial.about = "the rows that each ensemble's trees drew"
        expected = f"{with_float[0]['size']} for the share of 1"
        trial.fail(ONE_ROW if 1 in drawn else WRONG_ROWS, expected, drawn)
