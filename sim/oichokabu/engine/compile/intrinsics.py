"""The few steps that are written in LLVM's own terms. Only compiled code can call them."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core.cgutils import pack_array
from numba.extending import intrinsic

_SIXTY_FOUR_BYTES = ir.VectorType(ir.IntType(8), 64)


@intrinsic  # type: ignore[untyped-decorator]
def pick(typing: Any, condition: Any, if_true: Any, if_false: Any) -> Any:
    """Written as a conditional, it could stay a branch and keep its loop from vectorizing."""

    def emit(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        return builder.select(*arguments)

    kind = typing.unify_types(types.unliteral(if_true), types.unliteral(if_false))
    return kind(types.boolean, kind, kind), emit


@intrinsic  # type: ignore[untyped-decorator]
def flat(_typing: Any, array: Any, item: Any) -> Any:
    """`array.reshape(-1).view(item)`, without the checks that take half a second to compile."""
    kind = types.Array(item.dtype, 1, "C")

    def emit(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        old = context.make_array(array)(context, builder, arguments[0])
        new = context.make_array(kind)(context, builder)
        new.itemsize = old.itemsize.type(kind.dtype.bitwidth // 8)
        new.nitems = builder.udiv(builder.mul(old.nitems, old.itemsize), new.itemsize)
        new.data = builder.bitcast(old.data, new.data.type)
        new.shape, new.strides = (pack_array(builder, [n]) for n in (new.nitems, new.itemsize))
        return new._getvalue()

    return (kind(array, item), emit) if array.layout == "C" else None


@intrinsic  # type: ignore[untyped-decorator]
def marks_as_bits(_typing: Any, marks: Any, _start: Any) -> Any:
    """A bit for each of 64 bytes: whether it is not 0."""

    def emit(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        row, kind = context.make_array(marks)(context, builder, arguments[0]), _SIXTY_FOUR_BYTES
        place = builder.bitcast(builder.gep(row.data, [arguments[1]]), kind.as_pointer())
        marked = builder.icmp_unsigned("!=", builder.load(place, align=1), kind(None))
        return builder.bitcast(marked, ir.IntType(64))

    return types.uint64(marks, types.intp), emit


@intrinsic  # type: ignore[untyped-decorator]
def lowest_bit(_typing: Any, _bits: Any) -> Any:
    """Its number, from 0. Some bit must be set."""

    def emit(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        return builder.cttz(arguments[0], ir.IntType(1)(1))

    return types.int64(types.uint64), emit


@intrinsic  # type: ignore[untyped-decorator]
def call_back(_typing: Any, address: Any) -> Any:
    """Call a C function `void (void)`. Its address is data, so the kernel can be cached."""

    def emit(_context: Any, builder: Any, _signature: Any, arguments: Any) -> None:
        pointer = ir.FunctionType(ir.VoidType(), []).as_pointer()
        builder.call(builder.inttoptr(arguments[0], pointer), [])

    return types.void(address), emit
