"""Compiling through numba's private parts: in half the time, to code a quarter faster.

Only versions of numba that CI has tried ever import this file, `bundles.py`, `cache.py`,
`libraries.py` and `linking.py`.
"""

from contextlib import suppress
from typing import Any

import numba
from numba.core.compiler import Compiler

from oichokabu.engine.compile.bundles import bundled
from oichokabu.engine.compile.cache import ForgivingCache
from oichokabu.engine.compile.libraries import (
    KernelLibrary,
    PartLibrary,
    ScalarLibrary,
    SplicedLibrary,
)
from oichokabu.engine.compile.linking import linked_late
from oichokabu.engine.compile.plain import OPTIONS, Function, RestrictCompiler
from oichokabu.inputs.memory import collected_afterwards

# They look for what no kernel has: closures, `with`, `raise`, literals, and whole-array arithmetic.
_NEEDLESS = (
    *("WithLifting", "InlineClosureLikes", "MakeFunctionToJitFunction", "RewriteDynamicRaises"),
    *("InlineInlinables", "InlineOverloads", "NopythonRewrites", "DumpParforDiagnostics"),
    *("FindLiterallyCalls", "LiteralUnroll", "LiteralPropagationSubPipelinePass"),
)


class _PartCompiler(Compiler):  # type: ignore[misc]
    library: Any = PartLibrary

    def compile_extra(self, function: Function) -> Any:
        with collected_afterwards():
            return super().compile_extra(function)

    def define_pipelines(self) -> Any:
        state = self.state
        state.library = self.library(state.targetctx.codegen(), state.func_id.func_qualname)
        state.library.enable_object_caching()
        (pipeline,) = super().define_pipelines()
        pipeline.passes = [each for each in pipeline.passes if each[0].__name__ not in _NEEDLESS]
        return [pipeline]


class _KernelCompiler(_PartCompiler):
    library = KernelLibrary


class _RestrictKernelCompiler(_KernelCompiler, RestrictCompiler):
    pass


class _RestrictCompiler(_PartCompiler, RestrictCompiler):
    pass


class _ScalarCompiler(_RestrictCompiler):
    library = ScalarLibrary


class _SplicedCompiler(_PartCompiler):
    library = SplicedLibrary


def spliced(function: Function) -> Any:
    return _part(function, _SplicedCompiler)


def part(function: Function, *, restrict: bool, scalar: bool) -> Any:
    compiler = _ScalarCompiler if scalar else _RestrictCompiler if restrict else _PartCompiler
    return _part(function, compiler)


def _part(function: Function, compiler: Any) -> Any:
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
