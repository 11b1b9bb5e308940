"""The consumer for carried decks. A lane is a table, and only whole tables are independent."""

from typing import NamedTuple

from numpy import uint16, uint32

from oichokabu.montecarlo.chunks import BATCHES
from oichokabu.montecarlo.jit import compiled
from oichokabu.montecarlo.kernel.plan import Plan
from oichokabu.montecarlo.kernel.rows import Rows
from oichokabu.montecarlo.lanes import F64, LANES, U8, U16, U32, look_up
from oichokabu.montecarlo.loops.uniform_tally import Kinds, add_ones, find_kinds, sum_round
from oichokabu.montecarlo.tally import RESULTS
from oichokabu.policy.outcomes import PAIR_COUNT

_RESULT_COUNT = len(RESULTS)


class CarriedCounter(NamedTuple):
    """Lane n counts into batch n mod BATCHES. The last kind is for the lanes with no bet."""

    kinds: Kinds
    cell_of: U32  # [outcome]: its place among the reachable ones
    payoff_of: U8  # [outcome]: its place among the distinct payoffs
    counts: U32  # [batch, kind, reachable outcome]
    links: U32  # [batch, kind, round before, payoff]
    before: U16  # [lane]: the round before, as `tally.Cells` numbers it
    net: F64  # [lane]: of the round in hand
    table_sums: F64  # [net or stake, lane]: over the table's rounds so far
    plane: U32


@compiled
def count_carried(counter: CarriedCounter, plan: Plan, rows: Rows, lanes: int) -> None:
    given, played, scratch = rows
    _, kinds, cells = counter.counts.shape
    _, _, rounds_before, payoffs = counter.links.shape
    plane, cell, before = counter.plane, scratch.entry, counter.before
    for slot in range(len(played.outcome)):
        find_kinds(plane, counter.kinds, given, slot)
        for lane in range(LANES):
            plane[lane] += uint32(lane % BATCHES * kinds)
        look_up(cell, counter.cell_of, played.outcome[slot])
        for lane in range(LANES):
            cell[lane] += uint32(plane[lane] * uint32(cells))
        add_ones(counter.counts.reshape(-1), cell, lanes)
        look_up(cell, counter.payoff_of, played.outcome[slot])
        for lane in range(LANES):
            cell[lane] += uint32(
                uint32(plane[lane] * uint32(rounds_before) + before[lane]) * uint32(payoffs)
            )
        add_ones(counter.links.reshape(-1), cell, lanes)

    net, staked = counter.net, given.staked
    sum_round(net, rows)
    for lane in range(lanes):
        counter.table_sums[0, lane] += net[lane]
        counter.table_sums[1, lane] += staked[lane]
    for lane in range(LANES):
        hand = uint16(played.dealer_third[lane] * PAIR_COUNT + played.dealer_pair[lane])
        result = int(net[lane] >= 0) + int(net[lane] > 0)
        before[lane] = 1 + plan.showdown.dealer_value[hand] * _RESULT_COUNT + result
