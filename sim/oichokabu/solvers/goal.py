"""The best plan for a bankroll's goal, for its seat's one bet, and a simple plan beside it."""

import math
from dataclasses import dataclass, replace
from functools import cache
from itertools import product
from typing import NamedTuple

import numpy as np
import pandas as pd

from oichokabu.game.hands import HUNDREDTHS
from oichokabu.game.rulebook import UNIFORM_DECK, changed
from oichokabu.game.rules import MAX_POINTS
from oichokabu.game.table import stake_bounds
from oichokabu.inputs.errors import InputError
from oichokabu.output.progress import Bars
from oichokabu.solvers.exact.fields import picked_hand_chances
from oichokabu.solvers.exact.goal import Plan, best_plan, plan_chances
from oichokabu.solvers.exact.money_grid import MOST_ROUNDS, Bets, Grid, Wholes, money_grid
from oichokabu.solvers.exact_bet import ExactBet
from oichokabu.solvers.solver import Solver
from oichokabu.strategy.bets import BEST
from oichokabu.strategy.seating import Seating
from oichokabu.strategy.space import Floats
from oichokabu.strategy.stake_chart import StakeChart
from oichokabu.strategy.staking import TO_GOAL

_GRADES = 12
_MONEYS_SHOWN = 12
# Amounts of money on the grid: to plan on, and to choose a simple plan on.
_FINE, _ROUGH = 16_000, 1500
_PARTS = (1, 2, 3, 5, 10, 20, 50)
_NO_REAL_CHANCE = 1e-9


class SimplePlan(NamedTuple):
    """The least on a bet worth `above` or less. On the rest, one of so many `parts` of his money.

    That is held to `most`, and to what a win needs to reach the goal.
    """

    above: float
    most: int
    parts: int
    chart: StakeChart
    chance: float


@dataclass(frozen=True)
class GoalPlan:
    """Each `chance` is for the bet alone and from a uniform deck, and NaN unless it is exact.

    Both charts count on their stakes being cut to what he has, and to what a win needs.
    """

    bets: Bets
    chart: StakeChart
    chance: float
    optimal: bool
    hopeless: bool
    simple: SimplePlan
    table: pd.DataFrame


def goal_plan(
    solver: Solver, seating: Seating, start: int, goal: int, rounds: int, bars: Bars
) -> GoalPlan:
    own = seating.players[0].bet
    if own.sets_stakes or len(own.slots) > 1:
        raise InputError(
            "staking: {to_goal} sizes one bet a round. Give a rule such as best.", to_goal=TO_GOAL
        )
    if rounds > MOST_ROUNDS:
        raise InputError(
            "staking: {to_goal} is worked out for up to {most_rounds:,} rounds. Lower --rounds.",
            to_goal=TO_GOAL,
            most_rounds=MOST_ROUNDS,
        )
    bets, grades = _bets(solver, seating)
    grid = money_grid(bets, start, goal, _FINE)
    with bars.bar("planning", rounds) as advance:
        plan = best_plan(bets, grid, rounds, advance)
    chance, chart = _from(start, grid, plan.chances), _chart(bets, grid, plan, grades)
    return GoalPlan(
        bets,
        chart,
        chance if grid.exact else math.nan,
        plan.optimal,
        chance < _NO_REAL_CHANCE,
        _simple_plan(bets, grid, grades, start, rounds),
        _table(bets, chart, start, goal, rounds),
    )


def _from(start: int, grid: Grid, chances: Floats) -> float:
    return min(float(chances[np.searchsorted(grid.money, start * HUNDREDTHS)]), 1.0)


def _chart(bets: Bets, grid: Grid, plan: Plan, grades: Floats) -> StakeChart:
    """Where he stakes all that he usefully can, he does so between two amounts of the grid too."""
    stakes, most = plan.stakes, grid.most_staked(bets)[:, None]
    stakes = np.where((stakes == most) & (most > bets.least), bets.most, stakes.clip(bets.least))
    if len(amounts := np.unique(stakes)) > np.iinfo(np.uint16).max:  # so keep four digits of each
        scale = 10 ** (np.log10(stakes).astype(int) - 3).clip(0)
        amounts = np.unique(stakes := np.minimum(-(-stakes // scale) * scale, bets.most))
    choices = np.searchsorted(amounts, stakes).astype(np.uint16)[:, None, None]
    levels = grid.money[1:].astype(np.float64)
    return StakeChart(amounts.astype(np.int32), choices, levels, grades, plan.stages)


def _simple_plan(bets: Bets, fine: Grid, grades: Floats, start: int, rounds: int) -> SimplePlan:
    """Its three numbers are bettered in turn, from a bold start and from a careful one."""
    goal = int(fine.money[-1]) // HUNDREDTHS
    rough, highest = money_grid(bets, start, goal, _ROUGH), int(fine.most_staked(bets).max())
    round_numbers = [digit * 10**power for power in range(7) for digit in (1, 2, 5)]
    # A cap that he can never meet is no cap.
    top = min([bets.most, *(each for each in round_numbers if each >= max(highest, bets.least))])
    caps = [top, *(each for each in round_numbers[::-1] if bets.least < each < top), bets.least]

    def wishes(cap: int, lowest: int) -> Wholes:
        return np.where(np.arange(len(grades) + 1) >= lowest, cap, bets.least)

    def chance_on(grid: Grid, cap: int, lowest: int, parts: int) -> float:
        stakes = np.minimum(wishes(cap, lowest)[:, None], grid.most_staked(bets, parts))
        return _from(start, grid, plan_chances(bets, grid, stakes, rounds))

    @cache
    def score(choice: tuple[int, ...]) -> float:
        # Staking a part of his money is one more thing to keep in mind, so it must earn that.
        return float(f"{chance_on(rough, *choice):.9g}") * (1 if choice[2] == 1 else 0.98)

    def bettered(choice: tuple[int, ...]) -> tuple[int, ...]:
        before = None
        while choice != before:
            before = choice
            for at, others in ((1, range(len(grades) + 1)), (2, _PARTS), (0, caps)):
                tried = ((*choice[:at], each, *choice[at + 1 :]) for each in others)
                choice = max([choice, *tried], key=score)
        return choice

    cap, lowest, parts = max(bettered((top, 0, 1)), bettered((top, 0, 10)), key=score)
    amounts, choices = np.unique(wishes(cap, lowest), return_inverse=True)
    chart = StakeChart(
        amounts.astype(np.int32),
        choices.astype(np.uint16).reshape(1, 1, 1, 1, -1),
        np.zeros(0),
        grades,
    )
    chance = chance_on(fine, cap, lowest, parts) if fine.exact else math.nan
    return SimplePlan([-math.inf, *grades.tolist()][lowest], cap, parts, chart, chance)


def _bets(solver: Solver, seating: Seating) -> tuple[Bets, Floats]:
    """In grades of like worth that come about equally often, and the worths between them."""
    player, game = seating.players[0], solver.game
    draw, dealer = solver.charted(player.draw), solver.charted(seating.dealer.facing(0))
    blind = solver.by_field(draw, dealer)
    rule = solver.best_columns(BEST, blind) if player.bet.count else player.bet
    alone = changed(seating.rules, UNIFORM_DECK | {"table.limit": 0, "table.burn": "none"})
    weights = ExactBet(
        game, Seating(alone, (replace(player.with_flat(rule), draw=draw),), dealer)
    ).weights
    worths, grades = np.nan_to_num(blind.as_seen(game.rules)).round(12), np.zeros(0)
    if not rule.blind_columns:
        values, often = (
            each.ravel() for each in np.broadcast_arrays(worths, blind.probability * weights)
        )
        cuts = np.quantile(
            values, np.arange(1, _GRADES) / _GRADES, method="inverted_cdf", weights=often
        )
        # In tenths of a percent, so that a person can say them.
        grades = np.unique(np.ceil(1000 * cuts) / 1000)
        grades = grades[grades < values[often > 0].max()]
    outcomes, graded = game.showdowns.outcomes, np.searchsorted(grades, worths)
    nets, which = np.unique(outcomes.payoffs[outcomes.of_lone_bet], return_inverse=True)
    parts = (
        [weights * (graded == each) for each in range(len(grades) + 1)]
        if len(grades)
        else [weights]
    )
    hands = (picked_hand_chances(game, draw.chances, dealer.chances, each) for each in parts)
    # `sum` adds in pairs, and keeps the last digits.
    chances = np.array([[each[which == at].sum() for at in range(len(nets))] for each in hands])
    met = chances.any(axis=0)
    least, most = stake_bounds(seating.rules)
    most = min(most, seating.rules.table.limit or MAX_POINTS)
    return Bets(nets[met].astype(np.int64), chances[:, met], min(least, most), most), grades


def _table(bets: Bets, chart: StakeChart, start: int, goal: int, rounds: int) -> pd.DataFrame:
    """Its stakes at some rounds and bankrolls."""
    lefts = sorted({rounds, *(each for each in (1, 2, 3, 5, 10, 20, 50, 100) if each < rounds)})
    moneys = _moneys_shown(start, goal)
    most = Grid(HUNDREDTHS * np.array([*moneys, goal]), exact=False).most_staked(bets).tolist()
    bounds = [math.nan, *chart.grades.tolist(), math.nan]
    rows = [
        [
            left,
            money,
            *bounds[grade : grade + 2],
            min(chart.stake(left, 1, [0, money * HUNDREDTHS], worth, by_lead=False), cap),
        ]
        for left, (money, cap) in product(lefts[::-1], zip(moneys, most, strict=False))
        for grade, worth in enumerate([*chart.grades.tolist(), math.inf])
    ]
    return pd.DataFrame(
        rows, columns=["rounds_left", "bankroll", "worth_above", "worth_to", "stake"]
    )


def _moneys_shown(start: int, goal: int) -> list[int]:
    """Even steps, and more where he starts within one step of 0 or of the goal."""
    step = 10 ** math.floor(math.log10(max(goal / _MONEYS_SHOWN, 1)))
    step *= math.ceil(goal / step / (_MONEYS_SHOWN + 1))
    times = [4**power for power in range(20)]
    near = [start * each for each in times if start * each < step]
    near += [goal - (goal - start) * each for each in times if (goal - start) * each < step]
    return sorted({start, *near, *range(step, goal, step)})
