"""Named tuples reach compiled code by reference, with every kind of field intact."""

from typing import NamedTuple

import numpy as np

from oichokabu.engine.compile.jit import bound, compiled, kernel


class Inner(NamedTuple):
    flag: bool
    grid: np.ndarray
    small: np.uint8


class Outer(NamedTuple):
    share: float
    inner: Inner
    empty: np.ndarray
    count: int
    out: np.ndarray


@compiled
def corner(inner):
    return inner.grid[-1, 0] * inner.flag + inner.small


@kernel
def read_all(outer, last):
    outer.out[0], outer.out[1], outer.out[2] = outer.share, corner(outer.inner), outer.count
    outer.out[3], outer.out[4], outer.out[5] = len(outer.empty), outer.inner.grid.size, last


def outer_of(grid, flag=True):
    return Outer(0.25, Inner(flag, grid, np.uint8(200)), np.zeros(0), -(2**40), np.zeros(6))


def test_every_field_is_read_and_arrays_are_written_in_place():
    grid = np.arange(12, dtype=np.int16).reshape(3, 4)
    for outer, wanted in (
        (outer_of(grid), [0.25, 208, -(2**40), 0, 12, 7]),
        (outer_of(grid, flag=False), [0.25, 200, -(2**40), 0, 12, 7]),
        (outer_of(grid[:2, 1::2]), [0.25, 205, -(2**40), 0, 4, 7]),
    ):
        read_all(outer, 7)
        assert outer.out.tolist() == wanted


def test_a_bound_kernel_keeps_its_arrays_alive_and_sees_them_change():
    outer = outer_of(np.full((500, 500), 3, np.int16))
    call, out = bound(read_all, outer), outer.out
    outer.inner.grid[-1, 0] = 9
    del outer
    others = [np.ones((500, 500), np.int16) for _ in range(4)]
    call(len(others))
    assert out[[1, 5]].tolist() == [209, 4]
