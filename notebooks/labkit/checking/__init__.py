"""The machinery that runs a check. The checks themselves are in `labkit.checks`."""

from labkit.checking.registry import visible
from labkit.checking.trial import Trial
from labkit.verdict import CHANGED_INPUT, WRONG_KIND, WRONG_VALUE, Mistake

__all__ = ["CHANGED_INPUT", "WRONG_KIND", "WRONG_VALUE", "Mistake", "Trial", "visible"]
