"""The best plan for a bankroll's goal, for its seat's one bet a round."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from oichokabu.engine import Bankroll
from oichokabu.execution.sampler import Sampler
from oichokabu.game.hands import HUNDREDTHS
from oichokabu.game.table import allowed_stake
from oichokabu.inputs.errors import InputError
from oichokabu.solvers.exact.goal import Plan, best_plan
from oichokabu.solvers.exact.money_grid import MOST_ROUNDS, Grid, money_grid
from oichokabu.solvers.prospects import Prospects, prospects
from oichokabu.solvers.simple_plan import SimplePlan, simple_plan
from oichokabu.solvers.solver import Solver
from oichokabu.strategy.stake_chart import StakeChart
from oichokabu.strategy.staking import TO_GOAL

_MONEYS_SHOWN = 12
# Amounts of money on the grid. A finer one is of no use for chances that were only dealt.
_FINE, _FINE_FOR_COMPANY = 16_000, 6000
_NO_REAL_CHANCE = 1e-9


@dataclass(frozen=True)
class GoalPlan:
    """The chart counts on its stakes being cut to what he has, and to what a win needs."""

    prospects: Prospects
    grid: Grid
    start: int
    rounds: int
    chart: StakeChart
    reckoned: float  # its chance, which is true only if it is `exact`
    optimal: bool

    @property
    def exact(self) -> bool:
        return self.prospects.exact and self.grid.exact

    @property
    def hopeless(self) -> bool:
        return self.reckoned < _NO_REAL_CHANCE

    @cached_property
    def simple(self) -> SimplePlan:
        return simple_plan(self.prospects, self.grid, self.start, self.rounds)

    def exact_chance(self, simple: SimplePlan | None = None) -> float:
        """Of the whole plan, or of a simple one at its table. NaN unless it is exact."""
        if not self.exact:
            return math.nan
        if simple is None:
            return self.reckoned
        return simple.chance(self.prospects, self.grid, self.start, self.rounds)

    @cached_property
    def table(self) -> pd.DataFrame:
        """Its stakes at some rounds and bankrolls."""
        chart, goal, rows = self.chart, int(self.grid.money[-1]) // HUNDREDTHS, []
        lefts = {min(each, self.rounds) for each in (1, 2, 3, 5, 10, 20, 50, 100, self.rounds)}
        moneys = _moneys_shown(self.start, goal)
        shown = Grid(HUNDREDTHS * np.array([*moneys, goal]), exact=False)
        levels = np.searchsorted(chart.levels, shown.money, "right")
        bounds = [math.nan, *chart.grades.tolist(), math.nan]
        betting = [(place, each.bets) for place, each in self.prospects.places.items() if place]
        for at, (place, bets) in enumerate(betting):
            for left in sorted(lefts, reverse=True):
                stage = chart.stage_of[min(left, len(chart.stage_of)) - 1]
                stakes = chart.amounts[chart.choices[stage, at, 0, levels]]
                stakes = np.minimum(stakes, shown.most_staked(bets)[:, None]).tolist()
                rows += [
                    [left, money, *bounds[grade : grade + 2], stake, place]
                    for money, by_grade in zip(moneys, stakes, strict=False)
                    for grade, stake in enumerate(by_grade)
                ]
        columns = ["rounds_left", "bankroll", "worth_above", "worth_to", "stake", "place"]
        return pd.DataFrame(rows, columns=columns)


def goal_plan(
    solver: Solver, bankroll: Bankroll, start: int, goal: int, rounds: int, sampler: Sampler
) -> GoalPlan:
    """`sampler` must not deal the cards that the plan is then played on."""
    bets = [seating.players[place - 1].bet for place, seating in bankroll.betting.items()]
    if any(each.sets_stakes or len(each.slots) > 1 for each in bets):
        raise InputError(
            "staking: {to_goal} sizes one bet a round. Give a rule such as best.", to_goal=TO_GOAL
        )
    if rounds > MOST_ROUNDS:
        raise InputError(
            "staking: {to_goal} is worked out for up to {most_rounds:,} rounds. Lower --rounds.",
            to_goal=TO_GOAL,
            most_rounds=MOST_ROUNDS,
        )
    # The large stakes are the ones that decide, so the table is watched as it answers one.
    bold = allowed_stake(bankroll.rules, min(start, goal - start))
    found = prospects(solver, bankroll, bold, sampler)
    places = len(found.places)
    size = _FINE if found.exact or places == 1 else _FINE_FOR_COMPANY // places
    grid = money_grid(found.bets, start, goal, size)
    with sampler.bars.bar("planning", rounds) as advance:
        plan = best_plan(found.bets, grid, rounds, advance)
    chart, chance = _chart(found, grid, plan), grid.chance_from(start, plan.chances)
    return GoalPlan(found, grid, start, rounds, chart, chance, plan.optimal)


def _chart(found: Prospects, grid: Grid, plan: Plan) -> StakeChart:
    """Where he stakes all that he usefully can, he does so between two amounts of the grid too."""
    by_place = []
    for place, bets, own in zip(found.places, found.bets, plan.stakes, strict=True):
        if place:
            most = grid.most_staked(bets)[:, None]
            all_he_can = (own == most) & (most > bets.least)
            by_place.append(np.where(all_he_can, bets.most, own.clip(bets.least)))
    stakes = np.stack(by_place, axis=1)
    if len(amounts := np.unique(stakes)) > np.iinfo(np.uint16).max:  # so keep four digits of each
        scale = 10 ** (np.log10(stakes).astype(int) - 3).clip(0)
        amounts = np.unique(stakes := np.minimum(-(-stakes // scale) * scale, amounts[-1]))
    choices = np.searchsorted(amounts, stakes).astype(np.uint16)[:, :, None]
    levels = grid.money[1:].astype(np.float64)
    return StakeChart(
        amounts.astype(np.int32), choices, levels, found.grades, plan.stages, by_lead=False
    )


def _moneys_shown(start: int, goal: int) -> list[int]:
    """Even steps, and more where he starts within one step of 0 or of the goal."""
    step = 10 ** math.floor(math.log10(max(goal / _MONEYS_SHOWN, 1)))
    step *= math.ceil(goal / step / (_MONEYS_SHOWN + 1))
    times = [4**power for power in range(20)]
    near = [start * each for each in times if start * each < step]
    near += [goal - (goal - start) * each for each in times if (goal - start) * each < step]
    return sorted({start, *near, *range(step, goal, step)})
