"""The counters' choices, which take the place of the lookup tables' in their lanes."""

from numba import int32, int64, uint8, uint32, uint64

from oichokabu.engine.compile.jit import apart, compiled, scalar
from oichokabu.engine.kernel.counts import COUNTED_BET, DEALERS_DRAW, DRAW, RANK_BITS, Counts
from oichokabu.engine.kernel.positions import Positions
from oichokabu.engine.kernel.rows import UNDECIDED, Rows
from oichokabu.engine.kernel.seen_cards import as_set, find_unseen
from oichokabu.engine.kernel.slots import NO_COLUMN
from oichokabu.engine.kernel.table_index import find_entry
from oichokabu.engine.lanes import (
    I32,
    I64,
    LANES,
    U8,
    U32,
    add_scaled,
    any_of,
    choose,
    copy_where,
    fill,
    list_marked,
    look_up,
    pick,
)
from oichokabu.strategy.outcomes import PAIR_COUNT, RANKS

_COPIES_MASK = (1 << RANK_BITS) - 1
_WORTHLESS = -(1 << 62)


@apart
def count_bet(counts: Counts, positions: Positions, rows: Rows, slot: int, must_bet: bool) -> None:
    """A bet of no stake keeps its column only if he `must_bet`."""
    given, _, scratch = rows
    counted, best, best_card = scratch.doubt, scratch.column, scratch.card
    first, unseen, worth, most = scratch.entry, scratch.field, scratch.worth[0], scratch.worth[1]
    choose(best, counts.place[slot], given.dealer)
    find_unseen(unseen, counts, given, best)
    choose(first, counts.start[COUNTED_BET, slot], given.dealer)
    add_scaled(first, given.cards[positions.dealer_first], RANKS * counts.shown.dealer_first)
    fill(best, NO_COLUMN)
    fill(best_card, 0)
    fill(most, _WORTHLESS)
    for column in range(len(positions.field)):
        card = given.cards[positions.field[column]]
        _find_worths(worth, counts.weights, first, card, unseen)
        for earlier in range(0 if counts.shared_columns else slot):
            for lane in range(LANES):
                worth[lane] = pick(given.column[earlier, lane] == column, _WORTHLESS, worth[lane])
        for lane in range(LANES):
            better = worth[lane] > most[lane]
            best[lane] = pick(better, uint8(column), best[lane])
            best_card[lane] = pick(better, card[lane], best_card[lane])
            most[lane] = max(most[lane], worth[lane])
    choose(counted, counts.counted[COUNTED_BET, slot], given.dealer)
    for lane in range(LANES):
        if counted[lane]:
            stake = counts.stakes[slot, given.dealer[lane], uint8(most[lane] > 0), best_card[lane]]
            given.stake[slot, lane] = stake * int32(best[lane] != NO_COLUMN)
            given.column[slot, lane] = pick((stake > 0) | must_bet, best[lane], uint8(NO_COLUMN))


@apart
def count_hands(counts: Counts, positions: Positions, rows: Rows, column: int, slot: int) -> None:
    """Where this slot decides on this column; or, for the slot -1, where the column is vacant."""
    given, played, scratch = rows
    decider, pair, draws = scratch.decider, played.pair[slot], scratch.draws[slot]
    if slot < 0:
        pair, draws = scratch.card, scratch.vacant_draws[column]
        _find_vacant_deciders(decider, scratch.doubt, given.column, column)
        first, second = given.cards[positions.field[column]], given.cards[positions.second[column]]
        for lane in range(LANES):
            pair[lane] = uint8(first[lane] * uint8(RANKS)) + second[lane]
    else:
        own, column_card = given.column[slot], scratch.column_card
        for lane in range(LANES):
            decides = (own[lane] == uint8(column)) & (column_card[lane] == uint8(UNDECIDED))
            decider[lane] = pick(decides, uint8(slot), uint8(NO_COLUMN))
    entry, unseen, marks, place = scratch.entry, scratch.field, scratch.doubt, scratch.place
    for each in range(max(slot, 0), slot + 1 if slot >= 0 else len(given.column)):
        if not any_of(counts.counted[DRAW, each]):
            continue
        choose(place, counts.place[each], given.dealer)
        find_unseen(unseen, counts, given, place)
        for other in range(0 if counts.shown.backed_seconds else len(given.column)):
            choose(marks, counts.place[other], given.dealer)
            _see_own_second(unseen, played.pair[other], given.column[other], marks, place)
        choose(entry, counts.start[DRAW, each], given.dealer)
        add_scaled(
            entry, given.cards[positions.dealer_first], PAIR_COUNT * counts.shown.dealer_first
        )
        choose(place, counts.counted[DRAW, each], given.dealer)
        for lane in range(LANES):
            marks[lane] = place[lane] & uint8(decider[lane] == uint8(each))
        deciding, free = scratch.narrow_entry[: list_marked(scratch.narrow_entry, marks)], 0
        for lane in deciding:
            deciding[uint64(free)] = lane
            free += counts.has_choice[0, pair[lane]]
        for lane in deciding[:free]:
            draws[lane] = _worth(counts.weights, entry[lane] + pair[lane], unseen[lane]) > 0


@compiled
def _find_vacant_deciders(decider: U8, nearest: U8, columns: U8, column: int) -> None:
    """The first slot of the next backed column, or NO_COLUMN."""
    fill(nearest, NO_COLUMN)
    fill(decider, NO_COLUMN)
    for slot in range(len(columns)):
        own = columns[slot]
        for lane in range(LANES):
            nearer = (own[lane] >= uint8(column)) & (own[lane] < nearest[lane])
            nearest[lane] = pick(nearer, own[lane], nearest[lane])
            found = pick(own[lane] == uint8(column), uint8(NO_COLUMN), uint8(slot))
            decider[lane] = pick(nearer, found, decider[lane])


@compiled
def _see_own_second(unseen: U32, pair: U8, column: U8, its_place: U8, place: U8) -> None:
    for lane in range(LANES):
        own = (its_place[lane] == place[lane]) & (column[lane] != uint8(NO_COLUMN))
        unseen[lane] -= uint32(as_set(uint8(pair[lane] % uint8(RANKS))) * uint32(own))


@apart
def count_dealer(counts: Counts, per_hand: bool, rows: Rows) -> None:
    """Against several bets together he adds up what drawing gains, by stake."""
    given, played, scratch = rows
    draws, gains, counted, zero = scratch.dealer_draws, scratch.flag, scratch.doubt, scratch.place
    entry, unseen, worth, total = scratch.entry, scratch.field, scratch.worth[0], scratch.worth[1]
    pair, first_hidden = played.dealer_pair, uint32(not counts.shown.dealer_first)
    fill(zero, 0)
    fill(total, 0)
    find_unseen(unseen, counts, given, zero)
    choose(gains, counts.counted[DEALERS_DRAW, 0], given.dealer)
    look_up(counted, counts.has_choice[1], pair)
    for lane in range(LANES):
        counted[lane] &= gains[lane]
        unseen[lane] -= uint32(as_set(uint8(pair[lane] // uint8(RANKS))) * first_hidden)
        unseen[lane] -= as_set(uint8(pair[lane] % uint8(RANKS)))
    for slot in range(len(given.stake)):
        find_entry(entry, counts.dealer_strides, pair, rows, slot)
        choose(scratch.offset, counts.start[DEALERS_DRAW, slot], given.dealer)
        add_scaled(entry, scratch.offset, 1)
        _find_worths(worth, counts.weights, entry, zero, unseen)
        for lane in range(LANES):
            gain = given.stake[slot, lane] * worth[lane]
            gains[lane] = gain > 0
            total[lane] += pick(per_hand, int64(gain > 0), gain)
        copy_where(played.met_third[slot], gains, counted, 1)
    for lane in range(LANES):
        gains[lane] = total[lane] > 0
    copy_where(draws, gains, counted, 1)
    for slot in range(0 if per_hand else len(given.stake)):
        copy_where(played.met_third[slot], gains, counted, 1)


@scalar
def _find_worths(out: I64, weights: I32, first: U32, further: U8, unseen: U32) -> None:
    for lane in range(LANES):
        out[lane] = _worth(weights, first[lane] + further[lane], unseen[lane])


@compiled
def _worth(weights: I32, entry: int, unseen: int) -> int:
    """`strategy.counts.worth`."""
    total = int64(weights[uint64(entry), RANKS])
    for rank in range(RANKS):
        total += int64(weights[uint64(entry), rank]) * (
            int64(unseen) >> RANK_BITS * rank & _COPIES_MASK
        )
    return int(total)
