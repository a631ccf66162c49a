"""What is loaded once, before any fork, so that no submission pays for it."""

import gc
import importlib
import pkgutil
import sys
from contextlib import suppress

import matplotlib.pyplot as plt
from IPython.core.pylabtools import select_figure_formats

from autograder.sandbox.shell import Shell

LIBRARIES = ("pandas", "sklearn.ensemble", "sklearn.model_selection", "sklearn.tree")


def load_libraries(folder: str) -> None:
    """`folder` takes IPython's own files."""
    gc.disable()  # Importing makes many objects, and hardly any garbage.
    for name in LIBRARIES:
        importlib.import_module(name)
    gc.freeze()
    gc.enable()
    shell = Shell.create(folder)
    plt.switch_backend("module://matplotlib_inline.backend_inline")
    select_figure_formats(shell, {"png"})
    shell.run_cell("pass")


def load_labkit(folder: str) -> None:
    """Import the course's copy of labkit from `folder`, and never the installed one."""
    sys.path.insert(0, folder)
    labkit = importlib.import_module("labkit")
    sys.path.remove(folder)
    for module in pkgutil.walk_packages(labkit.__path__, "labkit."):
        if not module.name.startswith("labkit.explorers."):
            with suppress(Exception):  # Whatever needs a module that is broken will say so.
                importlib.import_module(module.name)
    with suppress(Exception):
        sys.modules["labkit.data"].forest_split()
