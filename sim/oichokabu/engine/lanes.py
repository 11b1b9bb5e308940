"""Rows of lanes, and the small loops that the kernel is built from.

A lane is one deck, and a row holds one fact about every lane. Loops over rules and seats stay
outside; a loop over lanes is tiny and branch-free, so that LLVM turns it into vector code.
numba widens all arithmetic to 64 bits, so each step is cast back to its row's own type.
"""

from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np
from numpy import int32, uint8, uint64
from numpy.typing import NDArray

from oichokabu.engine.compile import intrinsics
from oichokabu.engine.compile.jit import compiled, scalar
from oichokabu.engine.compile.permuting import permuted

LANES = 2048

U8 = NDArray[np.uint8]
U16 = NDArray[np.uint16]
U32 = NDArray[np.uint32]
U64 = NDArray[np.uint64]
I16 = NDArray[np.int16]
I32 = NDArray[np.int32]
I64 = NDArray[np.int64]
F64 = NDArray[np.float64]
Flags = NDArray[np.bool_]

_Scalar = TypeVar("_Scalar", bound=np.generic)
_Value = TypeVar("_Value")
_CACHE_LINE = 64

pick: Callable[[object, _Value, _Value], _Value] = intrinsics.pick
flat: Callable[[NDArray[Any], type[_Scalar]], NDArray[_Scalar]] = intrinsics.flat


def aligned(dtype: type[_Scalar], *shape: int) -> NDArray[_Scalar]:
    """Zeros that start on a cache line, so that no vector load straddles two."""
    size = int(np.prod(shape)) * np.dtype(dtype).itemsize
    raw = np.zeros(size + _CACHE_LINE, np.uint8)
    start = -raw.ctypes.data % _CACHE_LINE
    return raw[start : start + size].view(dtype).reshape(shape)


@compiled
def any_of(flags: NDArray[Any]) -> bool:
    """numba's `any` would have a cached kernel load scipy."""
    found = False
    for each in flags:
        found |= bool(each)
    return found


@compiled
def holds(values: U8, wanted: Any) -> bool:
    """And so would its `in`."""
    found = False
    for each in values:
        found |= each == wanted
    return found


@compiled
def fill(out: NDArray[Any], value: Any) -> None:
    for lane in range(LANES):
        out[lane] = value


@compiled
def copy(out: U8, row: U8) -> None:
    for lane in range(LANES):
        out[lane] = row[lane]


@compiled
def copy_where(out: U8, row: U8, key: U8, match: int) -> None:
    for lane in range(LANES):
        out[lane] = pick(key[lane] == uint8(match), row[lane], out[lane])


@compiled
def choose(out: NDArray[Any], values: NDArray[Any], which: U8) -> None:
    """`values[which]`, for a few values.

    It adds, because putting a wide lane's own value back becomes a masked store, which is slow.
    """
    fill(out, values[0])
    for candidate in range(1, len(values)):
        step = int32(int32(values[candidate]) - int32(values[0]))
        if step:
            for lane in range(LANES):
                out[lane] += pick(which[lane] == uint8(candidate), step, int32(0))


@compiled
def look_up(out: NDArray[Any], table: NDArray[Any], index: NDArray[Any]) -> None:
    """It would keep vectors from a loop, so its indices are worked out in loops of their own."""
    if not permuted(out, table, index):
        _look_up_each(out, table, index)


@scalar
def _look_up_each(out: NDArray[Any], table: NDArray[Any], index: NDArray[Any]) -> None:
    for eighth in range(LANES // 8):  # LLVM would not unroll a plain loop
        for each in range(8):
            lane = uint64(8 * eighth + each)
            out[lane] = table[index[lane]]


@compiled
def add_scaled(index: U32, digit: NDArray[Any], stride: int) -> None:
    """Add one axis to an index. A table that ignores the axis has stride 0."""
    if stride:
        for lane in range(LANES):
            index[lane] += np.uint32(digit[lane]) * np.uint32(stride)


@compiled
def take_card(out: U8, cards: U8, positions: U8, which: U8, first: int, last: int) -> None:
    """`cards[positions[which]]`, where `which` is from `first` to `last`; elsewhere any card.

    Comparing against each of a few rows is many times faster than a lookup in each lane.
    """
    copy(out, cards[positions[first]])
    for candidate in range(first + 1, last + 1):
        copy_where(out, cards[positions[candidate]], which, candidate)


@compiled
def list_marked(out: U16, marks: U8) -> int:
    """List the lanes that are 1, and count them. With no branch, it suits marks that are common."""
    count = uint64(0)
    for lane in range(LANES):
        out[count] = lane
        count += uint64(marks[lane])
    return int(np.int64(count))


@compiled
def next_marked(marks: U8, lane: int) -> int:
    """The first lane from this one on that is marked, or the row's length. It suits rare marks."""
    start = lane & -64
    ahead = uint64(-1) << uint64(lane - start)
    while start < len(marks):
        bits = intrinsics.marks_as_bits(marks, start) & ahead
        if bits:
            return start + intrinsics.lowest_bit(bits)  # type: ignore[no-any-return]
        start, ahead = start + 64, uint64(-1)
    return len(marks)
