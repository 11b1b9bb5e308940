"""The house edges of one table: exact where they can be, and otherwise dealt."""

import math
from dataclasses import replace
from typing import Any

from oichokabu.execution.blind_bet import on_each_column
from oichokabu.execution.sampler import Sampler
from oichokabu.output.setting import edge_kind
from oichokabu.solvers.best_stakes import Spread, good_bets
from oichokabu.solvers.exact_bet import ExactBet, has_exact_value
from oichokabu.solvers.solver import Solver
from oichokabu.strategy.bets import BEST
from oichokabu.strategy.seating import Seating
from oichokabu.strategy.staking import FLAT
from oichokabu.table.resolved import ResolvedTable


def both_edges(
    request: ResolvedTable, sampler: Sampler, rounds: int, *, best_stakes: bool = False
) -> dict[str, Any]:
    """`ev` is for the table as it is seated, and the two edges are for its first seat alone.

    An `se` of 0 marks an exact figure. A dealt one with too few bets for an interval has none.
    """
    solver, rules = Solver(request.rules, sampler.bars), request.rules
    seating = solver.seat(request)
    first = seating.players[0]
    blind = solver.by_field(first.draw, seating.dealer)

    def value(table: Seating, own: Sampler = sampler) -> tuple[float, float]:
        if has_exact_value(table):
            return blind.weighted(ExactBet(solver.game, table).by_stake).ev, 0.0
        found = own.edges(table, rounds).ev.estimate()
        return found.value, math.nan if math.isnan(found.half_width) else found.se

    evs, errors = zip(*(value(*each) for each in on_each_column(seating, sampler)), strict=True)
    picking = replace(seating, players=(first.with_flat(solver.best_columns(BEST, blind)),))
    values = {
        "blind": (sum(evs) / len(evs), math.hypot(*errors) / len(evs)),
        "best_column": value(picking),
    }
    if best_stakes:
        stakes = Spread.allowed(rules).stakes(good_bets(rules, blind))
        ev = solver.picking(BEST, blind).weighted(stakes).ev
        # With no bet worth making he would pass for ever, so he is counted as if he had to bet.
        values["best_stakes"] = values["best_column"] if math.isnan(ev) else (ev, 0.0)
    if len(seating.players) > 1:
        summary = sampler.edges(seating, rounds)
        own, seats = (summary.ev.value, summary.ev.se), summary.by_seat(seating.names)
        assert seats is not None
        values |= {f"seat_{name}": (row["ev"], row["se"]) for name, row in seats.iterrows()}
    elif first.staking != FLAT:
        own = value(seating)
    elif first.bet.blind_columns == (1,) and not rules.table.field:
        own = values["blind"]
    else:
        own = values["best_column"] if request.seats[0].bet == BEST else value(seating)
    row: dict[str, Any] = {
        "ev": own[0],
        "se": own[1],
        "house_edge": 0.0 - own[0],
        "edge_kind": edge_kind(seating),
    }
    for name, (ev, se) in values.items():
        row |= {f"ev_{name}": ev, f"se_{name}": se, f"house_edge_{name}": 0.0 - ev}
    return row
