"""Deal a run's chunks on several threads, and add them up in order."""

import threading
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from itertools import islice

from oichokabu.montecarlo.chunks import Chunk, chunks
from oichokabu.montecarlo.plan import make_plan
from oichokabu.montecarlo.sieve import new_sieve
from oichokabu.montecarlo.table_worker import TableWorker
from oichokabu.montecarlo.tally import Cells, Counted, Tally
from oichokabu.montecarlo.worker import Worker
from oichokabu.policy.seating import Seating
from oichokabu.policy.space import Situation

_POLL_SECONDS = 0.05


class Runner:
    """The rounds of one seating and one seed."""

    def __init__(self, seating: Seating, seed: int, only: Situation | None = None) -> None:
        """`only` is for one fixed bet from uniform decks. Other rounds are dealt, not counted."""
        self.cells, self._sieve = Cells(seating), new_sieve(only)
        field_aware = bool(self._sieve.other_field)
        self._plan = make_plan(seating, self.cells.outcomes, field_aware=field_aware)
        self._seating, self._seed = seating, seed

    def worker(self) -> Worker | TableWorker:
        if self.cells.carried:
            return TableWorker(self._seating, self._plan, self.cells, self._seed)
        return Worker(self._plan, self.cells, self._seed, self._sieve)

    def warm_up(self, stop: threading.Event) -> None:
        """Load or compile the kernel. LLVM cannot be interrupted, so it gets a thread to itself."""
        ready: Future[Counted] = Future()

        def deal_one() -> None:
            try:
                ready.set_result(self.worker().deal(Chunk(0, 0, 1)))
            except BaseException as error:
                ready.set_exception(error)

        threading.Thread(target=deal_one, daemon=True).start()
        if _finishes(ready, stop):
            ready.result()

    def deal(
        self, rounds: int, threads: int, stop: threading.Event, advance: Callable[[int], None]
    ) -> tuple[Tally, float]:
        """The tally and the seconds it took. If stopped, it is that of a shorter run."""
        tally, own = Tally.empty(self.cells), threading.local()

        def deal_chunk(chunk: Chunk) -> Counted:
            if not hasattr(own, "worker"):
                own.worker = self.worker()
            worker: Worker | TableWorker = own.worker
            return worker.deal(chunk)

        started, upcoming = time.perf_counter(), chunks(rounds, carried=self.cells.carried)
        pool = ThreadPoolExecutor(threads)
        try:
            # A few chunks ahead keeps every thread busy, and memory flat.
            ahead = deque(
                pool.submit(deal_chunk, chunk) for chunk in islice(upcoming, 2 * threads + 2)
            )
            while ahead and _finishes(ahead[0], stop):
                ahead.extend(pool.submit(deal_chunk, chunk) for chunk in islice(upcoming, 1))
                counted = ahead.popleft().result()
                tally.add(counted)
                advance(counted.chunk.rounds)
        finally:
            pool.shutdown(wait=False, cancel_futures=True)
        return tally, time.perf_counter() - started


def _finishes(future: Future[Counted], stop: threading.Event) -> bool:
    """Wait for the future, unless told to stop first."""
    while not stop.is_set():
        if future.done() or wait([future], _POLL_SECONDS).done:
            return True
    return False
