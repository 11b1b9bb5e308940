"""Playing a bankroll many times over: by its own staking, and by the plans for its goal."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from oichokabu.commands.risk.bankroll_table import BankrollTable
from oichokabu.commands.risk.tally import RiskTally
from oichokabu.engine import LANES, Account, Histories, Job
from oichokabu.execution.sampler import Sampler
from oichokabu.solvers.goal import GoalPlan
from oichokabu.solvers.simple_plan import SimplePlan
from oichokabu.stats.estimate import proportion
from oichokabu.strategy.space import Wholes
from oichokabu.strategy.staking import TO_GOAL, Progression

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

    def columns(self, name: str) -> dict[str, float]:
        return dict(
            zip((name, *(f"{name}_{each}" for each in self._fields[1:])), self, strict=True)
        )


class Outcome(NamedTuple):
    """`best_reached` and `simple_reached` are by the whole plan and by the short one."""

    ruin: Chance
    reached: Chance
    best_reached: Chance
    simple_reached: Chance


@dataclass(frozen=True)
class Trials:
    """The terms that are the same at every table that he is tried at."""

    staking: Progression
    account: Account
    rounds: int
    times: int
    sampler: Sampler

    def at(
        self, table: BankrollTable, plan: GoalPlan | None, simple: SimplePlan | None
    ) -> tuple[RiskTally, Outcome]:
        staking, account, seed = self.staking, self.account, self.sampler.seed
        planned, best, short = None, Chance(), Chance()
        if plan:
            best = Chance.exactly(plan.exact_chance())
            cut = account._replace(win=float(plan.prospects.first_bet.smallest_win))
            if staking.kind == TO_GOAL or math.isnan(best.exact) or len(plan.chart.grades):
                planned = self._tried(table.charted_job(cut, self._marks, seed, plan.chart))
                best = self._reached(planned, best.exact)
        if plan and simple:
            short = Chance.exactly(plan.exact_chance(simple))
            if math.isnan(short.exact):
                cut = cut._replace(parts=float(simple.parts))
                job = table.charted_job(cut, self._marks, seed, simple.chart, simple.good)
                short = self._reached(self._tried(job))
        exact_ruin, exact_goal = math.nan, math.nan
        if planned and staking.kind == TO_GOAL:
            tally, exact_goal = planned, best.exact
        elif staking.chart:  # its lead is his gain so far
            chart = replace(
                staking.chart, levels=staking.chart.levels + account.start, by_lead=False
            )
            tally = self._tried(table.charted_job(account, self._marks, seed, chart))
        else:
            tally = self._tried(table.job(account, self._marks, seed))
            exact_ruin, exact_goal = table.exact_chances(account, self.rounds)
        ruin = Chance(*proportion(tally.ruined[-1], self.times), exact_ruin)
        reached = self._reached(tally, exact_goal) if account.goal < math.inf else Chance()
        return tally, Outcome(ruin, reached, best, short)

    @cached_property
    def _marks(self) -> Wholes:
        return np.unique(np.linspace(0, self.rounds, _MARKS + 1).round().astype(np.int64))

    def _tried(self, job: Job[Histories]) -> RiskTally:
        self.sampler.warm_up(job)
        tally = RiskTally(self.account, self._marks, self.times)
        for histories in self.sampler.each(job, self.times, LANES):
            tally.add(histories)
        return tally

    def _reached(self, tally: RiskTally, exact: float = math.nan) -> Chance:
        return Chance(*proportion(tally.reached[-1], self.times), exact)
