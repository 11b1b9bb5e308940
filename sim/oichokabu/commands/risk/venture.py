"""The table that a bankroll faces: its edge, its Kelly stake, and how to deal it."""

import math
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd

from oichokabu.analysis.exact_bet import ExactBet, has_exact_value
from oichokabu.analysis.solver import Solver
from oichokabu.commands.risk.kelly import dealt_kelly, most_staked
from oichokabu.exact.kelly import kelly_fraction
from oichokabu.exact.ruin import ruin_and_goal
from oichokabu.game.hands import HUNDREDTHS
from oichokabu.game.rulebook import changed
from oichokabu.game.rules import MAX_POINTS
from oichokabu.inputs.errors import InputError, located
from oichokabu.montecarlo.executor import Job
from oichokabu.montecarlo.lanes import I64
from oichokabu.montecarlo.loops.bankroll import (
    Histories,
    Payoffs,
    SampledWorker,
    SeatedWorker,
    StakedPlan,
)
from oichokabu.montecarlo.loops.bankroll_money import Terms
from oichokabu.output.progress import Bars
from oichokabu.policy.seating import SeatingRequest
from oichokabu.running.by_seat import seat_edges
from oichokabu.running.sampler import Sampler
from oichokabu.stats.estimate import Estimate
from oichokabu.stats.totals import totals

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


class Venture:
    """The bankroll is the dealer's, or the first seat's."""

    def __init__(self, request: SeatingRequest, multiple: int, bars: Bars, *, dealer: bool) -> None:
        seats = [
            seat._replace(stake=min(seat.stake * multiple, MAX_POINTS))
            if dealer or not at
            else seat
            for at, seat in enumerate(request.seats)
        ]
        request = request._replace(seats=seats)
        solver, self._dealer = Solver(request.rules, bars), dealer
        self.seating, self.sign = solver.seat(request), -1 if dealer else 1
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
        exact = ExactBet(solver.game, self._unlimited)
        self.known = has_exact_value(self._unlimited) and exact.flat
        if self.known:
            payoffs = np.append(solver.game.showdowns.outcomes.payoffs, 0)
            chances = np.append(exact.outcome_chances * exact.bet_share, 1 - exact.bet_share)
            self._payoffs, which = np.unique(payoffs[chances > 0], return_inverse=True)
            self._chances = np.bincount(which, chances[chances > 0]).astype(np.float64)
            self._ev = exact.ev

    def advantage(self, sampler: Sampler) -> Advantage:
        if self.known:
            exact = kelly_fraction(self.sign * self._payoffs / HUNDREDTHS, self._chances)
            return Advantage.of(self.sign * self._ev, 0.0, Estimate(exact, 0.0))
        tally = sampler.tally(self.seating, EDGE_ROUNDS, task="finding_edge")
        ev = totals(tally).ev.estimate()
        self.by_seat = seat_edges(tally, self.seating)
        if not self._dealer and self.by_seat is not None:
            own = self.by_seat.iloc[0]
            ev = Estimate(float(own["ev"]), float(own["se"]), own["ev_high"] - own["ev"])
        kelly = Estimate()
        if self.sign * ev.value > ev.half_width:
            # Another seed again, so that having shown an edge does not inflate the stake.
            kelly = dealt_kelly(self.seating, sampler.independent, dealer=self._dealer)
        return Advantage.of(self.sign * ev.value, ev.se, kelly)

    def job(self, terms: Terms, marks: I64, seed: int) -> Job[Histories]:
        limit = self.seating.rules.table.limit
        if self.known:
            payoffs = Payoffs.of(self._payoffs, self._chances, self.usual_stakes, limit)
            return Job("lone_bankroll", partial(SampledWorker, terms, marks, seed, payoffs))
        table = StakedPlan(self._unlimited, limit, dealer=self._dealer)
        return Job("bankroll", partial(SeatedWorker, terms, marks, seed, table))

    def exact_chances(self, terms: Terms, rounds: int) -> tuple[float, float]:
        """Of ruin and of the goal. NaN but for flat stakes on a lone bet from a uniform deck."""
        if not self.known or terms.doubles or terms.multiple_per_money:
            return math.nan, math.nan
        stake = min(self.usual_stakes, self.seating.rules.table.limit or MAX_POINTS)
        nets = (self.sign * self._payoffs).tolist()
        return ruin_and_goal(nets, self._chances, stake, round(terms.start), terms.goal, rounds)
