"""Bet rules, stakings and the limit, which do no more than fill the column and stake rows."""

from numpy import float32, float64, int32, uint8, uint16, uint32

from oichokabu.engine.compile.jit import apart, compiled, stepping_apart
from oichokabu.engine.kernel.counting import count_bet
from oichokabu.engine.kernel.counts import COUNTED_BET
from oichokabu.engine.kernel.hook import BET, ask
from oichokabu.engine.kernel.ledger import Purses
from oichokabu.engine.kernel.plan import Plan
from oichokabu.engine.kernel.positions import Positions
from oichokabu.engine.kernel.rows import Rows
from oichokabu.engine.kernel.seen_cards import see_field
from oichokabu.engine.kernel.slots import NO_COLUMN, PICKED, Slots
from oichokabu.engine.kernel.stake_charts import stake_by_chart
from oichokabu.engine.lanes import (
    I16,
    I32,
    LANES,
    U8,
    U32,
    add_scaled,
    any_of,
    choose,
    copy_where,
    fill,
    holds,
    look_up,
    pick,
)
from oichokabu.game.rules import MAX_COLUMNS
from oichokabu.strategy.outcomes import RANKS

_WHOLE_SHARE = float32(32_767)


@stepping_apart
def place_bets(plan: Plan, rows: Rows, purses: Purses) -> None:
    _open_bets(plan, rows)
    if plan.counts.on:
        see_field(plan.counts, plan.positions, rows.given)
    for slot in range(len(plan.slots.seat)):
        _want_bet(plan.slots, rows, slot)
        if any_of(plan.counts.counted[COUNTED_BET, slot]):
            count_bet(plan.counts, plan.positions, rows, slot, plan.slots.has_reluctant)
        ask(rows.given.hook, BET, 0, slot)
        if len(purses.charted.charts.choices):
            _chart_bet(plan, rows, slot, purses)
        _make_bet(plan.slots, rows, slot, purses)
    _close_bets(rows, plan.slots.limit, len(plan.dealer.leans) > 0)


@compiled
def _open_bets(plan: Plan, rows: Rows) -> None:
    """Number what the bettors see. Then each slot in turn wants its bet, and makes it."""
    slots, positions, given = plan.slots, plan.positions, rows.given
    for slot in range(len(given.column) if plan.dealer.policy_stride else 0):
        choose(given.dealer_policy[slot], plan.dealer.policy[slot], given.dealer)
    fill(given.backed, 0)
    if len(slots.picks):
        _number_views(slots, positions, rows)


@apart
def _number_views(slots: Slots, positions: Positions, rows: Rows) -> None:
    """Leave the class of each lane's view in `offset`."""
    cards, view, view_class = rows.given.cards, rows.scratch.offset, rows.scratch.flag
    number_field(view, cards, positions.field[: slots.sees_field * len(positions.field)])
    add_scaled(view, cards[positions.dealer_first], slots.dealer_first_stride)
    if len(slots.view_class):
        look_up(view_class, slots.view_class, view)
        for lane in range(LANES):
            view[lane] = view_class[lane]


@compiled
def _want_bet(slots: Slots, rows: Rows, slot: int) -> None:
    """Seat the slot's player in each lane, and give him his column and his full stake."""
    given, _, scratch = rows
    column, stake, wanted = given.column[slot], given.stake[slot], scratch.amount
    choose(given.policy[slot], slots.policy[slot], given.dealer)
    choose(column, slots.column[slot], given.dealer)
    choose(wanted, slots.stake[slot], given.dealer)
    if len(slots.picks):
        _pick_bet(slots, rows, slot)
    for lane in range(LANES):
        stake[lane] = pick(column[lane] != uint8(NO_COLUMN), wanted[lane], int32(0))


@apart
def _pick_bet(slots: Slots, rows: Rows, slot: int) -> None:
    """Where the column is PICKED, look it up, and the stake that is wanted in `amount`."""
    given, _, scratch = rows
    entry, picked, wanted = scratch.entry, scratch.column, scratch.amount
    column, stake = given.column[slot], given.stake[slot]
    choose(entry, slots.picks_start[slot], given.dealer)
    add_scaled(entry, scratch.offset, 1)
    if slots.taken_stride:
        taken = scratch.taken  # kept over a seat's slots
        choose(picked, slots.first_of_seat[slot], given.dealer)
        copy_where(taken, given.backed, picked, 1)
        add_scaled(entry, taken, slots.taken_stride)
    look_up(picked, slots.picks, entry)
    if len(slots.stakes):
        look_up(stake, slots.stakes, entry)
        for lane in range(LANES):
            wanted[lane] += pick(
                column[lane] == uint8(PICKED), int32(stake[lane] - wanted[lane]), int32(0)
            )
    for lane in range(LANES):
        column[lane] = pick(column[lane] == uint8(PICKED), picked[lane], column[lane])


@apart
def _chart_bet(plan: Plan, rows: Rows, slot: int, purses: Purses) -> None:
    charted, view, cards = purses.charted, rows.scratch.entry, rows.given.cards
    dealt = len(plan.positions.field) - len(plan.positions.fixed_field)
    number_field(view, cards, plan.positions.field[:dealt])
    if charted.charts.grades.shape[2] > RANKS**dealt:
        add_scaled(view, cards[plan.positions.dealer_first], RANKS**dealt)
    passes = not plan.slots.has_reluctant
    stake_by_chart(
        charted,
        purses.multiple,
        purses.left,
        plan.slots.payer[slot],
        rows.given,
        slot,
        view,
        passes,
    )


@compiled
def _make_bet(slots: Slots, rows: Rows, slot: int, purses: Purses) -> None:
    """A reluctant bet, which has a column and no stake, gets the least."""
    given, payer = rows.given, rows.scratch.place
    column, stake, least = given.column[slot], given.stake[slot], int32(slots.least_stake)
    for place in range(len(purses.left)):
        if holds(slots.payer[slot], place):
            choose(payer, slots.payer[slot], given.dealer)
            _stake_out_of(purses, place, payer, column, stake, least, slots.most_stake)
    for lane in range(LANES if slots.has_reluctant else 0):
        reluctant = (column[lane] != uint8(NO_COLUMN)) & (stake[lane] == int32(0))
        stake[lane] += pick(reluctant, least, int32(0))
    if slots.taken_stride:
        mark_backed(given.backed, column)


@apart
def _stake_out_of(
    purses: Purses, place: int, payer: U8, column: U8, stake: I32, least: int32, most: int
) -> None:
    """Scale the stakes that this place pays, and cut them to what it has left."""
    multiple, left = purses.multiple[place], purses.left[place]
    for lane in range(LANES if purses.scales else 0):
        rise = int32(scaled(stake[lane], multiple[lane], least, most) - stake[lane])
        stake[lane] += pick(payer[lane] == uint8(place), rise, int32(0))
    for lane in range(LANES):
        pays = (payer[lane] == uint8(place)) & (column[lane] != uint8(NO_COLUMN))
        paid = min(max(min(stake[lane], int32(most)), least), left[lane])
        stake[lane] += pick(pays, int32(paid - stake[lane]), int32(0))
        left[lane] -= pick(pays, paid, int32(0))
        column[lane] = pick(pays & (paid == 0), uint8(NO_COLUMN), column[lane])


@compiled
def scaled(stake: int32, multiple: float, least: int32, most: int) -> int32:
    """Round down, but not below the least stake. The nudge makes 29% of 100 points 29."""
    return max(int32(min(stake * multiple + 1e-9, float64(most))), min(stake, least))


@compiled
def mark_backed(backed: U8, column: U8) -> None:
    for lane in range(LANES):
        for each in range(MAX_COLUMNS):
            backed[lane] |= pick(column[lane] == uint8(each), uint8(1 << each), uint8(0))


@compiled
def _close_bets(rows: Rows, limit: int, weighed: bool) -> None:
    """Hold them to the limit, if there is one, and add them up."""
    given, left = rows.given, rows.scratch.amount
    if limit:
        _cut_to_limit(given.column, given.stake, left, limit)
    for lane in range(LANES):
        given.staked[lane] = given.stake[0, lane]
    for slot in range(1, len(given.stake)):
        stake, most = given.stake[slot], int32(0)
        for lane in range(LANES):
            given.staked[lane] += stake[lane]
            most = max(most, stake[lane])
        given.idle[slot] = most == 0
    if weighed:
        _find_shares(given.share, given.stake, given.staked)


@apart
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
    if len(positions) == 4:  # as it usually is. One pass of narrow numbers is faster
        a, b, c, d = (
            cards[positions[0]],
            cards[positions[1]],
            cards[positions[2]],
            cards[positions[3]],
        )
        for lane in range(LANES):
            out[lane] = uint16(
                _two_digits(a[lane], b[lane]) * uint16(RANKS**2) + _two_digits(c[lane], d[lane])
            )
        return
    fill(out, 0)
    for position in positions:
        card = cards[position]
        for lane in range(LANES):
            out[lane] = uint32(out[lane] * uint32(RANKS)) + uint32(card[lane])


@compiled
def _two_digits(tens: uint8, ones: uint8) -> uint16:
    return uint16(uint16(tens) * uint16(RANKS) + uint16(ones))


@apart
def _cut_to_limit(columns: U8, stakes: I32, left: I32, limit: int) -> None:
    fill(left, limit)
    for slot in range(len(stakes)):
        column, stake = columns[slot], stakes[slot]
        for lane in range(LANES):
            placed = min(stake[lane], left[lane])
            stake[lane] = placed
            left[lane] -= placed
            column[lane] = pick(placed, column[lane], uint8(NO_COLUMN))
