"""How the kernel is compiled."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from types import SimpleNamespace
from typing import Any, TypeVar, cast

import numba
from llvmlite import ir
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler
from numba.extending import intrinsic

from oichokabu.montecarlo.cache import CACHE_KEY, ForgivingCache

_Function = TypeVar("_Function", bound=Callable[..., object])


class _PartLibrary(JITCodeLibrary):  # type: ignore[misc]
    """A part runs only inside the kernels that link it, so it needs no machine code of its own."""

    codegen = SimpleNamespace(set_env=lambda *_: None)

    def _finalize_final_module(self) -> None:
        self._finalize_dynamic_globals()
        self._finalized = True


class _PartCompiler(Compiler):  # type: ignore[misc]
    def define_pipelines(self) -> Any:
        state = self.state
        state.library = _PartLibrary(state.targetctx.codegen(), state.func_id.func_qualname)
        return super().define_pipelines()


class _RestrictCompiler(_PartCompiler):
    """Marks every array argument as C's `restrict` does, the way numba's own parallel loops do.

    Otherwise LLVM guards each loop with overlap checks, which fail for rows of one array and
    fall back on scalar code. So a function must never be given, twice, a row that it writes.
    """

    def define_pipelines(self) -> Any:
        self.state.flags.noalias = True
        return super().define_pipelines()


_OPTIONS = {
    "error_model": "numpy",
    # Nothing is allocated, so taking a row of an array need not cost an atomic reference count.
    "_nrt": False,
    "no_cfunc_wrapper": True,
}


def compiled(function: _Function) -> _Function:
    """A part of a kernel. Python cannot call it, which saves most of the time to compile it."""
    return _part(function, pipeline_class=_RestrictCompiler)


def stepping(function: _Function) -> _Function:
    """A part that may `call_back`. Python then reads and writes its rows, so none is `restrict`.

    It leaves loops over lanes to other parts, and so does a kernel.
    """
    return _part(function, pipeline_class=_PartCompiler)


def _part(function: _Function, **options: Any) -> _Function:
    part: Any = numba.njit(no_cpython_wrapper=True, **_OPTIONS, **options)(function)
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
    function.__qualname__ += f"_{CACHE_KEY}"
    entry: Any = numba.njit(nogil=True, **_OPTIONS)(function)
    with suppress(RuntimeError):  # no folder is writable
        entry._cache = ForgivingCache(function)
    return cast(_Function, entry)


def bound(entry: Any, *arguments: Any) -> Callable[[int], None]:
    """A kernel with all its arguments but the last, which is a whole number.

    numba takes as long to work out their types for each call as a block of lanes takes to play.
    """
    return partial(entry.compile((*map(numba.typeof, arguments), numba.int64)), *arguments)


@intrinsic  # type: ignore[untyped-decorator]
def call_back(_typing: Any, address: Any) -> Any:
    """Call a C function `void (void)`. Its address is data, so the kernel can be cached."""

    def emit(_context: Any, builder: Any, _signature: Any, arguments: Any) -> None:
        pointer = ir.FunctionType(ir.VoidType(), []).as_pointer()
        builder.call(builder.inttoptr(arguments[0], pointer), [])

    return numba.void(address), emit
