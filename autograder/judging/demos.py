"""Decides which of a lab's demonstrations must run, because other code uses what they define."""

from dataclasses import dataclass, field

from autograder.lab.statements import statements, words


@dataclass
class Names:
    """The global names of a cell. It `sets` those that it binds whatever happens."""

    binds: set[str] = field(default_factory=set)
    sets: set[str] = field(default_factory=set)
    imports: set[str] = field(default_factory=set)
    now: set[str] = field(default_factory=set)
    later: set[str] = field(default_factory=set)

    @classmethod
    def of(cls, source: str) -> "Names":
        parts = statements(source)
        names = cls(later=set(words(source)) if parts is None else set())
        for part in parts or ():
            names.now |= part.uses_now - names.sets
            names.later |= part.uses_when_called
            names.binds |= part.binds
            names.sets |= part.binds if part.is_definition else set()
            names.imports |= part.binds if part.is_import else set()
        return names


def needed_demos(cells: list[Names], demos: set[int]) -> set[int]:
    """Of the cells numbered in `demos`, those that define what some cell that runs may read."""
    imported: set[str] = set()
    gives = {}
    for number, names in enumerate(cells):
        if number in demos:
            gives[number] = names.binds - (names.imports & imported)
        else:
            imported |= names.imports
    needed: set[int] = set()
    while more := _one_pass(cells, gives, needed) - needed:
        needed |= more
    return needed


def _one_pass(cells: list[Names], gives: dict[int, set[str]], needed: set[int]) -> set[int]:
    """From the bottom up, carrying the names that are still to be read."""
    running = [number for number in range(len(cells)) if number not in gives or number in needed]
    # A function may be called at any later time, and reads what is there then.
    always = set().union(*(cells[number].later for number in running))
    live: set[str] = set()
    found = set()
    for number in reversed(range(len(cells))):
        if number in gives and number not in needed:
            if not any(name in live or name in always for name in gives[number]):
                continue
            found.add(number)
        live -= cells[number].sets
        live |= cells[number].now
    return found
