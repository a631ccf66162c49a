"""What the lab notebooks import: data, plots, explorers and the visible checks."""

from typing import Any


def __getattr__(name: str) -> Any:
    """Load `check` and `needs` on first use: the grader reads verdicts without scikit-learn."""
    if name not in ("check", "needs"):
        raise AttributeError(f"module 'labkit' has no attribute {name!r}")
    from labkit.checking import notebook

    return getattr(notebook, name)
