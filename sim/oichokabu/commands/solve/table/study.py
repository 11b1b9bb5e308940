"""`solve` for a table: each seat's chart and value, and the regrets that certify them."""

import math
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from oichokabu.commands.solve.study import Solution, solved
from oichokabu.commands.solve.table.company import company, joining
from oichokabu.execution.sampler import Sampler
from oichokabu.game.cards import TOTALS
from oichokabu.game.rulebook import UNIFORM_DECK, changed, one_bet_key
from oichokabu.inputs.errors import InputError, located, warn
from oichokabu.inputs.typed import count
from oichokabu.output.paths import seat_files
from oichokabu.output.setting import edge_kind
from oichokabu.solvers.choices import chart_rows, choice_values
from oichokabu.solvers.dealer_points import points_card
from oichokabu.solvers.dealer_regrets import DealerChoices
from oichokabu.solvers.seat_regrets import SeatChoices
from oichokabu.solvers.solver import Solver
from oichokabu.solvers.whole_table import charts_of, without_history
from oichokabu.stats.estimate import Estimate
from oichokabu.stats.summary import Summary
from oichokabu.strategy.draw import TABLE_EQUILIBRIUM, stand_on
from oichokabu.strategy.draw_policy import DrawPolicy
from oichokabu.strategy.seating import Seating
from oichokabu.strategy.space import Space
from oichokabu.studies.records import as_record, setting_of
from oichokabu.studies.result import Result
from oichokabu.table.options import Options
from oichokabu.table.resolved import ResolvedTable
from oichokabu.table.resolving import resolve_table
from oichokabu.table.support import SOLVE_TABLE

FEWEST_ROUNDS, MAX_ROUNDS = 10**5, 10**10
# Of the rounds that give a value: those dealt for other things, which are slower or need fewer.
_FOR_COMPANY, _FOR_JOINING, _FOR_SEATS, _FOR_DEALER = 4, 16, 32, 1600
_DEALERS_ROUNDS = 4000, 10**6


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class TableSolution(Result):
    """An approximate equilibrium of a table. `ev` is the players' together, per point staked.

    `charts` has each seat's by name, and `one_bet` is the exact solution for a lone bet.
    """

    _TABLES = ("seats", "by_total", "dealer_points", "joining", "company", "summary")
    _FIGURES = ("seats", "company", "dealer_points")

    ev: float
    se: float
    ev_low: float
    ev_high: float
    dealer_regret: float
    dealer_regret_low: float
    dealer_regret_high: float
    points_regret: float
    points_regret_low: float
    points_regret_high: float
    seats: pd.DataFrame
    by_total: pd.DataFrame
    dealer_points: pd.DataFrame
    joining: pd.DataFrame
    company: pd.DataFrame
    one_bet: Solution
    rounds: int
    seed: int
    _seating: Seating
    _values: list[pd.DataFrame]  # each seat's, as `choice_values` has them
    _habit: tuple[int, Estimate]  # the dealer's best total to stand from, and its regret

    @property
    def house_edge(self) -> float:
        """Over all the bets."""
        return 0.0 - self.ev

    @property
    def charts(self) -> dict[str, pd.DataFrame]:
        players = self._seating.players
        return {each.name: chart_rows(each.draw.space, each.draw.chances) for each in players}

    def to_dict(self) -> dict[str, Any]:
        """What `solve --json` prints: the keys for one bet, with the table's in their places."""
        own = {name: each for name, each in vars(self).items() if not name.startswith("_")}
        own |= (setting := setting_of(self._seating))
        figures = self.seats.to_dict("records")
        return as_record(
            own.pop("one_bet").to_dict()
            | own
            | {
                "seats": [a | b for a, b in zip(setting["seats"], figures, strict=True)],
                "house_edge": self.house_edge,
                "edge_kind": edge_kind(self._seating),
                "exploitability": self.dealer_regret + float(self.seats["regret"].max()),
            }
        )

    def _summary(self) -> pd.DataFrame:
        of_one_bet = "ev_best_column", "ev_per_round_best_or_pass", "by_dealer_card"
        return super()._summary().drop(columns=[*of_one_bet, "by_field_card", "rules_of_thumb"])

    def _tables(self) -> dict[str, pd.DataFrame | None]:
        names = seat_files("player", self._seating.names)
        return super()._tables() | dict(zip(names, self.charts.values(), strict=True))

    def _as_policy(self, space: Space) -> DrawPolicy:
        """Its own charts, one for each seat, and its own dealer's answers to them."""
        if one_bet_key(space.rules) != one_bet_key(self.rules):
            raise InputError("this table was solved under other rules. Give table-equilibrium.")
        table = self._seating
        by_seat = [
            replace(each.draw if space.side == "player" else table.dealer.facing(seat), space=space)
            for seat, each in enumerate(table.players)
        ]
        first = by_seat[0]
        alike = all(np.array_equal(each.chances, first.chances) for each in by_seat)
        return replace(first, by_seat=() if alike and not table.dealer.near_tie else tuple(by_seat))

    def __repr__(self) -> str:
        return f"TableSolution(seats={len(self.seats)}, ev={self.ev:.5f}, se={self.se:.5f})"


def table_study(options: Options, rounds: float | str) -> TableSolution:
    options = replace(options, player=TABLE_EQUILIBRIUM, dealer=TABLE_EQUILIBRIUM)
    request = _for_one_round(resolve_table(options, SOLVE_TABLE, _files))
    with located("rounds"):
        wanted = count(rounds, MAX_ROUNDS, FEWEST_ROUNDS)
    solver, sampler = Solver(request.rules, options.bars), Sampler.of(options)
    table = without_history(solver.seat(request.all_playing(TABLE_EQUILIBRIUM)))
    one_bet = solved(solver, options.text.lang, field_aware=False)
    alone = {"blind": one_bet.ev, "picked": one_bet.ev_best_column}
    if table.rules.table.field:
        del alone["blind"]  # the columns differ, so more bets would also be other bets

    with options.bars.bar("checking_table", 5) as advance:
        tally = sampler.tally(table, wanted)
        advance(1)
        weighed = partial(SeatChoices.dealt, sampler=sampler, rounds=wanted // _FOR_SEATS)
        choices, own = weighed(table), _with_own_charts(solver, request, table)
        own_choices = weighed(own) if own.players != table.players else None
        advance(1)
        dealer = DealerChoices(
            table, sampler, int(np.clip(wanted // _FOR_DEALER, *_DEALERS_ROUNDS))
        )
        advance(1)
        joins = joining(solver, table, partial(sampler.tally, rounds=wanted // _FOR_JOINING))
        advance(1)
        by_company = company(solver, options, sampler, wanted // _FOR_COMPANY, alone)
        advance(1)

    seats, values = [], []
    for seat, player in enumerate(table.players):
        ev = Summary(tally, seat).paired().estimate()
        row = {"name": player.name, "place": seat + 1, **ev.as_ev(), "house_edge": 0.0 - ev.value}
        seats.append(row | choices.regret(seat))
        if own_choices and own.players[seat] is not player:
            seats[-1] |= {"own_chart": own.players[seat].draw.label}
            seats[-1] |= own_choices.regret(seat, "own_regret")
        values.append(choice_values(player.draw.space, player.draw.chances, choices.worth(seat)))
    chart = np.average(charts_of(table), 0, choices.found.decided.sum(axis=(0, 1)) + 1)
    points, by_points = points_card(solver.game, chart.reshape(1, *solver.game.player.shape[1:]))
    habits = [(each, dealer.regret(stand_on(each, solver.game.dealer))) for each in (*TOTALS, 10)]
    return TableSolution(
        **Summary(tally).paired().estimate().as_ev(),
        **_regret("dealer_regret", dealer.regret(table.dealer)),
        **_regret("points_regret", dealer.regret(by_points)),
        seats=pd.DataFrame(seats),
        by_total=choices.by_total(),
        dealer_points=points,
        joining=joins,
        company=by_company,
        one_bet=one_bet,
        rounds=wanted,
        seed=sampler.seed,
        _seating=table,
        _values=values,
        _habit=min(habits, key=lambda each: each[1].value),
        _lang=options.text.lang,
    )._saved_if_asked(options)


def _for_one_round(request: ResolvedTable) -> ResolvedTable:
    seats = [seat._replace(staking=seat.staking.at_the_start) for seat in request.seats]
    return request._replace(rules=changed(request.rules, UNIFORM_DECK), seats=seats)


def _with_own_charts(solver: Solver, request: ResolvedTable, table: Seating) -> Seating:
    """The solved table, but for the seats that name a chart of their own."""
    if all(seat.draw == TABLE_EQUILIBRIUM for seat in request.seats):
        return table
    players = [*table.players]
    for at, own in enumerate(solver.seat(request).players):
        if own.draw.is_live or own.draw.field_aware:
            warn(
                "seat {name}: {label} looks at more than a chart here can, so it is not priced.",
                name=own.name,
                label=own.draw.label,
            )
        elif own.draw.solved != TABLE_EQUILIBRIUM:
            players[at] = replace(players[at], draw=own.draw)
    return replace(table, players=tuple(players))


def _regret(name: str, found: Estimate) -> dict[str, Any]:
    width = 0.0 if found.value == 0 or math.isnan(found.value) else found.half_width
    low = float(np.maximum(found.value - width, 0))
    return {name: found.value, f"{name}_low": low, f"{name}_high": found.value + width}


def _files(request: ResolvedTable) -> list[str]:
    charts = seat_files("player", [seat.name for seat in request.seats])
    return [*TableSolution._files(), *(f"{each}.csv" for each in charts)]
