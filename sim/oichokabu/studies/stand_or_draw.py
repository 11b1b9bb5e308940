"""思案六方: what standing and drawing are worth on each two-card total.

A run shows only the choice that its policy makes. So the same decks are dealt twice more, to a
player who always stands and to one who always draws, and the two are compared batch by batch.
"""

import numpy as np
import pandas as pd

from oichokabu.game.cards import TOTALS
from oichokabu.game.hands import HUNDREDTHS
from oichokabu.game.rulebook import UNIFORM_DECK, changed
from oichokabu.montecarlo.lanes import F64
from oichokabu.montecarlo.runner import Runner
from oichokabu.policy.bets import FixedBet
from oichokabu.policy.seating import Seating, TabledPlayer
from oichokabu.policy.space import PAIR_TOTALS, DrawTable, Space
from oichokabu.report.progress import Bars
from oichokabu.studies.control import deal_all_rounds
from oichokabu.studies.estimates import FEWEST_FOR_INTERVAL, Groups, batch_quantile, batch_variance

MOST_ROUNDS = 10**8

# Burnt cards change no value for one blind bet, and could leave no room for a forced third card.
_FREE_TO_CHOOSE: dict[str, object] = {
    "player.must_draw_below": 0,
    "player.must_stand_from": 10,
    "table.burn": "none",
}
# A forced choice would change a carried deck, and with it every later round.
_FREE_TO_CHOOSE |= UNIFORM_DECK


def stand_or_draw(
    seating: Seating, rounds: int, seed: int, threads: int, bars: Bars
) -> pd.DataFrame:
    """One row for each plain two-card total, for a blind bet against this table's dealer."""
    actual = Space(seating.rules, "player")
    lifted = Space(changed(seating.rules, _FREE_TO_CHOOSE), "player")
    table = pd.DataFrame({"total": TOTALS})
    nets = {}
    for action, forbidden in (("stand", actual.must_draw), ("draw", actual.must_stand)):
        draws = (~actual.special & (action == "draw")).astype(np.float64)
        player = TabledPlayer("", 1, FixedBet("", (1,)), DrawTable.limited(action, lifted, draws))
        runner = Runner(Seating(lifted.rules, (player,), seating.dealer), seed)
        tally, _ = deal_all_rounds(runner, rounds, threads, bars, f"forcing_{action}")
        groups = Groups(tally, [""], ["total"])
        cells = groups.cells
        plain = np.where(
            actual.special[cells["field_card"] - 1, cells["player_second"] - 1], 0.0, 1.0
        )
        # Both deals have the same first two cards, and so the same hands in each batch.
        hands = _by_total(groups, plain)
        nets[action] = _by_total(groups, plain * cells["payoff"].to_numpy() / HUNDREDTHS)
        allowed = np.array(
            [not forbidden[(total == PAIR_TOTALS) & ~actual.special].any() for total in TOTALS]
        )
        table[f"may_{action}"] = allowed
        if forbidden.all(axis=1).any():
            # The dealer's policy was never asked what he does after this choice on such a card.
            nets[action][:, ~allowed] = np.nan
    nets["stand_minus_draw"] = nets["stand"] - nets["draw"]

    counts = hands.sum(axis=0)
    table.insert(1, "hands", counts.astype(np.int64))
    divisor = np.where(counts > 0, counts, np.nan)
    quantile = np.where(counts >= FEWEST_FOR_INTERVAL, batch_quantile(tally.batch_rounds), np.nan)
    for name, net in nets.items():
        value = net.sum(axis=0) / divisor
        se = np.sqrt(batch_variance(net - value * hands, tally.batch_rounds)) / divisor
        table[name], table[f"{name}_se"] = value, np.where(counts > 1, se, np.nan)
        reach = quantile * np.where(se > 0, se, np.nan)
        table[f"{name}_low"], table[f"{name}_high"] = value - reach, value + reach
    return table


def _by_total(groups: Groups, per_bet: F64) -> F64:
    """Sums as [batch, total], with zeros for a total that was never dealt."""
    sums = groups.batch_sums(per_bet)
    full = np.zeros((len(sums), len(TOTALS)))
    full[:, groups.table["total"]] = sums
    return full
