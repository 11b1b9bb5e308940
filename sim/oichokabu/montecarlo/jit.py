"""How the kernel is compiled and cached."""

import hashlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core.codegen import get_host_cpu_features
from numba.core.compiler import Compiler

_Function = TypeVar("_Function", bound=Callable[..., object])


def _source_digest() -> str:
    """Covers the whole engine, and the layers whose constants are compiled into it."""
    package = Path(__file__).parents[1]
    folders = ("game", "policy", "montecarlo")
    files = sorted(file for folder in folders for file in (package / folder).rglob("*.py"))
    source = "".join(file.read_text("utf-8") for file in files)
    return hashlib.sha256(source.encode()).hexdigest()[:12]


SOURCE_DIGEST = _source_digest()
# numba tells processors apart in a cache's index, but two that share a folder and compile at once
# can claim the same file.
_PROCESSOR = numba.config.CPU_NAME, numba.config.CPU_FEATURES, get_host_cpu_features()
_CACHE_KEY = hashlib.sha256(repr((SOURCE_DIGEST, _PROCESSOR)).encode()).hexdigest()[:12]


class _RestrictCompiler(Compiler):  # type: ignore[misc]
    """Marks every array argument as C's `restrict` does, the way numba's own parallel loops do.

    Otherwise LLVM guards each loop with overlap checks, which fail for rows of one array and
    fall back on scalar code. So a function must never be given, twice, a row that it writes.
    """

    def define_pipelines(self) -> Any:
        self.state.flags.noalias = True
        return super().define_pipelines()


_OPTIONS = {
    "pipeline_class": _RestrictCompiler,
    "error_model": "numpy",
    # Nothing is allocated, so taking a row of an array need not cost an atomic reference count.
    "_nrt": False,
    "no_cfunc_wrapper": True,
}


def compiled(function: _Function) -> _Function:
    """A part of a kernel. Python cannot call it, which saves most of the time to compile it."""
    part: Any = numba.njit(no_cpython_wrapper=True, **_OPTIONS)(function)
    # Or numba would compile it again for each constant that it is called with.
    part.get_call_template = lambda given, named: type(part).get_call_template(
        part, tuple(map(numba.types.unliteral, given)), named
    )
    return cast(_Function, part)


def spliced(function: _Function) -> _Function:
    """A part that only calls others. Compiled apart, it would have them all optimized once more."""
    return cast(
        _Function, numba.njit(inline="always", no_cpython_wrapper=True, **_OPTIONS)(function)
    )


def kernel(function: _Function) -> _Function:
    """An entry from Python: compiled on first use, and kept on disk where that is possible."""
    # numba names cache files after the function, and misses an edit to a callee in another file.
    function.__qualname__ += f"_{_CACHE_KEY}"
    try:
        return cast(_Function, numba.njit(nogil=True, cache=True, **_OPTIONS)(function))
    except RuntimeError:  # no folder is writable
        return cast(_Function, numba.njit(nogil=True, **_OPTIONS)(function))
