"""A digest of a live function: its code, and every value that it can reach.

A user's own functions, classes and modules count by their contents, and installed ones by name.
"""

import pickle
import sys
from hashlib import sha256
from io import BytesIO
from types import CodeType, FunctionType, ModuleType
from typing import Any

from oichokabu.execution.sending import is_installed
from oichokabu.inputs.errors import InputError
from oichokabu.strategy.vectorized import Vectorized


def fingerprint(function: Vectorized) -> str:
    try:
        return _digest(function, [])
    except Exception as error:
        raise InputError(
            "{name} refers to something whose changes cannot be told ({error}), so its rounds "
            "might be mixed with another policy's. Let it refer to plain data only, or leave the "
            "checkpoint out.",
            name=function.__name__,
            error=error,
        ) from None


def _digest(value: object, met: list[object]) -> str:
    class ByContent(pickle.Pickler):
        def persistent_id(self, each: object) -> str | None:
            if (parts := _parts(each)) is None:
                return None
            if any(each is earlier for earlier in met):  # it refers to itself
                return "again"
            return _digest(parts, [*met, each])

    pickler = ByContent(written := BytesIO(), protocol=4)
    pickler.fast = True  # or the bytes would depend on which equal values are one object
    pickler.dump(value)
    return sha256(written.getvalue()).hexdigest()


def _parts(thing: Any) -> object:
    """What stands for something that pickle would name, refuse, or write in no fixed order."""
    if isinstance(thing, Vectorized):
        return thing.function, thing.memory, *thing.settings
    if isinstance(thing, set | frozenset):
        return sorted(_digest(each, []) for each in thing)
    if isinstance(thing, CodeType):
        return thing.co_code, thing.co_consts, thing.co_names
    if isinstance(thing, staticmethod | classmethod | property):
        return [getattr(thing, name, None) for name in ("__func__", "fget")]
    if isinstance(thing, FunctionType):
        if is_installed(thing.__code__.co_filename) and not thing.__closure__:
            return thing.__module__, thing.__qualname__
        named = sorted(_names_in(thing.__code__) & thing.__globals__.keys())
        cells = [each.cell_contents for each in thing.__closure__ or ()]
        reached = {name: thing.__globals__[name] for name in named}
        return thing.__code__, thing.__defaults__, thing.__kwdefaults__, cells, reached
    if isinstance(thing, ModuleType):
        return _members(thing) if _is_own(thing.__name__, thing) else thing.__name__
    if isinstance(thing, type) and _is_own(thing.__module__, sys.modules.get(thing.__module__)):
        return thing.__bases__, _members(thing)
    if callable(thing) and hasattr(thing, "__wrapped__"):  # cached, or compiled
        return [thing.__wrapped__]
    return None


def _is_own(name: str, module: ModuleType | None) -> bool:
    file = getattr(module, "__file__", None)
    return not (name.partition(".")[0] in sys.stdlib_module_names or (file and is_installed(file)))


def _members(owner: object) -> dict[str, object]:
    return {
        name: each
        for name, each in vars(owner).items()
        if isinstance(each, FunctionType) or not name.startswith(("__", "_abc"))
    }


def _names_in(code: CodeType) -> set[str]:
    inner = (_names_in(each) for each in code.co_consts if isinstance(each, CodeType))
    return {*code.co_names}.union(*inner)
