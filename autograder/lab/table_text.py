"""Writes a recorded table in the form that `labkit.checking.tables` reads."""

import json
from functools import partial
from typing import Any

import numpy as np

from labkit.checking.tables import Table


def _is_set(value: Any) -> bool:
    return not isinstance(value, str | list) or bool(value)


def _plain(value: Any) -> Any:
    if isinstance(value, np.ndarray | np.generic):
        return {"array": _plain(value.tolist())} if value.ndim else _plain(value.item())
    if isinstance(value, dict):
        return {name: _plain(item) for name, item in value.items()}
    if isinstance(value, list | tuple):
        items = [_plain(item) for item in value]
        return items if isinstance(value, list) else {"tuple": items}
    # Rounded, so that another machine records the same text.
    return round(value, 6) + 0.0 if isinstance(value, float) else value


def table_text(table: Table) -> str:
    """JSON with a line for each case and mistake, so that a change can be read in a diff."""
    rows_of: dict[str, list[Any]] = {
        "cases": [{k: v for k, v in vars(case).items() if _is_set(v)} for case in table.cases],
        "mistakes": [[one.name, one.nudge, marks] for one, marks in table.mistakes],
        "variations": [[one.name, one.nudge, marks] for one, marks in table.variations],
        "stand_ins": list(table.stand_ins.values()),
    }
    line = partial(json.dumps, separators=(",", ":"), ensure_ascii=False)
    sections = (
        f'"{name}": [\n' + ",\n".join(line(_plain(row)) for row in rows) + "\n]"
        for name, rows in rows_of.items()
    )
    return "{" + ",\n".join(sections) + "}\n"
