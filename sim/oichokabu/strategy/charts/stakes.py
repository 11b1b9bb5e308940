"""A stake chart as a file. Later rows win, and an empty cell matches anything."""

import math
from collections.abc import Iterator
from functools import cache, partial
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from oichokabu.game.hands import HUNDREDTHS
from oichokabu.game.rules import MAX_POINTS
from oichokabu.inputs.errors import InputError, located, on_line, shown, warn
from oichokabu.inputs.sheets.columns import Columns, find_list, listing
from oichokabu.inputs.sheets.ranges import spans
from oichokabu.inputs.sheets.sheet import Sheet, lines_named
from oichokabu.inputs.typed import check_one_reading, half_width, number, one_of, whole_number
from oichokabu.strategy.charts.overwritten import Overwritten
from oichokabu.strategy.stake_chart import LEADERS, StakeChart
from oichokabu.strategy.staking import Progression

COLUMNS = ("rounds_left", "place", "leader", "bet", "lead_from", "lead_below", "stake")
BETS = ("bad", "good")  # a good one is worth more than 0
MOST_ROUNDS, MOST_CELLS = 1000, 10**7
_MOST = {"rounds_left": MOST_ROUNDS, "place": 7}
_HEADINGS = {"残り局数": "rounds_left", "順番": "place", "張り点": "stake", "stakes": "stake"}


class _Row(NamedTuple):
    """Each of its `slice`s is along one axis of the chart."""

    rounds_left: list[slice]
    place: list[slice]
    leader: slice
    bet: slice
    lead_from: float
    lead_below: float
    stake: int
    line: int
    conditions: int


def read_stake_chart(path: Path, encoding: str) -> StakeChart:
    sheet = Sheet(path, encoding)
    rows = _rows(sheet)
    levels = np.unique([each for row in rows for each in row[4:6] if math.isfinite(each)])
    stakes, choices = np.unique([row.stake for row in rows], return_inverse=True)
    rounds = _cases_told_apart([each for row in rows for each in row.rounds_left])
    places = _cases_told_apart([each for row in rows for each in row.place])
    graded = any(row.bet != slice(None) for row in rows)
    shape = rounds, places, len(LEADERS), len(levels) + 1, 1 + graded
    if math.prod(shape) > MOST_CELLS or len(stakes) >= (unset := np.iinfo(np.uint16).max):
        raise InputError(
            "it tells more than {most_cells:,} cases apart. Use fewer leads and stakes.",
            most_cells=MOST_CELLS,
        )
    table = np.full(shape, unset, np.uint16)
    overwritten = Overwritten(shape)
    starts = np.concatenate([[-math.inf], levels])
    for row, choice in zip(rows, choices, strict=True):
        leads = slice(*np.searchsorted(starts, [row.lead_from, row.lead_below]))
        with overwritten.by(row.line, row.conditions) as lines:
            for left, place in product(row.rounds_left, row.place):
                cells = left, place, row.leader, leads, row.bet
                table[cells], lines[cells] = choice, row.line
    if len(gaps := np.argwhere(table == unset)):
        left, place, leader, level, _ = gaps[0]
        lead = starts[level] if level else levels[:1].sum() - HUNDREDTHS * bool(len(levels))
        raise InputError(
            "no row gives a stake for rounds_left {left}, place {place}, leader {leaders} and a "
            "lead of {lead:g}. Start with a row that has only a stake.",
            left=left + 1,
            place=place + 1,
            leaders=LEADERS[leader],
            lead=lead / HUNDREDTHS,
        )
    overwritten.warn(path)
    sheet.warn_of_unread()
    meant = frozenset(row.line for row in rows if row.conditions) - overwritten.lost
    amounts, grades = stakes.astype(np.int32), np.zeros(int(graded))
    return StakeChart(amounts, table, levels.astype(float), grades, None, overwritten.lines, meant)


def warn_of_idle_rows(staking: Progression, rounds: int, places: int, *, blind: bool) -> None:
    """For a seat that plays so many rounds, from the first so many places."""
    chart = staking.chart
    assert chart
    assert chart.lines is not None
    met = chart.lines[:rounds, :places, ..., : 2 - blind]
    if idle := chart.rows - {*np.unique(met).tolist()}:
        warn(
            "{label}: {lines} can never apply here. Later rows win, rounds_left is at most "
            "{rounds:,} and place at most {places}, and a blind bet counts as bad.",
            label=staking.label,
            lines=lines_named({*idle}),
            rounds=rounds,
            places=places,
        )


def chart_records(chart: StakeChart) -> Iterator[list[Any]]:
    """Rows under `COLUMNS` that read back to the same chart: one for each run of leads."""
    bounds = [None, *(chart.levels / HUNDREDTHS).tolist(), None]
    stakes = np.moveaxis(chart.amounts[chart.choices], 3, -1)
    for left, place, leader, grade in np.ndindex(stakes.shape[:-1]):
        counts = (
            f"{at + 1}{'+' * (at + 1 == size)}"
            for at, size in zip((left, place), stakes.shape, strict=False)
        )
        case = [*counts, LEADERS[leader] if stakes.shape[2] > 1 else None]
        case.append(BETS[grade] if stakes.shape[3] > 1 else None)
        by_lead = stakes[left, place, leader, grade]
        starts = np.flatnonzero(np.diff(by_lead, prepend=-1)).tolist()
        for start, end in zip(starts, [*starts[1:], len(by_lead)], strict=True):
            yield [*case, bounds[start], bounds[end], int(by_lead[start])]


def _rows(sheet: Sheet) -> list[_Row]:
    columns = Columns(COLUMNS, "stake", lambda name: _HEADINGS.get(name, name), _cell)
    if (headed := find_list(sheet, columns)) is None:
        raise InputError(
            "there is no header. A row must name the columns: stake, and any of {columns}.",
            columns=", ".join(COLUMNS[:-1]),
        )
    read = cache(partial(_cell, decimal_comma=";" in half_width(headed.separator)))
    rows = []
    for line, cells, _ in listing(sheet, headed, columns).rows:
        with on_line(line):
            rows.append(
                _Row._make(
                    [*(read(name, cells.get(name, "")) for name in COLUMNS), line, len(cells) - 1]
                )
            )
            if rows[-1].lead_from >= rows[-1].lead_below:
                raise InputError("lead_from is not less than lead_below, so it can never apply.")
    if not rows:
        raise InputError("there are no rows below the header.")
    return rows


def _cases_told_apart(named: list[slice]) -> int:
    """One more than the highest that is named, which serves for all beyond."""
    return int(max((each.stop or each.start or 0) + 1 for each in named))


def _cell(name: str, cell: str, *, decimal_comma: bool = False) -> Any:
    with located(name):
        if name == "stake":
            if decimal_comma and cell.endswith(",000"):
                check_one_reading(cell, MAX_POINTS, ",")
            return whole_number(cell, 0, MAX_POINTS)
        if name.startswith("lead_"):
            # Nobody writes a lead of one and a half as 1.500, but a chart of ours can have 1.125.
            check_one_reading(cell, math.inf, ".," if decimal_comma else "." * cell.endswith("0"))
            if cell and number(cell) is None:
                raise InputError("{cell} is no number of points.", cell=shown(cell))
            anywhere = -math.inf if name == "lead_from" else math.inf
            return float(HUNDREDTHS * (number(cell) or 0)) if cell else anywhere
        if name in _MOST:
            return _counted(cell, _MOST[name]) if cell else [slice(None)]
        words = {"leader": LEADERS, "bet": BETS}[name]
        return slice(at := words.index(one_of(cell, words)), at + 1) if cell else slice(None)


def _counted(cell: str, most: int) -> list[slice]:
    # One past the most stands for no end, as in 3+.
    found = spans(cell, lambda text: whole_number(text, 1, most), 1, most + 1)
    if found is None:
        raise InputError(
            "{cell} will not do. Write a whole number from 1 to {most:,}, or a range such as 1~3 "
            "or 3+.",
            cell=shown(cell),
            most=most,
        )
    return [slice(each.start - 1, None if most + 1 in each else each.stop - 1) for each in found]
