"""Before a round: how far each seat's money scales its stakes, and how much it has left."""

import numpy as np
from numpy import float64, int32, uint8

from oichokabu.engine.compile.jit import apart, compiled
from oichokabu.engine.kernel.ledger import Accounts, Ledger
from oichokabu.engine.kernel.stake_charts import find_places
from oichokabu.engine.lanes import F64, I32, LANES, U8, pick
from oichokabu.game.hands import HUNDREDTHS
from oichokabu.game.rules import MAX_CHIPS

# More than any table can stake in a round, and safe in 32 bits.
_PLENTY = float(MAX_CHIPS)


@apart
def size_stakes(ledger: Ledger, dealer: U8) -> None:
    """Fill the purse of each seat's place."""
    seats, purses, place, accounts = len(ledger.net), ledger.purses, ledger.place, ledger.accounts
    # A purse that changes hands must not keep the multiple of the seat that had it.
    resets = ledger.rotates and purses.scales
    for seat in range(seats):
        if not accounts.sized[seat]:
            continue
        multiple = ledger.multiple if ledger.rotates else purses.multiple[seat]
        left = ledger.left if ledger.rotates else purses.left[seat]
        net, start = ledger.net[seat], accounts.start[seat]
        per_money = accounts.multiple_per_money[seat]
        if per_money or accounts.doubles[seat] or resets:
            _find_multiples(multiple, start, per_money, net, ledger.doubled[seat])
        _find_what_is_left(left, accounts, seat, net, ledger.playing, ledger.least_stake)
        if ledger.rotates:
            find_places(place, seat, dealer, seats)
            for at in range(1, seats):
                _put_left(purses.left[at], left, place, at)
                if resets:
                    _put_multiples(purses.multiple[at], multiple, place, at)


@compiled
def _put_left(left: I32, own: I32, place: U8, wanted: int) -> None:
    for lane in range(LANES):
        left[lane] += pick(place[lane] == uint8(wanted), int32(own[lane] - left[lane]), int32(0))


@compiled
def _put_multiples(multiple: F64, own: F64, place: U8, wanted: int) -> None:
    for lane in range(LANES):
        there = place[lane] == uint8(wanted)
        multiple[lane] = multiple[lane] * (not there) + own[lane] * there


@compiled
def _find_multiples(multiple: F64, start: float, per_money: float, net: F64, doubled: F64) -> None:
    for lane in range(LANES):
        multiple[lane] = pick(per_money, max(start + net[lane], 0.0) * per_money, doubled[lane])


@compiled
def _find_what_is_left(
    left: I32, accounts: Accounts, seat: int, net: F64, playing: I32, least: int
) -> None:
    start, floor = accounts.start[seat], pick(accounts.bounded[seat], 0.0, _PLENTY)
    for lane in range(LANES):
        points = (start + net[lane]) / HUNDREDTHS
        points = pick(points > floor, points, floor)
        left[lane] = np.multiply(int32(pick(points < _PLENTY, points, _PLENTY)), playing[lane])
    goal, win, part = accounts.goal[seat], accounts.win[seat], accounts.parts[seat] * HUNDREDTHS
    for lane in range(LANES if win else 0):
        money = start + net[lane]
        wanted = min(min(np.ceil((goal - money) / win), _PLENTY), money / part)
        left[lane] = min(left[lane], int32(max(wanted, float64(least))))
