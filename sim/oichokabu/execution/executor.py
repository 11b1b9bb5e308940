"""Who deals a job's chunks: this machine's threads, or an executor's workers. Either way the
results come back in order, and only a few chunks are ever in flight.
"""

import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor, wait
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import cache, partial
from itertools import islice
from queue import LifoQueue
from typing import Any, Protocol, TypeVar

from oichokabu.engine import SOURCE_DIGEST, Job, Runner, Tally, Worker, on_compiling
from oichokabu.engine.chunks import Chunk, chunks, stretches
from oichokabu.execution.sending import Parcel
from oichokabu.inputs.errors import InputError

_POLL_SECONDS = 0.05

_Result = TypeVar("_Result")
_Task = TypeVar("_Task")

_own = threading.local()


class Remote(Protocol):
    """An executor elsewhere, which is not ours to shut down."""

    def __call__(self) -> AbstractContextManager[tuple[Executor, Callable[[], int]]]:
        """Gives the executor, and a function that says how many tasks it can run at once.

        That function raises once the executor is gone, whose futures would wait for ever.
        """


@dataclass(frozen=True)
class ChunkExecutor:
    threads: int
    remote: Remote | None = None

    def deal(
        self, job: Job[_Result], chunks: Iterable[Chunk], stop: threading.Event | None = None
    ) -> Iterator[list[_Result]]:
        """After each list, the results so far are those of the first so many chunks."""
        if self.remote is None:
            pool, idle = ThreadPoolExecutor(self.threads), LifoQueue[Worker[_Result]]()
            try:
                staffed = _hiring(chunks, job, idle, self.threads)
                yield from _in_order(
                    pool, partial(_deal_here, idle), staffed, lambda: self.threads, stop
                )
            finally:
                pool.shutdown(wait=False)
            return
        task = partial(_deal_stretch, SOURCE_DIGEST, (*Parcel.of(job),))
        with self.remote() as (executor, width):
            yield from _in_order(executor, task, stretches(chunks), width, stop)

    def tally(self, runner: Runner, rounds: int, advance: Callable[[int], None]) -> Tally:
        tally = Tally.empty(runner.cells, rounds)
        for results in self.deal(runner.job, chunks(rounds, carried=runner.cells.carried)):
            for counted in results:
                tally.add(counted)
                advance(counted.chunk.size)
        return tally

    def load(self, job: Job[Any], stop: threading.Event, announce: Callable[[], None]) -> None:
        """LLVM cannot be interrupted, so it gets a thread to itself. It announces a compile."""
        if self.remote is not None:
            return
        ready: Future[None] = Future()

        def load() -> None:
            try:
                job.new_worker().load()
                ready.set_result(None)
            except BaseException as error:
                ready.set_exception(error)

        announce, compiling = cache(announce), threading.Event()
        with on_compiling(compiling.set):
            threading.Thread(target=load, daemon=True).start()
            if _finishes(ready, stop, lambda: announce() if compiling.is_set() else None):
                ready.result()


def _in_order(
    executor: Executor,
    work: Callable[[_Task], _Result],
    tasks: Iterable[_Task],
    width: Callable[[], int],
    stop: threading.Event | None,
) -> Iterator[_Result]:
    upcoming, ahead = iter(tasks), deque[Future[_Result]]()
    try:
        while True:
            # A few tasks ahead keeps every thread busy, and memory flat.
            room = max(2 * width() + 2 - len(ahead), 0)
            ahead.extend(executor.submit(work, task) for task in islice(upcoming, room))
            if not ahead or not _finishes(ahead[0], stop, width):
                return
            yield ahead.popleft().result()
    finally:
        for future in ahead:
            future.cancel()


def _finishes(
    future: Future[Any], stop: threading.Event | None, check: Callable[[], object] = object
) -> bool:
    """Wait for the future, unless told to stop first. `check` raises if it can never finish."""
    while stop is None or not stop.is_set():
        if future.done() or wait([future], _POLL_SECONDS).done:
            return True
        check()
    return False


def _hiring(
    chunks: Iterable[Chunk], job: Job[_Result], idle: LifoQueue[Worker[_Result]], most: int
) -> Iterator[Chunk]:
    """Workers are made on this thread, since what another frees is not given back to it."""
    for number, chunk in enumerate(chunks):
        if number < most:
            idle.put(job.new_worker())
        yield chunk


def _deal_here(idle: LifoQueue[Worker[_Result]], chunk: Chunk) -> list[_Result]:
    worker = idle.get()
    try:
        return [worker.deal(chunk)]
    finally:
        idle.put(worker)


def _deal_stretch(digest: str, parcel: tuple[bytes, str | None], chunks: list[Chunk]) -> list[Any]:
    """On a remote thread, which keeps the worker of the last job that it saw.

    The parcel comes as a plain tuple, which a worker of any release can read and refuse.
    """
    if digest != SOURCE_DIGEST:
        raise InputError("a worker has another release of oichokabu. Install the same one on all.")
    if getattr(_own, "parcel", None) != parcel:
        job = Parcel(*parcel).opened()
        _own.job, _own.worker, _own.parcel = job, job.new_worker(), parcel
    results: list[Any] = _own.job.packed(map(_own.worker.deal, chunks))
    return results
