"""One thread's bankrolls, played at a table or against a lone bet's known payoffs."""

from abc import ABC, abstractmethod
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from oichokabu.engine.chunks import Chunk
from oichokabu.engine.compile.jit import compiled, kernel
from oichokabu.engine.kernel.betting import scaled
from oichokabu.engine.kernel.hook import FAILED
from oichokabu.engine.kernel.ledger import (
    Account,
    Ledger,
    enter_nets,
    new_ledger,
    open_ledger,
    seat_accounts,
    size_stakes,
)
from oichokabu.engine.kernel.plan import Plan, make_plan
from oichokabu.engine.kernel.rows import new_rows
from oichokabu.engine.kernel.slots import NO_PAYER
from oichokabu.engine.kernel.stake_charts import make_charts, new_charted
from oichokabu.engine.lanes import F64, I32, I64, LANES, U8, U64, aligned, fill, pick
from oichokabu.engine.loops.bankroll_tally import (
    Watch,
    follow,
    new_watch,
    note_money,
    start_watching,
)
from oichokabu.engine.loops.carrying import (
    new_carrying,
    seed_carrying,
)
from oichokabu.engine.loops.step import Sitting, hooked_asker, sit_down, step
from oichokabu.engine.random.streams import (
    SCRATCH_WORDS,
    STATE_WORDS,
    Purpose,
    seed_streams,
    toss_whole_coins,
)
from oichokabu.game.round import CERTAIN
from oichokabu.game.rules import MAX_POINTS, Rules
from oichokabu.game.table import stake_bounds
from oichokabu.strategy.outcomes import Outcomes
from oichokabu.strategy.seating import Seating
from oichokabu.strategy.stake_chart import StakeChart


class Histories(NamedTuple):
    money: F64  # [mark, bankroll]
    drawdown: F64
    bets: F64 | None = None  # [net, stakes or squared nets, place, bankroll], where functions play


class Bankroll(NamedTuple):
    """Whose money is watched, on what terms, and after which rounds it is noted.

    `seating` is as if there were no limit to shut a bet out. Seat 0 is the dealer's.
    """

    seating: Seating
    limit: int
    seat: int
    account: Account
    marks: I64
    chart: StakeChart | None = None

    @property
    def accounts(self) -> list[Account]:
        others = enumerate(seat_accounts([self.seating]))
        return [self.account if seat == self.seat else each for seat, each in others]


class BankrollWorker(ABC):
    """A chunk is `LANES` bankrolls at most."""

    def __init__(self, bankroll: Bankroll, seed: int) -> None:
        self.watch, self.seed = new_watch(bankroll.seat, bankroll.marks), seed

    def load(self) -> None:
        self._play(self.watch._replace(marks=self.watch.marks[:0]), 0)

    def deal(self, chunk: Chunk) -> Histories:
        self._play(watch := self.watch, chunk.number)
        return Histories(watch.track[:, : chunk.size].copy(), watch.drawdown[: chunk.size].copy())

    @abstractmethod
    def _play(self, watch: Watch, chunk: int) -> None: ...


class Payoffs(NamedTuple):
    """A lone bet. A round without one has the payoff 0."""

    steps: I32  # from each payoff to the next
    chance_below: I32  # of the payoffs before each, out of CERTAIN
    stake: int
    most: int  # of a stake
    limit: int

    @classmethod
    def of(cls, values: I32, chances: F64, stake: int, rules: Rules) -> "Payoffs":
        below = np.rint((np.cumsum(chances) - chances) * CERTAIN).astype(np.int32)
        steps = np.diff(values, prepend=0).astype(np.int32)
        return cls(steps, below, stake, stake_bounds(rules)[1], rules.table.limit or MAX_POINTS)


class SampledWorker(BankrollWorker):
    """It deals no cards, and draws each round's payoff from their known chances."""

    def __init__(self, bankroll: Bankroll, seed: int, payoffs: Payoffs) -> None:
        super().__init__(bankroll, seed)
        self.ledger = new_ledger([bankroll.seating], bankroll.accounts)
        self.payoffs, self.rows = payoffs, aligned(np.int32, 3, LANES)
        self.stream = aligned(np.uint64, 1, STATE_WORDS)
        self.words, self.dealer = aligned(np.uint64, SCRATCH_WORDS), aligned(np.uint8, LANES)

    def _play(self, watch: Watch, chunk: int) -> None:
        seed_streams(self.stream, self.seed, chunk, Purpose.COINS)
        working = self.stream[0], self.words, self.rows, self.dealer
        _sample_rounds(watch, self.ledger, self.payoffs, *working)


class SeatedWorker(BankrollWorker):
    def __init__(self, bankroll: Bankroll, seed: int) -> None:
        super().__init__(bankroll, seed)
        seating, plan = _staked_plan(bankroll)
        accounts = bankroll.accounts
        charts = [bankroll.chart if at == bankroll.seat else None for at in range(len(accounts))]
        ledger = new_ledger([seating], accounts, new_charted(make_charts([seating], charts)))
        rows, carrying = new_rows(len(plan.slots.seat)), new_carrying([seating], plan)
        self.sitting, self._asks = Sitting(plan, rows, carrying, ledger), bool(seating.functions)
        self.asker = hooked_asker([seating], self.sitting, int(bankroll.marks[-1]))

    def deal(self, chunk: Chunk) -> Histories:
        histories, ledger = super().deal(chunk), self.sitting.ledger
        if not self._asks:
            return histories
        bets = np.array([ledger.net, ledger.staked, ledger.net_squared])
        return histories._replace(bets=bets[:, :, : chunk.size])

    def _play(self, watch: Watch, chunk: int) -> None:
        seed_carrying(self.sitting.carrying, self.seed, chunk)
        _deal_rounds(watch, self.sitting)
        self.asker.raise_failure()


def _staked_plan(bankroll: Bankroll) -> tuple[Seating, Plan]:
    """A dealer's bankroll scales and cuts every bet, and a player's his own."""
    seating, sized = bankroll.seating, [each.sized for each in bankroll.accounts]
    if len(seating.players) > 1 and any(len(slot.columns) > 1 for _, slot in seating.slots):
        seating = replace(seating, short_of_chips=True)  # a missing bet frees its column
    plan = make_plan([seating], Outcomes(seating.rules))
    places = plan.slots.seat + 1 if bankroll.seat else 0 * plan.slots.seat
    payer = np.where(np.take(sized, places), places, NO_PAYER).astype(np.uint8)
    # Any bet can be cut to nothing, which leaves its column vacant.
    vacant = np.arange(seating.rules.table.columns) < plan.slots.last_column.max()
    return seating, plan._replace(
        slots=plan.slots._replace(payer=payer, limit=bankroll.limit),
        player=plan.player._replace(plays_vacant=vacant & (seating.rules.table.vacant == "played")),
    )


@kernel
def _sample_rounds(
    watch: Watch, ledger: Ledger, payoffs: Payoffs, stream: U64, words: U64, rows: I32, dealer: U8
) -> None:
    coin, stake, payoff, net = rows[0], rows[1], rows[2], ledger.round_net[watch.seat]
    played, playing = 0, True
    open_ledger(ledger)
    start_watching(watch, ledger)
    for mark, rounds in enumerate(watch.marks):
        while played < rounds and playing:
            size_stakes(ledger, dealer)
            toss_whole_coins(coin, stream, words)
            _sample_bets(stake, payoff, coin, payoffs, ledger, watch.seat)
            _find_nets(net, stake, payoff, 1.0 if watch.seat else -1.0)
            enter_nets(ledger, dealer)
            played, playing = played + 1, follow(watch, ledger)
        note_money(watch, ledger, mark)


@compiled
def _find_nets(net: F64, stake: I32, payoff: I32, sign: float) -> None:
    for lane in range(LANES):
        net[lane] = sign * np.float64(stake[lane]) * np.float64(payoff[lane])


@compiled
def _sample_bets(
    stake: I32, payoff: I32, coin: I32, payoffs: Payoffs, ledger: Ledger, seat: int
) -> None:
    usual, least = np.int32(payoffs.stake), np.int32(ledger.least_stake)
    multiple, left = ledger.purses.multiple[seat], ledger.purses.left[seat]
    for lane in range(LANES):
        wished = scaled(usual, multiple[lane], least, payoffs.most)
        stake[lane] = min(wished, left[lane], np.int32(payoffs.limit))
    fill(payoff, 0)
    for at in range(len(payoffs.steps)):
        rise, below = payoffs.steps[at], payoffs.chance_below[at]
        for lane in range(LANES):
            payoff[lane] += pick(coin[lane] >= below, rise, np.int32(0))


@kernel
def _deal_rounds(watch: Watch, sitting: Sitting) -> None:
    played, playing, ledger = 0, True, sitting.ledger
    sit_down(sitting)
    start_watching(watch, ledger)
    for mark, rounds in enumerate(watch.marks):
        while played < rounds and playing and not sitting.rows.given.hook[FAILED]:
            step(sitting, played, watch.marks[-1], LANES)
            played, playing = played + 1, follow(watch, ledger)
        note_money(watch, ledger, mark)
