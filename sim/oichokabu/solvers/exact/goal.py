"""The stakes with the best chance of reaching a goal, by backward induction.

He goes round `places`, from each to the one before it. With only one, he stays there.
"""

from collections.abc import Callable, Sequence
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
_ROUNDING, _ROUNDS_BETWEEN_CHECKS = 1e-14, 8


class Plan(NamedTuple):
    """Each stage's stakes serve from its number of rounds left up to the next one's."""

    stages: Wholes
    stakes: list[Any]  # for each place: [stage, money, grade]
    chances: Floats  # [place, money]
    optimal: bool  # whether every stake was tried in every round, on an exact grid


def best_plan(
    places: Sequence[Bets], grid: Grid, rounds: int, advance: Callable[[int], None]
) -> Plan:
    """Of equal stakes it takes the least. It stops where more rounds change nothing.

    The plan for more rounds goes on from that for fewer, so it never has a lower chance.
    """
    choosers = [_Chooser(bets, grid) for bets in places]
    every_stake = all(each.every_stake for each in choosers)
    afresh_up_to = min(
        (_EVERY_STAKE_WORK if every_stake else _SOME_STAKES_WORK) / sum(e.work for e in choosers),
        _MOST_CELLS / (len(grid.money) * sum(len(bets.chances) for bets in places)),
    )
    chances, stages, stakes, left = _at_goal(places, grid), [], [], 1
    while left <= rounds:
        following = _following(places, chances)
        chosen = [each.best(row) for each, row in zip(choosers, following, strict=True)]
        stages.append(left)
        stakes.append([own for own, _ in chosen])
        before, chances = chances, np.array([own for _, own in chosen])
        if np.abs(chances - before).max() < _ROUNDING:
            break
        kept_for = min(int(left * _GROWTH) * (left > afresh_up_to), rounds - left)
        chances = plan_chances(places, grid, stakes[-1], kept_for, chances)
        left += 1 + kept_for
        advance(1 + kept_for)
    optimal = grid.exact and every_stake and min(left, rounds) == len(stages)
    by_place = [np.array(own, np.int32).swapaxes(1, 2) for own in zip(*stakes, strict=True)]
    return Plan(np.array(stages), by_place, chances, optimal)


class _Chooser:
    """Tries the stakes of one place."""

    def __init__(self, bets: Bets, grid: Grid) -> None:
        self._bets, self._exact = bets, grid.exact
        self._choices, self.every_stake = _choices(bets, grid)
        self._below, self._past = grid.after(bets, self._choices)
        self.work = self._choices.size * sum(bets.chances.shape)

    def best(self, following: Floats) -> tuple[Wholes, Floats]:
        """The stakes by [grade, money], and their chances, given the chances after the round."""
        landed = following[self._below]
        if not self._exact:
            landed += self._past * np.diff(following, append=1)[self._below]
        by_stake = np.tensordot(self._bets.chances, landed, 1)
        best = by_stake.max(axis=1)
        picked = (by_stake >= best[:, None] * (1 - _ROUNDING)).argmax(axis=1)
        chances = best.sum(axis=0) + _passes(self._bets) * following
        return np.take_along_axis(self._choices, picked, axis=0), chances


def plan_chances(
    places: Sequence[Bets],
    grid: Grid,
    stakes: Sequence[Wholes],
    rounds: int,
    after: Floats | None = None,
) -> Floats:
    """By [place, money], after so many rounds of each place's stakes by [grade, money]."""
    chances = _at_goal(places, grid) if after is None else after
    if not rounds:
        return chances
    step, flat = _one_round(places, grid, stakes), chances.ravel()
    for played in range(1, rounds + 1):
        before, flat = flat, step @ flat
        if played % _ROUNDS_BETWEEN_CHECKS == 0:
            flat[flat < 1e-200] = 0  # subnormal floats are very slow
            if np.abs(flat - before).max() < _ROUNDING:
                break
    return np.reshape(flat, chances.shape)


def _one_round(places: Sequence[Bets], grid: Grid, stakes: Sequence[Wholes]) -> Any:
    """The chance of going from each place and amount to each, as a sparse matrix."""
    from scipy.sparse import coo_array

    size, parts = len(grid.money), []
    for at, (bets, own) in enumerate(zip(places, stakes, strict=True)):
        weights, sources, ends = _moves(bets, grid, own)
        following = {(at - 1) % len(places): bets.moves_on, at: 1 - bets.moves_on}
        for to, chance in following.items() if len(places) > 1 else [(at, 1.0)]:
            if chance:
                parts.append((weights * chance, sources + at * size, ends + to * size))
    weights, sources, ends = map(np.concatenate, zip(*parts, strict=True))
    return coo_array((weights, (sources, ends)), (size * len(places),) * 2).tocsr()


def _moves(bets: Bets, grid: Grid, stakes: Wholes) -> tuple[Floats, Wholes, Wholes]:
    """The chances of the ways from one amount to another, and those two amounts."""
    size, (below, past) = len(grid.money), grid.after(bets, stakes)
    shares, targets = [1 - past, past], [below, np.minimum(below + 1, size - 1)]
    parts = [
        np.broadcast_arrays(bets.chances.T[..., None] * share, np.arange(size), target)
        for share, target in list(zip(shares, targets, strict=True))[: 1 if grid.exact else 2]
    ]
    stays = np.full(size, _passes(bets)), np.arange(size), np.arange(size)
    weights, sources, ends = (
        np.concatenate(each, None) for each in zip(*parts, stays, strict=True)
    )
    met = weights > 0
    return weights[met], sources[met], ends[met]


def _following(places: Sequence[Bets], chances: Floats) -> Floats:
    """The chances once a round in each place is over, before he knows where he sits next."""
    if len(places) == 1:
        return chances
    moves_on = np.array([[bets.moves_on] for bets in places])
    return np.asarray(moves_on * np.roll(chances, 1, axis=0) + (1 - moves_on) * chances)


def _at_goal(places: Sequence[Bets], grid: Grid) -> Floats:
    return np.tile(grid.money == grid.money[-1], (len(places), 1)).astype(np.float64)


def _passes(bets: Bets) -> float:
    return max(1 - float(bets.chances.sum()), 0)


def _choices(bets: Bets, grid: Grid) -> tuple[Wholes, bool]:
    """The stakes to try, by [choice, money] from the least up, and whether that is all."""
    most = grid.most_staked(bets)
    least = np.minimum(bets.least, most)
    if (count := int((most - least).max()) + 1) == 1:
        return least[None], True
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
