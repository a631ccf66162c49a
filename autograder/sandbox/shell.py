"""IPython's own shell, with what a Jupyter kernel would send to a browser kept as outputs."""

import os
import re
import subprocess
import sys
import traceback
from contextlib import suppress
from typing import Any

from IPython.core.async_helpers import get_asyncio_loop
from IPython.core.displayhook import DisplayHook
from IPython.core.displaypub import DisplayPublisher
from IPython.core.interactiveshell import ExecutionResult, InteractiveShell
from IPython.external.pickleshare import PickleShareDB
from traitlets.config import Config

from autograder.sandbox.outputs import Outputs

INSTALLERS = ("pip", "conda", "mamba", "micromamba", "uv")
INSTALL = re.compile(
    r"\A\s*(sudo |\S*python\S* -m )?(pip3?|conda|(micro)?mamba|uv|apt(-get)?) [^;|&]*?"
    r"\b(install|update|upgrade|add)\b[^;|&]*"
)
ASYNCHRONOUS = re.compile(r"asyncio|await|_loop\b")
REFUSAL = re.compile(r"Permission denied|Operation not permitted|resolve host|name resolution")


class Publisher(DisplayPublisher):
    def publish(self, data: dict[str, Any], *args: Any, **kwargs: Any) -> None:  # type: ignore[override]
        if not kwargs.get("update"):
            Shell.instance().outputs.show(data)

    def clear_output(self, wait: bool = False) -> None:
        pass


class Hook(DisplayHook):
    def write_output_prompt(self) -> None:
        pass

    def write_format_data(self, format_dict: dict[str, Any], md_dict: Any = None) -> None:
        Shell.instance().outputs.show(format_dict, "execute_result")

    def finish_displayhook(self) -> None:
        self._is_active = False


class Shell(InteractiveShell):
    outputs = Outputs(room=0)
    errors: list[BaseException] = []

    @classmethod
    def create(cls, folder: str) -> "Shell":
        # The history keeps a thread, and a process with threads cannot safely fork.
        config = Config({"HistoryManager": {"enabled": False}})
        shell = cls.instance(
            config=config, ipython_dir=folder, display_pub_class=Publisher, displayhook_class=Hook
        )
        for name in INSTALLERS:  # There is no network, and pip would take long to find that out.
            shell.register_magic_function(lambda line: None, "line", name)
        shell.run_line_magic("load_ext", "storemagic")  # As a Jupyter kernel does.
        return shell

    def move_in(self, scratch: str) -> None:
        """Magics such as `%cd` keep their notes in a folder, which must be the kernel's own."""
        self.db = PickleShareDB(os.path.join(scratch, ".ipython"))

    def run(self, code: str) -> ExecutionResult:
        """Within a running event loop, as a Jupyter kernel's cells are."""

        async def in_a_loop() -> ExecutionResult:
            with suppress(Exception):  # Running it reports what is wrong with it.
                python = self.transform_cell(code)
                if self.should_run_async(code, transformed_cell=python):
                    return await self.run_cell_async(code, True, transformed_cell=python)
            return self.run_cell(code, store_history=True)

        if not ASYNCHRONOUS.search(code) or (loop := get_asyncio_loop()).is_running():
            return self.run_cell(code, store_history=True)
        return loop.run_until_complete(in_a_loop())

    def init_virtualenv(self) -> None:
        pass

    def enable_matplotlib(self, gui: Any = None) -> tuple[None, str]:
        """`%matplotlib` changes nothing: figures are always pictures."""
        return None, "inline"

    def system(self, command: str) -> None:  # type: ignore[override]
        """`!command`, without the terminal that IPython would open for it."""
        command = INSTALL.sub("true ", self.var_expand(command, depth=1), count=1)
        status, said = subprocess.getstatusoutput(command)
        self.user_ns["_exit_code"] = status
        print(said, end="\n" * bool(said))
        if status and REFUSAL.search(said):
            self.errors.append(PermissionError(0, said, f"the command {command.split()[0]}"))

    def ask_exit(self) -> None:
        raise SystemExit

    def showtraceback(self, exc_tuple: Any = None, *args: Any, **kwargs: Any) -> None:
        """Only the notebook's own lines. IPython's full traceback takes a tenth of a second."""
        error = (exc_tuple or sys.exc_info())[1]
        if error is not None:
            self.errors.append(error)
            lines = [f"line {frame.lineno}: {frame.line}" for frame in self.frames(error)[-5:]]
            lines.append("".join(traceback.format_exception_only(error))[:2000])
            self.outputs.add({"output_type": "error", "traceback": lines})

    def showsyntaxerror(self, *args: Any, **kwargs: Any) -> None:
        self.showtraceback()

    def showindentationerror(self) -> None:
        self.showtraceback()

    def _format_exception_for_storage(self, *args: Any, **kwargs: Any) -> dict[str, Any]:
        """The history would format the full traceback all the same."""
        return {}

    def frames(self, error: BaseException) -> traceback.StackSummary:
        frames = traceback.walk_tb(error.__traceback__)
        return traceback.StackSummary.extract(f for f in frames if f[0].f_globals is self.user_ns)
