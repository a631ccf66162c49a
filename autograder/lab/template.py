"""A lab's notebook without its solutions, indexed so that its parts can be recognised."""

from collections.abc import Sequence

from nbformat import NotebookNode

from autograder.lab.cells import grade_id, role, visible_part
from autograder.lab.statements import Statement, statements

# Shorter lines, such as `$$` or a table's rule, are as likely to be the student's.
DISTINCTIVE = 12


class Template:
    """Cells are known by their place in the lab's notebook."""

    def __init__(
        self, name: str, blank: NotebookNode, earlier: Sequence[NotebookNode] = ()
    ) -> None:
        """`earlier` are the notebook's other releases, from which a submission may be made."""
        self.earlier = earlier
        self.name, self.notebook, self.cells = name, blank, blank.cells
        self.roles = [role(cell) for cell in self.cells]
        self.by_name = {
            name: place
            for place, cell in enumerate(self.cells)
            for name in (cell.get("id"), grade_id(cell))
            if name
        }
        self.answers = {grade_id(self.cells[place]): place for place in self.places("answer")}
        self.keys = {
            place: {part.key for part in statements(visible_part(self.cells[place].source)) or ()}
            for place in self.places("answer", "setup", "demo", "test")
        }
        self.prose_lines: dict[str, int] = {}
        for place in self.places("prose"):
            for line in self.cells[place].source.splitlines():
                self.prose_lines.setdefault(line.strip(), place)

    def places(self, *roles: str) -> list[int]:
        return [place for place, kind in enumerate(self.roles) if kind in roles]

    def named(self, names: tuple[str, ...], *roles: str) -> int | None:
        places = (self.by_name[name] for name in names if name in self.by_name)
        return next((place for place in places if self.roles[place] in roles), None)

    def holding(self, parts: tuple[Statement, ...], start: int) -> int | None:
        """The provided cell, preferably from `start` on, that has all of these statements."""
        keys = {part.key for part in parts}
        places = [p for p in self.places("setup", "demo", "test") if keys <= self.keys[p]]
        return min(places, key=lambda place: place < start, default=None)

    def is_stub(self, part: Statement) -> bool:
        return part.key in self.keys[self.answers[part.defines]]

    def without_prose(self, text: str) -> tuple[str, int | None]:
        """What the student wrote in a text, and the last of the lab's prose cells found in it."""
        lines = text.split("\n")
        found = [line for line in map(str.strip, lines) if line in self.prose_lines]
        found = [line for line in found if len(line) > DISTINCTIVE]
        if not found:
            return text, None
        own = (line for line in lines if not line.strip() or line.strip() not in self.prose_lines)
        return "\n".join(own).strip("\n"), self.prose_lines[found[-1]]
