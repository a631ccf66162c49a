"""Takes apart what a boosting loop did, as `labkit.doubles.boosting` reports it."""

from typing import Any

from labkit.checking.parts import FORM, Inputs, Method, Part
from labkit.checking.showing import as_list, as_numbers, show

Report = dict[str, Any]
# For a learner's α. At the smallest error that is tried, a guard such as `error + 1e-5` passes.
SAY = Method(tolerance=1.5e-3)


def two_lists(returned: Any) -> tuple[list[Any], list[Any]] | None:
    lists = [as_list(item) for item in as_list(returned) or []]
    if len(lists) != 2 or lists[0] is None or lists[1] is None:
        return None
    return lists[0], lists[1]


def alphas_in(returned: Any) -> list[float]:
    """The α, wherever they stand in the result, so that a slip in its form costs only once."""
    items = as_list(returned) or []
    pairs = [as_list(item) or [] for item in items]
    for one in (*items[1:2], *items[:1], items, [pair[-1] for pair in pairs if pair]):
        if (numbers := as_numbers(one)) is not None and numbers.ndim == 1:
            is_backwards = pairs and show(pairs[0][-1:]) == "[<model 1>]" != show(pairs[0][:1])
            return numbers.tolist()[:: -1 if is_backwards else 1]
    return []


def is_model(item: Any) -> bool:
    return isinstance(item, str) and item.endswith(">")


def models_returned(models: list[Any], report: Report, rounds: int, name: str) -> list[Part]:
    """How many models there are, and whether each is its own round's."""
    parts = [Part(f"the number of {name} returned", len(models))]
    # With more or fewer fits than rounds, which is the other check's matter, no order is right.
    if len(report["fits"]) == rounds or not all(map(is_model, models)):
        parts.append(Part(f"the list of {name}", show(models)))
    return parts


def read_rounds(report: Report, inputs: Inputs) -> list[Part]:
    pair = two_lists(report["returned"])
    if pair is None:
        return [Part(FORM, show(report["returned"]))]
    learners, alphas = pair
    numbers = as_numbers(alphas)
    are_numbers = numbers is not None and numbers.ndim == 1
    return [
        *models_returned(learners, report, inputs["rounds"], "learners"),
        Part("the number of alphas returned", len(alphas)),
        Part("the list of alphas", "single numbers" if are_numbers else show(alphas)),
    ]


def second_fit(fits: list[Any]) -> list[Part]:
    """The other check charges a wrong number of rounds. But one round shows no step at all."""
    return [
        Part("the new model", "fitted" if len(fits) > t else "never fitted", t + 1) for t in (0, 1)
    ]


def extra_fits(fits: list[Any], rounds: int) -> Part:
    return Part("the number of learners fitted beyond one a round", str(max(0, len(fits) - rounds)))


def read_steps(report: Report, inputs: Inputs) -> list[Part]:
    """Round by round. The form of what is returned is left to `read_rounds`."""
    fits, alphas, parts = report["fits"], alphas_in(report["returned"]), []
    for t, fit in enumerate(fits):
        parts.append(Part("the data given to the learner", fit["data"], t + 1))
        parts.append(Part("the weights given to the learner", fit["weights"], t + 1))
        # From a list that is short of the fits, there is no telling which round an α is from.
        if len(alphas) >= min(len(fits), inputs["rounds"]) and t < len(alphas):
            parts.append(Part("α", alphas[t], t + 1))
    return [extra_fits(fits, max(inputs["rounds"], len(alphas))), *parts, *second_fit(fits)]


def script(X: Any, rounds: int, model: str) -> str:
    lines = [f"\n{model} {t + 1} predicts {show(X[:, t])}" for t in range(rounds)]
    return "".join(lines)
