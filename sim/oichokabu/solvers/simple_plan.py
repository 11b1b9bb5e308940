"""A plan for a goal that a player can keep in his head: two stakes, told apart by the cards."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cache
from typing import NamedTuple

import numpy as np

from oichokabu.game.hands import HUNDREDTHS
from oichokabu.solvers.exact.goal import plan_chances
from oichokabu.solvers.exact.money_grid import Bets, Grid, money_grid
from oichokabu.solvers.prospects import Prospects
from oichokabu.strategy.space import Floats, Mask
from oichokabu.strategy.stake_chart import StakeChart

_ROUGH = 1500  # amounts of money, over all places, on the grid that plans are compared on
_PATIENCE = 3
_PARTS = (1, 2, 3, 5, 10, 20, 50)
_LAST = (0, 1, 2, 3, 5, 10, 20, 30, 50, 100)


class SimplePlan(NamedTuple):
    """On a good bet he stakes one of so many `parts` of his money, and on any other the least.

    That is held to `most`, and to what a win needs to reach the goal. In the `last` so many
    rounds there is no time to wait, and every bet counts as good.
    """

    field_cards: Mask  # on which a bet is good,
    open_cards: Mask  # if the dealer shows one of these. It has one entry if he shows none
    least: int
    most: int
    parts: int
    last: int

    @property
    def good(self) -> Mask:
        return np.outer(self.open_cards, self.field_cards)

    @property
    def chart(self) -> StakeChart:
        """For worths that are 1 on a good bet and 0 on any other."""
        stakes = [self.most] if self.good.all() else [self.least, self.most]
        choices = np.arange(len(stakes), dtype=np.uint16).reshape(1, 1, 1, 1, -1)
        grades = np.zeros(len(stakes) - 1)
        chart = StakeChart(np.array(stakes, np.int32), choices, np.zeros(0), grades, by_lead=False)
        if not self.last:
            return chart
        both = np.concatenate([np.full_like(choices, len(grades)), choices])
        return replace(chart, choices=both, stages=np.array([1, self.last + 1]))

    def chance(self, prospects: Prospects, grid: Grid, start: int, rounds: int) -> float:
        good, places, stakes = self.good, [], []
        for bets, by_cards in prospects.places.values():
            wishes = [[1]] if by_cards is None else [[self.least], [self.most]]
            if by_cards is not None:
                chances = np.array([by_cards[each].sum(axis=0) for each in (~good, good)])
                bets = bets._replace(chances=chances)
            places.append(bets)
            stakes.append(np.minimum(wishes, grid.most_staked(bets, self.parts)))
        late = plan_chances(places, grid, [each[-1:] for each in stakes], self.last)
        return grid.chance_from(start, plan_chances(places, grid, stakes, rounds - self.last, late))


def simple_plan(prospects: Prospects, fine: Grid, start: int, rounds: int) -> SimplePlan:
    """Its five numbers are bettered in turn, from a bold start and from a careful one."""
    bets, goal = prospects.first_bet, int(fine.money[-1]) // HUNDREDTHS
    rough = money_grid(prospects.bets, start, goal, _ROUGH // len(prospects.places))
    caps, (opens, cards) = _caps(bets, fine), _ranks(prospects)

    def plan(cap: int, worst_card: int, worst_open: int, parts: int, last: int) -> SimplePlan:
        return SimplePlan(cards <= worst_card, opens <= worst_open, bets.least, cap, parts, last)

    @cache
    def score(choice: tuple[int, ...]) -> float:
        chance = plan(*choice).chance(prospects, rough, start, rounds)
        # A part of his money, or a change of pace, is more to keep in mind, so it must earn that.
        return float(f"{chance:.9g}") * 0.98 ** ((choice[3] > 1) + (choice[4] > 0))

    lasts = [each for each in _LAST if each < rounds and (len(prospects.grades) or not each)]
    numbers: dict[int, Iterable[float]] = {
        1: np.unique(cards),
        2: np.unique(opens),
        4: lasts,
        3: _PARTS,
        0: caps,
    }

    def bettered(choice: tuple[int, ...]) -> tuple[int, ...]:
        before = None
        while choice != before:
            before = choice
            for at, values in numbers.items():
                choice = moved(choice, at, [int(each) for each in values])
        return choice

    def moved(choice: tuple[int, ...], at: int, values: list[int]) -> tuple[int, ...]:
        """One number goes each way through its values, until a few in a row have been worse."""
        best, now = choice, values.index(choice[at])
        for onwards in (values[now + 1 :], values[:now][::-1]):
            worse = 0
            for value in onwards:
                tried = (*choice[:at], value, *choice[at + 1 :])
                worse = (worse + 1) * (score(tried) < score(best))
                if worse == _PATIENCE:
                    break
                best = max(best, tried, key=score)
        return best

    picky = caps[0], min(int(cards.max()), 1), int(opens.max())
    starts = (*picky, 1, lasts[len(lasts) // 2]), (*picky, 10, 0)
    return plan(*max(map(bettered, starts), key=score))


def _caps(bets: Bets, grid: Grid) -> list[int]:
    """Round numbers, from the greatest down. A cap that he can never meet is no cap."""
    highest = max(int(grid.most_staked(bets).max()), bets.least)
    round_numbers = [digit * 10**power for power in range(7) for digit in (1, 2, 5)]
    top = min([bets.most, *(each for each in round_numbers if each >= highest)])
    return [top, *(each for each in round_numbers[::-1] if bets.least < each < top), bets.least]


def _ranks(prospects: Prospects) -> tuple[Floats, Floats]:
    """Of the dealer's open cards and of the field cards, from 0 for the best. Blind, all are 0."""
    chances = np.sum([each for _, each in prospects.places.values() if each is not None], axis=0)
    often, gains = chances.sum(axis=-1), chances @ prospects.first_bet.nets

    def ranks(other_axis: int) -> Floats:
        met = often.sum(axis=other_axis)
        worth = gains.sum(axis=other_axis) / np.where(met > 0, met, np.nan)
        order = np.argsort(np.argsort(-worth, kind="stable"))
        return np.asarray(np.minimum(order, (met > 0).sum() - 1) * bool(len(prospects.grades)))

    return ranks(1), ranks(0)
