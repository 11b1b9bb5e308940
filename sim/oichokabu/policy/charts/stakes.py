"""A match's stake chart as a file. Later rows win, and an empty cell matches anything."""

import math
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from oichokabu.game.hands import HUNDREDTHS
from oichokabu.game.rules import MAX_POINTS
from oichokabu.inputs.errors import InputError, located, on_line, shown
from oichokabu.inputs.typed import number, one_of, whole_number
from oichokabu.policy.charts.cells import NOTE, heading
from oichokabu.policy.charts.sheet import HEADER_WITHIN_ROWS, Reading, readings
from oichokabu.policy.stake_chart import LEADERS, StakeChart

COLUMNS = ("rounds_left", "place", "leader", "bet", "lead_from", "lead_below", "stake")
BETS = ("bad", "good")  # a good one is worth more than 0
MOST_ROUNDS, MOST_CELLS = 1000, 10**7
_MOST_PLACES = 7


class _Row(NamedTuple):
    rounds_left: slice
    place: slice
    leader: slice
    bet: slice
    lead_from: float
    lead_below: float
    stake: int


def read_stake_chart(path: Path, encoding: str) -> StakeChart:
    rows = []
    for line, cells in _lines(path, encoding):
        with on_line(line):
            rows.append(_Row(*(_cell(name, cells.get(name, "")) for name in COLUMNS)))
            if rows[-1].lead_from >= rows[-1].lead_below:
                raise InputError("lead_from is not less than lead_below, so it can never apply.")
    if not rows:
        raise InputError("there are no rows below the header.")
    levels = np.unique([each for row in rows for each in row[4:6] if math.isfinite(each)])
    stakes, rungs = np.unique([row.stake for row in rows], return_inverse=True)
    rounds = max((row.rounds_left.stop or row.rounds_left.start or 0) + 1 for row in rows)
    places = max((row.place.stop or row.place.start or 0) + 1 for row in rows)
    graded = any(row.bet != slice(None) for row in rows)
    shape = rounds, places, len(LEADERS), len(levels) + 1, 1 + graded
    if math.prod(shape) > MOST_CELLS or len(stakes) >= (unset := np.iinfo(np.uint16).max):
        raise InputError(
            "it tells more than {most_cells:,} cases apart. Use fewer leads and stakes.",
            most_cells=MOST_CELLS,
        )
    table = np.full(shape, unset, np.uint16)
    starts = np.concatenate([[-math.inf], levels])
    for row, rung in zip(rows, rungs, strict=True):
        leads = slice(*np.searchsorted(starts, [row.lead_from, row.lead_below]))
        table[row.rounds_left, row.place, row.leader, leads, row.bet] = rung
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
    return StakeChart(
        stakes.astype(np.int32), table, levels.astype(np.float64), np.zeros(int(graded))
    )


def chart_records(chart: StakeChart) -> Iterator[list[Any]]:
    """Rows under `COLUMNS` that read back to the same chart: one for each run of leads."""
    bounds = [None, *(chart.levels / HUNDREDTHS).tolist(), None]
    stakes = np.moveaxis(chart.ladder[chart.rungs], 3, -1)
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


def _lines(path: Path, encoding: str) -> Iterator[tuple[int, dict[str, str]]]:
    reading, header_line = _header(path, encoding)
    header: list[str] = []
    for line, cells in reading.records():
        if line < header_line and any(number(cell) is not None for cell in cells):
            with on_line(line):
                raise InputError("this row is above the header. Move the header up.")
        if line == header_line:
            header = ["_".join(each.split()) for each in cells]
            with on_line(line):
                named = [one_of(each, COLUMNS) for each in header if each and not _is_note(each)]
                if len(set(named)) < len(named):
                    raise InputError("a column is there twice. Keep one.")
        elif line > header_line:
            if any(cell and not any(header[at : at + 1]) for at, cell in enumerate(cells)):
                with on_line(line):
                    raise InputError("a cell has no column. Name it, or take it out.")
            yield line, dict(zip(header, cells, strict=False))


def _header(path: Path, encoding: str) -> tuple[Reading, int]:
    for reading in sorted(readings(path, encoding), key=lambda each: each.spaced):
        for line, cells in islice(reading.glance(), HEADER_WITHIN_ROWS):
            if "stake" in cells:
                return reading, line
    raise InputError(
        "there is no header. A row must name the columns: stake, and any of {columns}.",
        columns=", ".join(COLUMNS[:-1]),
    )


def _is_note(name: str) -> bool:
    return heading(name, "player") == NOTE


def _cell(name: str, cell: str) -> Any:
    with located(name):
        if name == "stake":
            return whole_number(cell, 0, MAX_POINTS)
        if name.startswith("lead_"):
            if cell and number(cell) is None:
                raise InputError("{cell} is no number of points.", cell=shown(cell))
            anywhere = -math.inf if name == "lead_from" else math.inf
            return float(HUNDREDTHS * (number(cell) or 0)) if cell else anywhere
        if not cell:
            return slice(None)
        if words := {"leader": LEADERS, "bet": BETS}.get(name):
            return slice(at := words.index(one_of(cell, words)), at + 1)
        at = whole_number(
            cell.removesuffix("+"), 1, _MOST_PLACES if name == "place" else MOST_ROUNDS
        )
        return slice(at - 1, None if cell.endswith("+") else at)
