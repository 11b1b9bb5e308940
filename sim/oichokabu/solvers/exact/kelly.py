"""The share of a bankroll to stake for the fastest growth."""

from bisect import bisect_left

import numpy as np

from oichokabu.game.round import TIE
from oichokabu.strategy.space import Floats

_STEPS = 2**50


def kelly_fraction(nets: Floats, chances: Floats) -> float:
    """The f that maximises E log(1 + f * net), where `nets` are on a stake of 1.

    It is 0 without an edge, and at most 1, since nobody can stake more than he has.
    """
    nets, chances = nets[chances > 0], chances[chances > 0]

    def slope(fraction: float) -> float:
        return float(chances @ (nets / (1 + fraction * nets)))

    if slope(0) <= TIE:
        return 0.0
    most = (1 - 1e-12) / max(-float(np.min(nets)), 1.0)
    if slope(most) >= 0:
        return round(most, 9)
    # The slope only falls, so the root can be sought among evenly spaced fractions.
    return (
        most
        * bisect_left(range(_STEPS), True, key=lambda at: slope(most * at / _STEPS) < 0)
        / _STEPS
    )
