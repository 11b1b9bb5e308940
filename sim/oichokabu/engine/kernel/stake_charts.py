"""Stakes by a chart, and what a seat that is learning one notes of them.

A learner now and then tries another stake. What each led to is the value of the cell that he is
in at his next bet, or after his last his share of the win.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy import float64, int32, uint8, uint32, uint64
from numpy.typing import NDArray

from oichokabu.engine.compile.jit import apart, compiled
from oichokabu.engine.kernel.rows import Given
from oichokabu.engine.kernel.slots import Distinct
from oichokabu.engine.lanes import (
    F64,
    I32,
    I64,
    LANES,
    U8,
    U16,
    U32,
    U64,
    aligned,
    choose,
    fill,
    list_marked,
    pick,
)
from oichokabu.engine.random.streams import STATE_WORDS, next_word
from oichokabu.strategy.seating import Seating
from oichokabu.strategy.stake_chart import StakeChart

NO_CELL, UNGRADED = -1, 255
_PLACES = 8


class Charts(NamedTuple):
    """All the seats', end to end."""

    start: I64  # [seat]: its first cell, or NO_CELL
    shape: I64  # [seat, axis]
    stage_of: I32  # [seat, rounds left - 1]
    choices: U16  # [cell]
    amounts: I32  # [seat, choice]
    levels: F64  # [seat, level], padded with infinity
    grading: U8  # [dealer, place]: which table of grades, or UNGRADED
    grades: U8  # [table, column, view]
    by_lead: bool


class QTable(NamedTuple):
    choices: I64  # [seat]: how many it may try; 0 unless it learns
    curiosity: float  # the chance that it does
    values: F64  # [cell]
    width: int  # the most choices
    sums: NDArray[np.float32]  # [(cell, choice), count or total]


class Charted(NamedTuple):
    charts: Charts
    q_table: QTable
    cell: I32  # [seat]: but for the grade; NO_CELL once the round's stake is set
    last: I32  # [seat]: its latest cell and choice, as one number
    stream: U64  # [1]
    # Working rows:
    money: F64
    wholes: I32  # [2]
    marks: U8  # [2]
    due: U16  # lanes


NOT_LEARNING = QTable(np.zeros(0, np.int64), 0.0, np.zeros(0), 0, np.zeros((0, 2), np.float32))


def make_charts(
    seatings: Sequence[Seating],
    charts: Sequence[StakeChart | None],
    worths: Mapping[int, F64] | None = None,
) -> Charts:
    """`charts` is by seat. Bets are graded by the players' worths, or by these for each place."""
    given, tables = [each or StakeChart.flat(0) for each in charts], Distinct()
    sizes = np.array([each.choices.size if each else 0 for each in charts], np.int64)
    amounts = np.zeros(
        (len(given), max((len(each.amounts) for each in given), default=0)), np.int32
    )
    levels = np.full((len(given), max((len(each.levels) for each in given), default=0)), np.inf)
    stage_of = np.zeros((len(given), max((len(e.stage_of) for e in given), default=0)), np.int32)
    for seat, chart in enumerate(given):
        stage_of[seat], stage_of[seat, : len(chart.stage_of)] = chart.stage_of[-1], chart.stage_of
        amounts[seat, : len(chart.amounts)], levels[seat, : len(chart.levels)] = (
            chart.amounts,
            chart.levels,
        )
    grading = np.full((len(seatings), len(given)), UNGRADED, np.uint8)
    for dealer, seating in enumerate(seatings if charts else ()):
        for place, player in enumerate(seating.players, 1):
            grades = given[(dealer + place) % len(given)].grades
            own = player.worths if worths is None else worths.get(place)
            if own is not None and len(grades):
                grading[dealer, place] = tables.number(np.searchsorted(grades, own))
    return Charts(
        np.where(sizes, sizes.cumsum() - sizes, NO_CELL),
        np.array([each.choices.shape for each in given], np.int64).reshape(-1, 5),
        stage_of,
        np.concatenate(
            [np.zeros(0, np.uint16), *(each.choices.ravel() for each in charts if each)]
        ),
        amounts,
        levels,
        grading,
        np.array(tables.tables or np.zeros((0, 0, 0)), np.uint8),
        by_lead=any(each.by_lead for each in charts if each),
    )


def new_charted(charts: Charts | None = None, q_table: QTable = NOT_LEARNING) -> Charted:
    charts = charts or make_charts([], [])
    cell, last = aligned(np.int32, 2, max(len(charts.start), 1), LANES)
    last.fill(NO_CELL)
    own = q_table._replace(sums=np.zeros_like(q_table.sums))
    return Charted(
        charts,
        own,
        cell,
        last,
        aligned(np.uint64, 1, STATE_WORDS),
        aligned(np.float64, LANES),
        aligned(np.int32, 2, LANES),
        aligned(np.uint8, 2, LANES),
        aligned(np.uint16, LANES),
    )


@apart
def find_cells(charted: Charted, start: F64, net: F64, dealer: U8, rounds_left: int) -> None:
    """`start` and `net` are the seats' money."""
    charts, money = charted.charts, charted.money
    level, leader, place = charted.wholes[0], charted.wholes[1], charted.marks[0]
    for seat in range(len(net)):
        cell, (_, places, leaders, levels, grades) = charted.cell[seat], charts.shape[seat]
        if charts.start[seat] == NO_CELL:
            continue
        if charts.by_lead or leaders > 1:
            _find_leads(money, leader, place, net, dealer, seat)
        else:
            find_places(place, seat, dealer, len(net))
            fill(leader, 0)
        for lane in range(0 if charts.by_lead else LANES):
            money[lane] = start[seat] + net[seat, lane]
        _find_levels(level, charts.levels[seat, : levels - 1], money)
        stage = charts.stage_of[seat, min(rounds_left, charts.stage_of.shape[1]) - 1]
        first, row = int32(charts.start[seat]), int32(stage * places - 1)
        for lane in range(LANES):
            at = int32(int32(row + min(int32(place[lane]), int32(places))) * int32(leaders))
            at = int32(int32(at + min(leader[lane], int32(leaders - 1))) * int32(levels))
            at = int32(first + int32(int32(at + level[lane]) * int32(grades)))
            cell[lane] = pick(place[lane], at, int32(NO_CELL))


@compiled
def _find_leads(lead: F64, leader: I32, place: U8, net: F64, dealer: U8, seat: int) -> None:
    """Over the best other seat. A lead is whole, so a tie goes by a fraction for the place.

    `place` is left as this seat's own.
    """
    fill(lead, np.inf)
    for other in range(len(net)):
        find_places(place, other, dealer, len(net))
        for lane in range(LANES if other != seat else 0):
            over = net[seat, lane] - net[other, lane] + float64(int32(place[lane])) / _PLACES
            lead[lane] = pick(over < lead[lane], over, lead[lane])
    find_places(place, seat, dealer, len(net))
    for lane in range(LANES):
        whole = np.floor(lead[lane])
        leaders_place = int32((lead[lane] - whole) * _PLACES)
        leader[lane] = int32(leaders_place > int32(0)) + int32(leaders_place > int32(place[lane]))
        lead[lane] = whole


@compiled
def _find_levels(level: I32, levels: F64, money: F64) -> None:
    """A binary search in all the lanes at once, which has no branch to mispredict."""
    size = len(levels) + 1
    fill(level, 0)
    while size > 1:
        half = size // 2
        above = levels[half - 1 :]
        for lane in range(LANES):
            level[lane] += int32(half) * (above[uint32(level[lane])] <= money[lane])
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
    charts, choice, stake = charted.charts, charted.wholes[0], given.stake[slot]
    place, marks = charted.marks[0], charted.marks[1]
    choose(place, payers, given.dealer)
    for seat in range(len(charts.start)):
        cells = charted.cell[seat]
        if charts.start[seat] == NO_CELL:
            continue
        find_places(marks, seat, given.dealer, len(charts.start))
        for lane in range(LANES):
            waits = (stake[lane] > int32(0)) & (cells[lane] != int32(NO_CELL))
            marks[lane] = (marks[lane] == place[lane]) & waits
        due = charted.due[: list_marked(charted.due, marks)]
        for lane in due:
            table = charts.grading[given.dealer[lane], place[lane]]
            if table != UNGRADED:
                cells[lane] += charts.grades[table, given.column[slot, lane], view[lane]]
            choice[lane], marks[lane] = (
                charts.choices[uint32(cells[lane])],
                left[place[lane], lane] > 0,
            )
        if len(charted.q_table.choices) and charted.q_table.choices[seat]:
            _learn(
                charted.q_table,
                seat,
                due,
                marks,
                cells,
                choice,
                charted.last[seat],
                charted.stream[0],
            )
        for lane in due:
            points, cells[lane] = charts.amounts[seat, uint32(choice[lane])], NO_CELL
            multiple[place[lane], lane] = points / stake[lane]
            left[place[lane], lane] *= (points > 0) | (not passes)


@compiled
def _learn(
    q_table: QTable, seat: int, due: U16, able: U8, cells: I32, choice: I32, last: I32, stream: U64
) -> None:
    """The sums miss the cache, so they get a short loop, in which many misses can overlap."""
    for lane in due:
        if able[lane]:
            note_outcome(q_table.sums, last, lane, q_table.values[uint32(cells[lane])])
    for lane in due:
        if able[lane]:
            luck = (next_word(stream) >> uint64(11)) / (2.0**53 * q_table.curiosity)
            tried = int32(luck * q_table.choices[seat])
            choice[lane] += (tried - choice[lane]) * (luck < 1)
            last[lane] = cells[lane] * q_table.width + choice[lane]


@compiled
def note_outcome(sums: NDArray[np.float32], last: I32, lane: int, value: float) -> None:
    """Of what a seat's `last` stake led to."""
    if last[lane] != NO_CELL:
        sums[uint32(last[lane]), 0] += 1
        sums[uint32(last[lane]), 1] += value
        last[lane] = NO_CELL


@compiled
def find_places(place: U8, seat: int, dealer: U8, seats: int) -> None:
    for lane in range(LANES):
        after = uint8(uint8(seat) - dealer[lane])
        place[lane] = min(after, uint8(after + uint8(seats)))
