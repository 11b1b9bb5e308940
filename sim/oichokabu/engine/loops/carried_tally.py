"""The consumer for tables with a history. A lane is a table, and only tables are independent."""

from typing import NamedTuple

from numpy import int64, uint16, uint32

from oichokabu.engine.chunks import BATCHES
from oichokabu.engine.compile.jit import compiled
from oichokabu.engine.kernel.rows import Rows
from oichokabu.engine.lanes import F64, I32, I64, LANES, U8, U16, U32, flat, look_up
from oichokabu.engine.loops.filter import Filter, discard_others
from oichokabu.engine.loops.uniform_tally import (
    Kinds,
    add_ones,
    add_squares,
    add_stakes,
    find_kinds,
)

CELL_BITS = 24


class CarriedCounter(NamedTuple):
    """Lane n counts into batch n mod BATCHES. The last kind is for the lanes that do not count.

    A chunk gives a batch too few rounds to overflow 16 bits, and narrow counts miss the cache less.
    """

    kinds: Kinds
    only: Filter
    cell_of: U32  # [outcome]: its place among the reachable ones, and above CELL_BITS its payoff's
    counts: U16  # [batch, kind, reachable outcome]
    links: U16  # [batch, kind, round of the deck, round before, payoff]
    stakes: I64  # the sums that go with the counts; empty unless the kinds are weighted
    link_stakes: I64
    table_sums: F64  # [net or stake, lane]: over the table's rounds so far
    round_sums: F64  # as `Counter.sums`
    plane: U32
    link: U32


@compiled
def count_carried(
    counter: CarriedCounter, before: U16, round_of_deck: U8, rows: Rows, lanes: int
) -> None:
    given, played, scratch = rows
    _, kinds, cells = counter.counts.shape
    _, _, depths, rounds_before, payoffs = counter.links.shape
    plane, cell, link = counter.plane, scratch.entry, counter.link
    for slot in range(len(played.outcome)):
        if given.idle[slot]:
            continue
        find_kinds(plane, counter.kinds, given, slot)
        if counter.only.passes.size:
            discard_others(plane, counter.only, rows, kinds - 1)
        look_up(cell, counter.cell_of, played.outcome[slot])
        for lane in range(LANES):
            plane[lane] += uint32(lane % BATCHES * kinds)
        for lane in range(LANES):
            depth = uint32(uint32(plane[lane] * uint32(depths)) + round_of_deck[lane])
            row = uint32(uint32(depth * uint32(rounds_before)) + before[lane])
            link[lane] = uint32(row * uint32(payoffs)) + uint32(cell[lane] >> uint32(CELL_BITS))
            cell[lane] &= uint32((1 << CELL_BITS) - 1)
            cell[lane] += uint32(plane[lane] * uint32(cells))
        add_ones(flat(counter.counts, uint16), cell, lanes)
        add_ones(flat(counter.links, uint16), link, lanes)
        if counter.kinds.weighted:
            add_stakes(flat(counter.stakes, int64), cell, given.stake[slot], lanes)
            add_stakes(flat(counter.link_stakes, int64), link, given.stake[slot], lanes)


@compiled
def add_to_tables(counter: CarriedCounter, net: F64, staked: I32, lanes: int) -> None:
    for lane in range(lanes):
        counter.table_sums[0, lane] += net[lane]
        counter.table_sums[1, lane] += staked[lane]
    add_squares(counter.round_sums, net, staked, lanes)
