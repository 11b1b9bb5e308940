"""What each choice at a dealt table was worth, over all the cards that it could have met.

Unseen cards are alike, so the other hands can be held as they fell while a bet's third card and
the dealer's last two run over all that are left. That is far less noisy than dealing each choice,
and one deal serves every seat.
"""

from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy import uint8, uint64
from numpy.typing import NDArray

from oichokabu.engine.chunks import Chunk
from oichokabu.engine.compile.jit import bound, kernel, spliced
from oichokabu.engine.job import Job
from oichokabu.engine.lanes import F64, I32, I64, U8, Flags
from oichokabu.engine.runner import Runner
from oichokabu.game.cards import COPIES
from oichokabu.game.hands import HUNDREDTHS
from oichokabu.game.round import TIE
from oichokabu.strategy.outcomes import PAIR_COUNT, RANKS
from oichokabu.strategy.seating import Seating

# What is added up for each view. All but the count are in points, and `SQUARES` is of the
# difference between the choices.
COUNT, STAKE, STAND, DRAW, SQUARES = range(5)

# `decider` is the bet that chose this one's third card. `view` is the dealer's, less that card.
_BET = np.dtype(
    [
        *((name, np.uint8) for name in ("seat", "column", "pair", "third", "decider", "view")),
        ("stake", np.float64),
    ],
    align=True,
)
Bets = NDArray[Any]
# Rows by the third card: the dealer's gain and chance, as in his table.
_GAIN, _CHANCE = range(2)
_THIRDS = RANKS + 1


class Counterfactuals(NamedTuple):
    """A seat's values take in what his choice does to his other bets, and the dealer's all bets."""

    choices: F64  # [seat, open card, pair, sum]
    decided: F64  # [seat, the seat who chose for it]: stakes
    # These two are empty unless they are asked for.
    bets: F64  # [open card, pair, sum]: as they were played, under `STAND`
    dealers: F64  # [(open second card, field card), third card, pair, sum], to the player


class _Table(NamedTuple):
    seat: U8  # [slot]
    wanted: Flags  # [seat, open card, pair]
    dealer: F64  # [his pair, seat, (open second card, field card), gain or chance, third card]
    face_up: U8  # the positions of the burnt and field cards
    value: U8  # [pair, third card]
    joined: U8  # this and the next as `AmongBets` has them
    payoffs: I32
    per_bettor: bool
    per_hand: bool
    near_tie: float


class _Dealt(NamedTuple):
    cards: U8
    column: U8
    stake: I32
    pair: U8
    third: U8
    dealer_pair: U8


def counterfactual_job(
    seating: Seating, seed: int, wanted: Flags, *, everything: bool = False
) -> Job[Counterfactuals]:
    """For uniform decks, and a dealer's table that ignores the other field cards.

    `wanted` is the players' views to be weighed, whatever the rules' limits say.
    """
    runner = Runner(seating, seed)
    outcomes, positions = runner.cells.outcomes, runner.plan.positions
    dealers = [seating.dealer.facing(seat) for seat in range(len(seating.players))]
    tables = [
        np.broadcast_to(table, (1, *seating.dealer.space.shape[1:]))
        for each in dealers
        for table in (0.0 if each.gains is None else each.gains, each.chances)
    ]
    by_seat = np.reshape(tables, (len(dealers), 2, -1, RANKS + 1, PAIR_COUNT))
    table = _Table(
        runner.plan.slots.seat[:, 0].copy(),
        np.ascontiguousarray(wanted),
        np.ascontiguousarray(by_seat.transpose(4, 0, 2, 1, 3)),
        np.array([*range(positions.burnt), *positions.field], np.uint8),
        outcomes.player.of_hand.reshape(-1, PAIR_COUNT).T.copy(),
        *outcomes.among_bets,
        runner.plan.player.per_bettor,
        runner.plan.dealer.per_hand,
        seating.dealer.near_tie,
    )
    return Job("hindsight", partial(_Worker, runner, table, everything))


class _Worker:
    def __init__(self, runner: Runner, table: _Table, everything: bool) -> None:
        self._worker, self._table = runner.worker(every_card=True), table
        self._everything = everything

    def load(self) -> None:
        self.deal(Chunk(0, 0, 1))

    def deal(self, chunk: Chunk) -> Counterfactuals:
        table, sums = self._table, (SQUARES + 1) * self._everything
        found = Counterfactuals(
            np.zeros((*table.wanted.shape, SQUARES + 1)),
            np.zeros((len(table.wanted),) * 2),
            np.zeros((*table.wanted.shape[1:], sums)),
            np.zeros((table.dealer.shape[2], RANKS + 1, PAIR_COUNT, sums)),
        )
        given, played, _ = self._worker.rows
        dealt = _Dealt(
            given.cards, given.column, given.stake, played.pair, played.third, played.dealer_pair
        )
        room = np.zeros(len(table.seat), _BET), np.zeros(_THIRDS, np.int64), np.zeros((2, _THIRDS))
        look_back = bound(_look_back, found, table, dealt, *room)
        for rounds in self._worker.replay(chunk):
            look_back(len(rounds))
        return found


@kernel
def _look_back(
    found: Counterfactuals,
    table: _Table,
    dealt: _Dealt,
    bets: Bets,
    stock: I64,
    facing: F64,
    lanes: int,
) -> None:
    for lane in range(uint64(lanes)):
        count, dealer = _gather(bets, table, dealt, lane), dealt.dealer_pair[lane]
        counted, shown = False, uint64(dealer // RANKS * (table.wanted.shape[1] > 1))
        for at in range(count):
            bet = bets[at]
            found.decided[bet["seat"], bets[bet["decider"]]["seat"]] += bet["stake"]
            if bet["decider"] == at and table.wanted[bet["seat"], shown, bet["pair"]]:
                if not counted:
                    counted = True
                    _count_stock(stock, bets, count, table, dealt, lane)
                sums = found.choices[bet["seat"], shown, bet["pair"]]
                _weigh_choice(sums, facing, table, bets, count, at, dealer, stock)
        if found.bets.size:
            _count_stock(stock, bets, count, table, dealt, lane)
            _weigh_showdown(found.bets[shown], found.dealers, table, bets, count, dealer, stock)


@spliced
def _gather(bets: Bets, table: _Table, dealt: _Dealt, lane: int) -> uint64:
    """Copy out a lane's bets, and count them."""
    count = uint64(0)
    for slot in range(uint64(len(bets))):
        if dealt.stake[slot, lane]:
            bet, pair = bets[count], dealt.pair[slot, lane]
            bet["seat"], bet["column"] = table.seat[slot], dealt.column[slot, lane]
            bet["stake"], bet["pair"] = dealt.stake[slot, lane], pair
            bet["view"] = pair % RANKS * RANKS * (table.dealer.shape[2] > RANKS) + pair // RANKS
            bet["decider"], bet["third"] = count, dealt.third[slot, lane]
            for earlier in range(uint64(0) if table.per_bettor else count):
                if bets[earlier]["column"] == bet["column"]:
                    bet["decider"] = bets[earlier]["decider"]
            count += uint64(1)
    return count


@spliced
def _count_stock(
    stock: I64, bets: Bets, count: uint64, table: _Table, dealt: _Dealt, lane: int
) -> None:
    """By card, all but those that bore on a bet or a choice. `stock[0]` means nothing."""
    for card in range(_THIRDS):
        stock[card] = COPIES
    for at in range(len(table.face_up)):
        stock[dealt.cards[table.face_up[at], lane] + 1] -= 1
    stock[dealt.dealer_pair[lane] // RANKS + 1] -= 1
    stock[dealt.dealer_pair[lane] % RANKS + 1] -= 1
    columns = 0
    for at in range(count):
        bet = bets[at]
        stock[bet["pair"] % RANKS + 1] -= 1 - (columns >> bet["column"] & 1)
        stock[bet["third"]] -= bet["decider"] == at
        columns |= 1 << bet["column"]


@spliced
def _weigh_choice(
    sums: F64,
    facing: F64,
    table: _Table,
    bets: Bets,
    count: uint64,
    chooser: int,
    dealer: int,
    stock: I64,
) -> None:
    own, first = bets[chooser], dealer - dealer % RANKS
    stock[own["third"]] += 1
    stock[dealer % RANKS + 1] += 1
    each, standing, change = 1 / _size(stock), 0.0, 0.0
    for second in range(RANKS):
        if stock[second + 1]:
            chance = stock[second + 1] * each
            stock[second + 1] -= 1
            stood, gained = _against(first + second, facing, table, bets, count, chooser, stock)
            standing, change = standing + chance * stood, change + chance * gained
            stock[second + 1] += 1
    stock[own["third"]] -= 1
    stock[dealer % RANKS + 1] -= 1
    _add(sums, own["stake"], standing, standing + change)


@spliced
def _against(
    dealer: int, facing: F64, table: _Table, bets: Bets, count: uint64, chooser: int, stock: I64
) -> tuple[float, float]:
    """What the bet nets by standing against this pair, and what drawing adds to its seat's net."""
    own, payoffs = bets[chooser], table.payoffs[:, dealer]
    gain, chance, staked, voided = _others(table, bets, count, dealer, chooser)
    for third in range(_THIRDS):
        facing[_GAIN, third], facing[_CHANCE, third] = gain, chance
    for at in range(count):
        if bets[at]["decider"] == chooser:
            policy = table.dealer[dealer, bets[at]["seat"], bets[at]["view"]]
            for third in range(_THIRDS):
                facing[_GAIN, third] += bets[at]["stake"] * policy[_GAIN, third]
                facing[_CHANCE, third] += bets[at]["stake"] * policy[_CHANCE, third]
    left, standing, change = _size(stock), 0.0, 0.0
    each, each_after = 1 / left, 1 / max(left - 1, 1)
    for at in range(count):
        bet = bets[at]
        if bet["seat"] == own["seat"]:
            policy, net = table.dealer[dealer, bet["seat"], bet["view"], _CHANCE], 0.0
            for third in range(uint64(_THIRDS)):
                held = third if at == chooser else uint64(bet["third"])
                chance = policy[held]
                if not table.per_hand:
                    chance = _together(facing[_GAIN, third], facing[_CHANCE, third], staked, table)
                voids = table.joined[voided, table.value[own["pair"], third]]
                paid = payoffs[voids, table.value[bet["pair"], held]]
                if third:
                    net += stock[third] * _payoff(paid, chance, stock, paid[third], each_after)
                else:
                    stood = _payoff(paid, chance, stock, 0, each)
            change += bet["stake"] * (net * each - stood)
            standing += bet["stake"] * stood * (at == chooser)
    return standing, change


@spliced
def _weigh_showdown(
    by_pair: F64, by_view: F64, table: _Table, bets: Bets, count: uint64, dealer: int, stock: I64
) -> None:
    """The dealer's choice goes under each bet's view. If he settles `per-hand`, it is for that."""
    gain, chance, staked, voided = _others(table, bets, count, dealer, int(count))
    chance, each, stand, draw = (
        _together(gain, chance, max(staked, 1), table),
        1 / _size(stock),
        0.0,
        0.0,
    )
    for at in range(count):
        bet = bets[at]
        paid = table.payoffs[voided, dealer, table.value[bet["pair"], bet["third"]]]
        own_stand = bet["stake"] * _payoff(paid, 0.0, stock, 0, each)
        own_draw = bet["stake"] * _payoff(paid, 1.0, stock, 0, each)
        stand, draw = stand + own_stand, draw + own_draw
        if table.per_hand:
            chance = table.dealer[dealer, bet["seat"], bet["view"], _CHANCE, bet["third"]]
            _add(by_view[bet["view"], bet["third"], dealer], bet["stake"], own_stand, own_draw)
        net = own_stand + chance * (own_draw - own_stand)
        _add(by_pair[bet["pair"]], bet["stake"], net, net)
    for at in range(uint64(0) if table.per_hand else count):
        _add(by_view[bets[at]["view"], bets[at]["third"], dealer], staked, stand, draw)


@spliced
def _others(
    table: _Table, bets: Bets, count: uint64, dealer: int, chooser: int
) -> tuple[float, float, float, uint8]:
    """Gains and chances by stake, less those that one choice sets; all stakes; and the voids."""
    gain, chance, staked, voided = 0.0, 0.0, 0.0, uint8(0)
    for at in range(count):
        bet = bets[at]
        staked += bet["stake"]
        if bet["decider"] != chooser:
            policy = table.dealer[dealer, bet["seat"], bet["view"]]
            gain += bet["stake"] * policy[_GAIN, bet["third"]]
            chance += bet["stake"] * policy[_CHANCE, bet["third"]]
            voided = table.joined[voided, table.value[bet["pair"], bet["third"]]]
    return gain, chance, staked, voided


@spliced
def _together(gain: float, chance: float, staked: float, table: _Table) -> float:
    """The dealer's chance of drawing against all the bets."""
    if abs(gain) < table.near_tie * staked:
        return 0.5 + gain / (2 * table.near_tie * staked)
    return 1.0 * (gain > 0) if abs(gain) > TIE else chance / staked


@spliced
def _size(stock: I64) -> int:
    size = 0
    for card in range(1, _THIRDS):
        size += stock[card]
    return size


@spliced
def _payoff(paid: I32, chance: float, stock: I64, gone: int, each: float) -> float:
    """Of a point, if the dealer draws with this chance. `each` is the chance of one card, and
    `gone` the payoff of one that is in the stock no longer.
    """
    mean = 1.0 * paid[0]
    if chance:
        drawn = -int(gone)
        for card in range(1, _THIRDS):
            drawn += stock[card] * paid[card]
        mean += chance * (drawn * each - mean)
    return float(mean) * (1 / HUNDREDTHS)


@spliced
def _add(sums: F64, stake: float, stand: float, draw: float) -> None:
    sums[COUNT] += 1
    sums[STAKE] += stake
    sums[STAND] += stand
    sums[DRAW] += draw
    sums[SQUARES] += (draw - stand) * (draw - stand)
