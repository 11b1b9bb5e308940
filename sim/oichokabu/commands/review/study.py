"""`review`: what a record of rounds says of luck, mistakes, the dealer and the cards."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from importlib import import_module
from typing import Any

import numpy as np
import pandas as pd

from oichokabu.commands.review import tables
from oichokabu.inputs.errors import InputError, located, warn
from oichokabu.output.html import PAGE
from oichokabu.recorded.entries import Source, read_entries, source_name
from oichokabu.recorded.record import Record, record_of
from oichokabu.solvers.choices import chart_rows
from oichokabu.solvers.review.fairness import fairness
from oichokabu.solvers.review.habits import Habits, dealers_habits
from oichokabu.solvers.review.prices import Pricer
from oichokabu.solvers.review.surprises import Worth, dealers_gift, luck_sd
from oichokabu.solvers.solver import Solver
from oichokabu.strategy.draw import EQUILIBRIUM
from oichokabu.strategy.draw_policy import DrawPolicy
from oichokabu.strategy.space import Wholes
from oichokabu.studies.result import Result
from oichokabu.table.options import Options
from oichokabu.table.resolving import resolve_table
from oichokabu.table.support import REVIEW


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Review(Result):
    """Amounts are in points, and `net = expected - mistakes + luck`.

    `best_reply_gain` and `detectable` are shares of the stake. A figure that the record is too
    short to give is NaN, or None.
    """

    _ALSO_IN_JSON = ("errors", "priced_against")
    _TABLES = (
        "errors",
        "decisions",
        "running",
        "dealer_habits",
        "dealer",
        "fairness_tests",
        "summary",
    )
    _FIGURES = ("running",)

    seat: str
    rounds: int
    bets: int
    staked: float
    net: float
    expected: float
    mistakes: float
    of_which_columns: float
    luck: float
    luck_sd: float
    of_which_mispaid: float
    of_which_dealers_draws: float
    rule_change: str | None
    decisions: pd.DataFrame
    dealer_rule: str | None
    dealer_habits: pd.DataFrame
    best_reply_gain: float
    best_reply_gain_low: float
    best_reply_gain_high: float
    fairness_p: float
    fairness_tests: pd.DataFrame
    detectable: float
    rounds_needed: int | None
    _record: Record
    _habits: Habits
    _running: pd.DataFrame
    # The labels of the policies that his choices are priced against, and where the dealer's came
    # from: `given`, `fitted`, `usual` or `played`.
    _dealers: list[str]
    _players: list[str]
    _basis: str

    @property
    def priced_against(self) -> str:
        return ", ".join(self._dealers)

    @cached_property
    def errors(self) -> pd.DataFrame:
        """Each `round` that is wrong, with its `line`, its `kind` and `what` is wrong."""
        rows = [each._replace(what=self._text.spoken(each.what)) for each in self._record.problems]
        return pd.DataFrame(rows, columns=["round", "line", "kind", "what"])

    @property
    def running(self) -> pd.DataFrame:
        """The sums so far, after each round."""
        return self._running

    @cached_property
    def dealer(self) -> pd.DataFrame:
        """His habits, as a chart that `dealer=` plays once it is saved as CSV."""
        if (rule := self._habits.rule) and rule.solved:
            return chart_rows(rule.space, rule.chances)
        return self._habits.chart.rows()

    @classmethod
    def _files(cls) -> list[str]:
        return [*super()._files(), PAGE]

    def _pages(self) -> dict[str, bytes]:
        return {PAGE: self._beside("text").review_page(self, self._text)}

    def _beside(self, module: str) -> Any:
        return import_module(f"{__package__}.{module}")  # for `play`'s result too

    def __repr__(self) -> str:
        return f"Review(rounds={self.rounds}, net={self.net:g}, mistakes={self.mistakes:.2f})"


def review_study(options: Options, source: Source, seat: str | None) -> Review:
    given = options.dealer is not None
    options = options if given else replace(options, dealer=EQUILIBRIUM)
    name = source_name(source)
    reads = [name] * (not isinstance(source, pd.DataFrame) and name.is_file())
    request = resolve_table(options, REVIEW, Review._files(), reads=reads)
    with located(name):
        if not (entries := read_entries(source, options.encoding, request.rules.table.columns)):
            raise InputError("there are no rounds under the header.")
    record = record_of(entries, request.rules, seat and str(seat))
    if request.rules.deck.played_on and not any(e.seen or e.round_of_deck > 1 for e in entries):
        warn(
            "the deck is played on, and the record does not say which cards were out. Each round "
            "is judged as if from a whole deck. List the cards in a column headed seen."
        )
    solver = Solver(request.rules, options.bars)
    habits = dealers_habits(record, solver)
    fitted = None if given or record.bets.side.max(initial=0) < 1 else habits.rule
    seating = solver.seat(request._replace(dealer=fitted) if fitted else request)
    policies = seating.dealer, seating.players[0].draw
    figures = reviewed(record, solver, habits, policies, record.dealt * 1)
    basis = "given" if given else "fitted" if fitted else "usual"
    return Review(**figures, _basis=basis, _lang=options.text.lang)._saved_if_asked(options)


def reviewed(
    record: Record, solver: Solver, habits: Habits, opponents: Sequence[DrawPolicy], against: Wholes
) -> dict[str, Any]:
    """A result's fields. Each bet is priced against the opponent whose number it has."""
    bets, game = record.bets, solver.game
    prices, fair = Pricer(game, opponents).prices(record, against), fairness(record, game)
    running = tables.running(record, prices)
    net, expected, mistakes, luck = (
        float(running[name].iloc[-1]) if len(running) else 0.0
        for name in ("net", "expected", "mistakes", "luck")
    )
    player, dealer = (
        [each for each in opponents if each.space.side == side] for side in ("player", "dealer")
    )
    worth = Worth.of(game, player[0].chances, dealer[0].chances)
    return {
        "seat": record.seat,
        "rounds": len(record.labels),
        "bets": int(np.count_nonzero(bets.side)),
        "staked": float(bets.stake @ np.abs(bets.side)),
        "net": round(net, 6),
        "expected": expected,
        "mistakes": mistakes,
        "of_which_columns": float(prices.column_cost.sum()),
        "luck": luck,
        "luck_sd": luck_sd(record, worth),
        "of_which_dealers_draws": dealers_gift(record, worth),
        "of_which_mispaid": round(float((bets.net - bets.due) @ bets.side), 6),
        "rule_change": why.option if (why := record.explanation) and not why.unexplained else None,
        "decisions": tables.decisions(record, prices),
        "dealer_rule": habits.rule and habits.rule.label,
        "dealer_habits": habits.shares,
        "best_reply_gain": float(habits.gain.value),
        "best_reply_gain_low": float(habits.gain.low),
        "best_reply_gain_high": float(habits.gain.high),
        "fairness_p": fair.p,
        "fairness_tests": pd.DataFrame(fair.tests.items(), columns=["test", "p"]),
        "detectable": fair.detectable,
        "rounds_needed": fair.rounds_needed,
        "_record": record,
        "_habits": habits,
        "_dealers": list(dict.fromkeys(each.label for each in dealer)),
        "_players": list(dict.fromkeys(each.label for each in player)),
        "_running": running,
        "_rules": record.rules,
    }
