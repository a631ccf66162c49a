"""The hidden checks. Every module here is found and loaded by the registry."""

import sys

from labkit.checking.judge import judge
from labkit.checking.notebook import announce
from labkit.checking.registry import Registry

hidden = Registry(__name__)


def check(exercise: str, prop: str) -> None:
    """As `labkit.check`, but on inputs that the verdict does not reveal."""
    announce(judge(hidden.checks[exercise, prop], sys._getframe(1).f_globals).without_inputs())
