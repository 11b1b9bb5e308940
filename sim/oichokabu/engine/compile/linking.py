"""Calls to a part that is compiled, and kept on disk, apart from its callers.

Each call has a slot for the part's address, as a call into a shared library has. The first time
that it is reached, it asks Python to load or compile the part. So a table waits only for the parts
that it uses, and every loop shares them.
"""

from functools import partial, wraps
from importlib import import_module
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import lower_builtin

from oichokabu.engine.compile.cache import one_process_at_a_time


def linked_late(part: Any) -> Any:
    """What compiled code calls in place of this dispatcher, which must return nothing."""

    @wraps(part.py_func, updated=())
    def stand_in(*_: object) -> None:
        raise TypeError("only compiled code can call a part")

    class _Call(AbstractTemplate):  # type: ignore[misc]
        key = stand_in

        def generic(self, kinds: Any, _named: Any) -> Any:
            return types.none(*map(types.unliteral, kinds))

    @lower_builtin(stand_in, types.VarArg(types.Any))  # type: ignore[untyped-decorator]
    def _call(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        find = partial(_address, stand_in.__module__, stand_in.__name__, signature.args)
        convention = context.call_conv
        kind = convention.get_function_type(types.none, signature.args).as_pointer()
        callee = builder.bitcast(_found_once(context, builder, find), kind)
        status, _ = convention.call_function(builder, callee, types.none, signature.args, arguments)
        with cgutils.if_unlikely(builder, status.is_error):
            convention.return_status_propagate(builder, status)
        return context.get_dummy_value()

    infer_global(stand_in, types.Function(_Call))
    stand_in.part = part  # type: ignore[attr-defined]
    return stand_in


def _found_once(context: Any, builder: Any, find: Any) -> Any:
    """Threads that race here find the same address. An exception passes up to their kernel."""
    module = builder.module
    slot = ir.GlobalVariable(module, cgutils.voidptr_t, module.get_unique_name("address"))
    slot.linkage, slot.initializer = "internal", cgutils.voidptr_t(None)
    with cgutils.if_unlikely(builder, cgutils.is_null(builder, builder.load(slot))):
        python = context.get_python_api(builder)
        lock = python.gil_ensure()
        finder = python.unserialize(python.serialize_object(find))
        address = python.call_function_objargs(finder, [])
        python.decref(finder)
        with cgutils.if_unlikely(builder, cgutils.is_null(builder, address)):
            python.gil_release(lock)
            context.call_conv.return_exc(builder)
        builder.store(python.long_as_voidptr(address), slot)
        python.decref(address)
        python.gil_release(lock)
    return builder.load(slot)


def _address(module: str, name: str, kinds: tuple[Any, ...]) -> int:
    part = getattr(import_module(module), name).part
    if kinds not in part.overloads:
        with one_process_at_a_time(part):
            part.compile(kinds)
    made = part.overloads[kinds]
    return int(made.library.get_pointer_to_function(made.fndesc.llvm_func_name))
