"""The marks that say how each function of the kernel is compiled."""

from collections.abc import Callable
from functools import partial, wraps
from importlib import import_module
from typing import Any, TypeVar, cast

import numba

from oichokabu.engine.compile.keys import CACHE_KEY, TUNED
from oichokabu.inputs.errors import InputError

_Function = TypeVar("_Function", bound=Callable[..., object])

# Each has `part`, `apart`, `spliced`, `entry` and `passed`.
_way = import_module(f"{__package__}.{'tuned' if TUNED else 'plain'}")


def compiled(function: _Function) -> _Function:
    """A part of a kernel. Python cannot call it, which saves most of the time to compile it."""
    return cast(_Function, _way.part(function, restrict=True, scalar=False))


def scalar(function: _Function) -> _Function:
    """A part that looks up a table in each lane, and so is kept from using vectors.

    LLVM would move each lane out of a vector and back, or gather, which many processors do slowly.
    """
    return cast(_Function, _way.part(function, restrict=True, scalar=True))


def stepping(function: _Function) -> _Function:
    """A part that may `call_back`. Python then reads and writes its rows, so none is `restrict`.

    It leaves loops over lanes to other parts, and so does a kernel.
    """
    return cast(_Function, _way.part(function, restrict=False, scalar=False))


def apart(function: _Function) -> _Function:
    """A `compiled` part that only some tables use, or that several loops share. It returns nothing.

    It is compiled when a run first reaches it. Whether one does must depend on the table alone, and
    not on the cards, or the wait would fall in the middle of a timed run.
    """
    return _apart(function, restrict=True)


def stepping_apart(function: _Function) -> _Function:
    """Both `stepping` and `apart`."""
    return _apart(function, restrict=False)


def _apart(function: _Function, *, restrict: bool) -> _Function:
    if numba.config.DISABLE_JIT:
        return function
    return cast(_Function, _way.apart(_keyed(function), restrict=restrict))


def spliced(function: _Function) -> _Function:
    """A part that is written into each of its callers, as one for a single lane must be."""
    return cast(_Function, _way.spliced(function))


def kernel(function: _Function) -> _Function:
    """An entry from Python: compiled on first use, and kept on disk where that is possible."""
    if numba.config.DISABLE_JIT:
        return cast(_Function, wraps(_refuse)(lambda *_: _refuse()))
    entry = _way.entry(_keyed(function))
    return cast(_Function, wraps(entry)(lambda *arguments: entry(*map(_way.passed, arguments))))


def _keyed(function: _Function) -> _Function:
    """numba names cache files after the function, and misses an edit to a callee elsewhere."""
    function.__qualname__ += f"_{CACHE_KEY}"
    return function


def _refuse(*_: object) -> None:
    raise InputError(
        "NUMBA_DISABLE_JIT is set, and rounds can only be dealt by compiled code. Unset it, or "
        "set it to 0. To step through a round in plain Python, use `deal`."
    )


def bound(entry: Any, *arguments: Any) -> Callable[..., Any]:
    """A kernel with its first arguments, which take as long to pass as a block does to play."""
    return partial(entry.__wrapped__, *map(_way.passed, arguments))
