"""`risk`: what becomes of a bankroll."""

import math
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from oichokabu.commands.risk.bankroll_table import Advantage, BankrollTable, own_staking
from oichokabu.commands.risk.tally import RiskTally
from oichokabu.engine import LANES, Account, Histories, Job
from oichokabu.execution.sampler import Sampler
from oichokabu.game.hands import HUNDREDTHS
from oichokabu.game.table import stake_bounds
from oichokabu.inputs.errors import InputError, located
from oichokabu.inputs.messages import say
from oichokabu.inputs.typed import count, one_of, whole_number
from oichokabu.output.setting import edge_kind
from oichokabu.solvers.goal import GoalPlan, goal_plan
from oichokabu.stats.estimate import proportion
from oichokabu.strategy.charts.stakes import warn_of_idle_rows
from oichokabu.strategy.seating import Seating
from oichokabu.strategy.stake_chart import StakeChart
from oichokabu.strategy.staking import KELLY, TO_GOAL, Progression, Staking, progression_of
from oichokabu.studies.records import setting_of
from oichokabu.studies.result import Result
from oichokabu.table.options import MAX_ROUNDS, MOST_USUAL_ROUNDS, Options
from oichokabu.table.resolved import ResolvedTable
from oichokabu.table.resolving import check_affordable, resolve_table
from oichokabu.table.support import RISK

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
class Risk(Result):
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
    _staking: Staking
    _plan: GoalPlan | None
    _simple_reached: Chance  # by the simple plan
    _seating: Seating

    @cached_property
    def advice(self) -> str | None:
        """The best plan for the goal, in words."""
        return self._beside("text").plan_words(self, self._text) if self._plan else None

    @property
    def _as_staked(self) -> Seating:
        """`_seating` has the bankroll's stakes as they start, and this has its staking."""
        first, *others = self._seating.players
        own = first if self.side == "dealer" else replace(first, staking=self._staking)
        return replace(self._seating, players=(own, *others))

    def _setting(self) -> dict[str, Any]:
        return setting_of(self._as_staked, self._by_seat)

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
    others: int | str | None,
    trials: float | str | None,
) -> Risk:
    request = resolve_table(options, RISK, Risk._files())
    start, target = _amounts(bankroll, goal)
    check_affordable(request, "--bankroll", start)
    length, times = _sizes(rounds, trials)
    with located("as"):
        side = one_of(as_, ("player", "dealer"))
    unsaid = options.staking is None and "staking" not in request.seats[0].own
    company = _others_stake(others, request, dealer=side == "dealer")
    with located("staking"):
        request, staking = own_staking(request, company, dealer=side == "dealer")
        rule = _checked(progression_of(staking), request, side, target, length)
    sampler = Sampler.of(options, request)
    bankroll_table, plan = BankrollTable(request, sampler.bars, dealer=side == "dealer"), None
    if target and side == "player" and (unsaid or rule.kind == TO_GOAL):
        # A plan that was not asked for is left out where there can be none.
        with suppress(*[InputError] * unsaid):
            plan = goal_plan(
                bankroll_table.solver, bankroll_table.seating, start, target, length, sampler.bars
            )
    # Another seed, so that a Kelly stake is not fitted to the cards that it is then played on.
    advantage = Advantage(*[math.nan] * 4)
    if rule.kind == KELLY or not request.live_functions:
        advantage = bankroll_table.advantage(sampler.independent)
    if rule.kind == KELLY and math.isnan(advantage.kelly):
        raise InputError(
            "staking: the {side} shows no edge at this table, so there is no Kelly stake. Choose "
            "another staking, or a table at which he has one; `oichokabu edge` tells.",
            side=side,
        )
    fraction = advantage.kelly if rule.kind == KELLY else rule.fraction
    account = Account(
        start=float(start * HUNDREDTHS),
        sized=True,
        bounded=True,
        doubles=rule.doubles,
        multiple_per_money=fraction / (bankroll_table.usual_stakes * HUNDREDTHS),
        goal=float((target or math.inf) * HUNDREDTHS),
    )
    marks = np.unique(np.linspace(0, length, _MARKS + 1).round().astype(np.int64))

    def tried(job: Job[Histories]) -> RiskTally:
        sampler.warm_up(job)
        tally = RiskTally(account, marks, times)
        for histories in sampler.each(job, times, LANES):
            tally.add(histories)
        return tally

    def played(chart: StakeChart, parts: int = 1) -> RiskTally:
        assert plan
        cut = account._replace(win=float(plan.bets.smallest_win), parts=float(parts))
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
    exact_ruin, exact_goal = math.nan, best.exact
    if planned and not unsaid:
        tally = planned
    elif rule.chart:  # its lead is his gain so far
        by_money = replace(rule.chart, levels=rule.chart.levels + account.start)
        tally = tried(bankroll_table.charted_job(account, marks, sampler.seed, by_money))
    else:
        tally = tried(bankroll_table.job(account, marks, sampler.seed))
        exact_ruin, exact_goal = bankroll_table.exact_chances(account, length)
    if request.live_functions:  # what they stake and draw can hang on the bankroll itself
        advantage = bankroll_table.as_played(advantage, tally)

    ruin, se, ruin_low, ruin_high = proportion(tally.ruined[-1], times)
    goal_figures = (*proportion(tally.reached[-1], times), exact_goal) if target else [math.nan] * 5
    follows = staking.progresses or bool(request.live_functions)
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
        staking=staking.label,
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
        _staking=staking,
        _plan=plan,
        _simple_reached=simple,
        _seating=bankroll_table.seating,
        _by_seat=bankroll_table.by_seat,
        _lang=options.text.lang,
    )
    return result._saved_if_asked(options)


def _others_stake(given: int | str | None, request: ResolvedTable, *, dealer: bool) -> int | None:
    if given is None:
        return None
    with located("others"):
        if all("stake" in seat.own for seat in request.seats[not dealer :]):
            raise InputError("there is no other seat without a stake of its own. Add --players.")
        return whole_number(given, *stake_bounds(request.rules))


def _checked(
    rule: Progression, request: ResolvedTable, side: str, goal: int | None, rounds: int
) -> Progression:
    if rule.kind == TO_GOAL and (goal is None or side == "dealer"):
        raise InputError("{to_goal} is for a player with a --goal.", to_goal=TO_GOAL)
    if rule.chart and side == "dealer":
        raise InputError("a stake chart is for a player, and a dealer makes no bet.")
    if rule.chart:
        bet = request.seats[0].bet
        blind = not isinstance(bet, str) and bool(bet.blind_columns)
        warn_of_idle_rows(rule, rounds, 1, blind=blind)
    return rule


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
