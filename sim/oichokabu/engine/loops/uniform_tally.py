"""The consumer that counts outcomes, and sums each round's net for the standard error."""

from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy import float64, int32, uint8, uint32
from numpy.typing import NDArray

from oichokabu.engine.compile.jit import apart, compiled
from oichokabu.engine.kernel.ledger import sum_round
from oichokabu.engine.kernel.plan import Plan
from oichokabu.engine.kernel.rows import Given, Rows
from oichokabu.engine.kernel.showdown import settle
from oichokabu.engine.kernel.slots import Slots
from oichokabu.engine.lanes import F64, I32, I64, LANES, U32, Flags, fill, flat, pick
from oichokabu.engine.loops.filter import Filter, discard_others
from oichokabu.engine.tally import Cells

RUNNING_SUMS = 128


class Kinds(NamedTuple):
    """The kinds of bet, as `Cells` has them."""

    first: I64  # [slot]: a slot's run up to the next slot's first, unless they are `weighted`
    by_column: Flags  # [slot]: whether its kind is `column_zero` and the column, added
    column_zero: I64  # [slot]
    column: I64
    stake: I64
    weighted: bool


class Counter(NamedTuple):
    kinds: Kinds
    only: Filter
    counts: U32  # [kind, outcome], and a last row for the lanes that do not count
    stakes: I64  # likewise their sums; empty unless the kinds are weighted
    net: F64  # [lane]: of the round in hand
    sums: F64  # [one of the first three `UnitSums`, running sum]


def kinds_of(cells: Cells, slots: Slots) -> Kinds:
    first = np.searchsorted(cells.slot_of_kind, range(cells.slots + 1))
    columns = np.array([bet.column - 1 for bet in cells.kinds], np.int64)
    zeros = np.arange(len(columns)) - columns
    if cells.weighted:
        by_seat = {bet.seat: zero for bet, zero in zip(cells.kinds, zeros, strict=True)}
        by_slot = [{by_seat.get(seat, 0)} for seat in slots.seat[:, 0]]
    else:
        by_slot = [set(zeros[start:end]) for start, end in pairwise(first)]
    return Kinds(
        first.astype(np.int64),
        np.array([len(each) == 1 for each in by_slot]),
        np.array([min(each, default=0) for each in by_slot], np.int64),
        columns,
        np.array([bet.stake for bet in cells.kinds], np.int64),
        cells.weighted,
    )


@compiled
def count(counter: Counter, plan: Plan, rows: Rows, lanes: int) -> None:
    """Count the first `lanes` lanes."""
    given, played, scratch = rows
    slots, outcomes = len(played.outcome), uint32(counter.counts.shape[1])
    for slot in range(slots):
        if given.idle[slot]:
            continue
        outcome, cell, counts = played.outcome[slot], scratch.entry, flat(counter.counts, uint32)
        if plan.slots.vary:
            find_kinds(cell, counter.kinds, given, slot)
            for lane in range(LANES):
                cell[lane] = uint32(cell[lane] * outcomes) + outcome[lane]
        elif counter.only.passes.size:
            for lane in range(LANES):
                cell[lane] = outcome[lane]
            discard_others(cell, counter.only, rows, counter.counts.shape[1])
        else:
            cell, counts = outcome, counter.counts[counter.kinds.first[slot]]
        add_ones(counts, cell, lanes)
        if counter.kinds.weighted:
            add_stakes(flat(counter.stakes, np.int64), cell, given.stake[slot], lanes)
    if slots > 1 or counter.kinds.weighted:  # a lone flat bet's sums follow from its counts
        settle(plan, rows)
        sum_round(counter.net, rows)
        add_squares(counter.sums, counter.net, given.staked, lanes)


@compiled
def add_ones(counts: NDArray[Any], cell: U32, lanes: int) -> None:
    for lane in range(lanes):
        counts[cell[lane]] += uint32(1)


@apart
def add_stakes(sums: I64, cell: U32, stake: I32, lanes: int) -> None:
    for lane in range(lanes):
        sums[cell[lane]] += stake[lane]


@apart
def find_kinds(out: U32, kinds: Kinds, given: Given, slot: int) -> None:
    column, stake = given.column[slot], given.stake[slot]
    if kinds.by_column[slot]:
        first, none = uint32(kinds.column_zero[slot]), uint32(len(kinds.column))
        for lane in range(LANES):
            out[lane] = pick(stake[lane], uint32(first + column[lane]), none)
        return
    fill(out, len(kinds.column))
    for kind in range(kinds.first[slot], kinds.first[slot + 1]):
        its_column, its_stake = uint8(kinds.column[kind]), int32(kinds.stake[kind])
        for lane in range(LANES):
            fits = (column[lane] == its_column) & (stake[lane] == its_stake)
            out[lane] -= pick(fits, uint32(len(kinds.column) - kind), uint32(0))


@apart
def add_squares(sums: F64, net: F64, all_staked: I32, lanes: int) -> None:
    """Into a fixed number of running sums, so that any rounding is the same on every processor."""
    net_squared, net_by_stake, stake_squared = sums[0], sums[1], sums[2]
    for start in range(0, lanes, RUNNING_SUMS):
        nets, stakes = net[start:], all_staked[start:]
        for lane in range(min(RUNNING_SUMS, lanes - start)):
            staked = float64(stakes[lane])
            net_squared[lane] += nets[lane] * nets[lane]
            net_by_stake[lane] += nets[lane] * staked
            stake_squared[lane] += staked * staked
