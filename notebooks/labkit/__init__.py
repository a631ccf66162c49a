"""What the lab notebooks import: data, plots, explorers and the visible checks."""

from labkit.checking.notebook import check, needs

__all__ = ["check", "needs"]
