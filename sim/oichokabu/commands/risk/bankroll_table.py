"""The table that a bankroll faces: its edge, its Kelly stake, and how to deal it."""

import math
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd

from oichokabu.commands.risk.role import Role
from oichokabu.commands.risk.tally import PlaceTally, RiskTally
from oichokabu.engine import LANES, Account, Bankroll, Histories, Job, Payoffs, SampledWorker
from oichokabu.execution.sampler import Sampler
from oichokabu.game.hands import HUNDREDTHS
from oichokabu.game.rules import MAX_POINTS
from oichokabu.inputs.errors import InputError, located
from oichokabu.solvers.exact.kelly import kelly_fraction
from oichokabu.solvers.exact.ruin import ruin_and_goal
from oichokabu.solvers.exact_bet import ExactBet, has_exact_value
from oichokabu.solvers.kelly import dealt_kelly
from oichokabu.solvers.prospects import own_worths
from oichokabu.solvers.solver import Solver, seatings_by_dealer
from oichokabu.stats.estimate import Estimate
from oichokabu.strategy.bets import by_column
from oichokabu.strategy.seating import Seating
from oichokabu.strategy.space import Mask, Wholes
from oichokabu.strategy.stake_chart import StakeChart
from oichokabu.table.resolved import ResolvedTable

EDGE_ROUNDS, _MOST_SITTINGS = 20_000_000, 1_000_000


class Advantage(NamedTuple):
    """The bankroll's ev for each point staked, and its Kelly share: NaN unless an edge is shown."""

    ev: float = math.nan
    ev_se: float = math.nan
    kelly: float = math.nan
    kelly_se: float = math.nan

    @classmethod
    def of(cls, ev: Estimate, kelly: Estimate) -> "Advantage":
        return cls(float(ev.value), float(ev.se), *(kelly if kelly.value else Estimate())[:2])


class BankrollTable:
    """`seatings` has one for each seat that can deal. If the deal passes, seat 0 is his."""

    def __init__(self, request: ResolvedTable, role: Role, solver: Solver) -> None:
        self.solver, self.role, self._sign = solver, role, -1 if role.side == "dealer" else 1
        if role.side == "turns":
            self.seatings = seatings_by_dealer(request, solver, chips=False)
        else:
            self.seatings = [solver.seat(request)]
        if request.live_functions:
            self.seatings = [replace(each, remembers=True) for each in self.seatings]
        with located(request.source):
            self.bankroll = Bankroll.at(self.seatings, role.place or 0)
        self._check_staked()
        # Once `advantage` has dealt: the first if the deal stays, and the second if it passes.
        self.by_seat: pd.DataFrame | None = None
        self.places: PlaceTally | None = None
        lone = self.bankroll.seatings[0]
        self.known = not self.bankroll.rotates and has_exact_value(lone) and not lone.stakes_vary
        if self.known:
            exact = ExactBet(solver.game, lone)
            self._payoffs, self._chances = exact.round_payoffs
            self._ev = exact.ev

    @property
    def seating(self) -> Seating:
        """If the deal passes, the one in which he bets first."""
        return self.seatings[-1]

    @property
    def others_stake(self) -> int | None:
        """None if he is alone, or the other seats do not all stake the same throughout."""
        if self.bankroll.rotates:
            others = self.seatings[0].players
        else:
            others = tuple(p for at, p in enumerate(self.seating.players) if at != self.role.own)
        stakes = {
            None if each.staking.progresses or each.prices is not None else each.usual_stake
            for each in others
        }
        return stakes.pop() if len(stakes) == 1 else None

    def _check_staked(self) -> None:
        if not self.bankroll.usual_stakes:
            raise InputError(
                "bet: this bankroll is never staked. Give a rule that bets, such as best."
            )
        seating, own = self.seating, self.role.own
        bettors = {bet.seat for book in seating.books for bet in book}
        if own and own not in bettors and not seating.bets_may_drop_out:
            raise InputError(
                "place: the seats before him always use up the limit of {limit:,}, so he never "
                "bets. Name an earlier place, or lower --others.",
                limit=seating.rules.table.limit,
            )

    def advantage(self, sampler: Sampler, rounds: int) -> Advantage:
        if self.known:
            exact = kelly_fraction(self._sign * self._payoffs / HUNDREDTHS, self._chances)
            return Advantage.of(Estimate(self._sign * self._ev, 0.0), Estimate(exact, 0.0))
        ev = on_his_stakes = (
            self._dealt_in_turn(sampler, rounds) if self.bankroll.rotates else self._dealt(sampler)
        )
        if self.places:
            on_his_stakes = self.places.ev_of_bets()
        kelly = Estimate()
        if on_his_stakes.low > 0:
            # Another seed again, so that having shown an edge does not inflate the stake.
            kelly = dealt_kelly(self.bankroll, sampler.independent)
        return Advantage.of(ev, kelly)

    def _dealt(self, sampler: Sampler) -> Estimate:
        summary = sampler.edges(self.seating, EDGE_ROUNDS, task="finding_edge")
        ev, self.by_seat = summary.ev.estimate(), summary.by_seat(self.seating.names)
        if self.role.own is not None and self.by_seat is not None:
            own = self.by_seat.iloc[self.role.own]
            ev = Estimate(float(own["ev"]), float(own["se"]), own["ev_high"] - own["ev"])
        return ev._replace(value=self._sign * ev.value)

    def _dealt_in_turn(self, sampler: Sampler, rounds: int) -> Estimate:
        """In sittings as long as his, since how often he deals can hang on the length."""
        length = min(rounds, EDGE_ROUNDS // LANES)
        sittings = self.bankroll._replace(marks=np.array([length]), sums_by_place=True)
        sampler.warm_up(job := sittings.job(sampler.seed))
        count = min(EDGE_ROUNDS // length, _MOST_SITTINGS)
        self.places = PlaceTally()
        for histories in sampler.each(job, count, LANES, "finding_edge"):
            self.places.add(histories)
        return self.places.ev()

    def as_played(self, advantage: Advantage, tally: RiskTally) -> Advantage:
        """With the edges of the trials themselves."""
        if self.bankroll.rotates:
            self.places = tally.places
            return advantage._replace(ev=(ev := self.places.ev()).value, ev_se=ev.se)
        edges, own = tally.edges(), -1 if self.role.own is None else self.role.own
        if len(names := self.seating.names) > 1:
            by_seat = pd.DataFrame(edges.as_ev())[:-1].set_axis(names)
            self.by_seat = by_seat.assign(house_edge=0.0 - by_seat["ev"])
        return advantage._replace(
            ev=float(self._sign * edges.value[own]), ev_se=float(edges.se[own])
        )

    def job(self, account: Account, marks: Wholes, seed: int) -> Job[Histories]:
        bankroll = self._on_terms(account, marks)
        if self.known:
            payoffs = Payoffs.of(
                self._payoffs, self._chances, bankroll.usual_stakes, bankroll.rules
            )
            return Job("lone_bankroll", partial(SampledWorker, bankroll, seed, payoffs))
        return bankroll.job(seed)

    def charted_job(
        self,
        account: Account,
        marks: Wholes,
        seed: int,
        chart: StakeChart,
        good: Mask | None = None,
    ) -> Job[Histories]:
        """Bets are graded by their worth, or by whether their [open card, field card] is `good`."""
        space, worths = self.seating.bet_space, {}
        for place, seating in self.bankroll.betting.items() if len(chart.grades) else ():
            if good is not None:
                worths[place] = by_column(
                    space, np.broadcast_to(good, space.bet_shape).astype(float)
                )
            elif (own := own_worths(self.solver, seating, place)) is not None:
                worths[place] = own
        return self._on_terms(account, marks)._replace(chart=chart, worths=worths).job(seed)

    def _on_terms(self, account: Account, marks: Wholes) -> Bankroll:
        by_place = self.bankroll.rotates and self.seating.remembers
        return self.bankroll._replace(account=account, marks=marks, sums_by_place=by_place)

    def exact_chances(self, account: Account, rounds: int) -> tuple[float, float]:
        """Of ruin and of the goal. NaN but for flat stakes on a lone bet from a uniform deck."""
        if not self.known or account.doubles or account.multiple_per_money:
            return math.nan, math.nan
        stake = min(self.bankroll.usual_stakes, self.seating.rules.table.limit or MAX_POINTS)
        nets, start = (self._sign * self._payoffs).tolist(), round(account.start)
        return ruin_and_goal(nets, self._chances, stake, start, account.goal, rounds)
