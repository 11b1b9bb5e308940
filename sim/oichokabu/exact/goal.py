"""The stakes with the best chance of reaching a goal, by backward induction.

Money is in hundredths, on a grid. Where a result falls between two of its points, it is shared
between them, and the chances are no longer exact.
"""

import math
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from oichokabu.game.hands import HUNDREDTHS
from oichokabu.policy.space import Floats

MOST_ROUNDS = 10_000
# In all; in one round; and the cells of the plan.
_MOST_WORK, _MOST_AT_ONCE, _MOST_CELLS = 2.5e9, 2e7, 4e7
_ROUNDING = 1e-14

Wholes = NDArray[np.int64]


class Bets(NamedTuple):
    """What a round can bring. The chances fall short of 1 by that of passing."""

    nets: Wholes  # on one point
    chances: Floats  # [grade, net]


class Grid(NamedTuple):
    unit: int
    top: int  # the first of its points that has reached the goal
    ladder: Wholes  # the stakes to choose from
    step: int  # between them
    exact: bool

    @property
    def money(self) -> Wholes:
        return self.unit * np.arange(self.top + 1)

    def staked(self, wished: Wholes) -> Wholes:
        """By [..., money]: no more than he has, and nothing at the goal."""
        return np.minimum(wished, self.money // HUNDREDTHS * (np.arange(self.top + 1) < self.top))

    def after(self, bets: Bets, stakes: Wholes) -> tuple[Wholes, Floats]:
        """By [net, ..., money]: the point at or below where he lands, and how far past it."""
        money = self.money + np.multiply.outer(bets.nets, self.staked(stakes))
        below, past = np.divmod(np.clip(money, 0, self.money[-1]), self.unit)
        return below, past / self.unit


def finest_grid(
    bets: Bets, start: int, goal: int, rounds: int, least: int, most: int
) -> Grid | None:
    """Amounts are points. None if even the coarsest would be too much work."""
    grades, nets = bets.chances.shape
    whole = not (bets.nets % HUNDREDTHS).any()
    for step in _steps(most if rounds <= MOST_ROUNDS else 0):
        highest = min(most, max(-(-goal // step) * step, least))
        lattice = (
            math.gcd(step, start, least, highest) * HUNDREDTHS
            if whole
            else math.gcd(HUNDREDTHS, *bets.nets)
        )
        for unit in (lattice, step * HUNDREDTHS):
            top = -(-goal * HUNDREDTHS // unit)
            at_once = (
                top * ((highest - least) // step + 2) * (grades + nets * (1 + (unit != lattice)))
            )
            if (
                at_once <= min(_MOST_AT_ONCE, _MOST_WORK / rounds)
                and rounds * top * grades <= _MOST_CELLS
            ):
                ladder = np.unique(
                    np.clip(np.arange(least // step, highest // step + 2) * step, least, highest)
                )
                return Grid(unit, top, ladder, step, unit == lattice)
    return None


def best_plan(
    bets: Bets, grid: Grid, rounds: int, advance: Callable[[int], None]
) -> tuple[NDArray[np.uint16], Floats]:
    """Rungs of the ladder by [rounds left - 1, money, grade], and the chance from each money.

    Of equal stakes it takes the least. It stops where more rounds change nothing.
    """
    below, past = grid.after(bets, grid.ladder[:, None])
    chances, rungs = (np.arange(grid.top + 1) == grid.top).astype(np.float64), []
    passes = max(1 - bets.chances.sum(), 0)
    for _ in range(rounds):
        landed = chances[below]
        if not grid.exact:
            landed += past * np.diff(chances, append=1)[below]
        by_stake = np.tensordot(bets.chances, landed, 1)
        best = by_stake.max(axis=1)
        rungs.append(
            (by_stake >= best[:, None] * (1 - _ROUNDING)).argmax(axis=1).T.astype(np.uint16)
        )
        before, chances = chances, best.sum(axis=0) + passes * chances
        advance(1)
        if np.abs(chances - before).max() < _ROUNDING:
            break
    return np.array(rungs), chances


def plan_chances(bets: Bets, grid: Grid, stakes: Wholes, rounds: int) -> Floats:
    """From each money, for stakes by [grade, money] that ignore the rounds left."""
    from scipy.sparse import coo_array

    below, past = grid.after(bets, stakes)
    weights, size = bets.chances.T[..., None] * np.array([1 - past, past]), grid.top + 1
    sources, targets = np.broadcast_arrays(
        np.arange(size), np.array([below, np.minimum(below + 1, grid.top)])
    )
    moves = coo_array((weights.ravel(), (sources.ravel(), targets.ravel())), (size, size)).tocsr()
    moves.eliminate_zeros()
    chances, passes = (
        (np.arange(size) == grid.top).astype(np.float64),
        max(1 - bets.chances.sum(), 0),
    )
    for _ in range(rounds):
        before, chances = chances, moves @ chances + passes * chances
        if np.abs(chances - before).max() < _ROUNDING:
            break
    return np.asarray(chances)


def _steps(most: int) -> Iterator[int]:
    steps = (digit * 10**power for power in range(7) for digit in (1, 2, 5))
    return (each for each in steps if each <= most)
