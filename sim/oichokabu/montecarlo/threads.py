"""Chunks of work on several threads, given back in order."""

import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from itertools import islice
from typing import Any, Protocol, TypeVar

from oichokabu.montecarlo.chunks import Chunk

_POLL_SECONDS = 0.05

_Result_co = TypeVar("_Result_co", covariant=True)


class Deals(Protocol[_Result_co]):
    def load(self) -> None:
        """Load or compile the kernel, and do next to nothing with it."""

    def deal(self, chunk: Chunk) -> _Result_co: ...


def in_order(
    new_worker: Callable[[], Deals[_Result_co]],
    chunks: Iterable[Chunk],
    threads: int,
    stop: threading.Event | None = None,
) -> Iterator[_Result_co]:
    """Each thread makes one worker. If told to stop, the results so far have no gap."""
    own, upcoming = threading.local(), iter(chunks)

    def deal(chunk: Chunk) -> _Result_co:
        if not hasattr(own, "worker"):
            own.worker = new_worker()
        worker: Deals[_Result_co] = own.worker
        return worker.deal(chunk)

    pool = ThreadPoolExecutor(threads)
    try:
        # A few chunks ahead keeps every thread busy, and memory flat.
        ahead = deque(pool.submit(deal, chunk) for chunk in islice(upcoming, 2 * threads + 2))
        while ahead and _finishes(ahead[0], stop):
            ahead.extend(pool.submit(deal, chunk) for chunk in islice(upcoming, 1))
            yield ahead.popleft().result()
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def load_kernel(worker: Deals[object], stop: threading.Event) -> None:
    """LLVM cannot be interrupted, so it gets a thread to itself."""
    ready: Future[object] = Future()

    def load() -> None:
        try:
            worker.load()
            ready.set_result(None)
        except BaseException as error:
            ready.set_exception(error)

    threading.Thread(target=load, daemon=True).start()
    if _finishes(ready, stop):
        ready.result()


def _finishes(future: Future[Any], stop: threading.Event | None) -> bool:
    """Wait for the future, unless told to stop first."""
    while stop is None or not stop.is_set():
        if future.done() or wait([future], _POLL_SECONDS).done:
            return True
    return False
