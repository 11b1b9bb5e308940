"""One thread's bankrolls, played at a table or against a lone bet's known payoffs."""

from abc import ABC, abstractmethod
from typing import NamedTuple

import numpy as np

from oichokabu.game.round import CERTAIN
from oichokabu.game.rules import MAX_POINTS
from oichokabu.montecarlo.betting import close_bets, cut_to_what_is_left, want_bets
from oichokabu.montecarlo.carrying import (
    Carrying,
    end_round,
    new_carrying,
    seed_carrying,
    start_round,
)
from oichokabu.montecarlo.chunks import Chunk
from oichokabu.montecarlo.jit import kernel
from oichokabu.montecarlo.lanes import F64, I32, I64, LANES, U64, Flags, aligned, fill, pick
from oichokabu.montecarlo.plan import Plan, make_plan
from oichokabu.montecarlo.play import play, settle
from oichokabu.montecarlo.purse import (
    Purse,
    Terms,
    add_nets,
    new_purse,
    note_money,
    open_purses,
    pay,
    scale_stakes,
    size_stakes,
)
from oichokabu.montecarlo.rows import Rows, new_rows
from oichokabu.montecarlo.streams import (
    SCRATCH_WORDS,
    STATE_WORDS,
    Purpose,
    seed_streams,
    toss_whole_coins,
)
from oichokabu.policy.outcomes import Outcomes
from oichokabu.policy.seating import Seating


class Histories(NamedTuple):
    money: F64  # [mark, bankroll]
    drawdown: F64


class PurseWorker(ABC):
    """A chunk is `LANES` bankrolls at most."""

    def __init__(self, terms: Terms, marks: I64, seed: int) -> None:
        self.purse, self.seed = new_purse(terms, marks), seed

    def load(self) -> None:
        self._play(self.purse._replace(marks=self.purse.marks[:0]), 0)

    def deal(self, chunk: Chunk) -> Histories:
        self._play(self.purse, chunk.number)
        return Histories(
            self.purse.track[:, : chunk.size].copy(), self.purse.drawdown[: chunk.size].copy()
        )

    @abstractmethod
    def _play(self, purse: Purse, chunk: int) -> None: ...


class Payoffs(NamedTuple):
    """A lone bet. A round without one has the payoff 0."""

    steps: I32  # from each payoff to the next
    chance_below: I32  # of the payoffs before each, out of CERTAIN
    stake: int
    limit: int

    @classmethod
    def of(cls, values: I32, chances: F64, stake: int, limit: int) -> "Payoffs":
        below = np.rint((np.cumsum(chances) - chances) * CERTAIN).astype(np.int32)
        return cls(np.diff(values, prepend=0).astype(np.int32), below, stake, limit or MAX_POINTS)


class SampledWorker(PurseWorker):
    def __init__(self, terms: Terms, marks: I64, seed: int, payoffs: Payoffs) -> None:
        super().__init__(terms, marks, seed)
        self.payoffs, self.rows = payoffs, aligned(np.int32, 3, LANES)
        self.stream = aligned(np.uint64, 1, STATE_WORDS)
        self.words = aligned(np.uint64, SCRATCH_WORDS)

    def _play(self, purse: Purse, chunk: int) -> None:
        seed_streams(self.stream, self.seed, chunk, Purpose.COINS)
        _sample_rounds(purse, self.payoffs, self.stream[0], self.words, self.rows)


class StakedTable:
    """A table whose stakes change. `seating` is as if there were no limit to shut a bet out."""

    def __init__(self, seating: Seating, limit: int, *, dealer: bool) -> None:
        self.seating, self.limit = seating, limit
        plan = make_plan([seating], Outcomes(seating.rules))
        # Any bet can be cut to nothing, which leaves its column vacant.
        vacant = np.arange(seating.rules.table.columns) < plan.slots.last_column.max()
        played = vacant & (seating.rules.table.vacant == "played")
        self.plan = plan._replace(player=plan.player._replace(plays_vacant=played))
        self.own = (plan.slots.seat[:, 0] == 0) | dealer


class DealtWorker(PurseWorker):
    def __init__(self, terms: Terms, marks: I64, seed: int, table: StakedTable) -> None:
        super().__init__(terms, marks, seed)
        self.table, self.rows = table, new_rows(len(table.own))
        self.carrying = new_carrying([table.seating], table.plan)

    def _play(self, purse: Purse, chunk: int) -> None:
        seed_carrying(self.carrying, self.seed, chunk)
        table = self.table
        _deal_rounds(purse, table.plan, self.rows, self.carrying, table.own, table.limit)


@kernel
def _sample_rounds(purse: Purse, payoffs: Payoffs, stream: U64, words: U64, rows: I32) -> None:
    coin, stake, payoff, played = rows[0], rows[1], rows[2], 0
    open_purses(purse)
    for mark, rounds in enumerate(purse.marks):
        while played < rounds and size_stakes(purse):
            fill(stake, payoffs.stake)
            scale_stakes(stake, purse.multiple)
            for lane in range(LANES):
                stake[lane] = min(stake[lane], purse.left[lane], np.int32(payoffs.limit))
            toss_whole_coins(coin, stream, words)
            fill(payoff, 0)
            for at in range(len(payoffs.steps)):
                step, below = payoffs.steps[at], payoffs.chance_below[at]
                for lane in range(LANES):
                    payoff[lane] += pick(coin[lane] >= below, step, np.int32(0))
            add_nets(purse.net, stake, payoff)
            pay(purse)
            played += 1
        note_money(purse.track[mark], purse.money)


@kernel
def _deal_rounds(
    purse: Purse, plan: Plan, rows: Rows, carrying: Carrying, own: Flags, limit: int
) -> None:
    given, played = rows.given, 0
    open_purses(purse)
    for mark, rounds in enumerate(purse.marks):
        while played < rounds and size_stakes(purse):
            start_round(carrying, rows, played == 0, LANES)
            want_bets(plan, rows)
            for slot in range(len(own)):
                if own[slot]:
                    scale_stakes(given.stake[slot], purse.multiple)
                    cut_to_what_is_left(given.column[slot], given.stake[slot], purse.left)
            close_bets(rows, limit)
            play(plan, rows)
            settle(plan, rows)
            for slot in range(len(own)):
                if own[slot]:
                    add_nets(purse.net, given.stake[slot], rows.played.payoff[slot])
            pay(purse)
            end_round(carrying, plan, rows, LANES)
            played += 1
        note_money(purse.track[mark], purse.money)
