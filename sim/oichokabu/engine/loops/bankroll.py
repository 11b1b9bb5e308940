"""One thread's bankrolls, played at a table or against a lone bet's known payoffs."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from oichokabu.engine.chunks import TABLE_ROUNDS, Chunk
from oichokabu.engine.compile.jit import compiled, kernel
from oichokabu.engine.job import Job
from oichokabu.engine.kernel.betting import scaled
from oichokabu.engine.kernel.hook import FAILED
from oichokabu.engine.kernel.ledger import (
    Account,
    Ledger,
    enter_nets,
    new_ledger,
    open_ledger,
    seat_accounts,
)
from oichokabu.engine.kernel.plan import Plan, make_plan
from oichokabu.engine.kernel.rows import new_rows
from oichokabu.engine.kernel.sizing import size_stakes
from oichokabu.engine.kernel.slots import NO_PAYER
from oichokabu.engine.kernel.stake_charts import make_charts, new_charted
from oichokabu.engine.lanes import F64, I32, I64, LANES, U8, U64, aligned, fill, pick
from oichokabu.engine.loops.bankroll_rounds import Notes, Rounds, new_notes, note_round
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
from oichokabu.engine.loops.passing import (
    STAYS,
    Passing,
    find_reasons,
    new_passing,
    pass_deals,
    start_terms,
)
from oichokabu.engine.loops.step import Sitting, hooked_asker, sit_down, step
from oichokabu.engine.random.streams import (
    SCRATCH_WORDS,
    STATE_WORDS,
    Purpose,
    draw_below,
    seed_streams,
    toss_whole_coins,
)
from oichokabu.game.round import CERTAIN
from oichokabu.game.rulebook import changed
from oichokabu.game.rules import MAX_POINTS, Rules
from oichokabu.game.table import stake_bounds
from oichokabu.strategy.outcomes import Outcomes
from oichokabu.strategy.seating import Seating
from oichokabu.strategy.stake_chart import StakeChart


class Histories(NamedTuple):
    money: F64  # [mark, bankroll]
    drawdown: F64
    # Where functions play and nobody moves: [net, stakes or squared nets, place, bankroll].
    bets: F64 | None = None
    by_place: F64 | None = None  # as `Notes` has them, if they were asked for
    rounds: Rounds | None = None


class Bankroll(NamedTuple):
    """Whose money is watched, on what terms, and after which rounds it is noted.

    `seatings` has one for each seat that can deal, and if there is only one, seat 0 does. By
    default he never runs out of money.
    """

    seatings: Sequence[Seating]
    rules: Rules
    seat: int
    account: Account = Account(2.0**52, sized=True)
    marks: I64 = np.array([TABLE_ROUNDS])
    chart: StakeChart | None = None
    worths: Mapping[int, F64] = {}  # that it grades his bets by, for each place
    sums_by_place: bool = False
    keeps_rounds: bool = False

    @classmethod
    def at(cls, seatings: Sequence[Seating], seat: int) -> "Bankroll":
        return cls([_with_any_stakes(each) for each in seatings], seatings[0].rules, seat)

    @property
    def accounts(self) -> list[Account]:
        others = enumerate(seat_accounts(self.seatings))
        return [self.account if seat == self.seat else each for seat, each in others]

    @property
    def rotates(self) -> bool:
        return len(self.seatings) > 1

    @property
    def places(self) -> list[int]:
        """His in each seating."""
        seats = len(self.seatings[0].players) + 1
        return [(self.seat - dealer) % seats for dealer in range(len(self.seatings))]

    @property
    def by_place(self) -> dict[int, Seating]:
        """The seatings by his place in them, from the dealer's on."""
        return dict(sorted(zip(self.places, self.seatings, strict=True)))

    @property
    def betting(self) -> dict[int, Seating]:
        return {place: each for place, each in self.by_place.items() if place}

    @property
    def usual_stakes(self) -> int:
        """The most that he stakes in a round before any is scaled or cut, or faces if he deals."""
        if betting := self.betting:
            return max(each.usual_stakes(place - 1) for place, each in betting.items())
        return max(sum(bet.stake for bet in book) for book in self.seatings[0].books)

    def job(self, seed: int) -> Job[Histories]:
        """It deals the cards."""
        plan = _staked_plan(self, make_plan(self.seatings, Outcomes(self.rules)))
        return Job("bankroll", partial(SeatedWorker, self, seed, plan))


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
        self.ledger = new_ledger(bankroll.seatings, bankroll.accounts)
        self.payoffs, self.rows = payoffs, aligned(np.int32, 3, LANES)
        self.stream = aligned(np.uint64, 1, STATE_WORDS)
        self.words, self.dealer = aligned(np.uint64, SCRATCH_WORDS), aligned(np.uint8, LANES)

    def _play(self, watch: Watch, chunk: int) -> None:
        seed_streams(self.stream, self.seed, chunk, Purpose.COINS)
        working = self.stream[0], self.words, self.rows, self.dealer
        _sample_rounds(watch, self.ledger, self.payoffs, *working)


class SeatedWorker(BankrollWorker):
    """If the deal passes, any seat is as likely as another to have it first."""

    def __init__(self, bankroll: Bankroll, seed: int, plan: Plan) -> None:
        super().__init__(bankroll, seed)
        self._bankroll, accounts, length = bankroll, bankroll.accounts, int(bankroll.marks[-1])
        outcomes, seatings = Outcomes(bankroll.rules), bankroll.seatings
        charts = [bankroll.chart if at == bankroll.seat else None for at in range(len(accounts))]
        ledger = new_ledger(
            seatings, accounts, new_charted(make_charts(seatings, charts, bankroll.worths))
        )
        rows, carrying = new_rows(len(plan.slots.seat)), new_carrying(seatings, plan)
        self.sitting = Sitting(plan, rows, carrying, ledger)
        self.asker = hooked_asker(seatings, self.sitting, length)
        self._passing = new_passing(bankroll.rules, outcomes.dealer)
        self._stream = aligned(np.uint64, 1, STATE_WORDS)
        self._words = aligned(np.uint64, SCRATCH_WORDS)
        self._notes = new_notes(
            bankroll.rules, len(accounts) * bankroll.sums_by_place, length * bankroll.keeps_rounds
        )

    def deal(self, chunk: Chunk) -> Histories:
        histories, ledger, size = super().deal(chunk), self.sitting.ledger, chunk.size
        if ledger.looks_back and not ledger.rotates:
            bets = np.array([ledger.net, ledger.staked, ledger.net_squared])
            histories = histories._replace(bets=bets[..., :size])
        if self._bankroll.sums_by_place:
            histories = histories._replace(by_place=self._notes.by_place[..., :size].copy())
        if self._bankroll.keeps_rounds:
            kept = Rounds._make(each[:, :size].copy() for each in self._notes.rounds)
            histories = histories._replace(rounds=kept)
        return histories

    def _play(self, watch: Watch, chunk: int) -> None:
        seed_carrying(self.sitting.carrying, self.seed, chunk)
        seed_streams(self._stream, self.seed, chunk, Purpose.FIRST_DEALER)
        self._notes.by_place.fill(0)
        _deal_rounds(watch, self.sitting, self._passing, self._notes, self._stream[0], self._words)
        self.asker.raise_failure()


def _with_any_stakes(seating: Seating) -> Seating:
    """As if no limit shut a bet out. And one with no money frees its column for a later seat."""
    rules = seating.rules
    frees = len(seating.players) > 1 and any(len(slot.columns) > 1 for _, slot in seating.slots)
    if not (frees or rules.table.limit):
        return seating
    return replace(seating, rules=changed(rules, {"table.limit": 0}), short_of_chips=frees)


def _staked_plan(bankroll: Bankroll, plan: Plan) -> Plan:
    """A bankroll that always deals scales and cuts every bet, and any other only its own."""
    table, sized = bankroll.rules.table, [each.sized for each in bankroll.accounts]
    places = plan.slots.seat + 1 if bankroll.betting else 0 * plan.slots.seat
    seats = (places + np.arange(len(bankroll.seatings))) % len(sized)
    payer = np.where(np.take(sized, seats), places, NO_PAYER).astype(np.uint8)
    # Any bet can be cut to nothing, which leaves its column vacant.
    vacant = np.arange(table.columns) < plan.slots.last_column.max()
    can_be_empty = plan.slots.can_be_empty or bankroll.chart is not None
    return plan._replace(
        slots=plan.slots._replace(payer=payer, limit=table.limit, can_be_empty=can_be_empty),
        player=plan.player._replace(plays_vacant=vacant & (table.vacant == "played")),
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
def _deal_rounds(
    watch: Watch, sitting: Sitting, passing: Passing, notes: Notes, stream: U64, words: U64
) -> None:
    (plan, rows, _, ledger), played, playing = sitting, 0, True
    sit_down(sitting)
    start_watching(watch, ledger)
    if ledger.rotates:
        start_terms(passing)
        draw_below(rows.given.dealer, stream, len(ledger.net), words)
    for mark, rounds in enumerate(watch.marks):
        while played < rounds and playing and not rows.given.hook[FAILED]:
            step(sitting, played, watch.marks[-1], LANES)
            if notes.wanted:
                note_round(notes, ledger, plan, rows, watch.seat, played)
            if ledger.rotates:
                if passing.after != 1:  # otherwise it passes, and no reason is needed
                    find_reasons(passing, rows, ledger.round_net[0], STAYS)
                pass_deals(passing, rows.given.dealer, len(ledger.net))
            played, playing = played + 1, follow(watch, ledger)
        note_money(watch, ledger, mark)
