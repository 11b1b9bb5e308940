"""Looking up a small table of bytes with the instructions that rearrange a vector's bytes.

One such instruction looks a whole vector of lanes up in one piece of the table. Every piece is
tried, and each lane keeps the answer from its own. LLVM does not find this by itself.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from oichokabu.engine.compile.keys import FEATURES

_BYTE, _WORD = ir.IntType(8), ir.IntType(64)
_VECTORS_TOGETHER = 2


class _Way(NamedTuple):
    width: int  # lanes in a vector
    piece_bits: int  # a piece has 2 to this power of entries
    most_entries: int  # past which a lookup in each lane is as fast
    look_up: Callable[[Any, Any, Any], Any]  # from a builder, a piece's address and the indices


def _with_vbmi(builder: Any, piece: Any, low: Any) -> Any:
    first, second = (_load(builder, piece, _WORD(start), 64) for start in (0, 64))
    return _call(builder, "llvm.x86.avx512.vpermi2var.qi.512", first, low, second)


def _with_avx2(builder: Any, piece: Any, low: Any) -> Any:
    half = _load(builder, piece, _WORD(0), 16)
    twice = builder.shuffle_vector(half, half, ir.VectorType(ir.IntType(32), 32)([*range(32)]))
    return _call(builder, "llvm.x86.avx2.pshuf.b", twice, builder.and_(low, low.type(15)))


_WAYS = {"+avx512vbmi": _Way(64, 7, 2048, _with_vbmi), "+avx2": _Way(32, 4, 128, _with_avx2)}


@intrinsic  # type: ignore[untyped-decorator]
def permuted(_typing: Any, out: Any, table: Any, index: Any) -> Any:
    """Whether it did `out[:] = table[index]`, for rows that are whole pairs of vectors.

    It does not if the table is too long or not of bytes, or the processor lacks the instructions.
    """

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        way = next((way for name, way in _WAYS.items() if name in FEATURES), None)
        if way is None or not out.dtype == table.dtype == types.uint8:
            return cgutils.false_bit
        rows = [
            context.make_array(kind)(context, builder, each)
            for kind, each in zip(signature.args, arguments, strict=True)
        ]
        fits = builder.icmp_signed("<=", rows[1].nitems, _WORD(way.most_entries))
        with builder.if_then(fits):
            _emit_loops(builder, way, *rows)
        return fits

    return types.boolean(out, table, index), emit


def _emit_loops(builder: Any, way: _Way, out: Any, table: Any, index: Any) -> None:
    # The last piece would run past the table's end, but not past this copy's.
    copy = cgutils.alloca_once(builder, _BYTE, way.most_entries)
    copy.align = way.width
    cgutils.raw_memcpy(builder, copy, table.data, table.nitems, 1)
    vector, piece = ir.VectorType(_BYTE, way.width), _WORD(1 << way.piece_bits)
    found = [cgutils.alloca_once(builder, vector, zfill=True) for _ in range(_VECTORS_TOGETHER)]
    step = _WORD(way.width * _VECTORS_TOGETHER)
    with cgutils.for_range_slice(builder, _WORD(0), out.nitems, step) as (first, _):
        starts = [builder.add(first, _WORD(way.width * each)) for each in range(len(found))]
        entries = [_load(builder, index.data, each, way.width) for each in starts]
        lows = [builder.trunc(each, vector) for each in entries]
        highs = [builder.trunc(builder.lshr(e, e.type(way.piece_bits)), vector) for e in entries]
        with cgutils.for_range_slice(builder, _WORD(0), table.nitems, piece) as (at, number):
            here = _in_every_lane(builder, builder.trunc(number, _BYTE), way.width)
            for kept, low, high in zip(found, lows, highs, strict=True):
                answer = way.look_up(builder, builder.gep(copy, [at]), low)
                own = builder.icmp_unsigned("==", high, here)
                builder.store(builder.select(own, answer, builder.load(kept)), kept)
        for kept, start in zip(found, starts, strict=True):
            builder.store(builder.load(kept), _place(builder, out.data, start, way.width), align=1)


def _place(builder: Any, row: Any, start: Any, count: int) -> Any:
    kind = ir.VectorType(row.type.pointee, count)
    return builder.bitcast(builder.gep(row, [start]), kind.as_pointer())


def _load(builder: Any, row: Any, start: Any, count: int) -> Any:
    return builder.load(_place(builder, row, start, count), align=1)


def _in_every_lane(builder: Any, value: Any, count: int) -> Any:
    one = builder.insert_element(ir.VectorType(value.type, count)(None), value, _WORD(0))
    return builder.shuffle_vector(one, one, ir.VectorType(ir.IntType(32), count)(None))


def _call(builder: Any, name: str, *arguments: Any) -> Any:
    kind = ir.FunctionType(arguments[0].type, [each.type for each in arguments])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), arguments)
