"""Figures with sliders. Each function shows one, and does nothing while nbgrader runs the lab."""

from collections.abc import Callable

from labkit.explorers.bagger import YourBagger
from labkit.explorers.forest import ForestCover
from labkit.explorers.rounds import BoostingRounds
from labkit.explorers.step import LineSearch
from labkit.explorers.view import show
from labkit.explorers.vote import Variance


def forest_cover() -> None:
    show(ForestCover)


def variance() -> None:
    show(Variance)


def your_bagger(bagger: type) -> None:
    show(YourBagger, bagger)


def boosting_rounds(descent: Callable, loss: Callable, gradient: Callable) -> None:
    show(BoostingRounds, descent, loss, gradient)


def line_search(loss: Callable, learner_weight: Callable) -> None:
    show(LineSearch, loss, learner_weight)
