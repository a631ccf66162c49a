"""Break the reference solutions mechanically, and list each break that no check notices.

Give lab names to mutate only those. A mutant that cannot be told from the reference under the
contract is listed, with the reason, in solutions/<lab>/private/answers/equivalent.toml. Needs Unix.
"""

import ast
import signal
import sys
import tomllib
from collections.abc import Iterator
from copy import deepcopy
from typing import Any

from threadpoolctl import threadpool_limits

from autograder.lab import rehearsal
from autograder.lab.shipped import lab_names
from autograder.paths import SOLUTIONS

CPU_SECONDS = 30
SWAPS: dict[type, tuple[type, ...]] = {
    ast.Add: (ast.Sub,),
    ast.Sub: (ast.Add,),
    ast.Mult: (ast.Div, ast.Add),
    ast.Div: (ast.Mult, ast.FloorDiv),
    ast.Pow: (ast.Mult,),
    ast.MatMult: (ast.Mult,),
    ast.BitAnd: (ast.BitOr,),
    ast.BitOr: (ast.BitAnd,),
    ast.And: (ast.Or,),
    ast.Or: (ast.And,),
    ast.Eq: (ast.NotEq,),
    ast.NotEq: (ast.Eq,),
    ast.Lt: (ast.LtE, ast.Gt),
    ast.LtE: (ast.Lt, ast.GtE),
    ast.Gt: (ast.GtE, ast.Lt),
    ast.GtE: (ast.Gt, ast.LtE),
    ast.In: (ast.NotIn,),
    ast.NotIn: (ast.In,),
}
PAIRS = [("argmin", "argmax"), ("min", "max"), ("sum", "mean"), ("zeros", "ones"), ("var", "std")]
NAMES = dict(PAIRS) | {second: first for first, second in PAIRS} | {"log": "log2", "exp": "exp2"}
DROPPED = (ast.Assign, ast.AugAssign, ast.Expr, ast.Return, ast.Break, ast.Continue, ast.Raise)


def changed(node: Any, **fields: Any) -> Any:
    return type(node)(**dict(ast.iter_fields(node)) | fields)


def replacements(node: ast.AST) -> Iterator[ast.AST]:
    if isinstance(node, ast.BinOp | ast.AugAssign | ast.BoolOp):
        yield from (changed(node, op=op()) for op in SWAPS.get(type(node.op), ()))
    if isinstance(node, ast.Compare):
        swaps = SWAPS.get(type(node.ops[0]), ())
        yield from (changed(node, ops=[op(), *node.ops[1:]]) for op in swaps)
    if isinstance(node, ast.UnaryOp):
        yield node.operand
    if isinstance(node, ast.Attribute) and node.attr in NAMES:
        yield changed(node, attr=NAMES[node.attr])
    if isinstance(node, ast.Constant) and isinstance(node.value, bool):
        yield ast.Constant(not node.value)
    elif isinstance(node, ast.Constant) and isinstance(node.value, int | float):
        yield from (ast.Constant(node.value + step) for step in (1, -1))
    is_docstring = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
    if isinstance(node, DROPPED) and not is_docstring:
        yield ast.Pass()


def mutants(source: str) -> Iterator[tuple[str, str]]:
    """Each mutant's description, which is its changed line, and its code."""
    tree = ast.parse(source)
    original = ast.unparse(tree).splitlines()
    for node in ast.walk(tree):
        for replacement in replacements(node):
            # Seeding the memo makes deepcopy put the replacement where the node was.
            mutant = deepcopy(tree, {id(node): replacement})
            code = ast.unparse(ast.fix_missing_locations(mutant))
            old, new = next(pair for pair in zip(original, code.splitlines()) if len(set(pair)) > 1)
            yield f"drop {old.strip()}" if isinstance(replacement, ast.Pass) else new.strip(), code


def survives(lab: str, exercise: str, code: str) -> bool:
    signal.setitimer(signal.ITIMER_PROF, CPU_SECONDS)
    try:
        checks = rehearsal.run_checks(lab, rehearsal.load(lab, {exercise: code}), exercise)
        return all(verdict.status == "passed" for _, verdict in checks)
    except Exception:
        return False
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)


def mutate(lab: str) -> int:
    """Print the lab's counts, and return how many things are left to explain."""
    listed = SOLUTIONS / lab / "private" / "answers" / "equivalent.toml"
    reasons = tomllib.loads(listed.read_text(encoding="utf-8")) if listed.exists() else {}
    equivalent = {(exercise, line) for exercise in reasons for line in reasons[exercise]}
    total, survivors = 0, []
    for exercise, source in rehearsal.reference_answers(lab).items():
        if not survives(lab, exercise, source):
            sys.exit(f"The reference answer to {exercise} fails its own checks.")
        for line, code in mutants(source):
            total += 1
            if survives(lab, exercise, code):
                survivors.append((exercise, line))
    for exercise, line in sorted(set(survivors) ^ equivalent):
        state = "listed, but no survivor" if (exercise, line) in equivalent else "SURVIVED"
        print(f"  {state}: [{exercise}] {line}")
    excused = sum(survivor in equivalent for survivor in survivors)
    print(f"{lab}: {total} mutants, {total - len(survivors)} killed, {excused} equivalent")
    return len(set(survivors) ^ equivalent)


def time_out(*_: object) -> None:
    raise TimeoutError


if __name__ == "__main__":
    signal.signal(signal.SIGPROF, time_out)
    with threadpool_limits(1):
        sys.exit(sum(mutate(lab) for lab in sys.argv[1:] or lab_names()) > 0)
