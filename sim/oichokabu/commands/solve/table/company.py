"""What company does: to a later seat's choice of column, and to the edge."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

import pandas as pd

from oichokabu.engine import Tally
from oichokabu.execution.sampler import Sampler
from oichokabu.inputs.errors import InputError
from oichokabu.solvers.solver import Solver
from oichokabu.solvers.whole_table import table_equilibrium
from oichokabu.stats.estimate import Estimate
from oichokabu.stats.summary import Summary
from oichokabu.strategy.bets import BEST, BEST_FREE
from oichokabu.strategy.seating import Seating
from oichokabu.table.options import Options
from oichokabu.table.resolving import resolve_table

_JOINING = ["seat", "place", "ev_joining", "ev_opening", "gain", "se", "low", "high"]


def joining(solver: Solver, table: Seating, deal: Callable[[Seating], Tally]) -> pd.DataFrame:
    """Each later seat backs the best column, or the best free one, and the others play on."""
    rows = []
    values = solver.by_field(table.players[0].draw, table.dealer)
    choice = table.rules.table.shared_columns and table.rules.table.columns > 1
    bets = [
        solver.best_columns(name, values, several_seats=True)
        for name in (BEST, BEST_FREE)
        if choice
    ]
    for seat in range(1, len(table.players) if choice else 0):
        before, own, after = table.players[:seat], table.players[seat], table.players[seat + 1 :]
        with suppress(InputError):  # another bet can need more cards than the deck has
            tables = [
                replace(table, players=(*before, own.with_flat(each), *after)) for each in bets
            ]
            joins, opens = (Summary(deal(each), seat).paired() for each in tables)
            gain = (joins - opens).estimate().columns("gain", "")
            rows.append([own.name, seat + 1, joins.value, opens.value, *gain.values()])
    return pd.DataFrame(rows, columns=_JOINING).dropna(subset="gain", ignore_index=True)


def company(
    solver: Solver, options: Options, sampler: Sampler, rounds: int, alone: dict[str, float]
) -> pd.DataFrame:
    """The edge with one seat, two and so on, a column each, and each table at its equilibrium.

    `alone` is the exact value of one bet, by the kind of edge.
    """
    rules, rows = solver.game.rules, []
    for kind, ev in alone.items():
        rows.append(
            {"edge_kind": kind, "players": 1}
            | Estimate(0.0 - ev, 0.0, 0.0).columns("house_edge", "")
        )
        for players in range(2, rules.table.columns + 1):
            bets = (f"column:{at + 1}" if kind == "blind" else BEST_FREE for at in range(players))
            request = resolve_table(
                Options(
                    rules=rules, seats=[{"bet": each} for each in bets], threads=options.threads
                )
            )
            try:
                start = solver.seat(request)
            except InputError:  # the deck is too small for so many
                break
            solved = table_equilibrium(
                solver.game, start, request.threads, sampler.bars, rough=True
            )
            edge = -sampler.edges(solved.seated_at(start), rounds).paired()
            rows.append(
                {"edge_kind": kind, "players": players} | edge.estimate().columns("house_edge", "")
            )
    return pd.DataFrame(rows)
