"""The studies behind a report. Each is made when a section first asks for it."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import pandas as pd

from oichokabu.analysis.field_cards import preferring, ranked_cards
from oichokabu.analysis.solver import Solver, shortfall
from oichokabu.commands.edge.study import Edge, edge_study
from oichokabu.commands.proverbs.study import ProverbStudy, proverbs_study
from oichokabu.commands.risk.study import Risk, risk_study
from oichokabu.commands.shuffles.study import FEWEST_ROUNDS, ShuffleStudy, shuffles_study
from oichokabu.commands.simulate.run import Run
from oichokabu.commands.simulate.study import simulate_study
from oichokabu.commands.solve.study import Solution, solve_study
from oichokabu.commands.sweep.study import Sweep, sweep_study
from oichokabu.game.rulebook import UNIFORM_DECK, changed
from oichokabu.game.rules import Rules
from oichokabu.inputs.errors import InputError
from oichokabu.output.progress import SILENT
from oichokabu.output.text import Text
from oichokabu.policy.bets import BEST, BEST_OR_PASS, FixedBet
from oichokabu.policy.counts import COUNTING
from oichokabu.policy.draw import EQUILIBRIUM, overruled_totals, stand_on
from oichokabu.policy.seating import Seating
from oichokabu.running.options import Options

BANKROLL, RISK_ROUNDS = 30, 500

_COMMON_TOTALS = {"player": range(4, 8), "dealer": range(4, 9)}
_PASSES = "0,1,2,4"
# The report's rounds, divided by these, go to each row of the shuffle study, to a run that keeps
# its deck, and to each bankroll's trials.
_PER_SHUFFLE_ROW, _PER_KEPT_DECK, _PER_TRIAL = 16, 8, 500
_PER_COUNTED_ROUND = 2


@dataclass(frozen=True)
class Findings:
    """`options` must have a seed, so that every study shares it."""

    rules: Rules
    options: Options
    rounds: int

    @property
    def text(self) -> Text:
        return self.options.text

    @cached_property
    def uniform(self) -> Rules:
        return changed(self.rules, UNIFORM_DECK)

    @cached_property
    def edge(self) -> Edge:
        return edge_study(self._under(self.uniform))

    @cached_property
    def glimpse(self) -> Edge:
        return edge_study(self._under(self.uniform), glimpse=True)

    @cached_property
    def solution(self) -> Solution:
        return solve_study(self._at_equilibrium, field_aware=False)

    @cached_property
    def runs(self) -> dict[str, Run]:
        """By bet rule, from uniform decks."""
        return self._runs(self.uniform, self.rounds)

    @cached_property
    def table_run(self) -> Run | None:
        """Of the seats that were given, with the table's own deck."""
        if self.options.players is None and self.options.seats is None:
            return None
        rounds = self.rounds // (_PER_KEPT_DECK if self.rules.deck.carried else 1)
        return simulate_study(self.options.under(self.rules, out=None), rounds)

    @cached_property
    def own_deck_runs(self) -> dict[str, Run]:
        return (
            self._runs(self.rules, self.rounds // _PER_KEPT_DECK) if self.rules.deck.carried else {}
        )

    @cached_property
    def counter(self) -> Run | None:
        """One player who counts and stakes flat, where the deck is played on."""
        if not self.rules.deck.played_on:
            return None
        counting = self._under(self.rules, player=COUNTING, bet=COUNTING)
        return simulate_study(counting, self.rounds // _PER_COUNTED_ROUND)

    @cached_property
    def rule_changes(self) -> Sweep:
        return sweep_study(self._at_equilibrium, (), self.rounds, fairest=True)

    @cached_property
    def shuffles(self) -> ShuffleStudy:
        rounds = max(self.rounds // _PER_SHUFFLE_ROW, FEWEST_ROUNDS)
        bet = "all" if "all" in self._bets else "column:1"
        return shuffles_study(
            self._under(self.rules, bet=bet), rounds, None, _PASSES, self.rules.deck.gather
        )

    @cached_property
    def risks(self) -> dict[tuple[str, str], Risk]:
        sizes: dict[str, Any] = {
            "bankroll": BANKROLL,
            "rounds": RISK_ROUNDS,
            "trials": self.rounds // _PER_TRIAL,
        }
        return {
            (side, bet): risk_study(
                self._under(self.uniform, bet=bet), goal=None, as_=side, **sizes
            )
            for side in ("player", "dealer")
            for bet in self._bets[:2]
        }

    @cached_property
    def proverbs(self) -> ProverbStudy:
        return proverbs_study(self._under(self.rules), (), None, None, self.rounds)

    @cached_property
    def policy_costs(self) -> pd.DataFrame:
        """What each that the rules allow gives up, against the equilibrium and a best response."""
        solver, rows = Solver(self.uniform, SILENT), []
        player, dealer = solver.equilibrium(field_aware=False)
        value = solver.game_value(field_aware=False)
        for space in (solver.game.player, solver.game.dealer):
            for total in _COMMON_TOTALS[space.side]:
                if not space.chooses or overruled_totals(total, space):
                    continue
                policy = stand_on(total, space)
                if space.side == "player":
                    cost = value - solver.game.bet_values(policy.chances, dealer).ev
                else:
                    cost = solver.game.bet_values(player, policy.chances).ev - value
                figures = {"cost": shortfall(cost), "exploitability": solver.exploitability(policy)}
                rows.append({"side": space.side, "policy": policy.label, "total": total} | figures)
        return pd.DataFrame(rows, columns=["side", "policy", "total", "cost", "exploitability"])

    @cached_property
    def bet_values(self) -> pd.DataFrame:
        solver, seating = Solver(self.uniform, SILENT), self.seating
        blind = solver.by_field(seating.players[0].draw, seating.dealer)
        ranked, rows = ranked_cards(self.edge.by_field_card), []
        names = "column:1", preferring(ranked[:3]), preferring(ranked), BEST, BEST_OR_PASS
        for name in dict.fromkeys(names):
            worth = solver.picking(name, blind)
            share, per_round = float(worth.probability.sum()), float(worth.part.sum())
            rows.append(
                {"bet": name, "bet_share": share, "ev": worth.ev, "ev_per_round": per_round}
            )
        return pd.DataFrame(rows)

    @property
    def seating(self) -> Seating:
        return self.edge._seating

    @cached_property
    def _bets(self) -> list[str]:
        """Blind, picked, and every column where there are several and the deck has cards enough."""
        every = FixedBet("all", tuple(range(1, self.rules.table.columns + 1)))
        try:
            table = replace(self.seating, players=(replace(self.seating.players[0], bet=every),))
        except InputError:
            return ["column:1", BEST]
        return ["column:1", BEST, *["all"] * (not table.one_bet)]

    def _runs(self, rules: Rules, rounds: int) -> dict[str, Run]:
        return {bet: simulate_study(self._under(rules, bet=bet), rounds) for bet in self._bets}

    def _under(self, rules: Rules, **others: Any) -> Options:
        """For one seat, which plays `player`."""
        return self.options.under(rules, out=None, players=None, seats=None, **others)

    @property
    def _at_equilibrium(self) -> Options:
        return self._under(self.uniform, player=EQUILIBRIUM, dealer=EQUILIBRIUM)
