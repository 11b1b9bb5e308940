"""思案六方: what standing and drawing are worth on each two-card total.

A run shows only the choice that its policy makes. So the same decks are dealt twice more, to a
player who always stands and to one who always draws, and the two are compared batch by batch.
"""

from dataclasses import replace

import pandas as pd

from oichokabu.execution.blind_bet import blind_cases
from oichokabu.execution.sampler import Sampler
from oichokabu.game.cards import TOTALS
from oichokabu.solvers.lone_bet import Action, dealer_has_an_answer, forced, lone_bet
from oichokabu.stats.cases import gain, holding
from oichokabu.stats.estimate import Estimate
from oichokabu.strategy.seating import Seating
from oichokabu.strategy.space import PAIR_TOTALS, Space

MOST_FORCED_ROUNDS = 10**8

_ACTIONS: tuple[Action, Action] = ("stand", "draw")


def stand_or_draw(seating: Seating, rounds: int, sampler: Sampler) -> pd.DataFrame:
    """One row for each plain two-card total, for a blind bet against this table's dealer."""
    space = Space(seating.rules, "player")
    lone = lone_bet(seating.rules, seating.players[0].draw, seating.dealer)
    lone = replace(lone, remembers=bool(seating.dealer.function and seating.has_history))
    runs = [
        blind_cases(forced(lone, "player", each), sampler, rounds, task=f"forcing_{each}")
        for each in _ACTIONS
    ]
    rows = []
    for total in TOTALS:
        pairs = (total == PAIR_TOTALS) & ~space.special & space.pairs_dealt
        allowed = {
            "stand": not space.must_draw[pairs].any(),
            "draw": not space.must_stand[pairs].any(),
        }
        stand, draw = (run.mean(gain, holding(pairs)) for run in runs)
        known = [allowed[each] or dealer_has_an_answer(space, each) for each in _ACTIONS]
        row: dict[str, float] = {"total": total, "hands": stand.cases}
        row |= {f"may_{action}": may for action, may in allowed.items()}
        for name, value, shown in (
            ("stand", stand, known[0]),
            ("draw", draw, known[1]),
            ("stand_minus_draw", stand - draw, all(known)),
        ):
            row |= (value.estimate() if shown else Estimate()).columns(name)
        rows.append(row)
    return pd.DataFrame(rows)
