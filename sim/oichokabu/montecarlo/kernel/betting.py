"""Bet rules and the limit, which do no more than fill the column and stake rows."""

from numpy import float32, int32, uint8, uint32

from oichokabu.game.rules import MAX_COLUMNS
from oichokabu.montecarlo.jit import compiled, spliced
from oichokabu.montecarlo.kernel.plan import NO_COLUMN, PICKED, Plan, Slots
from oichokabu.montecarlo.kernel.rows import Rows
from oichokabu.montecarlo.lanes import (
    I16,
    I32,
    LANES,
    U8,
    U32,
    add_scaled,
    choose,
    fill,
    look_up,
    pick,
)
from oichokabu.policy.bets import RELUCTANT
from oichokabu.policy.outcomes import RANKS

_WHOLE_SHARE = float32(32_767)


@spliced
def place_bets(plan: Plan, rows: Rows) -> None:
    open_bets(plan, rows)
    for slot in range(len(plan.slots.seat)):
        want_bet(plan.slots, rows, slot)
        make_bet(plan.slots, rows, slot, rows.given.staked, False)
    close_bets(rows, plan.slots.limit)


@compiled
def open_bets(plan: Plan, rows: Rows) -> None:
    """Number what the bettors see. Then each slot in turn wants its bet, and makes it."""
    slots, positions, (given, _, scratch) = plan.slots, plan.positions, rows
    choose(given.dealer_policy, plan.dealer.policy, given.dealer)
    fill(given.backed, 0)
    if len(slots.picks):
        number_field(
            scratch.offset, given.cards, positions.field[: slots.sees_field * len(positions.field)]
        )
        add_scaled(scratch.offset, given.cards[positions.dealer_first], slots.dealer_first_stride)


@compiled
def want_bet(slots: Slots, rows: Rows, slot: int) -> None:
    """Seat the slot's player in each lane, and give him his column and his full stake."""
    given, _, scratch = rows
    entry, picked, wanted = scratch.entry, scratch.small[0], scratch.amount
    column, stake = given.column[slot], given.stake[slot]
    choose(given.policy[slot], slots.policy[slot], given.dealer)
    choose(column, slots.column[slot], given.dealer)
    if len(slots.picks):
        choose(entry, slots.picks_start[slot], given.dealer)
        add_scaled(entry, scratch.offset, 1)
        add_scaled(entry, given.backed, slots.taken_stride)
        look_up(picked, slots.picks, entry)
        for lane in range(LANES):
            column[lane] = pick(column[lane] == uint8(PICKED), picked[lane], column[lane])
    choose(wanted, slots.stake[slot], given.dealer)
    for lane in range(LANES):
        stake[lane] = pick(column[lane] != uint8(NO_COLUMN), wanted[lane], int32(0))


@compiled
def make_bet(slots: Slots, rows: Rows, slot: int, chips: I32, has_chips: bool) -> None:
    """A reluctant bet gets the least stake. If the slot `has_chips`, it stakes out of them."""
    column, stake = rows.given.column[slot], rows.given.stake[slot]
    for lane in range(LANES if slots.least_stake else 0):
        if RELUCTANT <= column[lane] < PICKED:
            column[lane], stake[lane] = column[lane] - RELUCTANT, slots.least_stake
    if has_chips:
        cut_to_what_is_left(column, stake, chips)
    if slots.taken_stride:
        mark_backed(rows.given.backed, column)


@compiled
def mark_backed(backed: U8, column: U8) -> None:
    for each in range(MAX_COLUMNS):
        for lane in range(LANES):
            backed[lane] |= pick(column[lane] == uint8(each), uint8(1 << each), uint8(0))


@compiled
def close_bets(rows: Rows, limit: int) -> None:
    """Hold them to the limit, if there is one, and add them up."""
    given, left = rows.given, rows.scratch.amount
    fill(left, limit)
    fill(given.staked, 0)
    for slot in range(len(given.stake)):
        stake = given.stake[slot]
        if limit:
            cut_to_what_is_left(given.column[slot], stake, left)
        for lane in range(LANES):
            given.staked[lane] += stake[lane]
    if len(given.stake) > 1:
        _find_shares(given.share, given.stake, given.staked)


@compiled
def _find_shares(shares: I16, stakes: I32, staked: I32) -> None:
    """With no bet the first slot gets all, or the dealer would weigh each such lane exactly."""
    for slot in range(len(stakes)):
        share, stake, otherwise = shares[slot], stakes[slot], float32(slot == 0)
        for lane in range(LANES):
            part = pick(staked[lane], float32(stake[lane]) / float32(staked[lane]), otherwise)
            share[lane] = int32(part * _WHOLE_SHARE + float32(0.5))


@compiled
def number_field(out: U32, cards: U8, positions: U8) -> None:
    """The field cards' ranks, read as the digits of a decimal number."""
    fill(out, 0)
    for position in positions:
        card = cards[position]
        for lane in range(LANES):
            out[lane] = uint32(out[lane] * uint32(RANKS)) + uint32(card[lane])


@compiled
def cut_to_what_is_left(column: U8, stake: I32, left: I32) -> None:
    for lane in range(LANES):
        placed = min(stake[lane], left[lane])
        stake[lane] = placed
        left[lane] -= placed
        column[lane] = pick(placed, column[lane], uint8(NO_COLUMN))
