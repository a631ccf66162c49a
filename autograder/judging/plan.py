"""Turns a lab's tests and a student's work into the steps of both attempts."""

import re
from collections import defaultdict
from functools import lru_cache
from itertools import groupby

from autograder.errors import UserError
from autograder.judging.demos import Names, needed_demos
from autograder.judging.job import Check, Code, Step, Test
from autograder.lab.cells import CHECK_CALL, grade_id, hidden_part, visible_part
from autograder.lab.exercises import exercises
from autograder.lab.statements import Statement, join, statements, words
from autograder.lab.template import Template
from autograder.submission.answers import Spot
from autograder.submission.recognising import Piece
from autograder.submission.work import Work

HIDDEN_CHECKS = "autograder.checks"
# In these ways a helper that is imported can read the notebook's names, as one that is run can.
SHARES_NAMES = re.compile(r"(import|from) __main__|modules\[|get_ipython|f_globals")


@lru_cache(maxsize=8)
def tests_of(template: Template) -> dict[int, Test]:
    """By their place in the lab."""
    owners = {name: one.name for one in exercises(template.cells) for name in one.names}
    tests = {}
    for place in template.places("test"):
        source, name = template.cells[place].source, grade_id(template.cells[place])
        visible, hidden = (_parts(half(source), name) for half in (visible_part, hidden_part))
        tests[place] = Test(name, owners.get(name, name), visible, hidden)
    return tests


def _parts(source: str, test: str) -> tuple[Check | str, ...]:
    found = statements(source)
    if found is None:
        raise UserError(f"The test cell {test} is not valid Python. Mend it in the source.")
    parts: list[Check | str] = []
    wanted = (part for part in found if part.key != f"import {HIDDEN_CHECKS}")
    for is_check, group in groupby(wanted, lambda part: bool(_check(part))):
        run = list(group)
        if is_check:
            parts += filter(None, map(_check, run))
        elif any(call in part.key for part in run for call in ("labkit.check(", HIDDEN_CHECKS)):
            raise UserError(
                f"In the test cell {test}, give each check a line of its own, with just its two "
                'names, as in labkit.check("halve", "value").'
            )
        elif [part.key for part in run] != ["import labkit"]:
            parts.append(join(run))
    return tuple(parts)


def _check(part: Statement) -> Check | None:
    call = CHECK_CALL.match(part.key)
    if not call or part.key != f"{call[0]})":
        return None
    return Check(call[2], call[3], hidden=call[1] == HIDDEN_CHECKS)


def code_step(cell: int, source: str) -> Code:
    return Code(cell, source, join([part for part in statements(source) or () if part.is_harmless]))


def as_written(work: Work) -> list[Step]:
    """The cells in the order handed in, less the demonstrations that nothing uses."""
    tests, steps, demos = tests_of(work.template), list[Step](), set()
    for piece in work.pieces:
        if piece.cell.is_code:
            demos.update([len(steps)] if piece.is_copy_of("demo") else [])
            steps += _steps_of(piece, tests)
    names = [Names.of(_source(step)) for step in steps]
    helpers = _helpers(work)
    if SHARES_NAMES.search(helpers) or any("%run" in _source(step) for step in steps):
        names.append(Names(later=set(words(helpers))))
    skipped = demos - needed_demos(names, demos)
    return [step for number, step in enumerate(steps) if number not in skipped]


def _steps_of(piece: Piece, tests: dict[int, Test]) -> list[Step]:
    if piece.copy_of and piece.copy_of.role == "test":
        return [tests[piece.copy_of.place]] if piece.copy_of.place in tests else []
    steps: list[Step] = [code_step(piece.number, piece.cell.source)]
    # A test that calls no check cannot be asked for by the student's version of its cell.
    if not piece.copy_of and piece.named in tests and not tests[piece.named].opening:
        steps.append(tests[piece.named])
    return steps


def _source(step: Step) -> str:
    if isinstance(step, Code):
        return step.source
    return "\n".join(part for part in (*step.visible, *step.hidden) if isinstance(part, str))


def _helpers(work: Work) -> str:
    code = (one for name, one in work.own_files.items() if name.endswith((".py", ".ipy", ".ipynb")))
    return b"\n".join(code).decode(errors="replace").replace("\\n", " ")


def repaired(work: Work) -> list[Step]:
    """Today's provided code, then the student's statements, with each test below its answer."""
    template, due = work.template, _tests_due(work)
    unused = {spot for found in work.answers.values() for one in found for spot in one.unused}
    chosen = {one.spot[0] for found in work.answers.values() for one in found}
    theirs: list[Step] = []
    for number, unit in enumerate(work.units):
        is_theirs = not unit.first.is_copy_of("setup", "demo", "test")
        runs = is_theirs and (number in chosen or not unit.was_text)
        for i, part in enumerate(unit.parts):
            theirs += due.pop((number, i), ())
            if runs and (number, i) not in unused:
                theirs.append(_statement(unit.first.number, part))
        theirs += due.pop((number, len(unit.parts)), ())
    theirs += [test for tests in due.values() for test in tests]
    earlier = [
        piece.copy_of.source
        for piece in work.pieces
        if piece.copy_of and piece.copy_of.role == "setup" and not piece.copy_of.is_current
    ]
    provided = [*earlier, *(template.cells[place].source for place in _provided(template, theirs))]
    parts = [
        (-1 - n, part) for n, source in enumerate(provided) for part in statements(source) or ()
    ]
    return [*(_statement(cell, part) for cell, part in parts), *theirs]


def _statement(cell: int, part: Statement) -> Code:
    """A check that the student's code calls is left out, since the test has a step of its own."""
    source = "" if CHECK_CALL.match(part.key) else part.text
    return Code(cell, source, source if part.is_harmless else "")


def _tests_due(work: Work) -> dict[Spot, list[Test]]:
    """At its first check below its answer, or else just below that answer, or else at the end."""
    due = defaultdict(list)
    for place, test in tests_of(work.template).items():
        owner = work.template.owners[place]
        answers = work.answers.get(owner, []) if owner is not None else []
        answer = max((one.spot for one in answers), default=(-1, 0))
        below = (answer[0], len(work.units[answer[0]].parts)) if answers else (len(work.units), 0)
        due[next((spot for spot in work.checks.get(place, ()) if spot > answer), below)].append(
            test
        )
    return due


def _provided(template: Template, theirs: list[Step]) -> list[int]:
    """The set-up cells, and the demonstrations that define what the student uses and lacks."""
    places, own = template.places("setup", "demo"), Names()
    for names in (Names.of(_source(step)) for step in theirs):
        own.binds |= names.binds
        own.now |= names.now | names.later
    cells = [Names.of(template.cells[place].source) for place in places]
    demos = {number for number, place in enumerate(places) if template.roles[place] == "demo"}
    skipped = demos - needed_demos([*cells, Names(now=own.now - own.binds)], demos)
    return [place for number, place in enumerate(places) if number not in skipped]
