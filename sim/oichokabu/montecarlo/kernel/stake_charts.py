"""Stakes by a chart, and what a seat that is learning one notes of them.

A learner now and then tries another stake. What each led to is the value of the cell that he is
in at his next bet, or after his last his share of the win.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy import int64, uint64
from numpy.typing import NDArray

from oichokabu.montecarlo.jit import compiled
from oichokabu.montecarlo.kernel.rows import Given
from oichokabu.montecarlo.kernel.slots import Distinct
from oichokabu.montecarlo.lanes import F64, I32, I64, LANES, U8, U16, U32, U64, aligned, fill, pick
from oichokabu.montecarlo.random.streams import STATE_WORDS, next_word
from oichokabu.policy.seating import Seating
from oichokabu.policy.stake_chart import StakeChart

NO_CELL, UNGRADED = -1, 255
_PLACES = 8


class Charts(NamedTuple):
    """All the seats', end to end."""

    start: I64  # [seat]: its first cell, or NO_CELL
    shape: I64  # [seat, axis]
    rungs: U16  # [cell]
    ladder: I32  # [seat, rung]
    levels: F64  # [seat, level], padded with infinity
    grading: U8  # [dealer, place]: which table of grades, or UNGRADED
    grades: U8  # [table, column, view]
    by_lead: bool


class Lessons(NamedTuple):
    rungs: I64  # [seat]: how many it may try; 0 unless it learns
    curiosity: float  # the chance that it does
    values: F64  # [cell]
    width: int  # the most rungs
    sums: NDArray[np.float32]  # [(cell, rung), count or total]


class Charted(NamedTuple):
    charts: Charts
    lessons: Lessons
    cell: I64  # [seat]: but for the grade; NO_CELL once the round's stake is set
    last: I64  # [seat]: its latest cell and rung, as one number
    stream: U64  # [1]
    scratch: F64  # [3]
    due: I64  # lanes


NO_LESSONS = Lessons(np.zeros(0, np.int64), 0.0, np.zeros(0), 0, np.zeros((0, 2), np.float32))


def make_charts(seatings: Sequence[Seating], charts: Sequence[StakeChart | None]) -> Charts:
    """`charts` is by seat. Outside a match, seat 0 deals."""
    given, tables = [each or StakeChart.flat(0) for each in charts], Distinct()
    sizes = np.array([each.rungs.size if each else 0 for each in charts], np.int64)
    ladder = np.zeros((len(given), max((len(each.ladder) for each in given), default=0)), np.int32)
    levels = np.full((len(given), max((len(each.levels) for each in given), default=0)), np.inf)
    for seat, chart in enumerate(given):
        ladder[seat, : len(chart.ladder)], levels[seat, : len(chart.levels)] = (
            chart.ladder,
            chart.levels,
        )
    grading = np.full((len(seatings), len(given)), UNGRADED, np.uint8)
    for dealer, seating in enumerate(seatings if charts else ()):
        for place, player in enumerate(seating.players, 1):
            if player.worths and len(grades := given[(dealer + place) % len(given)].grades):
                grading[dealer, place] = tables.number(
                    np.searchsorted(grades, player.worths.values)
                )
    return Charts(
        np.where(sizes, sizes.cumsum() - sizes, NO_CELL),
        np.array([each.rungs.shape for each in given], np.int64).reshape(-1, 5),
        np.concatenate([np.zeros(0, np.uint16), *(each.rungs.ravel() for each in charts if each)]),
        ladder,
        levels,
        grading,
        np.array(tables.tables or np.zeros((0, 0, 0)), np.uint8),
        by_lead=len(seatings) > 1,
    )


def new_charted(charts: Charts | None = None, lessons: Lessons = NO_LESSONS) -> Charted:
    charts = charts or make_charts([], [])
    cell, last = aligned(np.int64, 2, max(len(charts.start), 1), LANES)
    last.fill(NO_CELL)
    own = lessons._replace(sums=np.zeros_like(lessons.sums))
    return Charted(
        charts,
        own,
        cell,
        last,
        aligned(np.uint64, 1, STATE_WORDS),
        aligned(np.float64, 3, LANES),
        aligned(np.int64, LANES + 1),
    )


@compiled
def find_cells(charted: Charted, start: F64, net: F64, dealer: U8, rounds_left: int) -> None:
    """`start` and `net` are the seats' money."""
    charts, scratch = charted.charts, charted.scratch
    money, level, leader = scratch[0], scratch[1], scratch[2]
    for seat in range(len(net)):
        cell, (rounds, places, leaders, levels, grades) = charted.cell[seat], charts.shape[seat]
        if charts.start[seat] == NO_CELL:
            continue
        _find_leads(money, leader, net, dealer, seat)
        for lane in range(0 if charts.by_lead else LANES):
            money[lane] = start[seat] + net[seat, lane]
        _find_levels(level, charts.levels[seat, : levels - 1], money)
        first, row = charts.start[seat], (min(rounds_left, rounds) - 1) * places
        for lane in range(LANES):
            place = _place(seat, dealer[lane], len(net))
            at = (row + min(place, places) - 1) * leaders + min(int(leader[lane]), leaders - 1)
            cell[lane] = pick(place, first + (at * levels + int(level[lane])) * grades, NO_CELL)


@compiled
def _find_leads(lead: F64, leader: F64, net: F64, dealer: U8, seat: int) -> None:
    """Over the best other seat. A lead is whole, so a tie goes by a fraction for the place."""
    seats = len(net)
    fill(lead, np.inf)
    for other in range(seats):
        for lane in range(LANES if other != seat else 0):
            over = net[seat, lane] - net[other, lane] + _place(other, dealer[lane], seats) / _PLACES
            lead[lane] = pick(over < lead[lane], over, lead[lane])
    for lane in range(LANES):
        place = (lead[lane] - np.floor(lead[lane])) * _PLACES
        leader[lane] = int(place > 0) + int(place > _place(seat, dealer[lane], seats))
        lead[lane] = np.floor(lead[lane])


@compiled
def _find_levels(level: F64, levels: F64, money: F64) -> None:
    """A binary search in all the lanes at once, which has no branch to mispredict."""
    size = len(levels) + 1
    fill(level, 0.0)
    while size > 1:
        half = size // 2
        for lane in range(LANES):
            level[lane] += pick(levels[uint64(level[lane] + half - 1)] <= money[lane], half, 0)
        size -= half


@compiled
def stake_by_chart(
    charted: Charted,
    multiple: F64,
    left: I32,
    payers: U8,
    given: Given,
    slot: int,
    view: U32,
    passes: bool,
) -> None:
    """At a seat's first bet, set the `multiple` that makes its stakes the chart's."""
    charts, lessons, due = charted.charts, charted.lessons, charted.due
    for seat in range(len(charts.start)):
        cells, count = charted.cell[seat], 0
        for lane in range(LANES if charts.start[seat] != NO_CELL else 0):
            pays = payers[given.dealer[lane]] == _place(seat, given.dealer[lane], len(charts.start))
            due[count] = lane
            count += pays & (given.stake[slot, lane] > 0) & (cells[lane] != NO_CELL)
        for lane in due[:count]:
            dealer, cell = given.dealer[lane], cells[lane]
            place, cells[lane] = payers[dealer], NO_CELL
            if charts.grading[dealer, place] != UNGRADED:
                cell += charts.grades[
                    charts.grading[dealer, place], given.column[slot, lane], view[lane]
                ]
            rung = int(charts.rungs[cell])
            if len(lessons.rungs) and lessons.rungs[seat] and left[place, lane]:
                luck = (next_word(charted.stream[0]) >> uint64(11)) / (2.0**53 * lessons.curiosity)
                rung = pick(luck < 1, int(luck * lessons.rungs[seat]), rung)
                note_lesson(lessons.sums, charted.last[seat], lane, lessons.values[cell])
                charted.last[seat, lane] = cell * lessons.width + rung
            multiple[place, lane] = charts.ladder[seat, rung] / given.stake[slot, lane]
            left[place, lane] *= (charts.ladder[seat, rung] > 0) | (not passes)


@compiled
def note_lesson(sums: NDArray[np.float32], last: I64, lane: int, value: float) -> None:
    """Of what a seat's `last` stake led to."""
    if last[lane] != NO_CELL:
        sums[last[lane], 0] += 1
        sums[last[lane], 1] += value
        last[lane] = NO_CELL


@compiled
def _place(seat: int, dealer: int, seats: int) -> int:
    return int(pick(seat < int64(dealer), seats, 0) + seat - int64(dealer))
