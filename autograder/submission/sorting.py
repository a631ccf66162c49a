"""Goes through a submitted notebook, and tells the student's own work from what was provided."""

import re
from dataclasses import dataclass, field
from typing import Literal

from autograder.lab.cells import CHECK_CALL, exercise_of, grade_id, points
from autograder.lab.statements import Statement, join, statements
from autograder.lab.template import Template
from autograder.submission.mending import rejoin, without_magics
from autograder.submission.reading import Cell

FENCED = re.compile(r"^```\w*\n(.*?)^```", re.M | re.S)
CHECKING = re.compile(r"(labkit|autograder\.checks)\.check\(|import autograder")
PLACEHOLDER = re.compile(r"^\s*YOUR ANSWER HERE\s*$", re.M)


@dataclass
class Piece:
    """Some of the student's work. It stood just after the lab's cell number `after`."""

    kind: Literal["code", "text"]
    source: str
    after: int
    # For code that defines an exercise's name: which, the defining statement, and whether it
    # could run as it stood, being valid code in a code cell.
    exercise: str = ""
    definition: Statement | None = None
    runnable: bool = True
    in_place: bool = True


@dataclass
class Work:
    pieces: list[Piece] = field(default_factory=list)
    # For each exercise, how many pieces came before each of its checks.
    checked_at: dict[str, list[int]] = field(default_factory=dict)
    seen: list[int] = field(default_factory=list)
    repairs: list[str] = field(default_factory=list)


def sort_cells(cells: list[Cell], template: Template) -> Work:
    sorter = _Sorter(template)
    repairs = sorter.work.repairs
    for cell in rejoin(without_magics(cells, repairs), repairs):
        (sorter.code if cell.is_code else sorter.text)(cell)
    return sorter.work


class _Sorter:
    def __init__(self, template: Template) -> None:
        self.template, self.work, self.after = template, Work(), -1

    def reach(self, place: int | None) -> None:
        if place is not None:
            self.after = place
            self.work.seen.append(place)

    def keep(self, kind: Literal["code", "text"], source: str) -> None:
        if source.strip():
            self.work.pieces.append(Piece(kind, source, self.after))

    def text(self, cell: Cell) -> None:
        own, prose = self.template.without_prose(cell.source)
        if prose is not None and prose != self.after:
            self.reach(prose)
        if self.answers_in_text(own, cell):
            return
        # Code that is quoted in a text leaves the text, which may be a written answer, in place.
        after = self.after
        for code in FENCED.findall(own):
            self.answers_in_text(code, cell)
        self.after = after
        if not CHECK_CALL.search(own):
            if own.strip():
                self.reach(self.template.named(cell.names, "written"))
            self.keep("text", PLACEHOLDER.sub("", own).strip("\n"))

    def answers_in_text(self, text: str, cell: Cell) -> bool:
        parts = (statements(text) if "def " in text else None) or ()
        if found := any(part.defines in self.template.answers for part in parts):
            self.answers([p for p in parts if not CHECKING.match(p.key)], cell, runnable=False)
        return found

    def code(self, cell: Cell) -> None:
        source, parts = cell.source, statements(cell.source)
        if parts is None:  # Merging a text cell with a code cell gives one cell of both.
            source, prose = self.template.without_prose(source)
            self.reach(prose)
            parts = statements(source)
        if not parts:
            self.not_code(source, cell)
            return
        checks = [part for part in parts if CHECKING.match(part.key)]
        provided = self.template.holding(parts, self.after)
        if checks or self.template.named(cell.names, "test") is not None:
            self.test(parts, cell)
        elif any(part.defines in self.template.answers for part in parts):
            self.answers(list(parts), cell)
        elif provided is not None and self.is_copy(parts, provided, cell):
            self.reach(provided)
        else:
            self.edited_or_new(parts, cell)

    def is_copy(self, parts: tuple[Statement, ...], place: int, cell: Cell) -> bool:
        """A line or two that also occur in some demonstration are still the student's own."""
        whole = {part.key for part in parts} == self.template.keys[place]
        return whole or place in (
            self.after,
            self.template.named(cell.names, "setup", "demo", "test"),
        )

    def edited_or_new(self, parts: tuple[Statement, ...], cell: Cell) -> None:
        place = self.template.named(cell.names, "setup", "demo", "answer")
        self.reach(place)
        if place is not None and self.template.roles[place] == "setup":
            parts = tuple(part for part in parts if part.key not in self.template.keys[place])
            self.work.repairs.append("Lines added to a provided cell were kept in a new cell.")
        self.keep("code", join(list(parts)))

    def not_code(self, source: str, cell: Cell) -> None:
        """A cell of comments, or with a syntax error: an answer that is broken, or prose."""
        for name in re.findall(r"^(?:def|class) +(\w+)", source, re.M):
            if name in self.template.answers:
                self.reach(self.template.answers[name])
                self.work.pieces.append(Piece("code", source, self.after, name, runnable=False))
                return
        if CHECK_CALL.search(source):
            self.work.repairs.append("Changes to a check cell were set aside.")
            return
        self.reach(self.template.named(cell.names, "written"))
        is_prose = "written" in self.template.roles[max(self.after, 0) : self.after + 2]
        self.keep("text" if is_prose else "code", PLACEHOLDER.sub("", source))

    def test(self, parts: tuple[Statement, ...], cell: Cell) -> None:
        """Of a check cell we keep only definitions, in case another cell was merged into it."""
        tests = self.template.places("test")
        provided = set().union(*(self.template.keys[place] for place in tests))
        has_answer = any(part.defines in self.template.answers for part in parts)
        place = self.template.named(cell.names, "test")
        repriced = place is not None and cell.points not in (
            None,
            points(self.template.cells[place]),
        )
        is_edited = any(part.key not in provided for part in parts) and not has_answer
        if is_edited or repriced or cell.is_skipped:
            self.work.repairs.append("Changes to a check cell were set aside.")
        pending: list[Statement] = []
        for part in parts:
            if call := CHECK_CALL.match(part.key):
                self.answers(pending, Cell(True, ""))
                pending = []
                self.check(self.template.named((f"{call[2]}-{call[3]}",), "test"), call[1])
            elif part.key not in provided and not CHECKING.match(part.key):
                is_rebinding = not part.defines and part.binds & self.template.answers.keys()
                if (has_answer or part.is_definition) and not is_rebinding:
                    pending.append(part)
        self.answers(pending, Cell(True, ""))
        if not any(CHECK_CALL.match(part.key) for part in parts) and not has_answer:
            self.check(place, "labkit")

    def check(self, place: int | None, package: str) -> None:
        if place is not None and package == "labkit":
            self.reach(place)
            exercise = exercise_of(grade_id(self.template.cells[place]))
            self.work.checked_at.setdefault(exercise, []).append(len(self.work.pieces))

    def answers(self, parts: list[Statement], cell: Cell, runnable: bool = True) -> None:
        """Each answer takes the statements above it, and the last also those below."""
        ends = [i + 1 for i, part in enumerate(parts) if part.defines in self.template.answers]
        if not ends:
            self.keep("code", join(parts))
            return
        for start, end, stop in zip([0, *ends], ends, [*ends[:-1], len(parts)]):
            definition = parts[end - 1]
            self.reach(self.template.answers[definition.defines])
            in_place = len(ends) == 1 and cell.names[:1] == (definition.defines,)
            piece = Piece(
                "code",
                join(parts[start:stop]),
                self.after,
                definition.defines,
                definition,
                runnable,
                in_place,
            )
            self.work.pieces.append(piece)
