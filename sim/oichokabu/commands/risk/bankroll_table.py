"""The table that a bankroll faces: its edge, its Kelly stake, and how to deal it."""

import math
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd

from oichokabu.commands.risk.tally import RiskTally
from oichokabu.engine import Account, Bankroll, Histories, Job, Payoffs, SampledWorker, SeatedWorker
from oichokabu.execution.sampler import Sampler
from oichokabu.game.hands import HUNDREDTHS
from oichokabu.game.rulebook import changed
from oichokabu.game.rules import MAX_POINTS
from oichokabu.inputs.errors import InputError, located, shown
from oichokabu.inputs.messages import say
from oichokabu.output.progress import Bars
from oichokabu.solvers.exact.kelly import kelly_fraction
from oichokabu.solvers.exact.ruin import ruin_and_goal
from oichokabu.solvers.exact_bet import ExactBet, has_exact_value
from oichokabu.solvers.kelly import dealt_kelly, most_staked
from oichokabu.solvers.solver import Solver
from oichokabu.stats.estimate import Estimate
from oichokabu.stats.summary import Summary
from oichokabu.strategy.space import Wholes
from oichokabu.strategy.stake_chart import StakeChart
from oichokabu.strategy.staking import CHART, FLAT, Progression, Staking, progression_of
from oichokabu.table.resolved import ResolvedTable

EDGE_ROUNDS = 20_000_000


class Advantage(NamedTuple):
    """The bankroll's ev for each point staked, and its Kelly share: NaN unless an edge is shown."""

    ev: float
    ev_se: float
    kelly: float
    kelly_se: float

    @classmethod
    def of(cls, ev: float, se: float, kelly: Estimate) -> "Advantage":
        return cls(ev, se, *(kelly if kelly.value else Estimate())[:2])


def own_staking(
    request: ResolvedTable, others: int | None, *, dealer: bool
) -> tuple[ResolvedTable, Staking]:
    """The bankroll's staking, and the table less its progression, which the bankroll applies.

    `--staking` is for the bankroll: the first seat's bets, or all that the dealer accepts. Seats
    that name no stake of their own stake what `others` says.
    """
    rule, seats = request.usual_staking if dealer else request.seats[0].staking, []
    for at, seat in enumerate(request.seats):
        staking, is_own = seat.staking, not dealer and at == 0
        if is_own or (dealer and "staking" not in seat.own):
            staking = staking.at_the_start
        elif "staking" not in seat.own:
            staking = FLAT
        if staking.progresses and (dealer or not progression_of(staking).doubles):
            whose = (
                say("the dealer's bankroll scales every bet")
                if dealer
                else say("only the first seat has a bankroll")
            )
            raise InputError(
                "{whose}, so seat {name} cannot stake by {label}. Give it another staking.",
                whose=whose,
                name=shown(seat.name),
                label=staking.label,
            )
        stake = seat.stake if is_own or others is None or "stake" in seat.own else others
        seats.append(seat._replace(stake=stake, staking=staking))
    return request._replace(seats=seats), rule


class BankrollTable:
    """The bankroll is the dealer's, or the first seat's."""

    def __init__(self, request: ResolvedTable, bars: Bars, *, dealer: bool) -> None:
        self.solver = solver = Solver(request.rules, bars)
        self._dealer = dealer
        self.seating, self.sign = solver.seat(request), -1 if dealer else 1
        self.seating = replace(self.seating, remembers=bool(self.seating.functions))
        with located(request.source):
            self._unlimited = replace(
                self.seating, rules=changed(request.rules, {"table.limit": 0})
            )
        self.usual_stakes = most_staked(
            self._unlimited, dealer=dealer
        )  # before any is scaled or cut
        if not self.usual_stakes:
            raise InputError(
                "bet: this bankroll is never staked. Give a rule that bets, such as best."
            )
        self.by_seat: pd.DataFrame | None = None  # once `advantage` has dealt
        self.known = has_exact_value(self._unlimited) and not self._unlimited.stakes_vary
        if self.known:
            exact = ExactBet(solver.game, self._unlimited)
            payoffs = np.append(solver.game.showdowns.outcomes.payoffs, 0)
            chances = np.append(exact.outcome_chances * exact.bet_share, 1 - exact.bet_share)
            self._payoffs, which = np.unique(payoffs[chances > 0], return_inverse=True)
            self._chances = np.bincount(which, chances[chances > 0]).astype(np.float64)
            self._ev = exact.ev

    def advantage(self, sampler: Sampler) -> Advantage:
        if self.known:
            exact = kelly_fraction(self.sign * self._payoffs / HUNDREDTHS, self._chances)
            return Advantage.of(self.sign * self._ev, 0.0, Estimate(exact, 0.0))
        summary = Summary(sampler.tally(self.seating, EDGE_ROUNDS, task="finding_edge"))
        ev, self.by_seat = summary.ev.estimate(), summary.by_seat(self.seating.names)
        if not self._dealer and self.by_seat is not None:
            own = self.by_seat.iloc[0]
            ev = Estimate(float(own["ev"]), float(own["se"]), own["ev_high"] - own["ev"])
        kelly = Estimate()
        if self.sign * ev.value > ev.half_width:
            # Another seed again, so that having shown an edge does not inflate the stake.
            kelly = dealt_kelly(self.seating, sampler.independent, dealer=self._dealer)
        return Advantage.of(self.sign * ev.value, ev.se, kelly)

    def as_played(self, advantage: Advantage, tally: RiskTally) -> Advantage:
        """With the edges of the trials themselves."""
        edges, own = tally.edges(), -1 if self._dealer else 0
        if len(names := self.seating.names) > 1:
            by_seat = pd.DataFrame(edges.as_ev())[:-1].set_axis(names)
            self.by_seat = by_seat.assign(house_edge=0.0 - by_seat["ev"])
        return advantage._replace(
            ev=float(self.sign * edges.value[own]), ev_se=float(edges.se[own])
        )

    def job(self, account: Account, marks: Wholes, seed: int) -> Job[Histories]:
        rules, seat = self.seating.rules, int(not self._dealer)
        bankroll = Bankroll(self._unlimited, rules.table.limit, seat, account, marks)
        if self.known:
            payoffs = Payoffs.of(self._payoffs, self._chances, self.usual_stakes, rules)
            return Job("lone_bankroll", partial(SampledWorker, bankroll, seed, payoffs))
        return Job("bankroll", partial(SeatedWorker, bankroll, seed))

    def charted_job(
        self, account: Account, marks: Wholes, seed: int, chart: StakeChart
    ) -> Job[Histories]:
        """The chart's levels are the bankroll's money."""
        first, *others = self._unlimited.players
        graded = len(chart.grades) and not first.bet.blind_columns
        worths = self.solver.worths(first.draw, self.seating.dealer.facing(0)) if graded else None
        charted = replace(first, staking=Progression("", CHART), worths=worths)
        seating = replace(self._unlimited, players=(charted, *others))
        bankroll = Bankroll(seating, self.seating.rules.table.limit, 1, account, marks, chart)
        return Job("bankroll", partial(SeatedWorker, bankroll, seed))

    def exact_chances(self, account: Account, rounds: int) -> tuple[float, float]:
        """Of ruin and of the goal. NaN but for flat stakes on a lone bet from a uniform deck."""
        if not self.known or account.doubles or account.multiple_per_money:
            return math.nan, math.nan
        stake = min(self.usual_stakes, self.seating.rules.table.limit or MAX_POINTS)
        nets, start = (self.sign * self._payoffs).tolist(), round(account.start)
        return ruin_and_goal(nets, self._chances, stake, start, account.goal, rounds)
