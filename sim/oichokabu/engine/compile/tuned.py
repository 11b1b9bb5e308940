"""Compiling through numba's private parts: in half the time, to code a quarter faster.

Only versions of numba that CI has tried ever import this file, `bundles.py`, `linking.py` and
`cache.py`.
"""

import gc
from contextlib import suppress
from types import SimpleNamespace
from typing import Any

import numba
from llvmlite import ir
from llvmlite.binding import create_new_module_pass_manager
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler

from oichokabu.engine.compile.bundles import bundled
from oichokabu.engine.compile.cache import ForgivingCache
from oichokabu.engine.compile.linking import linked_late
from oichokabu.engine.compile.plain import OPTIONS, Function, RestrictCompiler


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

    def compile_extra(self, function: Function) -> Any:
        """Compiling makes millions of objects, and looking them over for cycles takes a tenth."""
        collecting = gc.isenabled()
        gc.disable()
        try:
            return super().compile_extra(function)
        finally:
            if collecting:
                gc.enable()

    def define_pipelines(self) -> Any:
        state = self.state
        state.library = self.library(state.targetctx.codegen(), state.func_id.func_qualname)
        state.library.enable_object_caching()
        return super().define_pipelines()


class _KernelCompiler(_PartCompiler):
    library = _KernelLibrary


class _RestrictKernelCompiler(_KernelCompiler, RestrictCompiler):
    pass


class _RestrictCompiler(_PartCompiler, RestrictCompiler):
    pass


class _ScalarCompiler(_RestrictCompiler):
    library = _ScalarLibrary


def part(function: Function, *, restrict: bool, scalar: bool) -> Any:
    compiler = _ScalarCompiler if scalar else _RestrictCompiler if restrict else _PartCompiler
    made = numba.njit(no_cpython_wrapper=True, pipeline_class=compiler, **OPTIONS)(function)
    # Or numba would compile it again for each constant that it is called with.
    made.get_call_template = lambda given, named: type(made).get_call_template(
        made, tuple(map(numba.types.unliteral, given)), named
    )
    return made


def apart(function: Function, *, restrict: bool) -> Any:
    compiler = _RestrictKernelCompiler if restrict else _KernelCompiler
    return linked_late(_kept(function, no_cpython_wrapper=True, pipeline_class=compiler))


def entry(function: Function) -> Any:
    return _kept(function, nogil=True, pipeline_class=_KernelCompiler)


def _kept(function: Function, **options: Any) -> Any:
    made = numba.njit(**options, **OPTIONS)(function)
    with suppress(RuntimeError):  # no folder is writable
        made._cache = ForgivingCache(function)
    return made


def passed(argument: Any) -> Any:
    return bundled(argument)
