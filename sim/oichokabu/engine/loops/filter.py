"""Counting only the rounds in which a lone bet, or its dealer, meets a given situation."""

from typing import NamedTuple

import numpy as np
from numpy import uint32

from oichokabu.engine.compile.jit import apart
from oichokabu.engine.kernel.plan import Plan
from oichokabu.engine.kernel.rows import Rows
from oichokabu.engine.kernel.table_index import Strides, find_entry, view_strides
from oichokabu.engine.lanes import LANES, U8, U32, look_up, pick
from oichokabu.game.rules import Rules
from oichokabu.strategy.space import Situation, Space


class Filter(NamedTuple):
    passes: U8  # by view; empty if every round counts
    strides: Strides
    of_dealer: bool


def new_filter(situation: Situation | None, rules: Rules, plan: Plan) -> Filter:
    if situation is None:
        return Filter(np.zeros(0, np.uint8), plan.player.strides, False)
    side, views = situation
    strides = view_strides(Space(rules, side), views, plan.positions.dealer_first)
    return Filter(views.astype(np.uint8).ravel(), strides, side == "dealer")


@apart
def discard_others(out: U32, only: Filter, rows: Rows, discard: int) -> None:
    """Put `discard` in the lanes that do not pass."""
    _, played, scratch = rows
    pair = played.dealer_pair if only.of_dealer else played.pair[0]
    find_entry(scratch.offset, only.strides, pair, rows, 0)
    passed = scratch.flag
    look_up(passed, only.passes, scratch.offset)
    for lane in range(LANES):
        out[lane] += pick(passed[lane], uint32(0), uint32(uint32(discard) - out[lane]))
