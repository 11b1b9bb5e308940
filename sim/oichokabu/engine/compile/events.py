"""Finding out that code is being compiled, and not loaded from the cache."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import cast

from numba.core import event

from oichokabu.engine.compile.jit import kernel


def on_compiling(notify: Callable[[], object]) -> AbstractContextManager[object]:
    """While this is open, `notify` is called whenever numba starts to compile a function."""

    class Listener(event.Listener):  # type: ignore[misc]
        def on_start(self, _event: object) -> None:
            notify()

        def on_end(self, _event: object) -> None:
            pass

    return cast(AbstractContextManager[object], event.install_listener("numba:compile", Listener()))


def try_the_cache() -> None:
    """It compiles next to nothing, and only if it has never been called with this cache."""
    _nothing()


@kernel
def _nothing() -> None:
    pass
