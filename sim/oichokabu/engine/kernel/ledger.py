"""What a lane keeps from round to round, apart from its deck. Money is in hundredths.

A place is 0 for the dealer, 1 for the first bettor, and so on. The dealer's seat is
`Given.dealer`, and the others follow it round. Floats hold money exactly up to 90 trillion points.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy import float64, int32, uint8, uint16

from oichokabu.engine.compile.jit import compiled, spliced, stepping
from oichokabu.engine.kernel.hook import NEW_TABLES, ROUND_OVER, ask
from oichokabu.engine.kernel.plan import Plan
from oichokabu.engine.kernel.rows import Played, Rows
from oichokabu.engine.kernel.stake_charts import Charted, new_charted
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
from oichokabu.game.rules import MAX_CHIPS, MAX_POINTS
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


class Ledger(NamedTuple):
    keeps_scores: bool
    looks_back: bool
    sizes_stakes: bool
    has_chips: bool  # whether nobody can stake more than he has
    start: F64  # [seat]: its money
    doubles: Flags  # [seat]
    multiple_per_money: F64  # [seat]: 0 unless it stakes a fraction
    purses: Purses
    # If it keeps scores:
    round_net: F64  # [place]
    staked: F64  # [place]: in points, over all rounds so far
    net: F64  # [seat]: likewise
    doubled: F64  # [seat]
    # If it looks back:
    players_net: F64  # of the last round
    net_squared: F64  # [place]: summed over the rounds so far, if it keeps scores too
    before: U16  # 0 at the start, and then 1 + the dealer's value * 3 + his result


def new_purses(places: int, charted: Charted | None = None) -> Purses:
    rows = aligned(np.float64, places, LANES), aligned(np.int32, places, LANES)
    return Purses(*rows, charted or new_charted())


def new_ledger(
    seatings: Sequence[Seating], points: Sequence[int] = (), charted: Charted | None = None
) -> Ledger:
    """`points` are what the seats start with."""
    seats, is_match = len(seatings[0].players) + 1, len(seatings) > 1
    asked = any(each.functions for each in seatings)
    chips = is_match and seatings[0].short_of_chips
    stakings = [staking_of(seatings, seat) for seat in range(seats)]
    sizes = chips or any(each.progresses for each in stakings)
    round_net, staked, net, doubled, net_squared = aligned(np.float64, 5, seats, LANES)
    return Ledger(
        keeps_scores=is_match or asked or sizes,
        looks_back=asked,
        sizes_stakes=sizes,
        has_chips=chips,
        start=np.array(points or [0] * seats, np.float64) * HUNDREDTHS,
        doubles=np.array([each.doubles for each in stakings]),
        multiple_per_money=np.array([multiple_per_money(seatings, seat) for seat in range(seats)]),
        purses=new_purses(seats, charted),
        round_net=round_net,
        staked=staked,
        net=net,
        doubled=doubled,
        players_net=aligned(np.float64, LANES),
        net_squared=net_squared,
        before=aligned(np.uint16, LANES),
    )


@stepping
def open_ledger(ledger: Ledger, hook: I64) -> None:
    fill(ledger.before, 0)
    for seat in range(len(ledger.net)):
        fill(ledger.net[seat], 0.0)
        fill(ledger.staked[seat], 0.0)
        fill(ledger.doubled[seat], 1.0)
        fill(ledger.net_squared[seat], 0.0)
    ask(hook, NEW_TABLES, 0, 0)


@compiled
def size_stakes(ledger: Ledger, dealer: U8) -> None:
    seats, multiple, left = len(ledger.net), ledger.purses.multiple, ledger.purses.left
    for place in range(1, seats):
        for lane in range(LANES):
            seat = pick(
                dealer[lane] + place < seats, dealer[lane] + place, dealer[lane] + place - seats
            )
            money, per_money = (
                ledger.start[seat] + ledger.net[seat, lane],
                ledger.multiple_per_money[seat],
            )
            multiple[place, lane] = pick(per_money, money * per_money, ledger.doubled[seat, lane])
            points = pick(ledger.has_chips, max(money / HUNDREDTHS, 0.0), float64(MAX_CHIPS))
            left[place, lane] = int32(min(points, float64(MAX_CHIPS)))


@spliced
def remember(ledger: Ledger, plan: Plan, rows: Rows) -> None:
    """Enter a round that has been settled."""
    if ledger.keeps_scores:
        _add_up(ledger, plan.slots.seat, rows)
    if ledger.looks_back:
        sum_round(ledger.players_net, rows)
        _note_dealer(ledger.before, ledger.players_net, plan.showdown.dealer_value, rows.played)
    ask(rows.given.hook, ROUND_OVER, len(plan.positions.field), 0)


@compiled
def _add_up(ledger: Ledger, seat_of_slot: U8, rows: Rows) -> None:
    given, played, scratch = rows
    seats, dealer, player, seat = len(ledger.net), given.dealer, scratch.small[0], scratch.small[1]
    for place in range(seats):
        fill(ledger.round_net[place], 0.0)
    for slot in range(len(given.stake)):
        stake, payoff, players = given.stake[slot], played.payoff[slot], seat_of_slot[slot]
        choose(player, players, dealer)
        for place in range(1, seats):
            if holds(players, place - 1):
                own = ledger.round_net[place], ledger.staked[place]
                _add_bets(ledger.round_net[0], own[0], own[1], stake, payoff, player, place - 1)
    for place in range(seats):
        net = ledger.round_net[place]
        for lane in range(LANES):
            round_the_table = uint8(dealer[lane] + uint8(place))
            seat[lane] = min(round_the_table, uint8(round_the_table - uint8(seats)))
        for lane in range(LANES):
            ledger.net[seat[lane], lane] += net[lane]
        for lane in range(LANES if ledger.looks_back else 0):
            ledger.net_squared[place, lane] += net[lane] * net[lane]
        for lane in range(LANES if place and any_of(ledger.doubles) else 0):
            so_far = ledger.doubled[seat[lane], lane]
            ledger.doubled[seat[lane], lane] = doubled_after(
                so_far, net[lane] * ledger.doubles[seat[lane]]
            )


@compiled
def doubled_after(multiple: float, gain: float) -> float:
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


@compiled
def sum_round(net: F64, rows: Rows) -> None:
    """The players' net. Floats hold it exactly, and its square passes 64 bits."""
    stakes, payoffs, slots = rows.given.stake, rows.played.payoff, len(rows.played.payoff)
    for lane in range(LANES):
        net[lane] = float64(stakes[0, lane]) * float64(payoffs[0, lane])
    for slot in range(1, slots):
        stake, payoff = stakes[slot], payoffs[slot]
        for lane in range(LANES):
            net[lane] += float64(stake[lane]) * float64(payoff[lane])


@compiled
def _note_dealer(before: U16, players_net: F64, dealer_value: U8, played: Played) -> None:
    for lane in range(LANES):
        hand = uint16(played.dealer_third[lane] * PAIR_COUNT + played.dealer_pair[lane])
        result = int(players_net[lane] >= 0) + int(players_net[lane] > 0)
        before[lane] = 1 + dealer_value[hand] * _RESULT_COUNT + result


def previous_codes(outcomes: Outcomes) -> dict[str, I64]:
    """What each number of `Ledger.before` says, with -1 for a table's first round."""
    names = [None, *outcomes.rules.special]
    rows = [
        (result, names.index(value.special), value.total)
        for value in outcomes.dealer.values
        for result in range(len(RESULTS))
    ]
    return dict(zip(PREVIOUS_KEYS, np.array([(-1, -1, -1), *rows]).T, strict=True))
