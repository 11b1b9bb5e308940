"""How the kernel is compiled."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial, wraps
from types import SimpleNamespace
from typing import Any, TypeVar, cast

import numba
from llvmlite import ir
from llvmlite.binding import create_new_module_pass_manager
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler
from numba.extending import intrinsic

from oichokabu.engine.compile.bundles import bundled
from oichokabu.engine.compile.cache import CACHE_KEY, ForgivingCache
from oichokabu.inputs.errors import InputError

_Function = TypeVar("_Function", bound=Callable[..., object])


class _Library(JITCodeLibrary):  # type: ignore[misc]
    # LLVM would otherwise leave half of Intel's AVX-512 vectors unused.
    attributes: tuple[str, ...] = ('"prefer-vector-width"="512"',)

    def add_ir_module(self, module: ir.Module) -> None:
        for function in module.functions:
            if not function.is_declaration:
                function.attributes.update(self.attributes)
        super().add_ir_module(module)

    def _optimize_functions(self, module: Any) -> None:
        """numba would simplify each function here, and then again with its whole module."""
        module.data_layout = self._codegen._data_layout


class _PartLibrary(_Library):
    """A part runs only inside the kernels that link it, so it needs no machine code of its own."""

    codegen = SimpleNamespace(set_env=lambda *_: None)

    def _finalize_final_module(self) -> None:
        self._finalize_dynamic_globals()
        self._finalized = True


class _ScalarLibrary(_PartLibrary):
    """Inlined, it would keep vectors from its caller too."""

    attributes = ("noimplicitfloat", "noinline")


class _KernelLibrary(_Library):
    """Its parts are optimized already, so they are linked only when its own code has been."""

    def finalize(self) -> None:
        linked = dict.fromkeys(self._linking_libraries)  # type: ignore[has-type]
        self._parts = [each for each in linked if isinstance(each, _PartLibrary)]
        self._linking_libraries = [each for each in linked if each not in self._parts]
        super().finalize()

    def _optimize_final_module(self) -> None:
        super()._optimize_final_module()
        module = self._final_module
        own = {each.name for each in module.functions if not each.is_declaration}
        for part in self._parts:
            module.link_in(part._get_module_for_linking(), preserve=True)
        for function in module.functions:
            if not function.is_declaration and function.name not in own:
                function.linkage = "internal"  # so that it can shed the arguments it never reads
        passes = create_new_module_pass_manager()
        passes.add_global_dead_code_eliminate_pass()
        passes.add_dead_arg_elimination_pass()
        passes.run(module, self._codegen._pass_builder())


class _PartCompiler(Compiler):  # type: ignore[misc]
    library: Any = _PartLibrary

    def define_pipelines(self) -> Any:
        state = self.state
        state.library = self.library(state.targetctx.codegen(), state.func_id.func_qualname)
        state.library.enable_object_caching()
        return super().define_pipelines()


class _KernelCompiler(_PartCompiler):
    library = _KernelLibrary


class _RestrictCompiler(_PartCompiler):
    """Marks every array argument as C's `restrict` does, the way numba's own parallel loops do.

    Otherwise LLVM guards each loop with overlap checks, which fail for rows of one array and
    fall back on scalar code. So a function must never be given, twice, a row that it writes.
    """

    def define_pipelines(self) -> Any:
        self.state.flags.noalias = True
        return super().define_pipelines()


class _ScalarCompiler(_RestrictCompiler):
    library = _ScalarLibrary


_OPTIONS = {
    "error_model": "numpy",
    # Nothing is allocated, so taking a row of an array need not cost an atomic reference count.
    "_nrt": False,
    "no_cfunc_wrapper": True,
}


def compiled(function: _Function) -> _Function:
    """A part of a kernel. Python cannot call it, which saves most of the time to compile it."""
    return _part(function, pipeline_class=_RestrictCompiler)


def scalar(function: _Function) -> _Function:
    """A part that looks up a table in each lane, and so is kept from using vectors.

    LLVM would move each lane out of a vector and back, or gather, which many processors do slowly.
    """
    return _part(function, pipeline_class=_ScalarCompiler)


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
    if numba.config.DISABLE_JIT:
        return cast(_Function, wraps(_refuse)(lambda *_: _refuse()))
    # numba names cache files after the function, and misses an edit to a callee in another file.
    function.__qualname__ += f"_{CACHE_KEY}"
    entry: Any = numba.njit(nogil=True, pipeline_class=_KernelCompiler, **_OPTIONS)(function)
    with suppress(RuntimeError):  # no folder is writable
        entry._cache = ForgivingCache(function)
    return cast(_Function, wraps(entry)(lambda *arguments: entry(*map(bundled, arguments))))


def _refuse(*_: object) -> None:
    raise InputError(
        "NUMBA_DISABLE_JIT is set, and rounds can only be dealt by compiled code. Unset it, or "
        "set it to 0. To step through a round in plain Python, use `deal`."
    )


def bound(entry: Any, *arguments: Any) -> Callable[..., None]:
    """A kernel with its first arguments, which take as long to bundle as a block does to play."""
    return partial(entry.__wrapped__, *map(bundled, arguments))


@intrinsic  # type: ignore[untyped-decorator]
def call_back(_typing: Any, address: Any) -> Any:
    """Call a C function `void (void)`. Its address is data, so the kernel can be cached."""

    def emit(_context: Any, builder: Any, _signature: Any, arguments: Any) -> None:
        pointer = ir.FunctionType(ir.VoidType(), []).as_pointer()
        builder.call(builder.inttoptr(arguments[0], pointer), [])

    return numba.void(address), emit
