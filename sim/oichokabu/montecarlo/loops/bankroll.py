"""One thread's bankrolls, played at a table or against a lone bet's known payoffs."""

from abc import ABC, abstractmethod
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from oichokabu.game.round import CERTAIN
from oichokabu.game.rules import MAX_POINTS
from oichokabu.montecarlo.chunks import Chunk
from oichokabu.montecarlo.jit import kernel
from oichokabu.montecarlo.kernel.betting import (
    close_bets,
    make_bet,
    open_bets,
    want_bet,
)
from oichokabu.montecarlo.kernel.plan import Plan, make_plan
from oichokabu.montecarlo.kernel.play import play, settle
from oichokabu.montecarlo.kernel.rows import Rows, new_rows
from oichokabu.montecarlo.lanes import F64, I32, I64, LANES, U64, Flags, aligned, fill, pick
from oichokabu.montecarlo.loops.bankroll_money import (
    Bankrolls,
    Terms,
    add_nets,
    new_bankrolls,
    note_money,
    open_bankrolls,
    pay,
    scale_stakes,
    size_stakes,
)
from oichokabu.montecarlo.loops.carrying import (
    Carrying,
    end_round,
    new_carrying,
    seed_carrying,
    start_round,
)
from oichokabu.montecarlo.random.streams import (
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


class BankrollWorker(ABC):
    """A chunk is `LANES` bankrolls at most."""

    def __init__(self, terms: Terms, marks: I64, seed: int) -> None:
        self.bankrolls, self.seed = new_bankrolls(terms, marks), seed

    def load(self) -> None:
        self._play(self.bankrolls._replace(marks=self.bankrolls.marks[:0]), 0)

    def deal(self, chunk: Chunk) -> Histories:
        self._play(self.bankrolls, chunk.number)
        return Histories(
            self.bankrolls.track[:, : chunk.size].copy(),
            self.bankrolls.drawdown[: chunk.size].copy(),
        )

    @abstractmethod
    def _play(self, bankrolls: Bankrolls, chunk: int) -> None: ...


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


class SampledWorker(BankrollWorker):
    def __init__(self, terms: Terms, marks: I64, seed: int, payoffs: Payoffs) -> None:
        super().__init__(terms, marks, seed)
        self.payoffs, self.rows = payoffs, aligned(np.int32, 3, LANES)
        self.stream = aligned(np.uint64, 1, STATE_WORDS)
        self.words = aligned(np.uint64, SCRATCH_WORDS)

    def _play(self, bankrolls: Bankrolls, chunk: int) -> None:
        seed_streams(self.stream, self.seed, chunk, Purpose.COINS)
        _sample_rounds(bankrolls, self.payoffs, self.stream[0], self.words, self.rows)


class StakedPlan:
    """A table whose stakes change. `seating` is as if there were no limit to shut a bet out."""

    def __init__(self, seating: Seating, limit: int, *, dealer: bool) -> None:
        if len(seating.players) > 1 and any(len(placings) > 1 for _, placings in seating.slots):
            seating = replace(seating, short_of_chips=True)  # a missing bet frees its column
        self.seating, self.limit = seating, limit
        plan = make_plan([seating], Outcomes(seating.rules))
        # Any bet can be cut to nothing, which leaves its column vacant.
        vacant = np.arange(seating.rules.table.columns) < plan.slots.last_column.max()
        played = vacant & (seating.rules.table.vacant == "played")
        self.plan = plan._replace(player=plan.player._replace(plays_vacant=played))
        self.own = (plan.slots.seat[:, 0] == 0) | dealer


class SeatedWorker(BankrollWorker):
    def __init__(self, terms: Terms, marks: I64, seed: int, table: StakedPlan) -> None:
        super().__init__(terms, marks, seed)
        self.table, self.rows = table, new_rows(len(table.own))
        self.carrying = new_carrying([table.seating], table.plan)

    def _play(self, bankrolls: Bankrolls, chunk: int) -> None:
        seed_carrying(self.carrying, self.seed, chunk)
        table = self.table
        _deal_rounds(bankrolls, table.plan, self.rows, self.carrying, table.own, table.limit)


@kernel
def _sample_rounds(
    bankrolls: Bankrolls, payoffs: Payoffs, stream: U64, words: U64, rows: I32
) -> None:
    coin, stake, payoff, played = rows[0], rows[1], rows[2], 0
    open_bankrolls(bankrolls)
    for mark, rounds in enumerate(bankrolls.marks):
        while played < rounds and size_stakes(bankrolls):
            fill(stake, payoffs.stake)
            scale_stakes(stake, bankrolls.multiple, bankrolls.terms)
            for lane in range(LANES):
                stake[lane] = min(stake[lane], bankrolls.left[lane], np.int32(payoffs.limit))
            toss_whole_coins(coin, stream, words)
            fill(payoff, 0)
            for at in range(len(payoffs.steps)):
                step, below = payoffs.steps[at], payoffs.chance_below[at]
                for lane in range(LANES):
                    payoff[lane] += pick(coin[lane] >= below, step, np.int32(0))
            add_nets(bankrolls.net, stake, payoff)
            pay(bankrolls)
            played += 1
        note_money(bankrolls.track[mark], bankrolls.money)


@kernel
def _deal_rounds(
    bankrolls: Bankrolls, plan: Plan, rows: Rows, carrying: Carrying, own: Flags, limit: int
) -> None:
    given, played = rows.given, 0
    open_bankrolls(bankrolls)
    for mark, rounds in enumerate(bankrolls.marks):
        while played < rounds and size_stakes(bankrolls):
            start_round(carrying, rows, played == 0, LANES)
            open_bets(plan, rows)
            for slot in range(len(own)):
                want_bet(plan.slots, rows, slot)
                if own[slot]:
                    scale_stakes(given.stake[slot], bankrolls.multiple, bankrolls.terms)
                make_bet(plan.slots, rows, slot, bankrolls.left, own[slot])
            close_bets(rows, limit)
            play(plan, rows)
            settle(plan, rows)
            for slot in range(len(own)):
                if own[slot]:
                    add_nets(bankrolls.net, given.stake[slot], rows.played.payoff[slot])
            pay(bankrolls)
            end_round(carrying, plan, rows, LANES)
            played += 1
        note_money(bankrolls.track[mark], bankrolls.money)
