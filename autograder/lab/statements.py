"""Reads a cell's code as top-level statements, without running it."""

import ast
import re
import symtable
import warnings
from dataclasses import dataclass
from functools import lru_cache

from IPython.core.inputtransformer2 import TransformerManager

FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
DEFINITIONS = (*FUNCTIONS, ast.Import, ast.ImportFrom, ast.Assign, ast.AnnAssign)
COMPREHENSIONS = ("listcomp", "setcomp", "dictcomp", "genexpr")
_IPYTHON = TransformerManager()


@dataclass(frozen=True)
class Statement:
    """`text` includes the comments above it. `key` ignores comments, layout and docstrings."""

    text: str
    key: str
    defines: str
    is_definition: bool
    binds: frozenset[str]
    uses_now: frozenset[str]
    uses_when_called: frozenset[str]


@lru_cache(maxsize=1024)
def statements(source: str) -> tuple[Statement, ...] | None:
    """The statements, whose texts add up to the source. None if it is not valid code."""
    source = re.sub(r"\A(\s*\n)+", "", source)
    with warnings.catch_warnings(action="ignore"):
        try:
            return _split(source, source)
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            pass
        try:
            return _split(source, _IPYTHON.transform_cell(source))
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            return None


def join(parts: list[Statement]) -> str:
    return "\n".join(part.text for part in parts).strip("\n")


def _split(source: str, python: str) -> tuple[Statement, ...]:
    tree = ast.parse(python)
    compile(tree, "<cell>", "exec")  # Only the compiler objects to a `return` outside a function.
    lines = source.rstrip().split("\n")
    if len(python.rstrip().split("\n")) != len(lines) or source[:1].isspace():
        lines = python.rstrip().split("\n")
    groups: list[list[ast.stmt]] = []
    for node in tree.body:
        if groups and groups[-1][-1].end_lineno == node.lineno:  # Joined by a semicolon.
            groups[-1].append(node)
        else:
            groups.append([node])
    ends = [group[-1].end_lineno for group in groups[:-1]] + [len(lines)]
    texts = ("\n".join(lines[start:end]) for start, end in zip([0, *ends], ends))
    return tuple(_describe(text, group) for text, group in zip(texts, groups))


def _describe(text: str, nodes: list[ast.stmt]) -> Statement:
    node, module = nodes[0], ast.Module(nodes, [])
    for inner in ast.walk(module):
        if isinstance(inner, FUNCTIONS) and ast.get_docstring(inner) and len(inner.body) > 1:
            del inner.body[0]
    key = ast.unparse(module)
    table = symtable.symtable(key, "<cell>", "exec")
    symbols = table.get_symbols()
    binds = {
        symbol.get_name() for symbol in symbols if symbol.is_assigned() or symbol.is_imported()
    }
    now = {symbol.get_name() for symbol in symbols if symbol.is_referenced()}
    later: set[str] = set()
    _collect_globals(table, now, later)
    if isinstance(node, ast.AugAssign):
        now |= binds
    elif isinstance(node, ast.For | ast.With | ast.Try | ast.If):
        now -= binds
    is_function = isinstance(node, FUNCTIONS)
    return Statement(
        text,
        key,
        defines=node.name if isinstance(node, FUNCTIONS) else "",
        is_definition=is_function or (isinstance(node, DEFINITIONS) and bool(binds)),
        binds=frozenset(binds),
        uses_now=frozenset(now),
        uses_when_called=frozenset(later),
    )


def _collect_globals(table: symtable.SymbolTable, now: set[str], later: set[str]) -> None:
    for child in table.get_children():
        runs_at_once = child.get_type() == "class" or child.get_name() in COMPREHENSIONS
        found = now if runs_at_once else later
        found.update(s.get_name() for s in child.get_symbols() if s.is_global())
        _collect_globals(child, found, later)
