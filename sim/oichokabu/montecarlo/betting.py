"""Bet rules and the limit, which do no more than fill the column and stake rows."""

from numpy import int32, uint8, uint32

from oichokabu.montecarlo.jit import compiled
from oichokabu.montecarlo.lanes import I32, LANES, U8, U32, add_scaled, fill, look_up, pick
from oichokabu.montecarlo.plan import NO_COLUMN, Positions, Slots
from oichokabu.montecarlo.rows import Given, Scratch
from oichokabu.policy.outcomes import RANKS


@compiled
def place_bets(slots: Slots, positions: Positions, given: Given, scratch: Scratch) -> None:
    view, left = scratch.entry, scratch.amount
    if len(slots.picks):
        number_field(view, given.cards, positions.field)
        if slots.sees_dealer:
            add_scaled(view, given.cards[positions.dealer_first], RANKS ** len(positions.field))
    if slots.limit:
        fill(left, slots.limit)
    for slot in range(len(slots.seat)):
        column, stake = given.column[slot], given.stake[slot]
        if slots.picks_row[slot] < 0:
            fill(column, slots.first_column[slot])
        else:
            look_up(column, slots.picks[slots.picks_row[slot]], view)
        wanted = int32(slots.stake[slot])
        for lane in range(LANES):
            stake[lane] = pick(column[lane] != uint8(NO_COLUMN), wanted, int32(0))
        if slots.limit:
            _cut_to_limit(column, stake, left)


@compiled
def number_field(out: U32, cards: U8, positions: U8) -> None:
    """The field cards' ranks, read as the digits of a decimal number."""
    fill(out, 0)
    for position in positions:
        card = cards[position]
        for lane in range(LANES):
            out[lane] = uint32(out[lane] * uint32(RANKS)) + uint32(card[lane])


@compiled
def _cut_to_limit(column: U8, stake: I32, left: I32) -> None:
    for lane in range(LANES):
        placed = min(stake[lane], left[lane])
        stake[lane] = placed
        left[lane] -= placed
        column[lane] = pick(placed, column[lane], uint8(NO_COLUMN))
