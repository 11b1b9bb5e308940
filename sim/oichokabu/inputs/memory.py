"""Where Python and glibc would waste time or memory on what has been freed."""

import ctypes
import gc
import platform
from collections.abc import Iterator
from contextlib import contextmanager

_GLIBC = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None
_TRIM_THRESHOLD, _MMAP_THRESHOLD, _ARENA_MAX = -1, -3, -8
_MEGABYTE = 1 << 20


@contextmanager
def collected_afterwards() -> Iterator[None]:
    """For work that makes very many objects. They are searched for cycles once, at its end."""
    if not gc.isenabled():
        yield
        return
    gc.disable()
    try:
        yield
    finally:
        gc.enable()
        gc.collect(0)


def share_freed_memory() -> None:
    """Between threads. It cannot be undone, so it is only for a process that is ours."""
    if _GLIBC:
        _GLIBC.mallopt(_ARENA_MAX, 1)


@contextmanager
def large_arrays_given_back() -> Iterator[None]:
    """For many studies in a row, whose freed arrays glibc would keep.

    Afterwards it is left as it would have set itself, having freed large arrays.
    """
    _keep_up_to(4 * _MEGABYTE)
    try:
        yield
    finally:
        _keep_up_to(32 * _MEGABYTE)


def give_back_freed_memory() -> None:
    if _GLIBC:
        _GLIBC.malloc_trim(0)


def _keep_up_to(size: int) -> None:
    if _GLIBC:
        _GLIBC.mallopt(_MMAP_THRESHOLD, size)
        _GLIBC.mallopt(_TRIM_THRESHOLD, max(2 * size, 16 * _MEGABYTE))
