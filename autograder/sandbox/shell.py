"""An IPython shell that gathers a cell's outputs as a notebook would, up to a limit."""

import ast
import base64
import errno
import io
import json
import subprocess
import sys
import traceback
from typing import Any

from IPython.core.displaypub import DisplayPublisher
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from autograder.sandbox.job import LONGEST_STREAM

DEFINITIONS = (ast.FunctionDef, ast.ClassDef, ast.Import, ast.ImportFrom)


class Outputs:
    """The outputs of the running cell. `room` is what the whole notebook may still produce."""

    def __init__(self) -> None:
        self.room = 0
        self.start()

    def start(self) -> None:
        self.items: list[dict[str, Any]] = []
        self.printed = 0
        self.was_cut = False

    def add(self, output: dict[str, Any]) -> None:
        size = len(json.dumps(output, default=str)) if self.room > 0 else 1
        if size > self.room:
            self.was_cut = True
        else:
            self.room -= size
            self.items.append(output)

    def show(self, data: dict[str, Any]) -> None:
        encoded = {
            kind: base64.b64encode(value).decode() if isinstance(value, bytes) else value
            for kind, value in data.items()
            if isinstance(value, str | bytes)
        }
        self.add({"output_type": "display_data", "data": encoded})

    def print(self, name: str, text: str) -> None:
        kept = text[: max(0, min(LONGEST_STREAM - self.printed, self.room))]
        self.printed += len(kept)
        self.was_cut |= kept != text
        if kept and self.items and self.items[-1].get("name") == name:
            self.items[-1]["text"] += kept
            self.room -= len(kept)
        elif kept:
            self.add({"output_type": "stream", "name": name, "text": kept})


class Stream(io.TextIOBase):
    encoding = "utf-8"

    def __init__(self, name: str, outputs: Outputs) -> None:
        self.name, self.outputs = name, outputs

    def write(self, text: str) -> int:
        self.outputs.print(self.name, text)
        return len(text)


class Publisher(DisplayPublisher):
    def publish(self, data: dict[str, Any], *args: Any, **kwargs: Any) -> None:  # type: ignore[override]
        if not kwargs.get("update"):
            Shell.instance().outputs.show(data)

    def clear_output(self, wait: bool = False) -> None:
        pass


class Shell(InteractiveShell):
    outputs = Outputs()

    @classmethod
    def create(cls, folder: str) -> "Shell":
        # The history keeps a thread, and a process with threads cannot safely fork.
        config = Config({"HistoryManager": {"enabled": False}})
        return cls.instance(config=config, ipython_dir=folder, display_pub_class=Publisher)

    def init_virtualenv(self) -> None:
        pass

    def enable_matplotlib(self, gui: Any = None) -> tuple[None, str]:
        """`%matplotlib` changes nothing: figures are always pictures."""
        return None, "inline"

    def system(self, command: str) -> None:  # type: ignore[override]
        """`!command`, without the terminal that IPython would open for it."""
        print(subprocess.getoutput(self.var_expand(command, depth=1)))

    def ask_exit(self) -> None:
        raise SystemExit

    def run(self, code: str, only_definitions: bool = False) -> tuple[BaseException | None, Any]:
        """Run a cell, and return its first error and its value.

        Definitions and assignments still run after an error, so that a stray line that fails does
        not take the answer below it along.
        """
        sys.stdout, sys.stderr = Stream("stdout", self.outputs), Stream("stderr", self.outputs)
        error, value = None, None
        try:
            python = self.transform_cell(code)
            filename = self.compile.cache(python)
            nodes = ast.parse(python, filename).body
        except (SyntaxError, ValueError, RecursionError) as invalid:
            return self._report(invalid), None
        for node in nodes:
            if only_definitions and not _is_harmless(node):
                continue
            if error and not isinstance(node, (*DEFINITIONS, ast.Assign)):
                continue
            try:
                value = self._run_statement(node, filename)
            except BaseException as raised:
                error = error or self._report(raised)
        return error, None if error or python.rstrip().endswith(";") else value

    def _run_statement(self, node: ast.stmt, filename: str) -> Any:
        if isinstance(node, ast.Expr):
            return eval(compile(ast.Expression(node.value), filename, "eval"), self.user_ns)
        exec(compile(ast.Module([node], []), filename, "exec"), self.user_ns)
        return None

    def _report(self, error: BaseException) -> BaseException:
        frames = traceback.walk_tb(error.__traceback__)
        theirs = traceback.StackSummary.extract(f for f in frames if f[0].f_globals is self.user_ns)
        lines = [f"line {frame.lineno}: {frame.line}" for frame in theirs[-5:]]
        lines.append("".join(traceback.format_exception_only(error))[:2000])
        self.outputs.add({"output_type": "error", "traceback": lines})
        return error.with_traceback(None)


def _is_harmless(node: ast.stmt) -> bool:
    """A statement that cannot be the one that ran away, bar an import or an odd class body."""
    if isinstance(node, ast.Assign):
        calls = [ast.unparse(n.func) for n in ast.walk(node) if isinstance(n, ast.Call)]
        return all(
            call.startswith(("np.random.default_rng", "np.random.RandomState")) for call in calls
        )
    return isinstance(node, DEFINITIONS)


def limit_behind(error: BaseException | None) -> str:
    if isinstance(error, MemoryError):
        return "memory"
    return "file" if isinstance(error, OSError) and error.errno == errno.EFBIG else ""
