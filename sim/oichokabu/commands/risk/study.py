"""`risk`: what becomes of a bankroll."""

import math
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from oichokabu.commands.risk.bankroll_table import Advantage, BankrollTable, own_staking
from oichokabu.commands.risk.tally import RiskTally
from oichokabu.engine import LANES, Histories, Job, Terms
from oichokabu.execution.sampler import Sampler
from oichokabu.game.hands import HUNDREDTHS
from oichokabu.game.table import stake_bounds
from oichokabu.inputs.errors import InputError, located
from oichokabu.inputs.messages import say
from oichokabu.inputs.typed import count, one_of
from oichokabu.output.setting import edge_kind
from oichokabu.solvers.goal import GoalPlan, goal_plan
from oichokabu.stats.estimate import proportion
from oichokabu.strategy.stake_chart import StakeChart
from oichokabu.strategy.staking import KELLY, TO_GOAL
from oichokabu.studies.result import Plotted, Seated
from oichokabu.table.options import MAX_ROUNDS, MOST_USUAL_ROUNDS, Options, Usual
from oichokabu.table.resolving import resolve_table

MAX_BANKROLL, MAX_LENGTH = 10**9, 10**7
DEFAULT_TRIALS = 100_000

_MARKS = 50


class Chance(NamedTuple):
    """As it was played, with its error and interval, and `exact` where that is known."""

    value: float = math.nan
    se: float = math.nan
    low: float = math.nan
    high: float = math.nan
    exact: float = math.nan

    @classmethod
    def exactly(cls, value: float) -> "Chance":
        return cls(value, exact=value)


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Risk(Seated, Plotted):
    """Chances are within `rounds`, amounts are in points, and NaN marks what does not apply.

    `ev` is for each point staked, and `kelly` is a share of the bankroll for a whole round.
    """

    _ALSO_IN_JSON = ("advice",)
    _TABLES = ("fan", "drawdowns", "plan", "summary")
    _FIGURES = ("fan", "drawdowns")

    side: str
    bankroll: int
    goal: int | None
    staking: str
    rounds: int
    trials: int
    seed: int
    ruin: float
    se: float
    ruin_low: float
    ruin_high: float
    ruin_exact: float
    reached: float
    reached_se: float
    reached_low: float
    reached_high: float
    reached_exact: float
    best_reached: float
    best_reached_se: float
    best_reached_low: float
    best_reached_high: float
    best_reached_exact: float
    gain: float
    gain_se: float
    gain_low: float
    gain_high: float
    ev: float
    ev_se: float
    kelly: float
    kelly_se: float
    edge_kind: str
    fan: pd.DataFrame
    drawdowns: pd.DataFrame
    plan: pd.DataFrame | None
    _plan: GoalPlan | None
    _simple_reached: Chance  # by the simple plan

    @cached_property
    def advice(self) -> str | None:
        """The best plan for the goal, in words."""
        return self._beside("text").plan_words(self, self._text) if self._plan else None

    def _chance(self, name: str) -> Chance:
        """Of `ruin`, `reached` or `best_reached`."""
        others = (getattr(self, f"{name}_{part}") for part in Chance._fields[2:])
        return Chance(getattr(self, name), getattr(self, f"{name}_se", self.se), *others)

    def __repr__(self) -> str:
        return f"Risk(ruin={self.ruin:.6f}, se={self.se:.6f}, seed={self.seed})"


def risk_study(
    options: Options,
    bankroll: int | str,
    rounds: float | str,
    goal: int | str | None,
    as_: str,
    trials: float | str | None,
) -> Risk:
    request = resolve_table(options, Risk._files(), asks=True, bankroll=True)
    start, target = _amounts(bankroll, goal)
    length, times = _sizes(rounds, trials)
    with located("as"):
        side = one_of(as_, ("player", "dealer"))
    unsaid = (
        isinstance(options.staking, Usual) and request.seats[0].staking is request.usual_staking
    )
    with located("staking"):
        request, rule = own_staking(request, dealer=side == "dealer")
    if rule.label == TO_GOAL and (target is None or side == "dealer"):
        raise InputError("staking: {to_goal} is for a player with a --goal.", to_goal=TO_GOAL)
    sampler = Sampler.of(options, request)
    bankroll_table, plan = BankrollTable(request, sampler.bars, dealer=side == "dealer"), None
    if target and side == "player" and (unsaid or rule.label == TO_GOAL):
        # A plan that was not asked for is left out where there can be none.
        with suppress(*[InputError] * unsaid):
            plan = goal_plan(
                bankroll_table.solver, bankroll_table.seating, start, target, length, sampler.bars
            )
    # Another seed, so that a Kelly stake is not fitted to the cards that it is then played on.
    advantage = Advantage(*[math.nan] * 4)
    if rule.label == KELLY or not request.vectorized:
        advantage = bankroll_table.advantage(sampler.independent)
    if rule.label == KELLY and math.isnan(advantage.kelly):
        raise InputError(
            "staking: the {side} shows no edge at this table, so there is no Kelly stake. Choose "
            "another staking, or a table at which he has one; `oichokabu edge` tells.",
            side=side,
        )
    fraction = advantage.kelly if rule.label == KELLY else rule.fraction
    terms = Terms(
        float(start * HUNDREDTHS),
        float((target or math.inf) * HUNDREDTHS),
        bankroll_table.sign,
        fraction / (bankroll_table.usual_stakes * HUNDREDTHS),
        rule.doubles,
        *stake_bounds(request.rules),
    )
    marks = np.unique(np.linspace(0, length, _MARKS + 1).round().astype(np.int64))

    def tried(job: Job[Histories]) -> RiskTally:
        sampler.warm_up(job)
        tally = RiskTally(terms, marks, times)
        for histories in sampler.each(job, times, LANES):
            tally.add(histories)
        return tally

    def played(chart: StakeChart, parts: int = 1) -> RiskTally:
        assert plan
        cut = terms._replace(win=float(plan.bets.smallest_win), parts=float(parts))
        return tried(bankroll_table.charted_job(cut, marks, sampler.seed, chart))

    planned, best, simple = None, Chance(), Chance()
    if plan:
        best = Chance.exactly(plan.chance if bankroll_table.known else math.nan)
        simple = Chance.exactly(plan.simple.chance if bankroll_table.known else math.nan)
        if math.isnan(simple.exact) and not plan.hopeless:
            simple = Chance(
                *proportion(played(plan.simple.chart, plan.simple.parts).reached[-1], times)
            )
        if not unsaid or math.isnan(best.exact) or len(plan.chart.grades):
            planned = played(plan.chart)
            best = Chance(*proportion(planned.reached[-1], times), best.exact)
    tally = (
        planned if planned and not unsaid else tried(bankroll_table.job(terms, marks, sampler.seed))
    )
    if request.vectorized:  # what they stake and draw can hang on the bankroll itself
        advantage = bankroll_table.as_played(advantage, tally)

    exact_ruin, exact_goal = (
        (math.nan, best.exact) if tally is planned else bankroll_table.exact_chances(terms, length)
    )
    ruin, se, ruin_low, ruin_high = proportion(tally.ruined[-1], times)
    goal_figures = (*proportion(tally.reached[-1], times), exact_goal) if target else [math.nan] * 5
    follows = rule.progresses or bool(request.vectorized)
    gain = tally.gain(stakes_follow_money=follows).columns("gain")
    figures: dict[str, Any] = {
        name + part: each
        for name, found in (("reached", goal_figures), ("best_reached", best))
        for part, each in zip(("", "_se", "_low", "_high", "_exact"), found, strict=True)
    }
    result = Risk(
        side=side,
        bankroll=start,
        goal=target,
        staking=rule.label,
        rounds=length,
        trials=times,
        seed=sampler.seed,
        ruin=ruin,
        se=se,
        ruin_low=ruin_low,
        ruin_high=ruin_high,
        ruin_exact=exact_ruin,
        **figures,
        **gain,
        **advantage._asdict(),
        edge_kind=edge_kind(bankroll_table.seating, only=None if side == "dealer" else 0),
        fan=tally.fan(),
        drawdowns=tally.drawdowns(),
        plan=plan.table if plan else None,
        _plan=plan,
        _simple_reached=simple,
        _seating=bankroll_table.seating,
        _by_seat=bankroll_table.by_seat,
        _lang=options.text.lang,
    )
    return result._saved_if_asked(options)


def _amounts(bankroll: int | str, goal: int | str | None) -> tuple[int, int | None]:
    with located("bankroll"):
        start = count(bankroll, MAX_BANKROLL)
    with located("goal"):
        target = None if goal is None else count(goal, 1000 * MAX_BANKROLL)
        if target is not None and target <= start:
            raise InputError(
                "it is the bankroll to reach, so write more than {start:,}.", start=start
            )
    return start, target


def _sizes(rounds: float | str, trials: float | str | None) -> tuple[int, int]:
    with located("rounds"):
        length = count(rounds, MAX_LENGTH)
    usual = min(DEFAULT_TRIALS, max(MOST_USUAL_ROUNDS // length, 1000))
    with located(say("trials, of {length:,} rounds each", length=length)):
        return length, count(usual if trials is None else trials, MAX_ROUNDS // length)
