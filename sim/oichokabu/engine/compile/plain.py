"""Compiling on a version of numba that CI has not tried. The tallies are the same.

It needs only two switches that numba does not document, `_nrt` and `noalias`. Without them the
kernel is four times slower.
"""

from collections.abc import Callable
from typing import Any

import numba
from numba.core.compiler import Compiler

Function = Callable[..., object]

OPTIONS = {
    "error_model": "numpy",
    # Nothing is allocated, so taking a row of an array need not cost an atomic reference count.
    "_nrt": False,
    "no_cfunc_wrapper": True,
}


class RestrictCompiler(Compiler):  # type: ignore[misc]
    """Marks every array argument as C's `restrict` does, the way numba's own parallel loops do.

    Otherwise LLVM guards each loop with overlap checks, which fail for rows of one array and
    fall back on scalar code. So a function must never be given, twice, a row that it writes.
    """

    def define_pipelines(self) -> Any:
        self.state.flags.noalias = True
        return super().define_pipelines()


def part(function: Function, *, restrict: bool, scalar: bool) -> Any:
    compiler = RestrictCompiler if restrict else Compiler
    return numba.njit(no_cpython_wrapper=True, pipeline_class=compiler, **OPTIONS)(function)


def spliced(function: Function) -> Any:
    return numba.njit(inline="always", no_cpython_wrapper=True, **OPTIONS)(function)


def apart(function: Function, *, restrict: bool) -> Any:
    return part(function, restrict=restrict, scalar=False)


def entry(function: Function) -> Any:
    try:
        return numba.njit(nogil=True, cache=True, **OPTIONS)(function)
    except RuntimeError:  # no folder is writable
        return numba.njit(nogil=True, **OPTIONS)(function)


def passed(argument: Any) -> Any:
    return argument
