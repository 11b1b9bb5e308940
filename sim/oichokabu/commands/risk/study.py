"""`risk`: what becomes of a bankroll."""

import math
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import pandas as pd

from oichokabu.commands.risk.bankroll_table import Advantage, BankrollTable
from oichokabu.commands.risk.role import Role, at_starting_stakes, others_stakes, seated
from oichokabu.commands.risk.trials import Chance, Outcome, Trials
from oichokabu.engine import Account
from oichokabu.execution.sampler import Sampler
from oichokabu.game.hands import HUNDREDTHS
from oichokabu.game.rules import Rules
from oichokabu.inputs.errors import InputError, located
from oichokabu.inputs.messages import say
from oichokabu.inputs.typed import count
from oichokabu.output.setting import edge_kind
from oichokabu.solvers.best_stakes import Spread
from oichokabu.solvers.goal import GoalPlan, goal_plan
from oichokabu.solvers.solver import Solver
from oichokabu.stats.estimate import Estimate
from oichokabu.strategy.charts.stakes import warn_of_idle_rows
from oichokabu.strategy.seating import Seating
from oichokabu.strategy.staking import KELLY, TO_GOAL, Progression, Staking, progression_of
from oichokabu.studies.records import setting_of
from oichokabu.studies.result import Result
from oichokabu.table.options import MAX_ROUNDS, MOST_USUAL_ROUNDS, Options
from oichokabu.table.resolved import ResolvedTable
from oichokabu.table.resolving import check_affordable

MAX_BANKROLL, MAX_LENGTH = 10**9, 10**7
DEFAULT_TRIALS = 100_000
_ROUNDS_SHOWN = 5


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Risk(Result):
    """Chances are within `rounds`, amounts are in points, and NaN marks what does not apply.

    `ev` is for each point staked, and `kelly` is a share of the bankroll for a whole round.
    `by_place` is None unless he takes turns, and `by_others` unless two tables were played.
    """

    _ALSO_IN_JSON = ("table", "advice")
    _TABLES = ("fan", "drawdowns", "plan", "by_place", "by_others", "summary")
    _FIGURES = ("fan", "drawdowns")

    side: str
    place: int | None
    others: int | None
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
    by_place: pd.DataFrame | None
    by_others: pd.DataFrame | None
    _staking: Staking
    _plan: GoalPlan | None
    _outcomes: list[Outcome]  # at each table of `by_others`, or at the only one
    _ev_of_bets: Estimate
    _seatings: list[Seating]  # one for each seat that can deal
    _seating: Seating  # the last of them, in which he bets first if he takes turns

    @cached_property
    def table(self) -> str:
        """Which table was played, in one sentence."""
        return str(self._beside("table_text").table_sentence(self, self._text))

    @cached_property
    def advice(self) -> str | None:
        """The best plan for the goal, in words."""
        return self._beside("plan_text").plan_words(self, self._text) if self._plan else None

    @property
    def _own(self) -> int | None:
        """Which of `_seating`'s players he is."""
        return Role(self.side, self.place).own

    @cached_property
    def _as_staked(self) -> Seating:
        """`_seating` has the bankroll's stakes as they start, and this has its staking."""
        players = [
            replace(each, staking=self._staking) if at == self._own else each
            for at, each in enumerate(self._seating.players)
        ]
        return replace(self._seating, players=tuple(players))

    @property
    def _in_turn(self) -> list[tuple[Seating, Seating]]:
        """For each seat, from his own on: the table when it bets first, and when it deals."""
        return list(zip([self._as_staked, *self._seatings[:-1]], self._seatings, strict=True))

    def _setting(self) -> dict[str, Any]:
        setting = setting_of(self._as_staked, self._by_seat)
        if self.side == "turns":
            setting["seats"] = [
                setting_of(betting)["seats"][0] | {"dealer": dealing.dealer.label}
                for betting, dealing in self._in_turn
            ]
        return setting

    def _seat_lines(self) -> list[str]:
        return list(self._beside("table_text").seat_lines(self, self._text))

    @property
    def _fan_in_brief(self) -> pd.DataFrame:
        """A few evenly spaced rounds, which end with the last."""
        every = math.ceil((len(self.fan) - 1) / _ROUNDS_SHOWN)
        return self.fan[:0:-every][::-1]

    def _chance(self, name: str) -> Chance:
        """Of `ruin`, `reached` or `best_reached`."""
        found: Chance = getattr(self._outcomes[0], name)
        return found

    def __repr__(self) -> str:
        return f"Risk(ruin={self.ruin:.6f}, se={self.se:.6f}, seed={self.seed})"


def risk_study(
    options: Options,
    bankroll: int | str,
    rounds: float | str,
    goal: int | str | None,
    *,
    as_: str | None = None,
    place: int | str | None = None,
    others: int | str | None = None,
    trials: float | str | None = None,
) -> Risk:
    asked, role = seated(options, as_, place, Risk._files())
    start, target = read_amounts(bankroll, goal)
    check_affordable(asked.rules, "--bankroll", start)
    length, times = _sizes(rounds, trials)
    staking, stakes = role.staking(asked), others_stakes(others, asked, role)[: 2 if target else 1]
    with located("staking"):
        requests = [at_starting_stakes(asked, role, each) for each in stakes]
        rule = _checked(progression_of(staking), requests[0], role, target, length)
    sampler = Sampler.of(options, requests[0])
    solver, live = Solver(asked.rules, sampler.bars), bool(requests[0].live_functions)
    tables = [BankrollTable(requests[0], role, solver)]
    with suppress(InputError):  # at the greatest stakes, the others may shut him out
        tables += [BankrollTable(each, role, solver) for each in requests[1:]]
    table, plans = tables[0], list[GoalPlan | None]([None] * len(tables))
    # Plans and a Kelly stake come from another seed, so as not to be fitted to the cards played.
    if target and role.own is not None:
        unsaid = options.staking is None and "staking" not in asked.seats[role.own].own
        # A plan that was not asked for is left out where there can be none.
        with suppress(*[InputError] * unsaid):
            sizes = start, target, length, sampler.independent
            if unsaid or rule.kind == TO_GOAL:
                plans = [goal_plan(solver, each.bankroll, *sizes) for each in tables]
    advantage = Advantage()
    if rule.kind == KELLY or not live:
        advantage = table.advantage(sampler.independent, length)
    account = _account(rule, table, advantage, start, target)
    plan, played = plans[0], Trials(rule, account, length, times, sampler)
    simple = plan.simple if plan and not plan.hopeless else None
    tally, outcome = played.at(table, plan, simple)
    further = zip(tables[1:], plans[1:], strict=True)
    outcomes = [outcome, *(played.at(*each, simple)[1] for each in further)]
    ruin, reached, best, _ = outcome
    if live:  # what they stake and draw can hang on the bankroll itself
        advantage = table.as_played(advantage, tally)

    figures: dict[str, Any] = reached.columns("reached") | best.columns("best_reached")
    figures |= tally.gain(stakes_follow_money=staking.progresses or live).columns("gain")
    result = Risk(
        side=role.side,
        place=role.place,
        others=table.others_stake,
        bankroll=start,
        goal=target,
        staking=staking.label,
        rounds=length,
        trials=times,
        seed=sampler.seed,
        ruin=ruin.value,
        se=ruin.se,
        ruin_low=ruin.low,
        ruin_high=ruin.high,
        ruin_exact=ruin.exact,
        **figures,
        **advantage._asdict(),
        edge_kind=edge_kind(table.seating, only=role.own),
        fan=tally.fan(),
        drawdowns=tally.drawdowns(),
        plan=plan.table if plan else None,
        by_place=table.places.table() if table.places else None,
        by_others=_by_others(asked.rules, outcomes) if len(tables) > 1 else None,
        _staking=staking,
        _plan=plan,
        _outcomes=outcomes,
        _ev_of_bets=table.places.ev_of_bets() if table.places else Estimate(*advantage[:2]),
        _seatings=table.seatings,
        _seating=table.seating,
        _by_seat=table.by_seat,
        _lang=options.text.lang,
    )
    return result._saved_if_asked(options)


def _account(
    rule: Progression, table: BankrollTable, advantage: Advantage, start: int, goal: int | None
) -> Account:
    if rule.kind == KELLY and math.isnan(advantage.kelly):
        raise InputError(
            "staking: the {side} shows no edge at this table, so there is no Kelly stake. Choose "
            "another staking, or a table at which he has one; `oichokabu edge` tells.",
            side="dealer" if table.role.own is None else "player",
        )
    fraction = advantage.kelly if rule.kind == KELLY else rule.fraction
    return Account(
        start=float(start * HUNDREDTHS),
        sized=True,
        bounded=True,
        doubles=rule.doubles,
        multiple_per_money=fraction / (table.bankroll.usual_stakes * HUNDREDTHS),
        goal=float((goal or math.inf) * HUNDREDTHS),
    )


def _by_others(rules: Rules, outcomes: list[Outcome]) -> pd.DataFrame:
    return pd.DataFrame(
        {"others": stake}
        | {k: v for name, each in own._asdict().items() for k, v in each.columns(name).items()}
        for stake, own in zip(Spread.allowed(rules), outcomes, strict=True)
    )


def _checked(
    rule: Progression, request: ResolvedTable, role: Role, goal: int | None, rounds: int
) -> Progression:
    if rule.kind == TO_GOAL and (goal is None or role.own is None):
        raise InputError("{to_goal} is for a player with a --goal.", to_goal=TO_GOAL)
    if rule.chart:
        if role.own is None:
            raise InputError("a stake chart is for a player, and a dealer makes no bet.")
        bet, places = request.seats[role.own].bet, role.place or len(request.seats) - 1
        blind = not isinstance(bet, str) and bool(bet.blind_columns)
        warn_of_idle_rows(rule, rounds, places, blind=blind)
    return rule


def read_amounts(bankroll: int | str, goal: int | str | None) -> tuple[int, int | None]:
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
