"""A bankroll in each lane: what it stakes, and what becomes of it. Money is in hundredths."""

from typing import NamedTuple

import numpy as np
from numpy import float64, int32

from oichokabu.engine.compile.jit import compiled
from oichokabu.engine.kernel.ledger import Purses, doubled_after
from oichokabu.engine.lanes import F64, I32, I64, LANES, aligned, fill, pick
from oichokabu.game.hands import HUNDREDTHS
from oichokabu.game.rules import MAX_POINTS

# More than any table can stake in a round, and safe in 32 bits.
_PLENTY = 1e9


class Terms(NamedTuple):
    start: float
    goal: float  # infinite if there is none
    sign: int  # of the players' net: -1 for the dealer
    multiple_per_money: float  # 0 unless a fraction is staked
    doubles: bool
    least: int = 1  # of any one stake
    most: int = MAX_POINTS
    # With a plan, he stakes no more than a `win` on each point needs to reach the goal, and no
    # more than one of so many `parts` of what he has.
    win: float = 0.0
    parts: float = 1.0


class Bankrolls(NamedTuple):
    """Floats hold whole hundredths exactly up to 90 trillion points, and cannot overflow."""

    terms: Terms
    marks: I64  # the rounds after which the money is noted; the last ends the play
    track: F64  # [mark, lane]
    money: F64
    peak: F64
    drawdown: F64  # the largest fall from a peak
    multiple: F64  # of the seats' own stakes
    left: I32  # the whole points that the round may still stake
    net: F64  # the players' in the round, of the bets that are this bankroll's


def new_bankrolls(terms: Terms, marks: I64) -> Bankrolls:
    money, peak, drawdown, multiple, net = aligned(np.float64, 5, LANES)
    track, left = aligned(np.float64, len(marks), LANES), aligned(np.int32, LANES)
    return Bankrolls(terms, marks, track, money, peak, drawdown, multiple, left, net)


@compiled
def open_bankrolls(bankrolls: Bankrolls) -> None:
    fill(bankrolls.money, bankrolls.terms.start)
    fill(bankrolls.peak, bankrolls.terms.start)
    fill(bankrolls.drawdown, 0.0)
    fill(bankrolls.multiple, 1.0)


@compiled
def size_from_bankrolls(bankrolls: Bankrolls) -> bool:
    """Set each lane's `multiple` and `left`. Gives whether any is still playing."""
    money, multiple, left, terms = (
        bankrolls.money,
        bankrolls.multiple,
        bankrolls.left,
        bankrolls.terms,
    )
    if terms.multiple_per_money:
        for lane in range(LANES):
            multiple[lane] = money[lane] * terms.multiple_per_money
    most = int32(0)
    for lane in range(LANES):
        points = min(money[lane] / HUNDREDTHS, _PLENTY)
        left[lane] = int32(pick(money[lane] < terms.goal, points, 0.0))
        most = max(most, left[lane])
    for lane in range(LANES if terms.win else 0):
        needed = min(np.ceil((terms.goal - money[lane]) / terms.win), _PLENTY)
        wanted = min(needed, money[lane] / (terms.parts * HUNDREDTHS))
        left[lane] = min(left[lane], int32(max(wanted, float64(terms.least))))
    fill(bankrolls.net, 0.0)
    return bool(most)


@compiled
def open_purse(purses: Purses, place: int, bankrolls: Bankrolls) -> None:
    multiple, left = purses.multiple[place], purses.left[place]
    for lane in range(LANES):
        multiple[lane], left[lane] = bankrolls.multiple[lane], bankrolls.left[lane]


@compiled
def add_nets(net: F64, stake: I32, payoff: I32) -> None:
    for lane in range(LANES):
        net[lane] += float64(stake[lane]) * float64(payoff[lane])


@compiled
def pay(bankrolls: Bankrolls) -> None:
    """Nobody pays more than he has."""
    money, peak, drawdown, multiple = (
        bankrolls.money,
        bankrolls.peak,
        bankrolls.drawdown,
        bankrolls.multiple,
    )
    net, sign = bankrolls.net, float64(bankrolls.terms.sign)
    for lane in range(LANES):
        after = money[lane] + sign * net[lane]
        after = pick(after > 0, after, 0.0)
        highest = pick(after > peak[lane], after, peak[lane])
        money[lane], peak[lane] = after, highest
        drawdown[lane] = pick(highest - after > drawdown[lane], highest - after, drawdown[lane])
    if bankrolls.terms.doubles:
        for lane in range(LANES):
            multiple[lane] = doubled_after(multiple[lane], sign * net[lane])


@compiled
def note_money(track: F64, money: F64) -> None:
    for lane in range(LANES):
        track[lane] = money[lane]
