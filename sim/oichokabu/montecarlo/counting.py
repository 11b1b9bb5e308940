"""The consumer that counts outcomes, and sums each round's net for the standard error."""

from typing import NamedTuple

import numpy as np
from numpy import float64, int32, uint8, uint32

from oichokabu.montecarlo.jit import compiled
from oichokabu.montecarlo.lanes import F64, I64, LANES, U32, fill, pick
from oichokabu.montecarlo.plan import Plan
from oichokabu.montecarlo.play import settle
from oichokabu.montecarlo.rows import Given, Rows
from oichokabu.montecarlo.sieve import Sieve, sift
from oichokabu.montecarlo.tally import Cells

# Rows of `Counter.sums`. The first two are the round in hand; the others add up, lane by lane.
NET, STAKE, NET_SQUARED, NET_BY_STAKE, STAKE_SQUARED = range(5)


class Kinds(NamedTuple):
    """The kinds of bet: each a seat, a column and a stake."""

    first: I64  # [slot], and one more: a slot's kinds run up to the next slot's first
    column: I64
    stake: I64


class Counter(NamedTuple):
    kinds: Kinds
    sieve: Sieve
    counts: U32  # [kind, outcome], and a last row for the lanes that do not count
    sums: F64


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
        outcome, cell = played.outcome[slot], scratch.entry
        if len(plan.slots.picks):
            find_kinds(cell, counter.kinds, given, slot)
            for lane in range(LANES):
                cell[lane] = uint32(cell[lane] * outcomes) + outcome[lane]
            add_ones(counter.counts.reshape(-1), cell, lanes)
        elif counter.sieve.passes.size:
            sift(cell, counter.sieve, plan, rows, counter.counts.shape[1])
            add_ones(counter.counts.reshape(-1), cell, lanes)
        else:
            add_ones(counter.counts[counter.kinds.first[slot]], outcome, lanes)
    # A lone bet's sums follow from its counts.
    if slots > 1:
        settle(plan, rows)
        _add_squares(counter.sums, rows, lanes)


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
def sum_round(net: F64, staked: F64, rows: Rows) -> None:
    """The players' net and stakes. Floats hold them exactly, and their squares pass 64 bits."""
    fill(net, 0.0)
    fill(staked, 0.0)
    for slot in range(len(rows.played.payoff)):
        stake, payoff = rows.given.stake[slot], rows.played.payoff[slot]
        for lane in range(LANES):
            net[lane] += float64(stake[lane]) * float64(payoff[lane])
            staked[lane] += float64(stake[lane])


@compiled
def _add_squares(sums: F64, rows: Rows, lanes: int) -> None:
    """Each lane keeps its own sums, so any rounding is the same on every processor."""
    net, staked = sums[NET], sums[STAKE]
    sum_round(net, staked, rows)
    net_squared, net_by_stake = sums[NET_SQUARED], sums[NET_BY_STAKE]
    stake_squared = sums[STAKE_SQUARED]
    for lane in range(lanes):
        net_squared[lane] += net[lane] * net[lane]
        net_by_stake[lane] += net[lane] * staked[lane]
        stake_squared[lane] += staked[lane] * staked[lane]
