"""The dealer's view of a bet, and his one choice against several.

A rough sum in 16 bits settles nearly every lane. The few that it leaves in doubt are weighed
exactly, so the choice is always the readable round's.
"""

from typing import Any

import numpy as np
from numpy import int16, int32, uint16
from numpy.typing import NDArray

from oichokabu.game.round import TIE
from oichokabu.montecarlo.jit import compiled, spliced
from oichokabu.montecarlo.kernel.plan import SURE_LEAN, DealerLookup
from oichokabu.montecarlo.kernel.rows import DEALER_COIN, Played, Rows
from oichokabu.montecarlo.lanes import I16, LANES, U8, U32, add_scaled, fill, next_marked
from oichokabu.montecarlo.random.coins import whole_coin

# A share times a lean is half the lean, so in the sum a 128th of a sure chance is this much.
_COIN_STEP = SURE_LEAN // 2 // 128


@compiled
def find_dealer_entry(entry: U32, lookup: DealerLookup, rows: Rows, slot: int) -> None:
    _see_bet(entry, lookup, rows.played, slot)
    add_scaled(entry, rows.given.dealer_policy, lookup.policy_stride)
    add_scaled(entry, rows.scratch.other_field[slot], lookup.other_field_stride)


@compiled
def _see_bet(out: NDArray[Any], lookup: DealerLookup, played: Played, slot: int) -> None:
    """The last axes of his table, which are small enough to be added in 16 bits."""
    pair, field_card, third = played.dealer_pair, played.field_card[slot], played.third[slot]
    per_field_card, per_third = uint16(lookup.field_card_stride), uint16(lookup.player_third_stride)
    for lane in range(LANES):
        bet = np.add(
            np.multiply(field_card[lane], per_field_card), np.multiply(third[lane], per_third)
        )
        out[lane] = np.add(bet, pair[lane])


@compiled
def weigh_bets(draws: U8, lookup: DealerLookup, rows: Rows) -> None:
    given, _, scratch = rows
    total, doubt, slots = scratch.leaning, scratch.doubt, len(given.stake)
    fill(total, slots // 2)  # each term is rounded down
    for slot in range(slots):
        if lookup.policy_stride or lookup.other_field_stride:
            find_dealer_entry(scratch.entry, lookup, rows, slot)
            _add_leans(total, given.share[slot], lookup.leans, scratch.entry)
        else:
            _see_bet(scratch.medium, lookup, rows.played, slot)
            _add_leans(total, given.share[slot], lookup.leans, scratch.medium)

    # Rounding moves the sum by under 3/4 a bet and 1 more. A coarse coin is within one step.
    coin_step = int16(0 if lookup.gains.size else _COIN_STEP)
    roughness, coin = int16(3 * slots // 4 + 1 + coin_step), given.coins.coarse[DEALER_COIN]
    for lane in range(LANES):
        margin = np.subtract(total[lane], np.multiply(int16(coin[lane]), coin_step))
        draws[lane], doubt[lane] = margin > int16(0), np.abs(margin) <= roughness
    lane = next_marked(doubt, 0)
    while lane < LANES:
        draws[lane] = _weigh_exactly(lookup, rows, lane)
        lane = next_marked(doubt, lane + 1)


@compiled
def _add_leans(total: I16, share: I16, leans: I16, entry: NDArray[Any]) -> None:
    for lane in range(LANES):
        product = np.multiply(int32(share[lane]), int32(leans[entry[lane]]))
        total[lane] = np.add(total[lane], int16(np.right_shift(product, int32(16))))


@spliced
def _weigh_exactly(lookup: DealerLookup, rows: Rows, lane: int) -> bool:
    """By the stake-weighted sum of his gains, or where that is a tie by the mean of his chances."""
    stakes, gain, margin = rows.given.stake, 0.0, 0
    if lookup.gains.size:
        for slot in range(len(stakes)):
            gain += stakes[slot, lane] * lookup.gains[_entry_in_lane(lookup, rows, slot, lane)]
    if abs(gain) <= TIE:
        gain, coin = 0.0, whole_coin(rows.given.coins, DEALER_COIN, lane)
        for slot in range(len(stakes)):
            chance = lookup.chances.exact[_entry_in_lane(lookup, rows, slot, lane)]
            margin += int(stakes[slot, lane]) * (chance - coin)
    return gain > 0 or margin > 0


@spliced
def _entry_in_lane(lookup: DealerLookup, rows: Rows, slot: int, lane: int) -> int:
    given, played, scratch = rows
    return int(
        given.dealer_policy[lane] * lookup.policy_stride
        + scratch.other_field[slot, lane] * lookup.other_field_stride
        + played.field_card[slot, lane] * lookup.field_card_stride
        + played.third[slot, lane] * lookup.player_third_stride
        + played.dealer_pair[lane]
    )
