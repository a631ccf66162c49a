"""The inputs of lab 06's derived checks. After a change, record the tables again."""

import numpy as np

from autograder.lab.drawing import case, cases
from labkit.checking.showing import listing, show
from labkit.doubles.at_work import Rule

SEED = 604_118_273


@cases("stop_early", "rounds", visible=30, hidden=10)
def curves(draw):
    kind = draw.turn("bump", "late low", "tie", "runs out", "first is best", "just in time")
    patience = 1 if draw.number in (1, 4, 13, 14) else draw.size(2, 5)
    n = 1 if draw.number == 21 else draw.size(4, 10) + patience
    losses = draw.decimals(0.1, 0.9, n) if draw.number < 18 else draw.decimals(0.1, 2.5, n)
    if draw.number == 19:  # Real gains are small, and still count.
        losses = (0.4 + losses / 1000).round(6)
    if draw.number == 27:
        losses = np.sort(losses)[::-1]
    best, last = draw.right.stop_early(losses, patience)
    lows = np.minimum.accumulate(losses[:last])
    gains = np.flatnonzero(np.diff(lows, prepend=np.inf) < 0) + 1
    has_tie, is_cut = losses[best - 1] in losses[best:last], last - best == patience
    wanted = {
        "bump": is_cut and last < n and sum(np.diff(gains) > 1) >= 1 + (draw.number > 12),
        "late low": losses.min() < losses[best - 1] and best > 1,
        "tie": has_tie and last < n,
        "runs out": not is_cut and (best < last or draw.number in (9, 21, 27)),
        "first is best": best == 1 and last < n,
        "just in time": patience in np.diff(gains) and is_cut,
    }
    if wanted[kind]:
        return case(
            losses=losses,
            patience=patience,
            working=f"there is a new best in {listing('round', gains)}, and "
            + ("the patience is used up" if is_cut else "the losses end")
            + f" with round {last}",
            traits={
                "a later loss ties with the best": has_tie,
                "the losses end before the patience does": not is_cut,
                "the patience runs out": is_cut,
                "the first round is the best": best == 1,
                "a lower loss comes after the stop": losses.min() < losses[best - 1],
            },
        )


@cases("permutation_importances", "drops", visible=12, hidden=5)
def shuffles(draw):
    n, columns = (4, 2) if draw.number == 0 else (draw.size(5, 14), draw.turn(2, 3, 3, 4))
    n, columns = {5: (5, 5), 7: (6, 1)}.get(draw.number, (n, columns))
    weights = draw.rng.choice([-1, 1, 2], columns)
    weights[0] *= draw.number not in (3, 9)
    X = draw.decimals(-3, 3, n, columns, step=0.5 if draw.number % 3 == 2 else 1)
    X = X if draw.number % 3 == 2 else X.astype(int)
    model, order = Rule(weights), draw.rng.permutation(n)
    y = np.where(draw.rng.random(n) < 0.25, 9 - model.predict(X), model.predict(X))
    intact = model.score(X, y)
    drops = draw.right.permutation_importances(model, X, y, order)
    is_telling = len(set(drops.round(6))) >= min(columns, 3) and 0.5 < intact < 1 and drops[-1]
    # An order that is its own inverse could not tell taking values from giving them.
    is_fair = (X @ weights).all() and len(set(y)) == 2 and any(order[order] != np.arange(n))
    if is_telling and is_fair and (drops.min() < 0) == (draw.number % 4 == 1):
        return case(
            weights=weights,
            X=X,
            y=y,
            order=order,
            working=f"the rule gets {round(intact * n)} of {n} rows right; after shuffling one "
            "column, the numbers right are, column by column, "
            + show(((intact - drops) * n).round().astype(int)),
            traits={
                "shuffling a column raises the accuracy": drops.min() < 0,
                "`X` holds fractions": X.dtype == float,
                "there is more than one column": columns > 1,
            },
        )


@cases("out_of_fold", "probabilities", visible=12, hidden=5)
def dealt_rows(draw):
    count, labels = draw.turn((2, 2), (3, 2), (3, 3), (4, 2), (2, 3), (5, 4))
    n = max(draw.size(5, 14), 2 * labels + 1, count + 2)
    k = 0 if draw.number < 2 else draw.turn(2, 3)
    classes = np.sort(draw.rng.choice(np.arange(1, 8), labels, replace=False))
    y, folds = draw.rng.choice(classes, n), draw.rng.integers(count, size=n)
    folds = {4: np.sort(folds), 7: np.arange(n), 8: np.arange(n) % count}.get(draw.number, folds)
    X = draw.rng.choice(10 * n, (n, 1), replace=False)
    sizes = np.bincount(folds)
    if len(sizes) < count or not sizes.all() or n - sizes.max() <= k:
        return None
    if any(len(set(folds[y == label])) < 2 for label in classes):
        return None
    # No two rows are equally near to a third, so the order of a model's rows cannot matter.
    if k and any(len(set(row)) < n for row in abs(X - X.T)):
        return None
    mixes = {tuple(np.mean(y[folds != f, None] == classes, axis=0)) for f in folds}
    is_in_order = all(np.diff(folds) >= 0)
    if len(mixes) > 1 and is_in_order == (draw.number in (4, 7)):
        held, rest = np.flatnonzero(folds == 0), np.flatnonzero(folds)
        return case(
            k=k,
            X=X,
            y=y,
            folds=folds,
            working=f"fold 0 is {listing('row', held)}, so its model is fitted on "
            f"{listing('row', rest)}, with the labels {show(y[rest])}",
            traits={
                "the folds' rows are mixed together": not is_in_order,
                "there are more than two folds": len(sizes) > 2,
                "there are more than two classes": labels > 2,
                "the folds differ in size": np.ptp(sizes) > 0,
            },
        )


@cases("correct_shares", "value", visible=14, hidden=6)
def shifts(draw):
    classes = {0: 2, 1: 3, 12: 7, 13: 7}.get(draw.number) or draw.size(2, 5)
    rows = {0: 2, 1: 2, 6: 1, 7: classes}.get(draw.number) or draw.size(3, 6)
    probabilities = np.array([draw.shares(classes) for _ in range(rows)])
    old, new = draw.shares(classes), draw.shares(classes)
    if draw.number in (4, 9):  # As from a fully grown tree.
        probabilities[0] = np.eye(classes)[-1]
    if draw.number == 12:
        new = np.array([0.3705, 0.4968, 0.0594, 0.001, 0.013, 0.0269, 0.0324])
    if (
        np.ptp(old)
        and np.ptp(new)
        and all(old != new)
        and (rows == 1 or np.ptp(probabilities[:, 0]))
    ):
        return case(
            probabilities=probabilities,
            old_shares=old,
            new_shares=new,
            working=f"the classes are {show((new / old).round(4))} times as common, so before it "
            f"is scaled row 0 is {show((probabilities[0] * new / old).round(4))}",
            traits={
                "a probability is 0": not probabilities.all(),
                "there is more than one row": rows > 1,
                "there are more than two classes": classes > 2,
                "the rows are not as many as the classes": rows != classes,
            },
        )
