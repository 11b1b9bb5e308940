"""Where a vectorized policy's bets really go: `game.table.wanted_stakes`, in the lanes asked."""

from typing import Any, NamedTuple

import numpy as np
from numpy import int32, uint8, uint64

from oichokabu.engine.compile.jit import bound, compiled, kernel
from oichokabu.engine.kernel.rows import Given
from oichokabu.engine.kernel.slots import NO_COLUMN
from oichokabu.engine.lanes import I32, I64, LANES, U8, aligned, fill, pick
from oichokabu.game.rules import MAX_COLUMNS, MAX_POINTS, Rules
from oichokabu.game.table import stake_bounds


class _Work(NamedTuple):
    least: int
    most: int
    shared_columns: bool
    must_bet: bool
    # By row asked. A set of columns has a bit for each.
    wished: U8
    taken: U8
    own: U8  # the one wish that the slot in hand takes
    column: U8
    stake: I32


class Wishes(NamedTuple):
    """One seat's, in this round."""

    lanes: I64
    stakes: I32  # [column, row]
    multiple: int  # of his staking
    first_slot: int


class Placer:
    def __init__(self, rules: Rules, given: Given) -> None:
        table = rules.table
        rows: Any = *aligned(np.uint8, 4, LANES), aligned(np.int32, LANES)
        work = _Work(*stake_bounds(rules), table.shared_columns, table.min_stake > 0, *rows)
        self._place = bound(_place, work, given.column, given.stake)
        # Compile now, and not in the middle of a timed run.
        self.place(Wishes(np.zeros(0, np.int64), np.zeros((table.columns, 0), np.int32), 1, 0), 0)

    def place(self, wishes: Wishes, slot: int) -> bool:
        """The seat's slots take his bets from the left. Gives whether any is left for the next."""
        return bool(self._place(*wishes, slot))


@kernel
def _place(
    work: _Work,
    columns: U8,
    stakes: I32,
    lanes: I64,
    wishes: I32,
    multiple: int,
    first_slot: int,
    slot: int,
) -> bool:
    fill(work.taken, 0)
    for earlier in range(first_slot):
        for row, lane in enumerate(lanes):
            column = columns[earlier, uint64(lane)]
            work.taken[row] |= pick(column == NO_COLUMN, 0, 1 << (column & 7))
    further = _find_columns(work, wishes, slot - first_slot)
    _find_stakes(work, wishes, multiple)
    _put(columns[slot], stakes[slot], work, lanes)
    return further


@compiled
def _find_columns(work: _Work, wishes: I32, earlier_bets: int) -> bool:
    wished, own, further = work.wished, work.own, uint8(0)
    fill(wished, 0)
    for column in range(len(wishes)):
        stakes = wishes[column]
        for row in range(len(stakes)):
            wished[row] |= pick(stakes[row], uint8(1 << column), uint8(0))
    for _ in range(earlier_bets):
        for row in range(LANES):
            wished[row] &= uint8(wished[row] - uint8(1))
    every_column, shared = uint8((1 << len(wishes)) - 1), work.shared_columns
    for row in range(LANES):
        own[row] = _lowest(wished[row])
        further = max(further, uint8(wished[row] ^ own[row]))
        free = uint8(every_column & ~work.taken[row])
        allowed = pick(shared, every_column, free)
        # If he can have nothing that he wished, or must bet, his first bet goes to a free column.
        stuck = (uint8(wished[row] & allowed) == 0) & ((wished[row] != 0) | work.must_bet)
        instead = pick(free, _lowest(free), uint8(shared))
        bit = pick(stuck & (earlier_bets == 0), instead, uint8(own[row] & allowed))
        number = uint8(NO_COLUMN)
        for column in range(MAX_COLUMNS):
            number = pick(bit == uint8(1 << column), uint8(column), number)
        work.column[row] = number
    return bool(further)


@compiled
def _lowest(columns: uint8) -> uint8:
    return uint8(columns & ~uint8(columns - uint8(1)))


@compiled
def _find_stakes(work: _Work, wishes: I32, multiple: int) -> None:
    """A bet that he must make, and did not wish, gets none here."""
    stake, plenty = work.stake, int32(MAX_POINTS // multiple + 1)
    fill(stake, 0)
    for column in range(len(wishes)):
        stakes = wishes[column]
        for row in range(len(stakes)):
            stake[row] += stakes[row] * int32(work.own[row] == uint8(1 << column))
    least, most = int32(work.least), int32(work.most)
    for row in range(LANES):
        wished = int32(min(stake[row], plenty) * int32(multiple))
        placed = (wished > 0) & (work.column[row] != uint8(NO_COLUMN))
        stake[row] = pick(placed, min(max(wished, least), most), int32(0))


@compiled
def _put(column: U8, stake: I32, work: _Work, lanes: I64) -> None:
    if len(lanes) == LANES:
        for lane in range(LANES):
            column[lane], stake[lane] = work.column[lane], work.stake[lane]
        return
    for row, lane in enumerate(lanes):
        column[uint64(lane)], stake[uint64(lane)] = work.column[row], work.stake[row]
