"""The student's side of a check. It makes the calls that it is asked for, and judges nothing."""

import dis
import errno
import gc
import inspect
import linecache
import pkgutil
import sys
import traceback
from collections.abc import Callable
from contextlib import ExitStack, nullcontext, suppress
from functools import cache, wraps
from itertools import accumulate
from types import CodeType, FunctionType, ModuleType
from typing import Any

from labkit.checking.isolation import Printed, isolated, replacing, without_ensembles
from labkit.checking.showing import variables_on
from labkit.checking.values import Message, TooLarge, decode, encode
from labkit.guide.slips import what_to_type

ALIASES = {"np": "numpy", "pd": "pandas"}
LONGEST_TEXT, MOST_FRAMES, MOST_OBJECTS = 300, 6, 10_000


class _Refused(BaseException):
    """Not an Exception, so that `except Exception` in an answer cannot catch it."""


class Host:
    """Serves checks from `namespace`, a notebook's global variables."""

    def __init__(
        self, namespace: dict[str, Any], on_error: Callable[[BaseException], None] | None = None
    ) -> None:
        self.namespace, self.on_error = namespace, on_error
        self.objects: dict[int, Any] = {}
        self.isolation, self.printed = ExitStack(), Printed()

    def handle(self, request: Message) -> Message:
        """Carry out a `Subject`'s request, and return the reply."""
        if request["op"] == "begin":
            return self._begin(request)
        if request["op"] == "end":
            self.isolation.close()
            self.objects.clear()
            return {"printed": self.printed.getvalue()}
        if request["op"] == "call":
            return self._calls(request)
        act: Any = {"get": getattr, "set": setattr}[request["op"]]
        return self._outcome(lambda: {"value": self._encode(act(*self._decode(request["args"])))})

    def _begin(self, request: Message) -> Message:
        shadowed = {
            alias: sys.modules[module]
            for alias, module in ALIASES.items()
            if module in sys.modules and not isinstance(self.namespace.get(alias, sys), ModuleType)
        }
        name = request["name"]
        uses = names_used(name, self.namespace) if request["has_helpers"] else ()
        reply: Message = {"shadowed": bool(shadowed), "uses": list(uses)}
        replacements: dict[str, Any] = dict(shadowed) if request["restore_aliases"] else {}
        for helper in request["stand_ins"].get("names", ()):
            theirs = self.namespace.get(helper)
            theirs = theirs if isinstance(theirs, FunctionType) else None
            replacements[helper] = _stand_in(helper, request["stand_ins"]["code"], theirs)
        self.printed = self.isolation.enter_context(isolated())
        self.isolation.enter_context(replacing(self.namespace, **replacements))
        if name in self.namespace:
            reply["value"] = self._encode(self.namespace[name])
        return reply

    def _calls(self, request: Message) -> Message:
        function = self._decode(request["function"])
        outcomes: list[Message] = []

        def call(arguments: Any) -> Message:
            args, kwargs = self._decode(arguments)
            outcome = {"value": self._encode(function(*args, **kwargs))}
            if request["returns_inputs"]:
                outcome["inputs"] = self._encode([*args, *kwargs.values()])
            return outcome

        with nullcontext() if request["allow_ensembles"] else without_ensembles(_Refused):
            for arguments in request["calls"]:
                # To fill the memory is slow: doing so on each input would use up the time as well.
                is_spent = outcomes and outcomes[-1].get("error", {}).get("kind") == "MemoryError"
                outcomes.append(outcomes[-1] if is_spent else self._outcome(call, arguments))
        return {"outcomes": outcomes}

    def _outcome(self, action: Callable[..., Message], *args: Any) -> Message:
        try:
            return action(*args)
        except _Refused:
            return {"refused": True}
        except (Exception, SystemExit) as error:
            if self.on_error:
                self.on_error(error)
            return {"error": self._describe(error)}

    def _describe(self, error: BaseException) -> Message:
        own = [
            (frame, number, linecache.getline(frame.f_code.co_filename, number).strip())
            for frame, number in traceback.walk_tb(error.__traceback__)
            if frame.f_globals is self.namespace
        ]
        frames = [[frame.f_code.co_qualname, number, line] for frame, number, line in own]
        return {
            "kind": next(k for k in type(error).__mro__ if k.__module__ == "builtins").__name__,
            "text": f"{type(error).__name__}: {_message(error)}",
            "frames": frames[-MOST_FRAMES:],
            "variables": variables_on(own[-1][2], own[-1][0].f_locals) if own else "",
            "advice": what_to_type(error, self.namespace),
            "file_too_large": isinstance(error, OSError) and error.errno == errno.EFBIG,
        }

    def _encode(self, value: Any) -> Any:
        try:
            return encode(value, self._refer)
        except (TooLarge, RecursionError):
            return self._refer(value, f"<a very large {type(value).__name__}>")

    def _refer(self, value: Any, shown: str = "") -> Message:
        self.objects[id(value)] = value
        name = getattr(value, "__name__", None)
        return {
            "handle": id(value),
            "shown": shown or (name if isinstance(name, str) else f"<{type(value).__name__}>"),
            "callable": callable(value),
        }

    def _decode(self, data: Any) -> Any:
        def resolve(reference: Message) -> Any:
            if "source" in reference:
                _load_drivers(reference["name"].partition(":")[0], reference["source"])
            if "name" in reference:
                return pkgutil.resolve_name(reference["name"])
            return self.objects[reference["handle"]]

        return decode(data, resolve)


def _load_drivers(name: str, source: str) -> None:
    """Make a lab's `checks/drivers.py` importable as `name`. In a notebook it already is."""
    if name not in sys.modules:
        # Pickling a double imports the packages above its module.
        for module in accumulate(name.split("."), lambda package, part: f"{package}.{part}"):
            sys.modules[module] = ModuleType(module)
        exec(compile(source, "drivers.py", "exec"), vars(sys.modules[name]))


@cache  # A driver may keep a fitted model for as long as the notebook's functions stay the same.
def _stand_in(name: str, code: str, theirs: Any) -> Any:
    """The function `name` of the reference's `code`, for every call that it can take."""
    # A process pool finds a function by its module and name.
    defined: dict[str, Any] = {"__name__": "__main__"}
    exec(code, defined)
    reference = defined.get(name, theirs)
    if not (isinstance(reference, FunctionType) and theirs):
        return reference
    signature = inspect.signature(reference)

    @cache
    def taker(count: int, *keywords: str) -> Any:
        try:
            signature.bind(*range(count), **dict.fromkeys(keywords))
        except TypeError:  # The student's own version may have more parameters.
            return theirs
        return reference

    @wraps(reference)
    def stand_in(*args: Any, **kwargs: Any) -> Any:
        return taker(len(args), *kwargs)(*args, **kwargs)

    return stand_in


def names_used(name: str, namespace: dict[str, Any]) -> set[str]:
    """Return the global names that a function or class reads, itself or through other code."""
    names: set[str] = set()
    waiting = [namespace.get(name)]
    seen: dict[int, Any] = {}
    while waiting:
        # An object that makes up attributes could keep this going for ever.
        if id(value := waiting.pop()) in seen or len(seen) > MOST_OBJECTS:
            continue
        seen[id(value)] = value
        if isinstance(value, CodeType):
            names |= (read := _globals_read(value))
            waiting += [*value.co_consts, *map(namespace.get, read)]
        else:
            waiting += _parts_of(value, namespace)
    # A function may be reached by another name, or as a default argument.
    return names | {
        key for key, value in namespace.items() if callable(value) and id(value) in seen
    }


def _parts_of(value: Any, namespace: dict[str, Any]) -> list[Any]:
    """The notebook's own code that calling `value` may run, or the things that hold it."""
    if isinstance(value, FunctionType) and value.__globals__ is namespace:
        held = value.__closure__, value.__defaults__, value.__kwdefaults__
        return [value.__code__, *gc.get_referents(*held, *value.__closure__ or ())]
    if isinstance(value, type):
        is_theirs = value.__module__ == namespace.get("__name__")
        return [*vars(value).values(), *value.__bases__] if is_theirs else []
    # Decorators, `partial` and `np.vectorize` each keep a function under a name of their own.
    with suppress(Exception):
        if callable(value) or isinstance(value, classmethod | property):
            kept = ("__wrapped__", "func", "pyfunc", "fget")
            return [type(value), *(getattr(value, name, None) for name in kept)]
    return [type(value)]


@cache
def _globals_read(code: CodeType) -> set[str]:
    return {step.argval for step in dis.get_instructions(code) if step.opname == "LOAD_GLOBAL"}


def _message(error: BaseException) -> str:
    with suppress(Exception):
        return str(error)[:LONGEST_TEXT]
    return ""
