"""Decks that are kept from round to round: into the card rows, and back together after `play`.

A lane's 40 bytes hold its undealt cards, top first, and then its discards.
"""

from typing import NamedTuple

import numpy as np
from numpy import uint8, uint64

from oichokabu.game.cards import DECK_SIZE
from oichokabu.game.table import dealt_cards
from oichokabu.montecarlo.jit import compiled
from oichokabu.montecarlo.kernel.plan import Plan
from oichokabu.montecarlo.kernel.positions import Positions
from oichokabu.montecarlo.kernel.rows import Rows
from oichokabu.montecarlo.lanes import I64, LANES, U8, aligned, copy, fill, pick
from oichokabu.montecarlo.random.shuffles import move_run
from oichokabu.policy.outcomes import RANKS
from oichokabu.policy.seating import Seating

# What became of a column's bets. The highest of them stands for the column.
_NO_BET, _LOST, _NOT_LOST = range(3)


class Gathering(NamedTuple):
    size: int  # of the deck, less any fixed field
    looked_at: I64  # its positions that the round reads
    from_bottom: int  # how many of the last positions count from the bottom of the undealt cards
    burnt: int
    always_dealt: int
    by_result: bool
    fewest_to_play_on: int
    # By [third cards dealt, whether the dealer drew]. The undealt cards are a few that the draw
    # position passed over, and then one run.
    passed_over: I64  # [..., card]: positions
    passed_over_count: I64
    run_start: I64
    left: U8  # [lane]: undealt cards
    due: U8  # [lane]: whether the deck is to be shuffled now
    columns: U8  # [column, lane]: what became of its bets


def new_gathering(seating: Seating, plan: Plan, looked_at: set[int]) -> Gathering:
    rules, positions = seating.rules, plan.positions
    burnt, size = positions.burnt, len(dealt_cards(rules))
    every_round = [*range(burnt), *positions.field, *(() if positions.packed else positions.second)]
    from_bottom = (rules.deck.draw_from == "bottom") * (
        1 + (rules.dealer.second_card == "position")
    )
    shape = len(positions.dealer_second), 2
    passed_over, count, run_start = (
        np.zeros((*shape, DECK_SIZE), np.int64),
        *np.zeros((2, *shape), np.int64),
    )
    for thirds, drew in np.ndindex(shape):
        dealer = (
            positions.dealer_first,
            positions.dealer_second[thirds],
            positions.dealer_third[thirds],
        )
        dealt = {*every_round, *positions.third[:thirds]}
        dealt = {int(each) for each in (*dealt, *dealer[: 2 + drew]) if each < size - from_bottom}
        skipped = sorted(set(range(max(dealt, default=0))) - dealt)
        passed_over[thirds, drew, : len(skipped)] = skipped
        count[thirds, drew], run_start[thirds, drew] = len(skipped), max(dealt, default=-1) + 1
    return Gathering(
        size,
        np.array(sorted(looked_at & {*range(size)}), np.int64),
        from_bottom,
        burnt,
        len(every_round) - len(rules.table.field) + 2,
        rules.deck.gather == "by-result",
        max(rules.deck.reshuffle_below, seating.longest_round),
        passed_over,
        count,
        run_start,
        aligned(np.uint8, LANES),
        aligned(np.uint8, LANES),
        aligned(np.uint8, rules.table.columns, LANES),
    )


@compiled
def lay_out(cards: U8, decks: U8, gathering: Gathering, lanes: int) -> None:
    """Fill the card rows from the lanes' decks."""
    left = gathering.left
    for position in gathering.looked_at:
        row, deck = cards[position], decks[position:]
        if position < gathering.size - gathering.from_bottom:
            for lane in range(lanes):
                row[lane] = deck[uint64(lane * DECK_SIZE)]
        else:
            for lane in range(lanes):
                row[lane] = decks[lane * DECK_SIZE + left[lane] + position - gathering.size]


@compiled
def replace_due_decks(decks: U8, cards: U8, gathering: Gathering, lanes: int) -> None:
    """Give each lane that is due the deck in the card rows."""
    for lane in range(lanes):
        if gathering.due[lane]:
            for position in range(DECK_SIZE):
                decks[lane * DECK_SIZE + position] = cards[position, lane]


@compiled
def gather(
    target: U8, source: U8, gathering: Gathering, plan: Plan, rows: Rows, lanes: int
) -> None:
    """`game.carrying.after_round`, short of the shuffle itself: it marks the lanes that are due.

    The long runs are moved first, because they spill. The round's cards then fill the gap.
    """
    _, played, scratch = rows
    _move_runs(target, scratch.small[0], source, gathering, rows, lanes)
    _judge_columns(gathering.columns, gathering.by_result, rows)
    if plan.positions.packed or len(plan.positions.fixed_field):
        _put_columns_card_by_card(target, source, gathering, plan.positions, rows, lanes)
    else:
        _put_columns(target, source, gathering, plan.positions, rows, lanes)
    others_at = scratch.small[1]
    pair, third = played.dealer_pair, played.dealer_third
    for lane in range(lanes):
        start = uint64(lane * DECK_SIZE) + uint64(others_at[lane])
        target[start + uint64(1) + uint64(third[lane] > 0)] = third[lane] - 1
        target[start], target[start + uint64(1)] = divmod(uint64(pair[lane]), uint64(RANKS))


@compiled
def _put_columns(
    target: U8, source: U8, gathering: Gathering, positions: Positions, rows: Rows, lanes: int
) -> None:
    """They start where the first small row says, and the second is left at their end."""
    given, played, scratch = rows
    before, columns = played.thirds_before, len(positions.field)
    swept_at, others_at, at = scratch.small[0], scratch.small[1], scratch.small[2]
    copy(others_at, swept_at)
    for column in range(columns):
        verdict, first, end = gathering.columns[column], before[column], before[column + 1]
        for lane in range(LANES):
            size = uint8(end[lane] - first[lane] + uint8(2))
            others_at[lane] += pick(verdict[lane] == uint8(_LOST), size, uint8(0))
    for column in range(columns):
        verdict, first, end = gathering.columns[column], before[column], before[column + 1]
        for lane in range(LANES):
            swept, size = verdict[lane] == uint8(_LOST), uint8(end[lane] - first[lane] + uint8(2))
            at[lane] = pick(swept, swept_at[lane], others_at[lane])
            swept_at[lane] += pick(swept, size, uint8(0))
            others_at[lane] += pick(swept, uint8(0), size)
        _put_thirds(target, at, source, positions.third, first, end, lanes)
        _put_pair(
            target,
            at,
            given.cards[positions.field[column]],
            given.cards[positions.second[column]],
            lanes,
        )


@compiled
def _put_columns_card_by_card(
    target: U8, source: U8, gathering: Gathering, positions: Positions, rows: Rows, lanes: int
) -> None:
    """The same, more slowly, for columns that can lack a field card or a second card."""
    given, played, scratch = rows
    before = played.thirds_before
    for lane in range(lanes):
        top = lane * DECK_SIZE
        at = top + int(scratch.small[0, lane])
        for swept in (True, False):
            seconds = 0
            for column in range(len(positions.field)):
                has_second = not positions.packed or given.backed[lane] >> column & 1 > 0
                if (gathering.columns[column, lane] == _LOST) == swept:
                    if not len(positions.fixed_field):
                        target[at], at = source[top + positions.field[column]], at + 1
                    if has_second:
                        target[at], at = source[top + positions.second[seconds]], at + 1
                    for third in range(before[column, lane], before[column + 1, lane]):
                        target[at], at = source[top + positions.third[third]], at + 1
                seconds += int(has_second)
        scratch.small[1, lane] = at - top


@compiled
def _move_runs(
    target: U8,
    columns_at: U8,
    source: U8,
    gathering: Gathering,
    rows: Rows,
    lanes: int,
) -> None:
    """Move the undealt cards, burnt cards and discards, and note where the columns go."""
    thirds_dealt, dealer_third = rows.played.thirds_before[-1], rows.played.dealer_third
    always_dealt, size = gathering.always_dealt, gathering.size
    for lane in range(lanes):
        top, left = lane * DECK_SIZE, int(gathering.left[lane])
        thirds, drew = int(thirds_dealt[lane]), int(dealer_third[lane] > 0)
        pile = always_dealt + thirds + drew
        due = left - pile < gathering.fewest_to_play_on
        pile_at = pick(due, 0, left - pile)
        if not due:
            _put_undealt(target, top, source, top, gathering, thirds, drew)
        move_run(target, top + pile_at, source, top)
        move_run(target, top + pile_at + pile, source, top + left)
        if due:
            _put_undealt(target, top + pile + size - left, source, top, gathering, thirds, drew)
        columns_at[lane] = pile_at + gathering.burnt
        gathering.due[lane], gathering.left[lane] = due, pick(due, size, left - pile)


@compiled
def _put_undealt(
    target: U8, to: int, source: U8, top: int, gathering: Gathering, thirds: int, drew: int
) -> None:
    count = gathering.passed_over_count[uint64(thirds), uint64(drew)]
    for card in range(count):
        target[to + card] = source[top + gathering.passed_over[thirds, drew, card]]
    move_run(target, to + count, source, top + gathering.run_start[uint64(thirds), uint64(drew)])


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
def _put_thirds(
    target: U8, at: U8, source: U8, positions: U8, first: U8, end: U8, lanes: int
) -> None:
    """Whether a column drew cannot be foreseen, so there is no branch on it: with no third card,
    some card lands where the second is about to be written.
    """
    last, most = uint64(len(positions) - 1), uint8(0)
    for lane in range(lanes):
        top, card = uint64(lane * DECK_SIZE), positions[min(uint64(first[lane]), last)]
        target[top + uint64(at[lane]) + uint64(1) + uint64(end[lane] > first[lane])] = source[
            top + uint64(card)
        ]
    for lane in range(LANES):
        most = max(most, uint8(end[lane] - first[lane]))
    for lane in range(lanes if most > 1 else 0):
        for more in range(1, int(end[lane]) - int(first[lane])):
            target[lane * DECK_SIZE + at[lane] + 2 + more] = source[
                lane * DECK_SIZE + positions[first[lane] + more]
            ]


@compiled
def _put_pair(target: U8, at: U8, field_card: U8, second: U8, lanes: int) -> None:
    for lane in range(lanes):
        start = uint64(lane * DECK_SIZE) + uint64(at[lane])
        target[start], target[start + uint64(1)] = field_card[lane], second[lane]
