"""What a lane keeps from round to round, apart from its deck. Money is in hundredths.

A place is 0 for the dealer, 1 for the first bettor, and so on. The dealer's seat is
`Given.dealer`, and the others follow it round. Floats hold money exactly up to 90 trillion points.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy import float64, int32, uint8, uint16

from oichokabu.engine.compile.jit import apart, compiled, scalar, spliced
from oichokabu.engine.kernel.hook import ROUND_OVER, ask
from oichokabu.engine.kernel.plan import Plan
from oichokabu.engine.kernel.rows import Played, Rows
from oichokabu.engine.kernel.stake_charts import Charted, find_places, new_charted
from oichokabu.engine.lanes import (
    F64,
    I32,
    I64,
    LANES,
    U8,
    U16,
    Flags,
    aligned,
    any_of,
    choose,
    fill,
    holds,
    pick,
)
from oichokabu.game.hands import HUNDREDTHS
from oichokabu.game.rules import MAX_POINTS
from oichokabu.game.table import stake_bounds
from oichokabu.game.views import PREVIOUS_KEYS, RESULTS
from oichokabu.strategy.agents import multiple_per_money, staking_of
from oichokabu.strategy.outcomes import PAIR_COUNT, Outcomes
from oichokabu.strategy.seating import Seating

_RESULT_COUNT = len(RESULTS)


class Purses(NamedTuple):
    """What each place stakes out of in this round. Only a slot's `payer` is looked at."""

    multiple: F64  # [place]: of its stakes
    left: I32  # [place]: whole points
    charted: Charted
    scales: bool  # whether any multiple can be other than 1


class Account(NamedTuple):
    """The terms on which one seat keeps its money."""

    start: float = 0.0
    sized: bool = False  # whether its money sets or cuts any stake
    bounded: bool = False  # whether it can stake no more than it has
    doubles: bool = False
    multiple_per_money: float = 0.0  # 0 unless it stakes a fraction
    goal: float = math.inf
    # With a plan, he stakes no more than a `win` on each point needs to reach the goal, and no
    # more than one of so many `parts` of what he has.
    win: float = 0.0
    parts: float = 1.0


class Accounts(NamedTuple):
    """The same, each as a row by seat."""

    start: F64
    sized: Flags
    bounded: Flags
    doubles: Flags
    multiple_per_money: F64
    goal: F64
    win: F64
    parts: F64


class Ledger(NamedTuple):
    rotates: bool  # whether the deal passes. Otherwise each seat keeps the place of its number
    looks_back: bool
    least_stake: int
    scored: Flags  # [seat]: whose money is kept
    accounts: Accounts
    purses: Purses
    playing: I32  # 0 once a match or a bankroll has ended, and its seats stake no more
    # Of those that are scored:
    round_net: F64  # [place]; of every place, if it rotates
    staked: F64  # [place]: in points, over all rounds so far, if it rotates or looks back
    net: F64  # [seat]: over all rounds so far
    doubled: F64  # [seat]
    # If it looks back:
    players_net: F64  # of the last round
    net_squared: F64  # [seat]: summed over the rounds so far
    latest: U16  # 0 at the start, and then 1 + the dealer's value * 3 + his result
    before: U16  # the same of the round before that
    # Working rows:
    multiple: F64
    left: I32
    gain: F64  # if it rotates, it is left as seat 0's in this round
    place: U8


def new_purses(places: int, charted: Charted | None = None) -> Purses:
    rows = aligned(np.float64, places, LANES), aligned(np.int32, places, LANES)
    return Purses(*rows, charted or new_charted(), scales=True)


def seat_accounts(seatings: Sequence[Seating], chips: int = 0) -> list[Account]:
    """As the seats' stakings have them. `chips` are the points that each starts with, if any."""
    return [
        Account(
            start=float(chips * HUNDREDTHS),
            sized=bool(chips) or staking.doubles or staking.charted,
            bounded=bool(chips),
            doubles=staking.doubles,
            multiple_per_money=multiple_per_money(seatings, seat),
        )
        for seat in range(len(seatings[0].players) + 1)
        for staking in [staking_of(seatings, seat)]
    ]


def new_ledger(
    seatings: Sequence[Seating],
    accounts: Sequence[Account],
    charted: Charted | None = None,
    *,
    looks_back: bool = False,
    scores_all: bool = False,
) -> Ledger:
    """`seatings` has one for each seat that can deal."""
    seats, rotates = len(accounts), len(seatings) > 1
    asked, purses = any(each.functions for each in seatings), new_purses(seats, charted)
    by_leader = bool((purses.charted.charts.shape[:, 2] > 1).any())
    by_seat = Accounts._make(map(np.array, zip(*accounts, strict=True)))
    moving = by_seat.doubles.any() or by_seat.multiple_per_money.any()
    purses = purses._replace(scales=bool(moving or len(purses.charted.charts.choices)))
    round_net, staked, net, doubled, net_squared = aligned(np.float64, 5, seats, LANES)
    return Ledger(
        rotates=rotates,
        looks_back=looks_back or asked,
        least_stake=stake_bounds(seatings[0].rules)[0],
        scored=by_seat.sized | (scores_all or asked or by_leader),
        accounts=by_seat,
        purses=purses,
        playing=aligned(np.int32, LANES),
        round_net=round_net,
        staked=staked,
        net=net,
        doubled=doubled,
        players_net=aligned(np.float64, LANES),
        net_squared=net_squared,
        latest=aligned(np.uint16, LANES),
        before=aligned(np.uint16, LANES),
        multiple=aligned(np.float64, LANES),
        left=aligned(np.int32, LANES),
        gain=aligned(np.float64, LANES),
        place=aligned(np.uint8, LANES),
    )


@compiled
def open_ledger(ledger: Ledger) -> None:
    fill(ledger.latest, 0)
    fill(ledger.playing, 1)
    for seat in range(len(ledger.net)):
        fill(ledger.net[seat], 0.0)
        fill(ledger.staked[seat], 0.0)
        fill(ledger.doubled[seat], 1.0)
        fill(ledger.purses.multiple[seat], 1.0)
        fill(ledger.net_squared[seat], 0.0)


@spliced
def remember(ledger: Ledger, plan: Plan, rows: Rows) -> None:
    """Enter a round that has been settled."""
    if any_of(ledger.scored):
        if _follows_one_seat(ledger):
            _add_up_first_seat(ledger, plan.slots.seat, rows)
        else:
            _add_up(ledger, plan.slots.seat, rows)
        enter_nets(ledger, rows.given.dealer)
    if ledger.looks_back:
        sum_round(ledger.players_net, rows)
        _note_dealer(ledger, plan.showdown.dealer_value, rows.played)
    ask(rows.given.hook, ROUND_OVER, len(plan.positions.field), 0)


@compiled
def _follows_one_seat(ledger: Ledger) -> bool:
    return ledger.rotates and not any_of(ledger.scored[1:])


@apart
def _add_up_first_seat(ledger: Ledger, seat_of_slot: U8, rows: Rows) -> None:
    """Its `gain` and the dealer's `round_net`, which is all that a bankroll in turns needs."""
    given, played, scratch = rows
    gain, dealers, place, player = ledger.gain, ledger.round_net[0], ledger.place, scratch.place
    find_places(place, 0, given.dealer, len(ledger.net))
    fill(gain, 0.0)
    fill(dealers, 0.0)
    for slot in range(len(given.stake)):
        choose(player, seat_of_slot[slot], given.dealer)
        _add_own_bets(gain, dealers, given.stake[slot], played.payoff[slot], player, place)


@compiled
def _add_own_bets(gain: F64, dealers: F64, stake: I32, payoff: I32, player: U8, place: U8) -> None:
    for lane in range(LANES):
        his, deals = place[lane] == uint8(player[lane] + uint8(1)), place[lane] == uint8(0)
        net = float64(stake[lane]) * float64(payoff[lane])
        gain[lane] += net * float64(int32(int32(his) - int32(deals)))
        dealers[lane] -= net


@apart
def _add_up(ledger: Ledger, seat_of_slot: U8, rows: Rows) -> None:
    """Each place's `round_net`."""
    given, played, _ = rows
    seats, net, player = len(ledger.net), ledger.round_net, ledger.place
    for place in range(seats):
        if ledger.scored[place] or ledger.rotates:
            fill(net[place], 0.0)
    for slot in range(len(given.stake)):
        if given.idle[slot]:
            continue
        stake, payoff, players = given.stake[slot], played.payoff[slot], seat_of_slot[slot]
        if ledger.rotates or ledger.looks_back:
            choose(player, players, given.dealer)
            for place in range(1, seats):
                if holds(players, place - 1):
                    _add_bets(
                        net[0], net[place], ledger.staked[place], stake, payoff, player, place - 1
                    )
            continue
        if ledger.scored[0]:
            _add_nets(net[0], stake, payoff, -1.0)
        if ledger.scored[players[0] + 1]:
            _add_nets(net[players[0] + 1], stake, payoff, 1.0)


@compiled
def _add_nets(net: F64, stake: I32, payoff: I32, sign: float) -> None:
    for lane in range(LANES):
        net[lane] += sign * float64(stake[lane]) * float64(payoff[lane])


@apart
def enter_nets(ledger: Ledger, dealer: U8) -> None:
    """From each place's `round_net` to its seat. If the deal passes, a martingale waits for it."""
    seats, place, accounts = len(ledger.net), ledger.place, ledger.accounts
    for seat in range(seats - 1, -1, -1):
        if not ledger.scored[seat]:
            continue
        net = ledger.gain if ledger.rotates else ledger.round_net[seat]
        so_far, doubled = ledger.net[seat], ledger.doubled[seat]
        if ledger.rotates and not _follows_one_seat(ledger):
            find_places(place, seat, dealer, seats)
            if not (accounts.sized[seat] or ledger.looks_back):
                _add_from_place(so_far, ledger.round_net, place)
                continue
            fill(net, 0.0)
            _add_from_place(net, ledger.round_net, place)
        # A bankroll that has stopped still deals in its turn, and that must not count.
        for lane in range(LANES if ledger.rotates else 0):
            net[lane] *= ledger.playing[lane]
        for lane in range(LANES):
            so_far[lane] += net[lane]
        for lane in range(LANES if ledger.looks_back else 0):
            ledger.net_squared[seat, lane] += net[lane] * net[lane]
        for lane in range(LANES if accounts.doubles[seat] else 0):
            waits = ledger.rotates & (place[lane] == uint8(0))
            doubled[lane] = _doubled_after(doubled[lane], pick(waits, 0.0, net[lane]))


@scalar
def _add_from_place(net: F64, round_net: F64, place: U8) -> None:
    for lane in range(LANES):
        net[lane] += round_net[place[lane], lane]


@compiled
def _doubled_after(multiple: float, gain: float) -> float:
    """A martingale's."""
    return pick(gain > 0, 1.0, pick(gain < 0, min(2 * multiple, float64(MAX_POINTS)), multiple))


@compiled
def _add_bets(
    dealer_net: F64, net: F64, staked: F64, stake: I32, payoff: I32, player: U8, wanted: int
) -> None:
    for lane in range(LANES):
        own = float64(pick(player[lane] == uint8(wanted), stake[lane], int32(0)))
        staked[lane] += own
        net[lane] += own * payoff[lane]
        dealer_net[lane] -= own * payoff[lane]


@apart
def sum_round(net: F64, rows: Rows) -> None:
    """The players' net. Floats hold it exactly, and its square passes 64 bits."""
    stakes, payoffs, slots = rows.given.stake, rows.played.payoff, len(rows.played.payoff)
    for lane in range(LANES):
        net[lane] = float64(stakes[0, lane]) * float64(payoffs[0, lane])
    for slot in range(1, slots):
        stake, payoff = stakes[slot], payoffs[slot]
        for lane in range(0 if rows.given.idle[slot] else LANES):
            net[lane] += float64(stake[lane]) * float64(payoff[lane])


@compiled
def _note_dealer(ledger: Ledger, dealer_value: U8, played: Played) -> None:
    before, latest, players_net = ledger.before, ledger.latest, ledger.players_net
    for lane in range(LANES):
        hand = uint16(played.dealer_third[lane] * PAIR_COUNT + played.dealer_pair[lane])
        result = int(players_net[lane] >= 0) + int(players_net[lane] > 0)
        before[lane] = latest[lane]
        latest[lane] = 1 + dealer_value[hand] * _RESULT_COUNT + result


def previous_codes(outcomes: Outcomes) -> dict[str, I64]:
    """What each number of `Ledger.latest` says, with -1 for a table's first round."""
    names = [None, *outcomes.rules.special]
    rows = [
        (result, names.index(value.special), value.total)
        for value in outcomes.dealer.values
        for result in range(len(RESULTS))
    ]
    return dict(zip(PREVIOUS_KEYS, np.array([(-1, -1, -1), *rows]).T, strict=True))
