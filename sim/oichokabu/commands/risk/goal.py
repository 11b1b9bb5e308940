"""The best plan for a bankroll's goal, for its seat's one bet, and a simple plan beside it."""

import math
from dataclasses import dataclass, replace
from itertools import product
from typing import NamedTuple

import numpy as np
import pandas as pd

from oichokabu.analysis.exact_bet import ExactBet
from oichokabu.analysis.solver import Solver
from oichokabu.exact.fields import picked_hand_chances
from oichokabu.exact.goal import MOST_ROUNDS, Bets, Grid, best_plan, finest_grid, plan_chances
from oichokabu.game.hands import HUNDREDTHS
from oichokabu.game.rulebook import UNIFORM_DECK, changed
from oichokabu.game.rules import MAX_POINTS
from oichokabu.game.table import stake_bounds
from oichokabu.inputs.errors import InputError
from oichokabu.output.progress import Bars
from oichokabu.policy.bets import BEST, AskedBet, CountedBet, FixedBet, StakedBet
from oichokabu.policy.seating import Seating
from oichokabu.policy.space import Floats
from oichokabu.policy.stake_chart import StakeChart
from oichokabu.policy.staking import TO_GOAL

_GRADES = 12
_MONEYS_SHOWN = 12


class SimplePlan(NamedTuple):
    """The least on a bet worth `above` or less. On the rest what reaches the goal, up to `most`."""

    above: float
    most: int
    chance: float


@dataclass(frozen=True)
class GoalPlan:
    """`chance` is that of the chart, for the bet alone and from a uniform deck."""

    chart: StakeChart
    grid: Grid
    chance: float
    simple: SimplePlan
    table: pd.DataFrame


def goal_plan(
    solver: Solver, seating: Seating, start: int, goal: int, rounds: int, bars: Bars
) -> GoalPlan:
    own = seating.players[0].bet
    if isinstance(own, AskedBet | StakedBet) or len(own.slots) > 1:
        raise InputError(
            "staking: {to_goal} sizes one bet a round. Give a rule such as best.", to_goal=TO_GOAL
        )
    least, most = stake_bounds(seating.rules)
    most = min(most, seating.rules.table.limit or MAX_POINTS)
    bets, grades = _bets(solver, seating)
    if (grid := finest_grid(bets, start, goal, rounds, min(least, most), most)) is None:
        raise InputError(
            "staking: {to_goal} is worked out for up to {most_rounds:,} rounds, and fewer where "
            "the goal is very many of the greatest stakes. Lower --rounds or --goal.",
            to_goal=TO_GOAL,
            most_rounds=MOST_ROUNDS,
        )
    with bars.bar("planning", rounds) as advance:
        rungs, chances = best_plan(bets, grid, rounds, advance)
    levels = grid.money[1:].astype(np.float64)
    chart = StakeChart(grid.ladder.astype(np.int32), rungs[:, None, None], levels, grades)

    def from_the_start(by_money: Floats) -> float:
        return min(float(np.interp(start * HUNDREDTHS, grid.money, by_money)), 1.0)

    needed = np.clip(-((grid.money - goal * HUNDREDTHS) // HUNDREDTHS), grid.ladder[0], None)
    needed = grid.ladder[np.minimum(np.searchsorted(grid.ladder, needed), len(grid.ladder) - 1)]
    caps = np.unique(grid.ladder[np.geomspace(1, len(grid.ladder), 8).round().astype(int) - 1])
    simple = []
    for cap, (lowest, above) in product(
        caps[::-1].tolist(), enumerate([-math.inf, *grades.tolist()])
    ):
        good = np.arange(len(grades) + 1)[:, None] >= lowest
        stakes = np.where(good, np.minimum(needed, cap), grid.ladder[0])
        simple.append(
            SimplePlan(above, cap, from_the_start(plan_chances(bets, grid, stakes, rounds)))
        )
    best = max(simple, key=lambda each: round(each.chance, 9))
    return GoalPlan(chart, grid, from_the_start(chances), best, _table(chart, start, goal, rounds))


def _bets(solver: Solver, seating: Seating) -> tuple[Bets, Floats]:
    """In grades of like worth that come about equally often, and the worths between them."""
    player, game = seating.players[0], solver.game
    draw, dealer = solver.charted(player.draw), solver.charted(seating.dealer.facing(0))
    blind = solver.by_field(draw, dealer)
    rule = solver.best_columns(BEST, blind) if isinstance(player.bet, CountedBet) else player.bet
    alone = changed(seating.rules, UNIFORM_DECK | {"table.limit": 0, "table.burn": "none"})
    weights = ExactBet(
        game, Seating(alone, (replace(player.with_flat(rule), draw=draw),), dealer)
    ).weights
    worths, grades = np.nan_to_num(blind.as_seen(game.rules)).round(12), np.zeros(0)
    if not isinstance(rule, FixedBet):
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
    return Bets(nets[met].astype(np.int64), chances[:, met]), grades


def _table(chart: StakeChart, start: int, goal: int, rounds: int) -> pd.DataFrame:
    """Its stakes at some rounds and bankrolls."""
    lefts = sorted({rounds, *(each for each in (1, 2, 3, 5, 10, 20, 50, 100) if each < rounds)})
    step = 10 ** math.floor(math.log10(max(goal / _MONEYS_SHOWN, 1)))
    step *= math.ceil(goal / step / (_MONEYS_SHOWN + 1))
    bounds = [math.nan, *chart.grades.tolist(), math.nan]
    rows = [
        [
            left,
            money,
            *bounds[grade : grade + 2],
            min(chart.stake(left, 1, [0, money * HUNDREDTHS], worth, by_lead=False), money),
        ]
        for left, money in product(lefts[::-1], sorted({start, *range(step, goal, step)}))
        for grade, worth in enumerate([*chart.grades.tolist(), math.inf])
    ]
    return pd.DataFrame(
        rows, columns=["rounds_left", "bankroll", "worth_above", "worth_to", "stake"]
    )
