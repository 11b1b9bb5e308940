"""One thread's tables, each of which keeps its deck for `TABLE_ROUNDS` rounds."""

from collections.abc import Iterator

import numpy as np

from oichokabu.montecarlo.chunks import BATCHES, TABLE_ROUNDS, Chunk
from oichokabu.montecarlo.jit import kernel
from oichokabu.montecarlo.kernel.betting import place_bets
from oichokabu.montecarlo.kernel.plan import Plan
from oichokabu.montecarlo.kernel.play import play, settle
from oichokabu.montecarlo.kernel.rows import Rows, new_rows
from oichokabu.montecarlo.lanes import I64, LANES, aligned
from oichokabu.montecarlo.loops.carried_tally import CarriedCounter, count_carried
from oichokabu.montecarlo.loops.carrying import (
    Carrying,
    end_round,
    new_carrying,
    seed_carrying,
    start_round,
)
from oichokabu.montecarlo.loops.uniform_tally import kinds_of
from oichokabu.montecarlo.tally import Cells, Counted, UnitSums
from oichokabu.policy.seating import Seating

BLOCK_ROUNDS = LANES * TABLE_ROUNDS


class CarriedWorker:
    def __init__(self, seating: Seating, plan: Plan, cells: Cells, seed: int) -> None:
        self.plan, self.cells, self.seed = plan, cells, seed
        self.rows, self.carrying = new_rows(cells.slots), new_carrying([seating], plan)
        cell_of = np.zeros(cells.outcomes.count, np.uint32)
        cell_of[cells.reachable] = range(len(cells.reachable))
        planes = BATCHES, len(cells.kinds) + 1
        self.counter = CarriedCounter(
            kinds_of(cells),
            cell_of,
            np.searchsorted(cells.payoffs, cells.outcomes.payoffs).astype(np.uint8),
            counts=aligned(np.uint32, *planes, len(cells.reachable)),
            links=aligned(np.uint32, *planes, cells.rounds_before, len(cells.payoffs)),
            before=aligned(np.uint16, LANES),
            net=aligned(np.float64, LANES),
            table_sums=aligned(np.float64, 2, LANES),
            plane=aligned(np.uint32, LANES),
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
        counts, links = counter.counts[:, :-1].copy(), counter.links[:, :-1].copy()
        return Counted(chunk, slice(None), batch_rounds, counts, sums, links)

    def replay(self, chunk: Chunk) -> Iterator[I64]:
        """Leave each round of each block of tables in `rows` in turn. Gives the rounds' numbers."""
        for first_round, rounds in self._blocks(chunk):
            for turn in range(min(rounds, TABLE_ROUNDS)):
                self._play(rounds, turn, turn + 1)
                yield first_round + np.arange(turn, rounds, TABLE_ROUNDS)

    def _blocks(self, chunk: Chunk) -> Iterator[tuple[int, int]]:
        seed_carrying(self.carrying, self.seed, chunk.number)
        self.counter.counts.fill(0)
        self.counter.links.fill(0)
        for start in range(0, chunk.size, BLOCK_ROUNDS):
            self.counter.before.fill(0)
            self.counter.table_sums.fill(0)
            yield chunk.start + start, min(BLOCK_ROUNDS, chunk.size - start)

    def _play(self, rounds: int, first_turn: int, end_turn: int) -> None:
        _play_carried(
            self.plan,
            self.rows,
            self.carrying,
            self.counter,
            rounds,
            first_turn,
            end_turn,
        )


@kernel
def _play_carried(
    plan: Plan,
    rows: Rows,
    carrying: Carrying,
    counter: CarriedCounter,
    rounds: int,
    first_turn: int,
    end_turn: int,
) -> None:
    """Play these turns at the tables that share `rounds`, of which the last may be cut short."""
    for turn in range(first_turn, end_turn):
        lanes = (rounds - turn + TABLE_ROUNDS - 1) // TABLE_ROUNDS
        start_round(carrying, rows, turn == 0, lanes)
        if turn == 0 or len(plan.slots.picks):
            place_bets(plan, rows)
        play(plan, rows)
        settle(plan, rows)
        count_carried(counter, plan, rows, lanes)
        end_round(carrying, plan, rows, lanes)
