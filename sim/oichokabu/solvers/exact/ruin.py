"""The chances of ruin and of a goal for flat stakes, from the bankroll's Markov chain."""

import math

import numpy as np

from oichokabu.game.hands import HUNDREDTHS
from oichokabu.strategy.space import Floats

# Transitions times rounds. More would take longer than the simulation that it checks.
_MOST_WORK = 5e8
_MOST_TRANSITIONS = 5e6
_NEGLIGIBLE = 1e-13


def ruin_and_goal(
    nets: list[int], chances: Floats, stake: int, start: int, goal: float, rounds: int
) -> tuple[float, float]:
    """Within so many rounds; NaN if the chain is too large. Money is in hundredths.

    `nets` are on a stake of one point. With less than `stake`, he stakes the whole points left.
    """
    from scipy.sparse import coo_array

    # By Hoeffding's inequality for martingales, he all but never climbs higher than this.
    rise = max(float(chances @ nets), 0) * rounds
    rise += (max(nets) - min(nets)) * math.sqrt(rounds * -math.log(_NEGLIGIBLE) / 2)
    step = math.gcd(start, HUNDREDTHS, *nets)
    top = math.ceil(min(goal, start + stake * rise + step) / step)
    if top * len(nets) > _MOST_TRANSITIONS or (top * len(nets) + 3000) * rounds > _MOST_WORK:
        return math.nan, math.nan

    states = np.arange(top + 1)
    staked = np.where(states < top, np.minimum(stake, states * step // HUNDREDTHS), 0)
    after = np.clip(states + np.outer(np.array(nets) // step, staked), 0, top)
    moves = np.repeat(chances, len(states)), (after.ravel(), np.tile(states, len(nets)))
    transition = coo_array(moves, shape=(len(states),) * 2).tocsr()
    now = (states == start // step).astype(np.float64)
    for _ in range(rounds):
        now = transition @ now
        now[now < 1e-200] = 0  # subnormal floats are very slow
    reached = now[top] if top * step >= goal else 0.0
    return min(float(now[: HUNDREDTHS // step].sum()), 1.0), min(float(reached), 1.0)
