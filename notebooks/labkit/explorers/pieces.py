"""Fitting that is cut small, so that a slider never waits for more than one piece."""

from collections.abc import Callable, Iterable
from typing import Any


class Pieces:
    """For each setting, `count` results of `make(setting, number)`, which are made in order."""

    def __init__(self, settings: Iterable[Any], count: int, make: Callable[[Any, int], Any]):
        self.made: dict[Any, list[Any]] = {setting: [] for setting in settings}
        self.count, self.make = count, make

    def first(self, count: int, setting: Any) -> list[Any]:
        """That many pieces, of which any that are missing are made now."""
        made = self.made[setting]
        while len(made) < count:
            made.append(self.make(setting, len(made)))
        return made[:count]

    def is_whole(self, setting: Any) -> bool:
        return len(self.made[setting]) == self.count

    def work(self, urgent: Any) -> None:
        """Make one more piece, for the `urgent` setting if it still lacks any."""
        for setting in (urgent, *self.made):
            if not self.is_whole(setting):
                self.first(len(self.made[setting]) + 1, setting)
                return

    def done(self) -> float:
        return sum(map(len, self.made.values())) / (self.count * len(self.made))
