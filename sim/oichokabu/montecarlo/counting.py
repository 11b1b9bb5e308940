"""The consumer that counts outcomes, and sums each round's net for the standard error."""

from typing import NamedTuple

from numpy import float64, int32, uint8, uint32

from oichokabu.montecarlo.jit import compiled
from oichokabu.montecarlo.lanes import F64, I32, I64, LANES, U8, U32, fill, look_up, pick
from oichokabu.montecarlo.rows import Rows

# Rows of `Counter.sums`. The first two are the round in hand; the others add up, lane by lane.
NET, STAKE, NET_SQUARED, NET_BY_STAKE, STAKE_SQUARED = range(5)


class Counter(NamedTuple):
    """Counts by kind of bet (its seat, column and stake) and outcome."""

    first_kind: I64  # [slot], and one more: a slot's kinds run up to the next slot's first
    kind_column: I64
    kind_stake: I64
    steady: bool  # whether every slot has the same bet in every round
    counts: U32  # [kind, outcome], and a last row for the lanes with no bet
    sums: F64


@compiled
def count(counter: Counter, payoffs: I32, rows: Rows, lanes: int) -> None:
    """Count the first `lanes` lanes."""
    given, played, scratch = rows
    slots = len(played.outcome)
    for slot in range(slots):
        outcome, first_kind = played.outcome[slot], counter.first_kind[slot]
        if counter.steady:
            _add_ones(counter.counts[first_kind], outcome, lanes)
        else:
            cell, column, stake = scratch.entry, given.column[slot], given.stake[slot]
            _find_cells(cell, outcome, column, stake, slot, counter)
            _add_ones(counter.counts.reshape(-1), cell, lanes)
    # A lone bet's sums follow from its counts.
    if slots > 1:
        _add_round_sums(counter.sums, payoffs, rows, lanes)


@compiled
def _add_ones(counts: U32, cell: U32, lanes: int) -> None:
    for lane in range(lanes):
        counts[cell[lane]] += uint32(1)


@compiled
def _find_cells(
    cell: U32, outcome: U32, column: U8, stake: I32, slot: int, counter: Counter
) -> None:
    rows, outcomes = counter.counts.shape
    fill(cell, (rows - 1) * outcomes)
    for kind in range(counter.first_kind[slot], counter.first_kind[slot + 1]):
        start = uint32(kind * outcomes)
        its_column, its_stake = uint8(counter.kind_column[kind]), int32(counter.kind_stake[kind])
        for lane in range(LANES):
            fits = (column[lane] == its_column) & (stake[lane] == its_stake)
            cell[lane] = pick(fits, start, cell[lane])
    for lane in range(LANES):
        cell[lane] += outcome[lane]


@compiled
def _add_round_sums(sums: F64, payoffs: I32, rows: Rows, lanes: int) -> None:
    """Floats, because a squared net can pass 64 bits. Each lane keeps its own sums, so the order
    of adding, and with it any rounding, is the same on every processor.
    """
    net, staked, payoff = sums[NET], sums[STAKE], rows.scratch.amount
    fill(net, 0.0)
    fill(staked, 0.0)
    for slot in range(len(rows.played.outcome)):
        look_up(payoff, payoffs, rows.played.outcome[slot])
        stake = rows.given.stake[slot]
        for lane in range(LANES):
            net[lane] += float64(stake[lane]) * float64(payoff[lane])
            staked[lane] += float64(stake[lane])
    net_squared, net_by_stake = sums[NET_SQUARED], sums[NET_BY_STAKE]
    stake_squared = sums[STAKE_SQUARED]
    for lane in range(lanes):
        net_squared[lane] += net[lane] * net[lane]
        net_by_stake[lane] += net[lane] * staked[lane]
        stake_squared[lane] += staked[lane] * staked[lane]
