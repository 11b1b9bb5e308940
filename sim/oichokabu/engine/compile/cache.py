"""Compiled code on disk. It only saves time, so no fault in it may stop a run or change one."""

import pickle
import zlib
from contextlib import suppress
from typing import Any

from numba.core.caching import CompileResultCacheImpl, FunctionCache
from numba.core.runtime import rtsys
from numba.core.serialize import dumps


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
