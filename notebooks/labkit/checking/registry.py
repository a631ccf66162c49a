"""Finds a check by its exercise and the property that it tests."""

import importlib
import pkgutil
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

CheckFunction = Callable[..., None]


@dataclass(frozen=True)
class Check:
    exercise: str
    title: str
    function: CheckFunction
    builds_on: tuple[str, ...]
    allow_ensembles: bool


class Registry:
    """The checks of one package. Calling it gives the decorator that adds one."""

    def __init__(self, package: str) -> None:
        self.package = package
        self._added: dict[tuple[str, str], Check] = {}

    def __call__(
        self,
        exercise: str,
        prop: str,
        *,
        builds_on: tuple[str, ...] = (),
        allow_ensembles: bool = False,
    ) -> Callable[[CheckFunction], CheckFunction]:
        """Add a check, whose title is the first line of its docstring.

        `builds_on` names earlier exercises that the answer may call. `allow_ensembles` lets the
        answer fit scikit-learn's finished ensembles.
        """

        def add(function: CheckFunction) -> CheckFunction:
            if (exercise, prop) in self._added:
                raise ValueError(f"{self.package} has two checks of {exercise}, {prop}")
            title = (function.__doc__ or prop).splitlines()[0].rstrip(".")
            check = Check(exercise, title, function, builds_on, allow_ensembles)
            self._added[exercise, prop] = check
            return function

        return add

    def repeat(self, exercise: str, *props: str, **inputs: Any) -> None:
        """Add visible checks again, with `inputs` in place of their default arguments."""
        for prop in props:
            check = visible.checks[exercise, prop]
            self._added[exercise, prop] = replace(check, function=partial(check.function, **inputs))

    @cached_property
    def checks(self) -> dict[tuple[str, str], Check]:
        path = importlib.import_module(self.package).__path__
        for module in pkgutil.walk_packages(path, f"{self.package}."):
            importlib.import_module(module.name)
        return self._added

    def of(self, exercise: str) -> list[Check]:
        return [check for check in self.checks.values() if check.exercise == exercise]


visible = Registry("labkit.checks")
