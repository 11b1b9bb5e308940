"""The consumer that counts outcomes, and sums each round's net for the standard error."""

from typing import NamedTuple

import numpy as np
from numpy import float64, int32, uint8, uint32

from oichokabu.montecarlo.jit import compiled
from oichokabu.montecarlo.kernel.plan import Plan
from oichokabu.montecarlo.kernel.play import settle
from oichokabu.montecarlo.kernel.rows import Given, Rows
from oichokabu.montecarlo.lanes import F64, I64, LANES, U32, fill, pick
from oichokabu.montecarlo.loops.filter import Filter, filter_outcomes
from oichokabu.montecarlo.tally import Cells

RUNNING_SUMS = 128


class Kinds(NamedTuple):
    """The kinds of bet: each a seat, a column and a stake."""

    first: I64  # [slot], and one more: a slot's kinds run up to the next slot's first
    column: I64
    stake: I64


class Counter(NamedTuple):
    kinds: Kinds
    only: Filter
    counts: U32  # [kind, outcome], and a last row for the lanes that do not count
    net: F64  # [lane]: of the round in hand
    sums: F64  # [one of the first three `UnitSums`, running sum]


def kinds_of(cells: Cells) -> Kinds:
    return Kinds(
        np.searchsorted(cells.slot_of_kind, range(cells.slots + 1)).astype(np.int64),
        np.array([bet.column - 1 for bet in cells.kinds], np.int64),
        np.array([bet.stake for bet in cells.kinds], np.int64),
    )


@compiled
def count(counter: Counter, plan: Plan, rows: Rows, lanes: int) -> None:
    """Count the first `lanes` lanes."""
    given, played, scratch = rows
    slots, outcomes = len(played.outcome), uint32(counter.counts.shape[1])
    for slot in range(slots):
        outcome, cell, counts = played.outcome[slot], scratch.entry, counter.counts.reshape(-1)
        if len(plan.slots.picks):
            find_kinds(cell, counter.kinds, given, slot)
            for lane in range(LANES):
                cell[lane] = uint32(cell[lane] * outcomes) + outcome[lane]
        elif counter.only.passes.size:
            filter_outcomes(cell, counter.only, rows, counter.counts.shape[1])
        else:
            cell, counts = outcome, counter.counts[counter.kinds.first[slot]]
        add_ones(counts, cell, lanes)
    if slots > 1:  # a lone bet's sums follow from its counts
        settle(plan, rows)
        _add_squares(counter.sums, counter.net, rows, lanes)


@compiled
def add_ones(counts: U32, cell: U32, lanes: int) -> None:
    for lane in range(lanes):
        counts[cell[lane]] += uint32(1)


@compiled
def find_kinds(out: U32, kinds: Kinds, given: Given, slot: int) -> None:
    column, stake = given.column[slot], given.stake[slot]
    fill(out, len(kinds.column))
    for kind in range(kinds.first[slot], kinds.first[slot + 1]):
        its_column, its_stake = uint8(kinds.column[kind]), int32(kinds.stake[kind])
        for lane in range(LANES):
            fits = (column[lane] == its_column) & (stake[lane] == its_stake)
            out[lane] -= pick(fits, uint32(len(kinds.column) - kind), uint32(0))


@compiled
def sum_round(net: F64, rows: Rows) -> None:
    """The players' net. Floats hold it exactly, and its square passes 64 bits."""
    stakes, payoffs, slots = rows.given.stake, rows.played.payoff, len(rows.played.payoff)
    for lane in range(LANES):
        net[lane] = float64(stakes[0, lane]) * float64(payoffs[0, lane])
    for slot in range(1, slots):
        stake, payoff = stakes[slot], payoffs[slot]
        for lane in range(LANES):
            net[lane] += float64(stake[lane]) * float64(payoff[lane])


@compiled
def _add_squares(sums: F64, net: F64, rows: Rows, lanes: int) -> None:
    """Into a fixed number of running sums, so that any rounding is the same on every processor."""
    sum_round(net, rows)
    net_squared, net_by_stake, stake_squared = sums[0], sums[1], sums[2]
    for start in range(0, lanes, RUNNING_SUMS):
        nets, stakes = net[start:], rows.given.staked[start:]
        for lane in range(min(RUNNING_SUMS, lanes - start)):
            staked = float64(stakes[lane])
            net_squared[lane] += nets[lane] * nets[lane]
            net_by_stake[lane] += nets[lane] * staked
            stake_squared[lane] += staked * staked
