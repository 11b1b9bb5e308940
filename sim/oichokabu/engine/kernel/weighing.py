"""The dealer's one choice against several bets.

A rough sum in 16 bits settles nearly every lane. The few that it leaves in doubt are weighed
exactly, so the choice is always the readable round's.
"""

import numpy as np
from numpy import int16, int32

from oichokabu.engine.compile.jit import apart, compiled, spliced
from oichokabu.engine.kernel.plan import SURE_LEAN, DealerLookup
from oichokabu.engine.kernel.rows import DEALER_COIN, Rows
from oichokabu.engine.kernel.table_index import entry_in_lane, find_entry, find_narrow_entry
from oichokabu.engine.lanes import I16, LANES, U8, U32, add_scaled, fill, look_up, next_marked
from oichokabu.engine.random.coins import whole_coin
from oichokabu.game.round import CERTAIN, TIE

# A share times a lean is half the lean, so in the sum a 128th of a sure chance is this much.
_COIN_STEP = SURE_LEAN // 2 // 128


@spliced
def find_dealer_entry(entry: U32, lookup: DealerLookup, rows: Rows, slot: int) -> None:
    find_entry(entry, lookup.strides, rows.played.dealer_pair, rows, slot)
    add_scaled(entry, rows.given.dealer_policy[slot], lookup.policy_stride)


@apart
def weigh_bets(draws: U8, lookup: DealerLookup, rows: Rows) -> None:
    given, played, scratch = rows
    total, leans = scratch.leaning[0], scratch.leaning[1]
    doubt, slots = scratch.doubt, len(given.stake)
    fill(total, slots // 2)  # each term is rounded down
    for slot in range(slots):
        if given.idle[slot]:
            continue
        if lookup.policy_stride or not lookup.strides.narrow:
            find_dealer_entry(scratch.entry, lookup, rows, slot)
            look_up(leans, lookup.leans, scratch.entry)
        else:
            find_narrow_entry(
                scratch.narrow_entry, lookup.strides, played.dealer_pair, played, slot
            )
            look_up(leans, lookup.leans, scratch.narrow_entry)
        _add_leans(total, given.share[slot], leans)

    # Rounding moves the sum by under 3/4 a bet and 1 more. A coarse coin is within one step.
    coin_step = int16(0 if lookup.gains.size else _COIN_STEP)
    roughness = int16(3 * slots // 4 + 1 + coin_step + (lookup.near_lean + 1) // 2)
    coin = given.coins.coarse[DEALER_COIN]
    for lane in range(LANES):
        margin = np.subtract(total[lane], np.multiply(int16(coin[lane]), coin_step))
        draws[lane], doubt[lane] = margin > int16(0), np.abs(margin) <= roughness
    lane = next_marked(doubt, 0)
    while lane < LANES:
        draws[lane] = _weigh_exactly(lookup, rows, lane)
        lane = next_marked(doubt, lane + 1)


@compiled
def _add_leans(total: I16, share: I16, leans: I16) -> None:
    for lane in range(LANES):
        product = np.multiply(int32(share[lane]), int32(leans[lane]))
        total[lane] = np.add(total[lane], int16(np.right_shift(product, int32(16))))


@spliced
def _weigh_exactly(lookup: DealerLookup, rows: Rows, lane: int) -> bool:
    """By the stake-weighted sum of his gains, or where that is a tie by the mean of his chances."""
    stakes, gain, margin = rows.given.stake, 0.0, 0
    if lookup.gains.size:
        for slot in range(len(stakes)):
            gain += stakes[slot, lane] * lookup.gains[_entry_in_lane(lookup, rows, slot, lane)]
        near_tie = lookup.near_ties[rows.given.dealer[lane] if len(lookup.near_ties) > 1 else 0]
        if near_tie:
            coin = whole_coin(rows.given.coins, DEALER_COIN, lane)
            gain -= near_tie * rows.given.staked[lane] * (2 * coin / CERTAIN - 1)
    if abs(gain) <= TIE:
        gain, coin = 0.0, whole_coin(rows.given.coins, DEALER_COIN, lane)
        for slot in range(len(stakes)):
            chance = lookup.chances.exact[_entry_in_lane(lookup, rows, slot, lane)]
            margin += int(stakes[slot, lane]) * (chance - coin)
    return gain > 0 or margin > 0


@spliced
def _entry_in_lane(lookup: DealerLookup, rows: Rows, slot: int, lane: int) -> int:
    entry = entry_in_lane(lookup.strides, rows.played.dealer_pair, rows, slot, lane)
    return int(entry + rows.given.dealer_policy[slot, lane] * lookup.policy_stride)
