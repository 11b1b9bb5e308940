"""The studies behind a report. Each is made when a section first asks for it."""

import math
import os
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import pandas as pd

from oichokabu.commands.card.goal import BANKROLL, ROUNDS_ALONE, Aim, goal_study
from oichokabu.commands.card.sheet import how_to_play
from oichokabu.commands.count.study import FEWEST_ROUNDS as FEWEST_COUNTED
from oichokabu.commands.count.study import CountStudy, count_study
from oichokabu.commands.edge.study import Edge, edge_study
from oichokabu.commands.proverbs.betting import SanchoGirai
from oichokabu.commands.proverbs.catalogue import CATALOGUE
from oichokabu.commands.proverbs.study import FEWEST_ROUNDS as FEWEST_FORCED
from oichokabu.commands.proverbs.study import ProverbStudy, proverbs_study
from oichokabu.commands.report.players import Kind, dealt_kind, ev_of, exact_kinds
from oichokabu.commands.risk.study import Risk, risk_study
from oichokabu.commands.shuffles.study import (
    FEWEST_ROUNDS,
    OWN_TABLE,
    ShuffleStudy,
    shuffles_study,
    with_positions,
)
from oichokabu.commands.simulate.run import Run
from oichokabu.commands.simulate.study import simulate_study
from oichokabu.commands.solve.study import Solution, solve_study
from oichokabu.commands.sweep.study import Sweep, sweep_study
from oichokabu.game.rulebook import UNIFORM_DECK, changed
from oichokabu.game.rules import Rules
from oichokabu.game.table import stake_bounds
from oichokabu.inputs.errors import InputError
from oichokabu.output.document import Block
from oichokabu.output.progress import SILENT
from oichokabu.output.text import Text
from oichokabu.solvers.best_stakes import Spread
from oichokabu.solvers.exact.game import OneBetGame
from oichokabu.solvers.field_cards import by_field_card, preferring, ranked_cards
from oichokabu.solvers.solver import Solver, shortfall
from oichokabu.stats.estimate import Estimate
from oichokabu.stats.verdicts import verdict
from oichokabu.strategy.bet_policy import BetTable
from oichokabu.strategy.bets import BEST, BEST_FREE, BEST_OR_PASS
from oichokabu.strategy.counts import COUNTING
from oichokabu.strategy.draw import EQUILIBRIUM, overruled_totals, stand_on
from oichokabu.strategy.seating import Seating
from oichokabu.table.options import Options

_COMMON_TOTALS = {"player": range(4, 8), "dealer": range(4, 9)}
_PASSES = "0,1,2,4"
# The report's rounds, divided by these, go to each row of the shuffle study, to a run that keeps
# its deck, to each bankroll's trials, to the counter, to each skill beside his, and to a proverb.
_PER_SHUFFLE_ROW, _PER_KEPT_DECK, _PER_TRIAL = 16, 8, 500
_PER_COUNTED_ROUND, _PER_SKILL, _PER_PROVERB = 2, 25, 5
_USUAL_PLAYERS = 4


@dataclass(frozen=True)
class Findings:
    """`options` must have a seed, so that every study shares it."""

    rules: Rules
    options: Options
    rounds: int
    file: str | os.PathLike[str] | None = None  # of sayings
    aim: Aim | None = None

    @property
    def text(self) -> Text:
        return self.options.text.for_page

    @cached_property
    def uniform(self) -> Rules:
        return changed(self.rules, UNIFORM_DECK)

    @cached_property
    def solver(self) -> Solver:
        return Solver(self.uniform, SILENT)

    @property
    def game(self) -> OneBetGame:
        return self.solver.game

    @property
    def at_equilibrium(self) -> bool:
        return self.seating.players[0].draw.solved == self.seating.dealer.solved == EQUILIBRIUM

    @cached_property
    def edge(self) -> Edge:
        return edge_study(self._under(self.uniform))

    @property
    def spread(self) -> Spread:
        return Spread.allowed(self.rules)

    @cached_property
    def kinds(self) -> dict[str, Kind]:
        """Of lone player that the rules allow, from the worst for the house to the best."""
        kinds = exact_kinds(self.solver, self.seating)
        if self.counter and self.spread.least == self.spread.greatest:
            kinds["counter"] = dealt_kind(self.counter)
        elif self.counter:
            staking = self.spread.staking
            options = self._under(self.rules, player=COUNTING, bet=COUNTING, staking=staking)
            run = simulate_study(options, self.rounds // _PER_COUNTED_ROUND)
            # If he never finds a bet worth making, he is shown as he does when he must bet.
            kinds["counter"] = dealt_kind(self.counter if math.isnan(run.ev_high) else run)
        return dict(sorted(kinds.items(), key=lambda each: -round(each[1].ev.value, 12)))

    @cached_property
    def tables(self) -> dict[str, Run]:
        """As many players as `company` has: all on the best column if they may, and one to each."""
        if not self.company or (players := len(self.company._seating.players)) < 2:
            return {}
        dealt = self.rules.table.shared_columns and not self._sharing_is_one_bet
        bets, runs = {"shared": BEST} if dealt else {}, {}
        for name, bet in (bets | {"apart": BEST_FREE}).items():
            if bet == BEST_FREE and not replace(self.options, players=None).describes_a_table:
                runs[name] = self.company
                continue
            with suppress(InputError):  # the seats that were given may need fewer cards
                runs[name] = self._at_table(self._under(self.rules, players=players, bet=bet))
        return runs

    @property
    def _sharing_is_one_bet(self) -> bool:
        """All who back one column then hold one hand, whose value is known exactly."""
        table = self.rules.table
        one_hand = table.shared_columns and table.third_card == "per-column"
        return one_hand and not self.rules.deck.carried

    @cached_property
    def table_evs(self) -> dict[str, Estimate]:
        known = (
            {"shared": self.kinds["best"].ev} if self.tables and self._sharing_is_one_bet else {}
        )
        return known | {name: ev_of(run) for name, run in self.tables.items()}

    @cached_property
    def cases(self) -> dict[str, Estimate]:
        return {name: kind.ev for name, kind in self.kinds.items()} | self.table_evs

    @cached_property
    def worst_case(self) -> tuple[str, Estimate]:
        """For the house. A table counts only if it is clearly worse than any lone player."""
        lone = next(iter(self.kinds))
        clear = (each for each in self.tables if self.cases[each].low > self.cases[lone].high)
        name = max([lone, *clear], key=lambda each: self.cases[each].value)
        return name, self.cases[name]

    @cached_property
    def best_reply(self) -> float:
        """The ev of the best column, with the best draws against this dealer."""
        dealer = self.seating.dealer
        blind = self.solver.by_field(self.solver.best_response(dealer), dealer)
        return self.solver.picking(BEST, blind).ev

    @cached_property
    def glimpse(self) -> Edge:
        return edge_study(self._under(self.uniform), glimpse=True)

    @cached_property
    def solution(self) -> Solution:
        return solve_study(self._best_play, field_aware=False)

    @cached_property
    def cheat_sheet(self) -> list[Block]:
        return list(how_to_play(self.solution, self.game, self.text, level=3))

    @cached_property
    def runs(self) -> dict[str, Run]:
        """By bet rule, from uniform decks."""
        return self._runs(self.uniform, self.rounds)

    @cached_property
    def field_cards(self) -> pd.DataFrame:
        """A lone blind bet on each. On a fixed field, a card is backed in its first column."""
        field = self.rules.table.field
        bets = [f"column:{field.index(card) + 1}" for card in sorted({*field})] or ["column:1"]
        runs = (
            self.runs.get(bet) or simulate_study(self._under(self.uniform, bet=bet), self.rounds)
            for bet in bets
        )
        return pd.concat((run.by("field_card") for run in runs), ignore_index=True)

    @cached_property
    def table_run(self) -> Run | None:
        """Of the seats that were given, or that the rules have, with the table's own deck."""
        options = self.options.at_usual_table(self.rules).under(self.rules, out=None)
        return self._at_table(options) if options.describes_a_table else None

    @cached_property
    def company(self) -> Run | None:
        """Where no seats were given, a usual table, if the field and the deck have room for one."""
        if self.table_run or "all" not in self._bets:
            return self.table_run
        players = min(self.rules.table.columns, _USUAL_PLAYERS)
        return self._at_table(self.options.under(self.rules, out=None, players=players))

    @cached_property
    def own_deck_runs(self) -> dict[str, Run]:
        return (
            self._runs(self.rules, self.rounds // _PER_KEPT_DECK) if self.rules.deck.carried else {}
        )

    @cached_property
    def own_deck_blind(self) -> Estimate:
        """The ev of a blind bet with the table's own deck. On a fixed field, the columns' mean."""
        rounds, runs = self.rounds // _PER_KEPT_DECK, [self.own_deck_runs["column:1"]]
        for column in range(2, len(self.rules.table.field) + 1):
            options = self._under(self.rules, bet=f"column:{column}")
            runs.append(simulate_study(replace(options, seed=options.read_seed() + column), rounds))
        half_width = math.hypot(*(run.ev_high - run.ev for run in runs)) / len(runs)
        return Estimate(sum(run.ev for run in runs) / len(runs), half_width=half_width)

    @cached_property
    def counter(self) -> Run | None:
        """One player who counts and stakes flat, where the deck is played on."""
        if not self.rules.deck.played_on:
            return None
        counting = self._under(self.rules, player=COUNTING, bet=COUNTING)
        return simulate_study(counting, self.rounds // _PER_COUNTED_ROUND)

    @cached_property
    def counting(self) -> CountStudy:
        """The perfect counter cannot allow for a dealer who looks at the field."""
        dealer = EQUILIBRIUM if self.seating.dealer.field_aware else self.options.dealer
        rounds = max(self.rounds // _PER_SKILL, FEWEST_COUNTED)
        runs = {}
        if self.counter and not self.seating.dealer.field_aware:
            runs = {"none": self.own_deck_runs[BEST]._tally, "counting": self.counter._tally}
        return count_study(self._under(self.rules, dealer=dealer), rounds, runs)

    @cached_property
    def rule_changes(self) -> Sweep:
        return sweep_study(self._best_play, (), self.rounds, fairest=True)

    @cached_property
    def shuffles(self) -> ShuffleStudy:
        return with_positions(self.shuffles_but_positions, self._positions)

    @cached_property
    def shuffles_but_positions(self) -> ShuffleStudy:
        bet = "all" if "all" in self._bets else "column:1"
        options, gather = self._under(self.rules, bet=bet), self.rules.deck.gather
        return shuffles_study(options, self._shuffle_rounds, None, _PASSES, gather, positions=False)

    @property
    def _shuffle_rounds(self) -> int:
        return max(self.rounds // _PER_SHUFFLE_ROW, FEWEST_ROUNDS)

    @property
    def _positions(self) -> pd.DataFrame:
        """The figures that the two draw customs were judged by, as shifts of the house edge."""
        study, rows = self.proverbs, []
        for custom in (each for each in CATALOGUE if isinstance(each, SanchoGirai)):
            decks = study.details[
                (study.details["id"] == custom.id) & (study.details["table"] == "decks")
            ]
            row = decks.iloc[0 if self.rules.deck.carried else -1]
            shift = Estimate(-row["estimate"], row["se"], row["high"] - row["estimate"])
            rows.append(
                {"draw_from": custom.position, **shift.columns("shift")}
                | {"verdict": verdict(shift, study.margin)}
            )
        return pd.DataFrame(rows)

    @cached_property
    def risks(self) -> dict[tuple[str, str], Risk]:
        """At flat stakes: one player against one dealer, and then in turns if he has company."""
        sides = ("player", "dealer")
        risks = {(side, bet): self._risk(side, bet) for side in sides for bet in self._bets[:2]}
        if self.players > 1:
            with suppress(InputError):  # there may be no seat for him to deal from
                risks["turns", BEST_FREE] = self._risk("turns", BEST_FREE, self.players)
        return risks

    @cached_property
    def goal(self) -> Risk | None:
        aim, trials = self.aim or Aim.read(self.rules, None, None), self.rounds // _PER_TRIAL
        return goal_study(self.options, self.uniform, self.players, aim, trials)

    @property
    def players(self) -> int:
        return len(self.table_run._seating.players) if self.table_run else 1

    @cached_property
    def proverbs(self) -> ProverbStudy:
        ids, rounds = (
            [each.id for each in CATALOGUE],
            max(self.rounds // _PER_PROVERB, FEWEST_FORCED),
        )
        return proverbs_study(
            self._under(self.rules), ids, self.file, None, rounds, OWN_TABLE * self._shuffle_rounds
        )

    @cached_property
    def policy_costs(self) -> pd.DataFrame:
        """What each that the rules allow gives up, against the equilibrium and a best response."""
        solver, rows = self.solver, []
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
        solver, seating = self.solver, self.seating
        blind = solver.by_field(seating.players[0].draw, seating.dealer)
        ranked, rows = ranked_cards(by_field_card(blind)), []
        table, picks = self.rules.table, [preferring(ranked[:3]), preferring(ranked), BEST]
        names = ["column:1", *picks * (table.columns > 1), *[BEST_OR_PASS] * (not table.min_stake)]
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
        every = BetTable.blind(range(1, self.rules.table.columns + 1))
        try:
            table = replace(self.seating, players=(replace(self.seating.players[0], bet=every),))
        except InputError:
            return ["column:1", BEST]
        return ["column:1", BEST, *["all"] * (not table.one_bet)]

    def _runs(self, rules: Rules, rounds: int) -> dict[str, Run]:
        """Only the blind bet's is looked at hand by hand."""
        return {
            bet: simulate_study(self._under(rules, bet=bet), rounds, by_hand=bet == "column:1")
            for bet in self._bets
        }

    def _at_table(self, options: Options) -> Run:
        rounds = self.rounds // (_PER_KEPT_DECK if self.rules.deck.carried else 1)
        return simulate_study(options, rounds, by_hand=False)

    def _risk(self, side: str, bet: str, players: int = 1) -> Risk:
        start, trials = BANKROLL * stake_bounds(self.rules)[0], self.rounds // _PER_TRIAL
        options = self._under(self.uniform, bet=bet, players=players)
        return risk_study(options, start, ROUNDS_ALONE, None, as_=side, trials=trials)

    def _under(self, rules: Rules, **others: Any) -> Options:
        """For one seat, which plays `player`."""
        alone = dict.fromkeys(("out", "players", "seats", "bet", "staking"))
        return self.options.under(rules, **alone | others)

    @property
    def _best_play(self) -> Options:
        return self._under(self.uniform, player=EQUILIBRIUM, dealer=EQUILIBRIUM)
