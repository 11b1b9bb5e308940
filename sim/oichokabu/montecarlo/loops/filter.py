"""Counting only the rounds in which a lone bet, or its dealer, meets a given situation."""

from typing import NamedTuple

import numpy as np
from numpy import uint32

from oichokabu.montecarlo.jit import compiled
from oichokabu.montecarlo.kernel.plan import Plan, strides
from oichokabu.montecarlo.kernel.rows import Rows
from oichokabu.montecarlo.lanes import LANES, U8, U32, add_scaled, fill, look_up, pick
from oichokabu.policy.space import Situation


class Filter(NamedTuple):
    """A table by view, and the stride of each row that either side's view is made of."""

    passes: U8  # empty if every round counts
    other_field: int = 0
    dealer_first: int = 0
    player_pair: int = 0
    field_card: int = 0
    player_third: int = 0
    dealer_pair: int = 0


def new_filter(situation: Situation | None) -> Filter:
    if situation is None:
        return Filter(np.zeros(0, np.uint8))
    passes = situation.views.astype(np.uint8).ravel()
    other_field, *seen = strides(situation.views.shape)
    if situation.side == "player":
        return Filter(passes, other_field, dealer_first=seen[0], player_pair=1)
    return Filter(passes, other_field, field_card=seen[0], player_third=seen[1], dealer_pair=1)


@compiled
def filter_outcomes(out: U32, only: Filter, plan: Plan, rows: Rows, discard: int) -> None:
    """The bet's outcome in the lanes that pass, and `discard` in the others."""
    given, played, scratch = rows
    fill(out, 0)
    add_scaled(out, scratch.other_field[0], only.other_field)
    add_scaled(out, given.cards[plan.positions.dealer_first], only.dealer_first)
    add_scaled(out, played.pair[0], only.player_pair)
    add_scaled(out, played.field_card[0], only.field_card)
    add_scaled(out, played.third[0], only.player_third)
    add_scaled(out, played.dealer_pair, only.dealer_pair)
    passed, outcome = scratch.small[0], played.outcome[0]
    look_up(passed, only.passes, out)
    for lane in range(LANES):
        out[lane] = pick(passed[lane], outcome[lane], uint32(discard))
