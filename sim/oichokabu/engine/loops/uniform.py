"""One thread's rows and streams, and the loop that deals a chunk from uniform decks."""

from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from oichokabu.engine.chunks import BATCHES, Chunk
from oichokabu.engine.compile.jit import bound, kernel
from oichokabu.engine.kernel.asking import Asker
from oichokabu.engine.kernel.betting import place_bets
from oichokabu.engine.kernel.hook import FAILED, LANES_IN_PLAY
from oichokabu.engine.kernel.ledger import Purses, new_purses
from oichokabu.engine.kernel.plan import Plan
from oichokabu.engine.kernel.play import play
from oichokabu.engine.kernel.rows import Rows, new_rows
from oichokabu.engine.lanes import I32, I64, LANES, U32, aligned
from oichokabu.engine.loops.filter import Filter
from oichokabu.engine.loops.sources import Chance, new_chance, seed_chance, toss_mixed_coins
from oichokabu.engine.loops.uniform_tally import RUNNING_SUMS, Counter, count, kinds_of
from oichokabu.engine.random.decks import shuffle
from oichokabu.engine.tally import Cells, Counted, UnitSums
from oichokabu.strategy.seating import Seating


class UniformWorker:
    def __init__(
        self,
        seating: Seating,
        plan: Plan,
        cells: Cells,
        seed: int,
        only: Filter,
        *,
        every_card: bool,
    ) -> None:
        self.plan, self.cells, self.seed = plan, cells, seed
        self.rows, self.purses = new_rows(cells.slots), new_purses(0)
        self.asker = Asker([seating], plan, self.rows)
        whole_field = bool(plan.slots.picks.size or plan.other_field.size)
        looked_at = plan.positions.looked_at(plan.slots.last_column.max(), whole_field=whole_field)
        if every_card or seating.watches_table:
            looked_at = plan.positions.dealt(burnt=True)
        self.chance, shape = (
            new_chance(plan, looked_at),
            (len(cells.kinds) + 1, cells.outcomes.count),
        )
        self.counter = Counter(
            kinds_of(cells, plan.slots),
            only,
            counts=aligned(np.uint32, *shape),
            stakes=aligned(np.int64, shape[0] * cells.weighted, shape[1]),
            net=aligned(np.float64, LANES),
            sums=aligned(np.float64, 3, RUNNING_SUMS),
        )

    def load(self) -> None:
        self.deal(Chunk(0, 0, 1))

    def deal(self, chunk: Chunk) -> Counted:
        self.start(chunk)
        self._play(chunk.size)
        counts = np.empty((len(self.cells.kinds), len(self.cells.met)), np.int32)
        _keep_reachable(counts, self.counter.counts, self.cells.met)
        if len(self.cells.starts) < len(self.cells.met):
            counts = np.add.reduceat(counts, self.cells.starts, axis=1, dtype=np.int32)
        sums = UnitSums(*map(int, self.counter.sums.sum(axis=1)))
        parts: dict[str, NDArray[Any]] = {"counts": counts}
        if self.cells.weighted:
            parts["stakes"] = self.counter.stakes[:-1].take(self.cells.reachable, axis=1)
        return Counted(chunk, chunk.number % BATCHES, chunk.size, parts, sums, sums)

    def replay(self, chunk: Chunk) -> Iterator[I64]:
        """Leave each block of a chunk in `rows` in turn. Gives its rounds' numbers."""
        self.start(chunk)
        for start in range(0, chunk.size, LANES):
            lanes = min(LANES, chunk.size - start)
            self._play(lanes)
            yield chunk.start + start + np.arange(lanes)

    @property
    def kept(self) -> tuple[Any, ...]:
        """All that one round leaves to the next."""
        return self.chance.decks.streams, self.chance.coin_streams

    def play_round(self, lanes: int, *, first: bool) -> None:
        self._play(lanes)

    def start(self, chunk: Chunk) -> None:
        seed_chance(self.chance, self.seed, chunk.number)
        self.counter.counts.fill(0)
        self.counter.stakes.fill(0)
        self.counter.sums.fill(0)

    def _play(self, rounds: int) -> None:
        self._kernel(rounds)
        self.asker.raise_failure()

    @cached_property
    def _kernel(self) -> Callable[[int], None]:
        return bound(_deal_and_count, self.plan, self.chance, self.rows, self.purses, self.counter)


@kernel
def _deal_and_count(
    plan: Plan, chance: Chance, rows: Rows, purses: Purses, counter: Counter, rounds: int
) -> None:
    for start in range(0, rounds, LANES):
        lanes = rows.given.hook[LANES_IN_PLAY] = min(LANES, rounds - start)
        shuffle(rows.given.cards, chance.decks, chance.words)
        toss_mixed_coins(rows.given.coins, chance)
        if start == 0 or plan.slots.vary:
            place_bets(plan, rows, purses)
        play(plan, rows)
        count(counter, plan, rows, lanes)
        if rows.given.hook[FAILED]:
            return


@kernel
def _keep_reachable(out: I32, counts: U32, reachable: I64) -> None:
    """`numpy.take` does the same, but is slower and holds the other threads up."""
    for kind in range(len(out)):
        for cell in range(len(reachable)):
            out[kind, cell] = counts[kind, np.uint64(reachable[cell])]
