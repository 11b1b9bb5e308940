"""Decks that are kept from round to round: into the card rows, and back together after `play`.

A lane's deck holds its undealt cards, top first, and then its discards.
"""

from typing import NamedTuple

import numpy as np
from numpy import uint8

from oichokabu.engine.compile.jit import apart, compiled
from oichokabu.engine.kernel.plan import Plan
from oichokabu.engine.kernel.positions import Positions
from oichokabu.engine.kernel.rows import Rows
from oichokabu.engine.lanes import (
    I64,
    LANES,
    U8,
    aligned,
    copy,
    copy_where,
    fill,
    look_up,
    pick,
    take_card,
)
from oichokabu.engine.random.rearranging import Decks, cut_sources, rearrange
from oichokabu.game.cards import DECK_SIZE
from oichokabu.game.routine import UNIFORM
from oichokabu.game.table import dealt_cards
from oichokabu.strategy.outcomes import RANKS
from oichokabu.strategy.seating import Seating

# What became of a column's bets. The highest of them stands for the column.
_NO_BET, _LOST, _NOT_LOST = range(3)
_NO_CARD = 255


class Gathering(NamedTuple):
    size: int  # of the deck, less any fixed field
    looked_at: I64  # its positions that the round reads
    from_bottom: int  # how many of the last positions count from the bottom of the undealt cards
    burnt: int
    always_dealt: int
    by_result: bool
    fewest_to_play_on: int
    keeps_discards: bool  # in order; a uniform shuffle has no use for them
    # The undealt cards are a few that the draw position passed over, and then one run.
    passed_over: U8  # [card, case]: its position, if there is one
    left: U8  # [lane]: undealt cards
    due: U8  # [lane]: whether the deck is to be shuffled now
    columns: U8  # [column, lane]: what became of its bets
    # Working rows:
    case: U8  # twice the third cards dealt, and 1 if the dealer drew
    pile: U8  # the cards dealt
    undealt_at: U8
    at: U8
    card: U8
    swept_at: U8  # where the next swept column goes
    others_at: U8
    seconds: U8  # the second cards put back so far


def new_gathering(seating: Seating, plan: Plan, looked_at: set[int]) -> Gathering:
    rules, positions = seating.rules, plan.positions
    burnt, size = positions.burnt, len(dealt_cards(rules))
    every_round = [*range(burnt), *positions.field, *(() if positions.packed else positions.second)]
    from_bottom = (rules.deck.draw_from == "bottom") * (
        1 + (rules.dealer.second_card == "position")
    )
    shape = len(positions.dealer_second), 2
    passed_over = np.full((DECK_SIZE, 2 * shape[0]), _NO_CARD, np.uint8)
    for thirds, drew in np.ndindex(shape):
        dealer = (
            positions.dealer_first,
            positions.dealer_second[thirds],
            positions.dealer_third[thirds],
        )
        dealt = {*every_round, *positions.third[:thirds]}
        dealt = {int(each) for each in (*dealt, *dealer[: 2 + drew]) if each < size - from_bottom}
        skipped = sorted(set(range(max(dealt, default=0))) - dealt)
        passed_over[: len(skipped), 2 * thirds + drew] = skipped
    return Gathering(
        size,
        np.array(sorted(looked_at & {*range(size)}), np.int64),
        from_bottom,
        burnt,
        len(every_round) - len(rules.table.field) + 2,
        rules.deck.gather == "by-result",
        max(rules.deck.reshuffle_below, seating.longest_round),
        rules.deck.shuffle != UNIFORM,
        passed_over[(passed_over != _NO_CARD).any(axis=1)],
        aligned(np.uint8, LANES),
        aligned(np.uint8, LANES),
        aligned(np.uint8, rules.table.columns, LANES),
        *aligned(np.uint8, 8, LANES),
    )


@compiled
def lay_out(cards: U8, decks: Decks, gathering: Gathering) -> None:
    """Fill the card rows from the lanes' decks."""
    left = gathering.left
    for position in gathering.looked_at:
        copy(cards[position], decks.cards[position])
        if position >= gathering.size - gathering.from_bottom:
            for undealt in range(gathering.fewest_to_play_on, gathering.size):
                bottom = decks.cards[undealt + position - gathering.size]
                copy_where(cards[position], bottom, left, undealt)


@compiled
def replace_due_decks(decks: Decks, cards: U8, due: U8) -> None:
    """Give each lane that is due the deck in the card rows."""
    for position in range(DECK_SIZE):
        copy_where(decks.cards[position], cards[position], due, 1)


@apart
def gather(decks: Decks, gathering: Gathering, plan: Plan, rows: Rows, lanes: int) -> None:
    """`game.carrying.after_round`, short of the shuffle itself: it marks the lanes that are due.

    Every deck is put together as for a shuffle: the round's pile, the discards, the undealt cards.
    A lane that plays on then cuts its undealt cards back to the top.
    """
    pile, undealt_at, case = gathering.pile, gathering.undealt_at, gathering.case
    left, size = gathering.left, uint8(gathering.size)
    _measure_pile(pile, case, gathering.always_dealt, rows)
    if gathering.keeps_discards:
        for lane in range(LANES):
            undealt_at[lane] = uint8(pile[lane] + size - left[lane])
        # Dealt from the top of a whole deck, the undealt cards are in their places already.
        plays_on = gathering.fewest_to_play_on <= gathering.size - gathering.always_dealt
        if plays_on or gathering.from_bottom or len(gathering.passed_over):
            _find_sources(decks.sources, gathering, gathering.always_dealt, gathering.size)
            rearrange(decks, gathering.always_dealt, gathering.size, lanes)
        _judge_columns(gathering.columns, gathering.by_result, rows)
        _put_pile(decks.cards, gathering, plan.positions, rows)
    else:
        fill(undealt_at, 0)
        _find_sources(decks.sources, gathering, 0, gathering.size - gathering.always_dealt)
        rearrange(decks, 0, gathering.size - gathering.always_dealt, lanes)
    if _mark_due(gathering) and gathering.keeps_discards:
        cut_sources(decks.sources, undealt_at, decks.size)
        rearrange(decks, 0, decks.size, lanes)


@compiled
def _measure_pile(pile: U8, case: U8, always_dealt: int, rows: Rows) -> None:
    thirds, dealer_third = rows.played.thirds_before[-1], rows.played.dealer_third
    for lane in range(LANES):
        drew = min(dealer_third[lane], uint8(1))
        pile[lane] = uint8(thirds[lane] + drew + uint8(always_dealt))
        case[lane] = uint8(thirds[lane] + thirds[lane] + drew)


@compiled
def _find_sources(sources: U8, gathering: Gathering, first: int, end: int) -> None:
    """For the discards and the undealt cards. The pile is written over whatever comes before."""
    pile, left, undealt_at = gathering.pile, gathering.left, gathering.undealt_at
    at, card, from_bottom = gathering.at, gathering.card, uint8(gathering.from_bottom)
    for position in range(first, end):
        source, here = sources[position], uint8(position)
        for lane in range(LANES):
            discard = uint8(left[lane] - pile[lane])
            undealt = uint8(pile[lane] - from_bottom - undealt_at[lane])
            source[lane] = uint8(here + pick(here < undealt_at[lane], discard, undealt))
    copy(at, undealt_at)
    for passed_over in gathering.passed_over:
        look_up(card, passed_over, gathering.case)
        _put(sources, at, card)


@compiled
def _mark_due(gathering: Gathering) -> bool:
    """Whether any lane plays on. One that is due has nothing to cut."""
    left, due, undealt_at = gathering.left, gathering.due, gathering.undealt_at
    pile, size, all_due = gathering.pile, uint8(gathering.size), uint8(1)
    fewest = uint8(gathering.fewest_to_play_on)
    for lane in range(LANES):
        rest = uint8(left[lane] - pile[lane])
        due[lane] = rest < fewest
        left[lane] = pick(rest < fewest, size, rest)
        undealt_at[lane] = pick(rest < fewest, uint8(0), uint8(size - rest))
        all_due = min(all_due, due[lane])
    return not all_due


@compiled
def _judge_columns(columns: U8, by_result: bool, rows: Rows) -> None:
    for column in range(len(columns) if by_result else 0):
        verdict = columns[column]
        fill(verdict, _NO_BET)
        for slot in range(len(rows.given.column)):
            place, payoff = rows.given.column[slot], rows.played.payoff[slot]
            for lane in range(LANES):
                own = pick(payoff[lane] < 0, uint8(_LOST), uint8(_NOT_LOST))
                here = pick(place[lane] == uint8(column), own, uint8(_NO_BET))
                verdict[lane] = max(verdict[lane], here)


@compiled
def _put_pile(deck: U8, gathering: Gathering, positions: Positions, rows: Rows) -> None:
    """Below the burnt cards, which have not moved: the swept columns, the others, the dealer's."""
    given, played, scratch = rows
    at, card, columns = gathering.at, gathering.card, len(positions.field)
    swept_at, others_at, sizes = gathering.swept_at, gathering.others_at, scratch.vacant_draws
    seconds = gathering.seconds
    fill(swept_at, gathering.burnt)
    fill(others_at, gathering.burnt)
    for column in range(columns):
        verdict, size = gathering.columns[column], sizes[column]
        _measure_column(size, positions, rows, column)
        for lane in range(LANES):
            others_at[lane] += pick(verdict[lane] == uint8(_LOST), size[lane], uint8(0))
    fill(seconds, 0)
    for column in range(columns):
        verdict, size = gathering.columns[column], sizes[column]
        for lane in range(LANES):
            swept = verdict[lane] == uint8(_LOST)
            at[lane] = pick(swept, swept_at[lane], others_at[lane])
            swept_at[lane] += pick(swept, size[lane], uint8(0))
            others_at[lane] += pick(swept, uint8(0), size[lane])
        if not len(positions.fixed_field):
            _put(deck, at, given.cards[positions.field[column]])
        if positions.packed:
            take_card(card, given.cards, positions.second, seconds, 0, column)
            for lane in range(LANES):
                backed = uint8(given.backed[lane] >> uint8(column)) & uint8(1)
                card[lane] = pick(backed, card[lane], uint8(_NO_CARD))
                seconds[lane] += backed
        _put(deck, at, card if positions.packed else given.cards[positions.second[column]])
        _put_thirds(deck, at, card, positions, rows, column)
    first = given.cards[positions.dealer_first]
    _put(deck, others_at, first)
    for lane in range(LANES):
        card[lane] = uint8(played.dealer_pair[lane] - uint8(first[lane] * uint8(RANKS)))
    _put(deck, others_at, card)
    for lane in range(LANES):
        card[lane] = uint8(played.dealer_third[lane] - uint8(1))  # which makes 0 no card
    _put(deck, others_at, card)


@compiled
def _measure_column(size: U8, positions: Positions, rows: Rows, column: int) -> None:
    first, end = rows.played.thirds_before[column], rows.played.thirds_before[column + 1]
    always = uint8((not len(positions.fixed_field)) + (not positions.packed))
    backed, if_backed = rows.given.backed, uint8(positions.packed << column)
    for lane in range(LANES):
        second = min(uint8(backed[lane] & if_backed), uint8(1))
        size[lane] = uint8(end[lane] - first[lane] + always + second)


@compiled
def _put_thirds(deck: U8, at: U8, card: U8, positions: Positions, rows: Rows, column: int) -> None:
    """A column has several where each of its bettors draws for himself."""
    number, end = rows.scratch.card, rows.played.thirds_before[column + 1]
    copy(number, rows.played.thirds_before[column])
    while True:
        lowest, past = uint8(255), uint8(0)
        for lane in range(LANES):
            has_one = number[lane] < end[lane]
            lowest = min(lowest, number[lane])
            past = max(past, pick(has_one, uint8(number[lane] + uint8(1)), uint8(0)))
        if not past:
            return
        take_card(card, rows.given.cards, positions.third, number, int(lowest), int(past) - 1)
        for lane in range(LANES):
            card[lane] = pick(number[lane] < end[lane], card[lane], uint8(_NO_CARD))
            number[lane] += uint8(1)
        _put(deck, at, card)


@compiled
def _put(deck: U8, at: U8, card: U8) -> None:
    """Where there is a card, put it in row `at`, and move `at` on."""
    lowest, highest = uint8(255), uint8(0)
    for lane in range(LANES):
        lowest, highest = min(lowest, at[lane]), max(highest, at[lane])
    for position in range(int(lowest), min(int(highest) + 1, DECK_SIZE)):
        row = deck[position]
        for lane in range(LANES):
            here = (at[lane] == uint8(position)) & (card[lane] != uint8(_NO_CARD))
            row[lane] = pick(here, card[lane], row[lane])
    for lane in range(LANES):
        at[lane] += uint8(card[lane] != uint8(_NO_CARD))
