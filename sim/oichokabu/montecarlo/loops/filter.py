"""Counting only the rounds in which a lone bet, or its dealer, meets a given situation."""

from typing import NamedTuple

import numpy as np
from numpy import uint32

from oichokabu.game.rules import Rules
from oichokabu.montecarlo.jit import compiled
from oichokabu.montecarlo.kernel.plan import Plan
from oichokabu.montecarlo.kernel.rows import Rows
from oichokabu.montecarlo.kernel.views import Strides, find_entry, view_strides
from oichokabu.montecarlo.lanes import LANES, U8, U32, look_up, pick
from oichokabu.policy.space import Situation, Space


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


@compiled
def filter_outcomes(out: U32, only: Filter, rows: Rows, discard: int) -> None:
    """The bet's outcome in the lanes that pass, and `discard` in the others."""
    _, played, scratch = rows
    find_entry(out, only.strides, played.dealer_pair if only.of_dealer else played.pair[0], rows, 0)
    passed, outcome = scratch.small[0], played.outcome[0]
    look_up(passed, only.passes, out)
    for lane in range(LANES):
        out[lane] = pick(passed[lane], outcome[lane], uint32(discard))
