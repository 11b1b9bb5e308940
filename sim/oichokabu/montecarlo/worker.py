"""One thread's rows and streams, and the loop that deals a chunk with them."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from oichokabu.game.round import CERTAIN
from oichokabu.montecarlo.betting import place_bets
from oichokabu.montecarlo.chunks import Chunk
from oichokabu.montecarlo.counting import NET_SQUARED, STAKE_SQUARED, Counter, count
from oichokabu.montecarlo.decks import UniformDecks, shuffle, uniform_decks
from oichokabu.montecarlo.jit import kernel
from oichokabu.montecarlo.lanes import I32, I64, LANES, U64, aligned
from oichokabu.montecarlo.plan import Plan
from oichokabu.montecarlo.play import play
from oichokabu.montecarlo.rows import (
    DEALER_COIN,
    FIRST_SLOT_COIN,
    FIRST_VACANT_COIN,
    Rows,
    new_rows,
)
from oichokabu.montecarlo.streams import (
    SCRATCH_WORDS,
    STATE_WORDS,
    Purpose,
    seed_streams,
    toss_coins,
)
from oichokabu.montecarlo.tally import Cells, Counted, RoundSums


class Chance(NamedTuple):
    """Where the cards and coins come from."""

    decks: UniformDecks
    mixed: I64  # the coin rows that a choice can depend on
    coin_streams: U64  # [coin row]
    words: U64


class Worker:
    def __init__(self, plan: Plan, cells: Cells, seed: int) -> None:
        self.plan, self.cells, self.seed = plan, cells, seed
        self.rows = new_rows(cells.slots)
        mixed = _mixed_coin_rows(plan)
        self.chance = Chance(
            uniform_decks(plan.positions.looked_at(plan.slots.last_column.max())),
            np.array(mixed, np.int64),
            aligned(np.uint64, max(mixed, default=-1) + 1, STATE_WORDS),
            aligned(np.uint64, SCRATCH_WORDS),
        )
        self.counter = Counter(
            np.searchsorted(cells.slot_of_kind, range(cells.slots + 1)).astype(np.int64),
            np.array([bet.column - 1 for bet in cells.kinds], np.int64),
            np.array([bet.stake for bet in cells.kinds], np.int64),
            steady=len(plan.slots.picks) == 0,
            counts=aligned(np.uint32, len(cells.kinds) + 1, cells.outcomes.count),
            sums=aligned(np.float64, STAKE_SQUARED + 1, LANES),
        )

    def deal(self, chunk: Chunk) -> Counted:
        self._start(chunk)
        _deal_and_count(self.plan, self.chance, self.rows, self.counter, chunk.rounds)
        counts = self.counter.counts[:-1].take(self.cells.reachable, axis=1)
        sums = self.counter.sums[NET_SQUARED:].sum(axis=1)
        return Counted(chunk, counts, RoundSums(*map(int, sums)))

    def replay(self, chunk: Chunk) -> Iterator[tuple[int, int]]:
        """Leave each block of a chunk in `rows` in turn. Gives its first round and its length."""
        self._start(chunk)
        for start in range(0, chunk.rounds, LANES):
            lanes = min(LANES, chunk.rounds - start)
            _deal_and_count(self.plan, self.chance, self.rows, self.counter, lanes)
            yield chunk.first_round + start, lanes

    def _start(self, chunk: Chunk) -> None:
        seed_streams(self.chance.decks.streams, self.seed, chunk.number, Purpose.DECKS)
        seed_streams(self.chance.coin_streams, self.seed, chunk.number, Purpose.COINS)
        self.counter.counts.fill(0)
        self.counter.sums.fill(0)


def _mixed_coin_rows(plan: Plan) -> list[int]:
    def mixes(chances: I32) -> bool:
        return bool(((chances > 0) & (chances < CERTAIN)).any())

    seat_mixes = [mixes(each) for each in plan.player.chances.reshape(-1, plan.player.seat_stride)]
    rows = [FIRST_SLOT_COIN + slot for slot, seat in enumerate(plan.slots.seat) if seat_mixes[seat]]
    if rows:
        rows += (FIRST_VACANT_COIN + np.flatnonzero(plan.player.plays_vacant)).tolist()
    # Sure choices that differ from bet to bet have a mixed mean.
    if mixes(plan.dealer.chances) or (len(plan.slots.seat) > 1 and plan.dealer.sees_bets):
        rows.append(DEALER_COIN)
    return rows


@kernel
def _deal_and_count(plan: Plan, chance: Chance, rows: Rows, counter: Counter, rounds: int) -> None:
    for start in range(0, rounds, LANES):
        shuffle(rows.given.cards, chance.decks, chance.words)
        for row in chance.mixed:
            toss_coins(rows.given.coins[row], chance.coin_streams[row], chance.words)
        if start == 0 or not counter.steady:
            place_bets(plan.slots, plan.positions, rows.given, rows.scratch)
        play(plan, rows)
        count(counter, plan.showdown.payoffs, rows, min(LANES, rounds - start))
