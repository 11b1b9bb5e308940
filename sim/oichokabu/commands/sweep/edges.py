"""The two house edges of one table: exact where they can be, and otherwise dealt."""

import math
from dataclasses import replace
from typing import Any

from oichokabu.analysis.exact_bet import has_exact_value
from oichokabu.analysis.solver import Solver
from oichokabu.output.setting import edge_kind
from oichokabu.policy.bets import BEST, BetRule, FixedBet, bet_weights
from oichokabu.policy.seating import SeatingRequest
from oichokabu.running.sampler import Sampler
from oichokabu.stats.totals import totals


def both_edges(request: SeatingRequest, sampler: Sampler, rounds: int) -> dict[str, Any]:
    """For one seat. `ev` is for its own bet rule, and an `se` of 0 marks an exact figure.

    A dealt one with too few bets for an interval has no `se`.
    """
    solver = Solver(request.rules, sampler.bars)
    seating = solver.seat(request)
    (player,) = seating.players
    blind = solver.by_field(player.draw, seating.dealer)

    def value(bet: BetRule) -> tuple[float, float]:
        table = replace(seating, players=(replace(player, bet=bet),))
        if has_exact_value(table):
            return blind.weighted(bet_weights(bet)).ev, 0.0
        found = totals(sampler.tally(table, rounds)).ev.estimate()
        return found.value, math.nan if math.isnan(found.half_width) else found.se

    fixed = FixedBet("column:1", (1,))
    values = {"blind": value(fixed), "best_column": value(solver.best_columns(BEST, blind))}
    if player.bet == fixed:
        ev, se = values["blind"]
    else:
        ev, se = values["best_column"] if request.seats[0].bet == BEST else value(player.bet)
    row: dict[str, Any] = {
        "ev": ev,
        "se": se,
        "house_edge": 0.0 - ev,
        "edge_kind": edge_kind(seating),
    }
    for name, (ev, se) in values.items():
        row |= {f"ev_{name}": ev, f"se_{name}": se, f"house_edge_{name}": 0.0 - ev}
    return row
