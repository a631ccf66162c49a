"""Finds a lab's column in a gradebook, or lists the choices. A guess would overwrite marks."""

import re

from autograder.errors import UserError
from autograder.spreadsheets import Rows, Table, cell, plain

# A column that has the lab's name and one of these is probably about the lab, and not the lab.
OTHER_WORK = re.compile(
    r"\b(quiz|exam|test|midterm|reading|survey|discussion|lecture|attendance|participation"
    r"|pre\W?lab|post\W?lab|report|reflection|review|essay|bonus|extra|resit|practice|total)"
)
GAP = r"[\W_]*"


def choose_column(
    table: Table, rows: Rows, titles: dict[int, str], lab: str, asked: str | None
) -> int:
    def refuse(problem: str, choices: list[int]) -> UserError:
        listed = ", ".join(repr(cell(table.rows[table.top], i)) for i in choices)
        advice = f"Name one with --column: {listed}" if choices else "None of them takes a score."
        return UserError(f"{table.path} has {problem}. Nothing was written. {advice}")

    header, names = table.header, _names(lab)
    if asked:
        found = [i for i in titles if plain(asked) in (titles[i], header[i])]
    else:
        found = [i for i, title in titles.items() if names.search(title)]
    if len(found) != 1:
        problem = "more than one column" if found else "no column"
        raise refuse(f"{problem} for {asked or lab}", found or list(titles))
    rest = names.sub(" ", titles[found[0]])
    if not asked and re.search(r"[^\W_]", re.sub(r"\blab\b", "", rest)):
        has_marks = any(re.search(r"\d", cell(row, found[0])) for row in rows)
        if has_marks or OTHER_WORK.search(rest):
            doubt = "already holds marks" if has_marks else "may be other work"
            raise refuse(f"a column that mentions {lab}, but it {doubt}", list(titles))
    return found[0]


def _names(lab: str) -> re.Pattern:
    """`03_mcbagging` is also called `McBagging` and `Lab 3`, and `ps1` is `PS 1`."""
    parts = re.findall(r"\d+|[^\W\d_]+", lab.casefold())
    spelled = [f"0*{int(part)}" if part.isdecimal() else part for part in parts]
    forms = [GAP.join(spelled)]
    if len(parts) > 1 and parts[0].isdecimal():
        forms += [GAP.join(spelled[1:]), rf"lab(?:oratory)?{GAP}{spelled[0]}"]
    return re.compile(rf"(?<![^\W_])(?:{'|'.join(forms)})(?!\d)")
