"""Compiled code on disk. It only saves time, so no fault in it may stop a run or change one."""

import pickle
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

from filelock import FileLock
from numba.core.caching import CompileResultCacheImpl, FunctionCache
from numba.core.runtime import rtsys
from numba.core.serialize import dumps

_LONGEST_WAIT = 20  # seconds, for a process that may have been suspended


class _WithChecksum(CompileResultCacheImpl):  # type: ignore[misc]
    """Damage inside the machine code would unpickle well, and then crash or miscount."""

    def reduce(self, compiled: Any) -> tuple[int, bytes]:
        payload = dumps(super().reduce(compiled))
        return zlib.crc32(payload), payload

    def rebuild(self, context: Any, saved: tuple[int, bytes]) -> Any:
        checksum, payload = saved
        if zlib.crc32(payload) != checksum:
            raise ValueError("the compiled code is damaged")
        return super().rebuild(context, pickle.loads(payload))


class ForgivingCache(FunctionCache):  # type: ignore[misc]
    """What cannot be read is compiled again, and what cannot be saved is used all the same."""

    _impl_class = _WithChecksum

    def load_overload(self, signature: Any, context: Any) -> Any:
        """numba's own would first import all that compiling needs, for a third of a second."""
        try:
            rtsys.initialize(context)
            found = self._load_overload(signature, context)
        except Exception:  # a damaged pickle can raise nearly anything
            with suppress(OSError):
                self.flush()
            return None
        # Two runs that compile it at once, for different types, can claim the same file.
        return found if found and found.signature.args == tuple(signature) else None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with suppress(Exception):
            super().save_overload(signature, compiled)


@contextmanager
def one_process_at_a_time(dispatcher: Any) -> Iterator[None]:
    """It is quicker to wait for another's code than to compile the same beside it."""
    with ExitStack() as held:
        if folder := dispatcher.stats.cache_path:
            with suppress(OSError, NotImplementedError):  # a timeout is an OSError too
                lock = Path(folder) / f"{dispatcher.__name__}.lock"
                held.enter_context(FileLock(lock, timeout=_LONGEST_WAIT))
        yield
