"""Where a vectorized policy's bets really go: `game.table.wanted_stakes`, in the lanes asked."""

from typing import NamedTuple

import numpy as np
from numpy import int32, uint8, uint64

from oichokabu.engine.compile.intrinsics import lowest_bit
from oichokabu.engine.compile.jit import bound, kernel
from oichokabu.engine.kernel.rows import Given
from oichokabu.engine.kernel.slots import NO_COLUMN
from oichokabu.engine.lanes import I32, I64, U8, pick
from oichokabu.game.rules import MAX_POINTS, Rules
from oichokabu.game.table import stake_bounds


class _Terms(NamedTuple):
    least: int
    most: int
    shared_columns: bool
    must_bet: bool


class Wishes(NamedTuple):
    """One seat's, in this round."""

    lanes: I64
    stakes: I32  # [column, row]
    multiple: int  # of his staking
    first_slot: int


class Placer:
    def __init__(self, rules: Rules, given: Given) -> None:
        table = rules.table
        terms = _Terms(*stake_bounds(rules), table.shared_columns, table.min_stake > 0)
        self._place = bound(_place, terms, given.column, given.stake)
        # Compile now, and not in the middle of a timed run.
        self.place(Wishes(np.zeros(0, np.int64), np.zeros((table.columns, 0), np.int32), 1, 0), 0)

    def place(self, wishes: Wishes, slot: int) -> bool:
        """The seat's slots take his bets from the left. Gives whether any is left for the next."""
        return bool(self._place(*wishes, slot))


@kernel
def _place(
    terms: _Terms,
    columns: U8,
    stakes: I32,
    lanes: I64,
    wishes: I32,
    multiple: int,
    first_slot: int,
    slot: int,
) -> bool:
    further, every_column = 0, (1 << len(wishes)) - 1
    for row in range(len(lanes)):
        lane, wished, taken = uint64(lanes[row]), 0, 0
        for column in range(len(wishes)):
            wished |= (wishes[column, row] != 0) << column
        for earlier in range(0 if terms.shared_columns and not terms.must_bet else first_slot):
            taken |= pick(columns[earlier, lane] == NO_COLUMN, 0, 1 << columns[earlier, lane])
        free, blocked = every_column & ~taken, pick(terms.shared_columns, 0, taken)
        # With nothing that he wished still to be had, his first bet goes to the first free column.
        moves = slot == first_slot and not wished & ~blocked
        for _ in range(slot - first_slot):
            wished &= wished - 1
        further |= wished & wished - 1
        column, stake = NO_COLUMN, 0
        if wished:
            own = lowest_bit(uint64(wished))
            stake = min(max(min(wishes[own, row] * multiple, MAX_POINTS), terms.least), terms.most)
            column = pick(blocked >> own & 1, NO_COLUMN, own)
        if moves and (wished or terms.must_bet):
            column = lowest_bit(uint64(free)) if free else pick(terms.shared_columns, 0, NO_COLUMN)
        columns[slot, lane] = uint8(column)
        stakes[slot, lane] = int32(pick(column == NO_COLUMN, 0, stake))
    return further != 0
