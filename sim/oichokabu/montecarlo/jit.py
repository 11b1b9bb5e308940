"""How the kernel is compiled and cached."""

import hashlib
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar, cast

import numba

_Function = TypeVar("_Function", bound=Callable[..., object])


def _source_digest() -> str:
    """Covers the whole engine, and the layers whose constants are compiled into it."""
    package = Path(__file__).parents[1]
    folders = ("game", "policy", "montecarlo")
    files = sorted(file for folder in folders for file in (package / folder).glob("*.py"))
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()[:12]


_DIGEST = _source_digest()

# Kernels allocate nothing. Without numba's runtime, taking a row of an array costs no atomic
# reference count, and compiling takes half as long.
_OPTIONS = {"nogil": True, "error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}


def kernel(function: _Function) -> _Function:
    """Compile a function on first use, and keep the result on disk where that is possible."""
    # numba names cache files after the function, and misses an edit to a callee in another file.
    function.__qualname__ += f"_{_DIGEST}"
    try:
        return cast(_Function, numba.njit(cache=True, **_OPTIONS)(function))
    except RuntimeError:  # no folder is writable
        return cast(_Function, numba.njit(**_OPTIONS)(function))
