"""The stakes with the best chance of reaching a goal, by backward induction."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from oichokabu.game.hands import HUNDREDTHS
from oichokabu.solvers.exact.money_grid import Bets, Grid, Wholes
from oichokabu.strategy.space import Floats

# In sums of products: to try every stake once; to choose afresh in every round, if every stake is
# tried; and if only some are.
_EVERY_STAKE_ONCE, _EVERY_STAKE_WORK, _SOME_STAKES_WORK = 2e7, 2.5e9, 3e8
_MOST_CELLS = 2e7
# After that, the stakes are chosen afresh whenever the rounds left have grown by this share.
_GROWTH = 0.12
_STAKES_TRIED = 32
_ROUNDING = 1e-14


class Plan(NamedTuple):
    """Each stage's stakes serve from its number of rounds left up to the next one's."""

    stages: Wholes
    stakes: Any  # [stage, money, grade]
    chances: Floats  # by money
    optimal: bool  # whether every stake was tried in every round, on an exact grid


def best_plan(bets: Bets, grid: Grid, rounds: int, advance: Callable[[int], None]) -> Plan:
    """Of equal stakes it takes the least. It stops where more rounds change nothing.

    The plan for more rounds goes on from that for fewer, so it never has a lower chance.
    """
    choices, every_stake = _choices(bets, grid)
    work = choices.size * sum(bets.chances.shape)
    afresh_up_to = min(
        (_EVERY_STAKE_WORK if every_stake else _SOME_STAKES_WORK) / work,
        _MOST_CELLS / (len(grid.money) * len(bets.chances)),
    )
    below, past = grid.after(bets, choices)
    chances, stages, stakes, left = _at_goal(grid), [], [], 1
    while left <= rounds:
        landed = chances[below]
        if not grid.exact:
            landed += past * np.diff(chances, append=1)[below]
        by_stake = np.tensordot(bets.chances, landed, 1)
        best = by_stake.max(axis=1)
        picked = (by_stake >= best[:, None] * (1 - _ROUNDING)).argmax(axis=1)
        stages.append(left)
        stakes.append(np.take_along_axis(choices, picked, axis=0))
        before, chances = chances, best.sum(axis=0) + _passes(bets) * chances
        if np.abs(chances - before).max() < _ROUNDING:
            break
        kept_for = min(int(left * _GROWTH) * (left > afresh_up_to), rounds - left)
        chances = plan_chances(bets, grid, stakes[-1], kept_for, chances)
        left += 1 + kept_for
        advance(1 + kept_for)
    optimal = grid.exact and every_stake and min(left, rounds) == len(stages)
    return Plan(np.array(stages), np.array(stakes, np.int32).swapaxes(1, 2), chances, optimal)


def plan_chances(
    bets: Bets, grid: Grid, stakes: Wholes, rounds: int, after: Floats | None = None
) -> Floats:
    """From each money, for stakes by [grade, money] in so many rounds, and the chances `after`."""
    from scipy.sparse import coo_array

    chances, size = _at_goal(grid) if after is None else after, len(grid.money)
    if not rounds:
        return chances
    below, past = grid.after(bets, stakes)
    shares, targets = [1 - past, past], [below, np.minimum(below + 1, size - 1)]
    parts = [
        np.broadcast_arrays(bets.chances.T[..., None] * share, np.arange(size), target)
        for share, target in list(zip(shares, targets, strict=True))[: 1 if grid.exact else 2]
    ]
    weights, sources, ends = (np.ravel(each) for each in zip(*parts, strict=True))
    met = weights > 0
    moves = coo_array((weights[met], (sources[met], ends[met])), (size, size)).tocsr()
    for _ in range(rounds):
        before, chances = chances, moves @ chances + _passes(bets) * chances
        chances[chances < 1e-200] = 0  # subnormal floats are very slow
        if np.abs(chances - before).max() < _ROUNDING:
            break
    return np.asarray(chances)


def _at_goal(grid: Grid) -> Floats:
    return np.asarray(grid.money == grid.money[-1], np.float64)


def _passes(bets: Bets) -> float:
    return max(1 - float(bets.chances.sum()), 0)


def _choices(bets: Bets, grid: Grid) -> tuple[Wholes, bool]:
    """The stakes to try, by [choice, money] from the least up, and whether that is all."""
    most = grid.most_staked(bets)
    least = np.minimum(bets.least, most)
    count = int((most - least).max()) + 1
    work = count * len(most) * sum(bets.chances.shape)
    if grid.exact and (work <= _EVERY_STAKE_ONCE or count <= _STAKES_TRIED):
        return np.minimum(least + np.arange(count)[:, None], most), True
    # A stake within one step of the grid would seem to go as far as the step.
    lowest = np.maximum.reduce([least, grid.steps // HUNDREDTHS, most // 1000]).clip(1)
    lacking = grid.money[-1] - grid.money
    tried = [
        least,
        *np.geomspace(np.minimum(lowest, most.clip(1)), most.clip(1), _STAKES_TRIED).round(),
        *(most * eighths // 8 for eighths in (5, 7)),
        *(
            (grid.money // HUNDREDTHS - 1) * HUNDREDTHS // -net
            for net in bets.nets[bets.nets < 0][-2:]
        ),
        *(-(-lacking // net) for net in bets.nets[bets.nets > 0][1:3]),
        # What leaves a win at half of the goal, or a whole number of greatest stakes from it.
        -((grid.money - grid.money[-1] // 2) // bets.smallest_win),
        -(-lacking // bets.smallest_win) % bets.most,
    ]
    choices = np.array(tried).astype(np.int64)
    return np.sort(np.where(choices < lowest, least, np.clip(choices, least, most)), axis=0), False
