"""The compiled round: `game.state` as `game.round` plays it, for every lane at once.

It reads cards, coins and stakes, and writes hands and outcomes. It knows no generator and no
tally. No lookup table looks at another hand's third card, so the tables' choices are all made
first. The third cards are then handed out in order, and a counter or a vectorized policy chooses
before each.
"""

from numpy import uint8, uint16, uint32

from oichokabu.engine.compile.jit import apart, compiled, stepping, stepping_apart
from oichokabu.engine.kernel.betting import mark_backed, number_field
from oichokabu.engine.kernel.counting import count_dealer, count_hands
from oichokabu.engine.kernel.counts import DEALERS_DRAW, Counts
from oichokabu.engine.kernel.hook import DEALER, HAND, VACANT_HAND, ask
from oichokabu.engine.kernel.plan import (
    DealerLookup,
    Plan,
    PlayerLookup,
)
from oichokabu.engine.kernel.positions import Positions
from oichokabu.engine.kernel.rows import (
    DEALER_COIN,
    FIRST_VACANT_COIN,
    STOOD,
    UNDECIDED,
    Rows,
)
from oichokabu.engine.kernel.seen_cards import see_seconds, see_thirds
from oichokabu.engine.kernel.showdown import show_down
from oichokabu.engine.kernel.slots import NO_COLUMN, Slots
from oichokabu.engine.kernel.table_index import find_entry
from oichokabu.engine.kernel.weighing import find_dealer_entry, weigh_bets
from oichokabu.engine.lanes import (
    LANES,
    U8,
    U16,
    any_of,
    copy,
    copy_where,
    fill,
    flat,
    holds,
    look_up,
    pick,
    take_card,
)
from oichokabu.engine.random.coins import decide
from oichokabu.game.rules import MAX_COLUMNS
from oichokabu.strategy.outcomes import PAIR_COUNT, RANKS

_NOBODY = 255  # decides for a vacant column that has no bet to its right


@stepping_apart
def play(plan: Plan, rows: Rows) -> None:
    if plan.other_field.size:
        _see_other_fields(plan, rows)
    if plan.positions.packed:
        _count_second_cards(len(plan.positions.field), rows)
    _bettors_choose(plan.slots, plan.positions, plan.player, rows)
    if any_of(plan.player.plays_vacant):
        _vacant_columns_choose(plan, rows)
    _deal_third_cards(plan.slots, plan.positions, plan.player, plan.counts, rows)
    _dealer_chooses(plan.dealer, plan.positions, plan.slots.can_be_empty, rows)
    if any_of(plan.counts.counted[DEALERS_DRAW, 0]):
        count_dealer(plan.counts, plan.dealer.per_hand, rows)
    ask(rows.given.hook, DEALER, len(plan.positions.field), 0)
    _deal_dealers_third(plan.positions, rows)
    show_down(plan.showdown, plan.dealer.per_hand, rows)


@apart
def _see_other_fields(plan: Plan, rows: Rows) -> None:
    field, index = rows.scratch.field, rows.scratch.entry
    number_field(field, rows.given.cards, plan.positions.field)
    columns, fields = plan.other_field.shape
    for slot in range(len(plan.slots.seat)):
        column = rows.given.column[slot]
        for lane in range(LANES):
            any_column = min(column[lane], uint8(columns - 1))
            index[lane] = uint32(uint32(any_column) * uint32(fields)) + field[lane]
        look_up(rows.scratch.other_field[slot], flat(plan.other_field, uint16), index)


@apart
def _count_second_cards(columns: int, rows: Rows) -> None:
    """Number them over the backed columns alone. Until its third is dealt, a slot notes its own."""
    given, played, scratch = rows
    backed, dealt = given.backed, played.thirds_before[0]
    fill(backed, 0)
    fill(dealt, 0)
    for slot in range(len(given.column)):
        mark_backed(backed, given.column[slot])
    for column in range(columns):
        for slot in range(len(given.column)):
            copy_where(scratch.third_at[slot], dealt, given.column[slot], column)
        for lane in range(LANES):
            dealt[lane] += uint8(backed[lane] & uint8(1 << column) > 0)


@compiled
def _bettors_choose(slots: Slots, positions: Positions, lookup: PlayerLookup, rows: Rows) -> None:
    given, played, scratch = rows
    for slot in range(len(slots.seat)):
        if given.idle[slot]:
            continue
        column, first, last = given.column[slot], slots.first_column[slot], slots.last_column[slot]
        field_card, pair = played.field_card[slot], played.pair[slot]
        take_card(field_card, given.cards, positions.field, column, first, last)
        second_at = scratch.third_at[slot] if positions.packed else column
        take_card(
            pair, given.cards, positions.second, second_at, first * (not positions.packed), last
        )
        _pair_up(pair, field_card)
        _player_decides(
            scratch.draws[slot], lookup, given.policy[slot], pair, rows, slot, slots.coin[slot]
        )


@compiled
def _player_decides(
    draws: U8, lookup: PlayerLookup, policy: U8, pair: U8, rows: Rows, slot: int, coin: int
) -> None:
    scratch, coins = rows.scratch, rows.given.coins
    if len(lookup.chances.coarse) == PAIR_COUNT:  # one policy, which sees only its own cards
        decide(draws, scratch.doubt, lookup.chances, pair, coins, coin)
        return
    find_entry(scratch.entry, lookup.strides, pair, rows, slot)
    for lane in range(LANES if lookup.several else 0):
        number = pick(policy[lane] == uint8(_NOBODY), uint8(0), policy[lane])
        scratch.entry[lane] += uint32(number) * uint32(lookup.policy_stride)
    decide(draws, scratch.doubt, lookup.chances, scratch.entry, coins, coin)


@apart
def _vacant_columns_choose(plan: Plan, rows: Rows) -> None:
    """Right to left, so that `decider` is the policy of the next backed column's first bettor."""
    given, scratch = rows.given, rows.scratch
    slots, lookup, positions = plan.slots, plan.player, plan.positions
    decider, pair, other_field = scratch.decider, scratch.card, scratch.other_field[-1]
    fill(decider, _NOBODY)
    for column in range(len(positions.field) - 1, -1, -1):
        draws = scratch.vacant_draws[column]
        if lookup.plays_vacant[column]:
            take_card(pair, given.cards, positions.second, decider, column, column)
            _pair_up(pair, given.cards[positions.field[column]])
            if lookup.strides.other_field:
                look_up(other_field, plan.other_field[column], scratch.field)
            _player_decides(draws, lookup, decider, pair, rows, -1, FIRST_VACANT_COIN + column)
            _put_where(draws, 0, decider, _NOBODY)
        for slot in range(len(slots.seat) - 1, -1, -1):
            if slots.first_column[slot] <= column <= slots.last_column[slot]:
                copy_where(decider, given.policy[slot], given.column[slot], column)
                _put_where(draws, 0, given.column[slot], column)


@stepping
def _deal_third_cards(
    slots: Slots, positions: Positions, lookup: PlayerLookup, counts: Counts, rows: Rows
) -> None:
    """Number the third cards, column by column and in seat order, then fetch them."""
    given, played, scratch = rows
    dealt, column_card = played.thirds_before[-1], scratch.column_card
    copy(dealt, played.thirds_before[0])
    hands_so_far, thirds_seen = len(positions.field) * positions.packed, scratch.thirds_seen
    if counts.on:
        see_seconds(positions, rows, counts.shown.backed_seconds, counts.shown.vacant_seconds)
        copy(thirds_seen, dealt)
    for column in range(len(positions.field)):
        if lookup.plays_vacant[column]:
            if counts.on:
                count_hands(counts, positions, rows, column, -1)
            ask(given.hook, VACANT_HAND, column, 0)
            _add(dealt, scratch.vacant_draws[column])
            if counts.on:
                see_thirds(positions, rows, thirds_seen)
        hands_here = 0
        for slot in range(len(slots.seat)):
            if (
                given.idle[slot]
                or not slots.first_column[slot] <= column <= slots.last_column[slot]
            ):
                continue
            if not hands_here or lookup.per_bettor:
                fill(column_card, UNDECIDED)
                hands_here += 1
            if counts.on:
                count_hands(counts, positions, rows, column, slot)
            ask(given.hook, HAND, column, slot)
            third_at = scratch.third_at[slot]
            _claim_card(
                third_at, column_card, dealt, scratch.draws[slot], given.column[slot], column
            )
            if counts.on:
                see_thirds(positions, rows, thirds_seen)
            if column == slots.last_column[slot]:
                latest = min(hands_so_far + hands_here, len(positions.third)) - 1
                take_card(played.third[slot], given.cards, positions.third, third_at, 0, latest)
                _finish_hand(played.hand[slot], played.third[slot], third_at, played.pair[slot])
        hands_so_far += max(hands_here, lookup.plays_vacant[column])
        if column + 1 < MAX_COLUMNS:
            copy(played.thirds_before[column + 1], dealt)


@compiled
def _claim_card(third_at: U8, column_card: U8, dealt: U8, draws: U8, column: U8, here: int) -> None:
    """A slot on this column takes the card already decided on, or else makes the decision."""
    for lane in range(LANES):
        present, card, count = column[lane] == uint8(here), column_card[lane], dealt[lane]
        decides = present & (card == uint8(UNDECIDED))
        card = pick(decides, pick(draws[lane], count, uint8(STOOD)), card)
        column_card[lane] = card
        dealt[lane] = count + pick(decides, draws[lane], uint8(0))
        third_at[lane] = pick(present, card, third_at[lane])


@compiled
def _finish_hand(hand: U16, third: U8, third_at: U8, pair: U8) -> None:
    for lane in range(LANES):
        value = pick(third_at[lane] == uint8(STOOD), uint8(0), uint8(third[lane] + uint8(1)))
        third[lane] = value
        hand[lane] = uint16(uint16(value) * uint16(PAIR_COUNT)) + uint16(pair[lane])


@compiled
def _dealer_chooses(
    lookup: DealerLookup, positions: Positions, can_be_empty: bool, rows: Rows
) -> None:
    """His choice is left in `dealer_draws`, and in `met_third`."""
    given, played, scratch = rows
    slots, pair, draws = len(given.stake), played.dealer_pair, scratch.dealer_draws
    most = len(positions.dealer_second) - 1
    take_card(pair, given.cards, positions.dealer_second, played.thirds_before[-1], 0, most)
    _pair_up(pair, given.cards[positions.dealer_first])

    # With one bet, or a policy that ignores the bets, every bet gives the same chance.
    bets_differ = slots > 1 and lookup.sees_bets
    if not bets_differ:
        find_dealer_entry(scratch.entry, lookup, rows, 0)
        decide(draws, scratch.doubt, lookup.chances, scratch.entry, given.coins, DEALER_COIN)
    elif lookup.per_hand:
        _dealer_chooses_per_hand(draws, lookup, rows)
    else:
        weigh_bets(draws, lookup, rows)
    if can_be_empty:
        _without_bets_draw_if_forced(draws, lookup.forced, rows)

    if not (bets_differ and lookup.per_hand):
        for slot in range(slots):
            copy(played.met_third[slot], draws)


@compiled
def _deal_dealers_third(positions: Positions, rows: Rows) -> None:
    given, played, scratch = rows
    third, draws, most = played.dealer_third, scratch.dealer_draws, len(positions.dealer_third) - 1
    take_card(third, given.cards, positions.dealer_third, played.thirds_before[-1], 0, most)
    for lane in range(LANES):
        third[lane] = pick(draws[lane], uint8(third[lane] + uint8(1)), uint8(0))


@apart
def _dealer_chooses_per_hand(draws: U8, lookup: DealerLookup, rows: Rows) -> None:
    given, played, scratch = rows
    fill(draws, 0)
    for slot in range(len(given.stake)):
        met = played.met_third[slot]
        find_dealer_entry(scratch.entry, lookup, rows, slot)
        decide(met, scratch.doubt, lookup.chances, scratch.entry, given.coins, DEALER_COIN)
        _put_where(met, 0, given.column[slot], NO_COLUMN)
        _put_where(draws, 1, met, 1)


@apart
def _without_bets_draw_if_forced(draws: U8, forced_by_pair: U8, rows: Rows) -> None:
    lowest_column, forced = rows.scratch.column, rows.scratch.flag
    fill(lowest_column, NO_COLUMN)
    for slot in range(len(rows.given.column)):
        column = rows.given.column[slot]
        for lane in range(LANES):
            lowest_column[lane] = min(lowest_column[lane], column[lane])
    if not holds(lowest_column, uint8(NO_COLUMN)):
        return
    look_up(forced, forced_by_pair, rows.played.dealer_pair)
    for lane in range(LANES):
        draws[lane] = pick(lowest_column[lane] == uint8(NO_COLUMN), forced[lane], draws[lane])


@compiled
def _pair_up(second: U8, first: U8) -> None:
    """Turn a row of second cards into one of pairs."""
    for lane in range(LANES):
        second[lane] += uint8(first[lane] * uint8(RANKS))


@compiled
def _add(out: U8, row: U8) -> None:
    for lane in range(LANES):
        out[lane] += row[lane]


@compiled
def _put_where(out: U8, value: int, row: U8, match: int) -> None:
    for lane in range(LANES):
        out[lane] = pick(row[lane] == uint8(match), uint8(value), out[lane])
