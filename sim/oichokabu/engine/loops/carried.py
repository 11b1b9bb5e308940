"""One thread's tables, each of which keeps its deck and its history for `TABLE_ROUNDS` rounds."""

from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from oichokabu.engine.chunks import BATCHES, TABLE_ROUNDS, Chunk
from oichokabu.engine.compile.jit import bound, kernel
from oichokabu.engine.kernel.hook import FAILED
from oichokabu.engine.kernel.ledger import (
    new_ledger,
    seat_accounts,
)
from oichokabu.engine.kernel.plan import Plan
from oichokabu.engine.kernel.rows import new_rows
from oichokabu.engine.lanes import I64, LANES, aligned
from oichokabu.engine.loops.carried_tally import (
    CELL_BITS,
    CarriedCounter,
    add_to_tables,
    count_carried,
)
from oichokabu.engine.loops.carrying import (
    new_carrying,
    seed_carrying,
)
from oichokabu.engine.loops.filter import Filter
from oichokabu.engine.loops.step import Sitting, hooked_asker, sit_down, step
from oichokabu.engine.loops.uniform_tally import RUNNING_SUMS, kinds_of
from oichokabu.engine.tally import Cells, Counted, UnitSums
from oichokabu.strategy.seating import Seating

BLOCK_ROUNDS = LANES * TABLE_ROUNDS


class CarriedWorker:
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
        self.rows = new_rows(cells.slots)
        self.carrying = new_carrying([seating], plan, every_card=every_card)
        ledger = new_ledger([seating], seat_accounts([seating]), looks_back=True)
        self.sitting = Sitting(plan, self.rows, self.carrying, ledger)
        self.asker = hooked_asker([seating], self.sitting, TABLE_ROUNDS)
        payoff_of = np.searchsorted(cells.payoffs, cells.outcomes.payoffs)
        cell_of = (payoff_of << CELL_BITS).astype(np.uint32)
        own_cell = np.searchsorted(cells.starts, np.arange(len(cells.met)), side="right") - 1
        cell_of[cells.met] |= own_cell.astype(np.uint32)
        kinds, weighted = len(cells.kinds) + 1, BATCHES * cells.weighted
        self.counter = CarriedCounter(
            kinds_of(cells, plan.slots),
            only,
            cell_of,
            counts=aligned(np.uint16, BATCHES, kinds, len(cells.reachable)),
            links=aligned(np.uint16, BATCHES, kinds, *cells.link_shape),
            stakes=aligned(np.int64, weighted, kinds, len(cells.reachable)),
            link_stakes=aligned(np.int64, weighted, kinds, *cells.link_shape),
            table_sums=aligned(np.float64, 2, LANES),
            round_sums=aligned(np.float64, 3, RUNNING_SUMS),
            plane=aligned(np.uint32, LANES),
            link=aligned(np.uint32, LANES),
        )

    def load(self) -> None:
        self.deal(Chunk(0, 0, 1))

    def deal(self, chunk: Chunk) -> Counted:
        counter, sums, batch_rounds = self.counter, UnitSums(), np.zeros(BATCHES, np.int64)
        for _, rounds in self._blocks(chunk):
            self._play(rounds, 0, min(rounds, TABLE_ROUNDS))
            lengths = np.clip(rounds - TABLE_ROUNDS * np.arange(LANES), 0, TABLE_ROUNDS)
            batch_rounds += lengths.reshape(-1, BATCHES).sum(axis=0)
            net, staked = counter.table_sums
            products = net * net, net * staked, staked * staked, net * lengths
            sums = sums.plus(UnitSums(*(int(each.sum()) for each in products)))
        # A function is given room for a bet on every column, and may use only one.
        met = np.flatnonzero(counter.links[:, :-1].any(axis=(0, 2, 3, 4))).tolist() or [0]
        kinds = met[0], met[-1] + 1
        parts = {
            name: _narrow_copy(getattr(counter, name)[:, :-1][:, slice(*kinds)])
            for name in self.cells.part_shapes
        }
        round_sums = UnitSums(*map(int, counter.round_sums.sum(axis=1)))
        return Counted(chunk, slice(None), batch_rounds, parts, sums, round_sums, kinds)

    def replay(self, chunk: Chunk) -> Iterator[I64]:
        """Leave each round of each block of tables in `rows` in turn. Gives the rounds' numbers."""
        for first_round, rounds in self._blocks(chunk):
            for turn in range(min(rounds, TABLE_ROUNDS)):
                self._play(rounds, turn, turn + 1)
                yield first_round + np.arange(turn, rounds, TABLE_ROUNDS)

    @property
    def kept(self) -> tuple[Any, ...]:
        """All that one round leaves to the next."""
        return self.carrying, self.sitting.ledger, self.rows.given.seen

    def play_round(self, lanes: int, *, first: bool) -> None:
        """For a sitting of any length. Only its first turn differs from the others."""
        self._play(lanes * TABLE_ROUNDS, int(not first), 1 + (not first))

    def start(self, chunk: Chunk) -> None:
        seed_carrying(self.carrying, self.seed, chunk.number)
        for name in (*self.cells.part_shapes, "round_sums"):
            getattr(self.counter, name).fill(0)

    def _blocks(self, chunk: Chunk) -> Iterator[tuple[int, int]]:
        self.start(chunk)
        for start in range(0, chunk.size, BLOCK_ROUNDS):
            self.counter.table_sums.fill(0)
            yield chunk.start + start, min(BLOCK_ROUNDS, chunk.size - start)

    def _play(self, rounds: int, *turns: int) -> None:
        self._kernel(rounds, *turns)
        self.asker.raise_failure()

    @cached_property
    def _kernel(self) -> Callable[..., None]:
        return bound(_play_carried, self.sitting, self.counter)


def _narrow_copy(sums: NDArray[Any]) -> NDArray[Any]:
    """Several chunks can wait to be added up, and their sums of stakes are large."""
    fits = sums.dtype == np.uint16 or sums.max(initial=0) <= np.iinfo(np.uint16).max
    return sums.astype(np.uint16 if fits else np.int64)


@kernel
def _play_carried(
    sitting: Sitting, counter: CarriedCounter, rounds: int, first_turn: int, end_turn: int
) -> None:
    """Play these turns at the tables that share `rounds`, of which the last may be cut short."""
    _, rows, carrying, ledger = sitting
    for turn in range(first_turn, end_turn):
        lanes = (rounds - turn + TABLE_ROUNDS - 1) // TABLE_ROUNDS
        if turn == 0:
            sit_down(sitting)
        step(sitting, turn, TABLE_ROUNDS, lanes)
        count_carried(counter, ledger.before, carrying.round_of_deck, rows, lanes)
        add_to_tables(counter, ledger.players_net, rows.given.staked, lanes)
        if rows.given.hook[FAILED]:
            return
