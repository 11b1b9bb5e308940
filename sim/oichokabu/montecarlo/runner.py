"""Deal a run's chunks on several threads, and add them up in order."""

import threading
import time
from collections.abc import Callable

from oichokabu.montecarlo.chunks import chunks
from oichokabu.montecarlo.plan import make_plan
from oichokabu.montecarlo.sieve import new_sieve
from oichokabu.montecarlo.table_worker import TableWorker
from oichokabu.montecarlo.tally import Cells, Tally
from oichokabu.montecarlo.threads import in_order
from oichokabu.montecarlo.worker import Worker
from oichokabu.policy.seating import Seating
from oichokabu.policy.space import Situation


class Runner:
    """The rounds of one seating and one seed."""

    def __init__(self, seating: Seating, seed: int, only: Situation | None = None) -> None:
        """`only` is for one fixed bet from uniform decks. Other rounds are dealt, not counted."""
        self.cells, self._sieve = Cells(seating), new_sieve(only)
        field_aware = bool(self._sieve.other_field)
        self._plan = make_plan([seating], self.cells.outcomes, field_aware=field_aware)
        self._seating, self._seed = seating, seed

    def worker(self) -> Worker | TableWorker:
        if self.cells.carried:
            return TableWorker(self._seating, self._plan, self.cells, self._seed)
        return Worker(self._plan, self.cells, self._seed, self._sieve)

    def deal(
        self,
        rounds: int,
        threads: int,
        advance: Callable[[int], None],
        stop: threading.Event | None = None,
    ) -> tuple[Tally, float]:
        """The tally and the seconds it took. If stopped, it is that of a shorter run."""
        tally, started = Tally.empty(self.cells), time.perf_counter()
        for counted in in_order(
            self.worker, chunks(rounds, carried=self.cells.carried), threads, stop
        ):
            tally.add(counted)
            advance(counted.chunk.size)
        return tally, time.perf_counter() - started
