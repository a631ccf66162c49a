"""What the lab notebooks import: data, plots, explorers, and `check`, `needs` and `summary`."""

from typing import Any


def __getattr__(name: str) -> Any:
    """Load a notebook's calls on first use: the grader reads verdicts without scikit-learn."""
    if name not in ("check", "needs", "summary"):
        raise AttributeError(f"module 'labkit' has no attribute {name!r}")
    from labkit.checking import notebook

    return getattr(notebook, name)
