"""The amounts of money at which a plan for a goal is worked out. Money is in hundredths.

Where every amount that he can come to is on the grid, its chances are exact. Otherwise the steps
are fine near 0 and near the goal, where a few points matter, and a result that falls between two
amounts is shared between them. No grid depends on the rounds, so more never give a worse one.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from oichokabu.game.hands import HUNDREDTHS
from oichokabu.strategy.space import Floats

MOST_ROUNDS = 10_000
# He all but never gains more than so many standard deviations over the mean.
_DEVIATIONS = 7
_STEPS_IN_A_STAKE = 8

Wholes = NDArray[np.int64]


class Bets(NamedTuple):
    """What a round in one place can bring, and the stakes allowed. The chances omit no bet's.

    To deal is to stake 1 and no more, on the net of the whole round.
    """

    nets: Wholes  # on one point
    chances: Floats  # [grade, net]
    least: int
    most: int
    moves_on: float = 1.0  # the chance that the deal then passes, which takes him one place back

    @property
    def smallest_win(self) -> int:
        return int(min(self.nets[self.nets > 0], default=HUNDREDTHS))


class Grid(NamedTuple):
    money: Wholes  # from 0. The last has reached the goal
    exact: bool

    def most_staked(self, bets: Bets, parts: int = 1) -> Wholes:
        """By money: one of so many `parts` of it, and no more than any win needs for the goal."""
        needed, has = (
            -((self.money - self.money[-1]) // bets.smallest_win),
            self.money // HUNDREDTHS,
        )
        allowed = np.clip(np.minimum(needed, has // parts), bets.least, bets.most) * (needed > 0)
        return np.asarray(np.minimum(allowed, has))

    def after(self, bets: Bets, stakes: Wholes) -> tuple[Wholes, Floats]:
        """By [net, ..., money]: the amount at or below where he lands, and how far past it."""
        money = np.clip(self.money + np.multiply.outer(bets.nets, stakes), 0, self.money[-1])
        if self.exact:
            return money // self.money[1], np.zeros(1)
        below = np.searchsorted(self.money, money, "right") - 1
        return below, (money - self.money[below]) / self.steps[below]

    def chance_from(self, start: int, chances: Floats) -> float:
        """Of `chances` by [place, money]. He is as likely to start in one place as in another."""
        return min(float(chances[:, np.searchsorted(self.money, start * HUNDREDTHS)].mean()), 1.0)

    @property
    def steps(self) -> Wholes:
        return np.diff(self.money, append=self.money[-1] + 1)


def money_grid(places: Sequence[Bets], start: int, goal: int, size: int) -> Grid:
    """With at most about `size` amounts. `start` and `goal` are in points."""
    unit = math.gcd(HUNDREDTHS, *(net for bets in places for net in bets.nets))
    top, most = goal * HUNDREDTHS, max(bets.most for bets in places)
    if top // unit <= size:
        return Grid(np.arange(0, top + 1, unit), exact=True)
    reach = min(top, sum(map(_furthest_gain, places)))
    # A step longer than a stake would make his money seem to swing more than it does.
    in_a_stake = int(np.clip(size / 2 * most * HUNDREDTHS // reach, 1, _STEPS_IN_A_STAKE))
    longest = max(most * HUNDREDTHS / in_a_stake, reach / size)
    even = (np.arange(reach / longest + 1) * longest).astype(np.int64) // unit * unit
    widening = unit * _widening(top // unit // 2, size // 4)
    widening = widening[np.diff(widening, prepend=0) < longest]
    # So that staking all that he has, or all that he lacks, lands on the grid again and again.
    doubled = np.outer([start, goal - start], 2 ** np.arange(20)).clip(max=goal) * HUNDREDTHS
    money = np.concatenate([widening, top - widening, top - even, doubled[0], top - doubled[1]])
    within = (money >= top - reach) | (money == start * HUNDREDTHS)
    return Grid(np.unique([0, *money[within & (money >= 0)]]), exact=False)


def _widening(top: int, size: int) -> Wholes:
    """0, 1, 2 and so on up to `top`, with steps that double whenever the number has."""
    per_doubling = 2 ** int(math.log2(max(size / math.log2(top + 2), 4)) + 0.5)
    doublings = np.outer(
        2 ** np.arange(top.bit_length()), np.arange(per_doubling, 2 * per_doubling)
    )
    numbers = np.concatenate([np.arange(per_doubling), doublings.ravel()])
    return numbers[numbers <= top]


def _furthest_gain(bets: Bets) -> int:
    mean = np.maximum(bets.chances @ bets.nets, 0).sum() * MOST_ROUNDS
    deviation = math.sqrt((bets.chances @ bets.nets**2).sum() * MOST_ROUNDS)
    greatest = max(int(bets.nets.max()), 1)
    return bets.most * math.ceil(float(mean) + _DEVIATIONS * (deviation + greatest))
