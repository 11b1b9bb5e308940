"""The studies behind a report. Each is made when a section first asks for it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import pandas as pd

from oichokabu.analysis.solver import Solver
from oichokabu.commands.edge.study import Edge, edge
from oichokabu.commands.proverbs.study import ProverbStudy, proverbs
from oichokabu.commands.risk.study import Risk, risk
from oichokabu.commands.shuffles.study import FEWEST_ROUNDS, ShuffleStudy, shuffles
from oichokabu.commands.simulate.run import Run
from oichokabu.commands.simulate.study import simulate
from oichokabu.commands.solve.study import Solution, solve
from oichokabu.commands.sweep.study import Sweep, sweep
from oichokabu.game.rulebook import UNIFORM_DECK, changed
from oichokabu.game.rules import Rules
from oichokabu.inputs.errors import InputError
from oichokabu.output.progress import SILENT
from oichokabu.output.text import Text
from oichokabu.policy.bets import BEST, BEST_OR_PASS, BetSpace, FixedBet, bet_rule, bet_weights
from oichokabu.policy.draw import stand_on
from oichokabu.policy.seating import Seating

BANKROLL, RISK_ROUNDS = 30, 500

_COMMON_TOTALS = {"player": range(4, 8), "dealer": range(4, 9)}
_PASSES = "0,1,2,4"
# The report's rounds, divided by these, go to each row of the shuffle study, to a run that keeps
# its deck, and to each bankroll's trials.
_PER_SHUFFLE_ROW, _PER_KEPT_DECK, _PER_TRIAL = 16, 8, 500


@dataclass(frozen=True)
class Findings:
    rules: Rules
    policies: Mapping[str, Any]  # player, dealer and encoding
    rounds: int
    seed: int
    text: Text
    progress: bool = False
    executor: Mapping[str, Any] = field(default_factory=dict)  # threads and cluster

    @cached_property
    def uniform(self) -> Rules:
        return changed(self.rules, UNIFORM_DECK)

    @cached_property
    def edge(self) -> Edge:
        return edge(rules=self.uniform, **self.policies, **self._shown)

    @cached_property
    def glimpse(self) -> Edge:
        return edge(rules=self.uniform, glimpse=True, **self.policies, **self._shown)

    @cached_property
    def solution(self) -> Solution:
        return solve(rules=self.uniform, **self._shown)

    @cached_property
    def runs(self) -> dict[str, Run]:
        """By bet rule, from uniform decks."""
        return self._runs(self.uniform, self.rounds)

    @cached_property
    def own_deck_runs(self) -> dict[str, Run]:
        return (
            self._runs(self.rules, self.rounds // _PER_KEPT_DECK) if self.rules.deck.carried else {}
        )

    @cached_property
    def rule_changes(self) -> Sweep:
        return sweep(fairest=True, rules=self.uniform, **self._shown)

    @cached_property
    def shuffles(self) -> ShuffleStudy:
        rounds = max(self.rounds // _PER_SHUFFLE_ROW, FEWEST_ROUNDS)
        bet = "all" if "all" in self._bets else "column:1"
        return shuffles(
            rules=self.rules,
            rounds=rounds,
            passes=_PASSES,
            gather=self.rules.deck.gather,
            bet=bet,
            **self._dealt,
        )

    @cached_property
    def risks(self) -> dict[tuple[str, str], Risk]:
        sizes: dict[str, Any] = {
            "bankroll": BANKROLL,
            "rounds": RISK_ROUNDS,
            "trials": self.rounds // _PER_TRIAL,
        }
        return {
            (side, bet): risk(rules=self.uniform, as_=side, bet=bet, **sizes, **self._dealt)
            for side in ("player", "dealer")
            for bet in self._bets[:2]
        }

    @cached_property
    def proverbs(self) -> ProverbStudy:
        return proverbs(rules=self.rules, rounds=self.rounds, **self._dealt)

    @cached_property
    def policy_costs(self) -> pd.DataFrame:
        """What each gives up on a blind bet, against the equilibrium and a best response."""
        solver, rows = Solver(self.uniform, SILENT), []
        player, dealer = solver.equilibrium(field_aware=False)
        value = solver.game_value(field_aware=False)
        for space in (solver.game.player, solver.game.dealer):
            for total in _COMMON_TOTALS[space.side]:
                policy = stand_on(total, space)
                if space.side == "player":
                    cost = value - solver.game.bet_values(policy.chances, dealer).ev
                else:
                    cost = solver.game.bet_values(player, policy.chances).ev - value
                figures = {"cost": max(cost, 0.0), "exploitability": solver.exploitability(policy)}
                rows.append({"side": space.side, "policy": policy.label, "total": total} | figures)
        return pd.DataFrame(rows)

    @cached_property
    def bet_values(self) -> pd.DataFrame:
        solver, seating = Solver(self.uniform, SILENT), self.seating
        blind = solver.by_field(seating.players[0].draw, seating.dealer)
        space = BetSpace(self.uniform)
        ranked, rows = ",".join(map(str, ranked_cards(self.edge.by_field_card)[:3])), []
        for name in ("column:1", f"prefer:{ranked}", BEST, BEST_OR_PASS):
            rule = bet_rule(name, space)
            worth = blind.weighted(
                bet_weights(solver.best_columns(name, blind) if isinstance(rule, str) else rule)
            )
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
        return {
            bet: simulate(rules=rules, bet=bet, rounds=rounds, **self._dealt) for bet in self._bets
        }

    @property
    def _shown(self) -> dict[str, Any]:
        return {"lang": self.text.lang, "progress": self.progress}

    @property
    def _dealt(self) -> dict[str, Any]:
        return {"seed": self.seed, **self.executor, **self.policies, **self._shown}


def ranked_cards(by_field_card: pd.DataFrame) -> list[int]:
    return (
        by_field_card.round(12)
        .sort_values("ev", ascending=False, kind="stable")["field_card"]
        .tolist()
    )
