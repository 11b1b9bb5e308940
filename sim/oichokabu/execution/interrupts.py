"""Stopping cleanly on Ctrl-C."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any


@contextmanager
def deferred_interrupt() -> Iterator[threading.Event]:
    """Turn the first Ctrl-C into a flag, so that it cannot land halfway through adding up."""
    stop, usual = threading.Event(), signal.getsignal(signal.SIGINT)
    if threading.current_thread() is not threading.main_thread() or not callable(usual):
        yield stop
        return

    def defer(number: int, frame: Any) -> None:
        try:
            usual(number, frame)
        except KeyboardInterrupt:
            if stop.is_set():
                raise
            stop.set()

    signal.signal(signal.SIGINT, defer)
    try:
        yield stop
    finally:
        signal.signal(signal.SIGINT, usual)
