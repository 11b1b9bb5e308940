"""One thread's bankrolls, played at a table or against a lone bet's known payoffs."""

from abc import ABC, abstractmethod
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from oichokabu.engine.chunks import Chunk
from oichokabu.engine.compile.jit import compiled, kernel
from oichokabu.engine.kernel.asking import Asker, Past
from oichokabu.engine.kernel.betting import place_bets, scaled
from oichokabu.engine.kernel.hook import FAILED
from oichokabu.engine.kernel.ledger import (
    Ledger,
    new_ledger,
    open_ledger,
    remember,
    size_stakes,
)
from oichokabu.engine.kernel.plan import Plan, make_plan
from oichokabu.engine.kernel.play import play, settle
from oichokabu.engine.kernel.rows import Rows, new_rows
from oichokabu.engine.kernel.slots import NO_PAYER
from oichokabu.engine.kernel.stake_charts import find_cells, make_charts, new_charted
from oichokabu.engine.lanes import F64, I32, I64, LANES, U64, Flags, aligned, fill, pick
from oichokabu.engine.loops.bankroll_money import (
    Bankrolls,
    Terms,
    add_nets,
    new_bankrolls,
    note_money,
    open_bankrolls,
    open_purse,
    pay,
    size_from_bankrolls,
)
from oichokabu.engine.loops.carrying import (
    Carrying,
    end_round,
    new_carrying,
    seed_carrying,
    start_round,
)
from oichokabu.engine.random.streams import (
    SCRATCH_WORDS,
    STATE_WORDS,
    Purpose,
    seed_streams,
    toss_whole_coins,
)
from oichokabu.game.round import CERTAIN
from oichokabu.game.rules import MAX_POINTS
from oichokabu.strategy.outcomes import Outcomes
from oichokabu.strategy.seating import Seating
from oichokabu.strategy.stake_chart import StakeChart


class Histories(NamedTuple):
    money: F64  # [mark, bankroll]
    drawdown: F64
    bets: F64 | None = None  # [net, stakes or squared nets, place, bankroll], where functions play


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
    """A table whose stakes change. `seating` is as if there were no limit to shut a bet out.

    The bankroll is the dealer's or the first player's, at `place`.
    """

    def __init__(
        self, seating: Seating, limit: int, *, dealer: bool, chart: StakeChart | None = None
    ) -> None:
        self.charts = make_charts([seating], [None, chart, *[None] * (len(seating.players) - 1)])
        if len(seating.players) > 1 and any(len(slot.columns) > 1 for _, slot in seating.slots):
            seating = replace(seating, short_of_chips=True)  # a missing bet frees its column
        self.seating, self.place = seating, int(not dealer)
        plan = make_plan([seating], Outcomes(seating.rules))
        self.own = (plan.slots.seat[:, 0] == 0) | dealer
        payers = [
            [
                self.place
                if own
                else seat + 1
                if seating.players[seat].staking.progresses
                else NO_PAYER
            ]
            for own, seat in zip(self.own, plan.slots.seat[:, 0], strict=True)
        ]
        # Any bet can be cut to nothing, which leaves its column vacant.
        vacant = np.arange(seating.rules.table.columns) < plan.slots.last_column.max()
        played = vacant & (seating.rules.table.vacant == "played")
        self.plan = plan._replace(
            slots=plan.slots._replace(payer=np.array(payers, np.uint8), limit=limit),
            player=plan.player._replace(plays_vacant=played),
        )


class SeatedWorker(BankrollWorker):
    def __init__(self, terms: Terms, marks: I64, seed: int, table: StakedPlan) -> None:
        super().__init__(terms, marks, seed)
        self.table, self.rows, seatings = table, new_rows(len(table.own)), [table.seating]
        self.carrying = new_carrying(seatings, table.plan)
        self.ledger = new_ledger(seatings, charted=new_charted(table.charts))
        self.ledger.start[table.place] = terms.start
        past = Past(self.ledger, int(marks[-1]), self.carrying.round_of_deck)
        self.asker = Asker(seatings, table.plan, self.rows, past)

    def deal(self, chunk: Chunk) -> Histories:
        histories = super().deal(chunk)
        if not self.table.seating.functions:
            return histories
        bets = np.array([self.ledger.net, self.ledger.staked, self.ledger.net_squared])
        return histories._replace(bets=bets[:, :, : chunk.size])

    def _play(self, bankrolls: Bankrolls, chunk: int) -> None:
        seed_carrying(self.carrying, self.seed, chunk)
        table = self.table
        _deal_rounds(
            bankrolls, table.plan, self.rows, self.carrying, self.ledger, table.own, table.place
        )
        self.asker.raise_failure()


@kernel
def _sample_rounds(
    bankrolls: Bankrolls, payoffs: Payoffs, stream: U64, words: U64, rows: I32
) -> None:
    coin, stake, payoff, played = rows[0], rows[1], rows[2], 0
    open_bankrolls(bankrolls)
    for mark, rounds in enumerate(bankrolls.marks):
        while played < rounds and size_from_bankrolls(bankrolls):
            toss_whole_coins(coin, stream, words)
            _sample_bets(stake, payoff, coin, payoffs, bankrolls)
            add_nets(bankrolls.net, stake, payoff)
            pay(bankrolls)
            played += 1
        note_money(bankrolls.track[mark], bankrolls.money)


@compiled
def _sample_bets(
    stake: I32, payoff: I32, coin: I32, payoffs: Payoffs, bankrolls: Bankrolls
) -> None:
    usual, least, most = (
        np.int32(payoffs.stake),
        np.int32(bankrolls.terms.least),
        bankrolls.terms.most,
    )
    for lane in range(LANES):
        wished = scaled(usual, bankrolls.multiple[lane], least, most)
        stake[lane] = min(wished, bankrolls.left[lane], np.int32(payoffs.limit))
    fill(payoff, 0)
    for at in range(len(payoffs.steps)):
        step, below = payoffs.steps[at], payoffs.chance_below[at]
        for lane in range(LANES):
            payoff[lane] += pick(coin[lane] >= below, step, np.int32(0))


@kernel
def _deal_rounds(
    bankrolls: Bankrolls,
    plan: Plan,
    rows: Rows,
    carrying: Carrying,
    ledger: Ledger,
    own: Flags,
    place: int,
) -> None:
    given, played, charted = rows.given, 0, ledger.purses.charted
    open_bankrolls(bankrolls)
    open_ledger(ledger, given.hook)
    for mark, rounds in enumerate(bankrolls.marks):
        while played < rounds and size_from_bankrolls(bankrolls) and not given.hook[FAILED]:
            start_round(carrying, rows, played == 0, LANES)
            if ledger.sizes_stakes:
                size_stakes(ledger, given.dealer)
            open_purse(ledger.purses, place, bankrolls)
            if len(charted.charts.choices):
                rounds_left = bankrolls.marks[-1] - played
                find_cells(charted, ledger.start, ledger.net, given.dealer, rounds_left)
            place_bets(plan, rows, ledger.purses)
            play(plan, rows)
            settle(plan, rows)
            for slot in range(len(own)):
                if own[slot]:
                    add_nets(bankrolls.net, given.stake[slot], rows.played.payoff[slot])
            pay(bankrolls)
            remember(ledger, plan, rows)
            end_round(carrying, plan, rows, LANES)
            played += 1
        note_money(bankrolls.track[mark], bankrolls.money)
