"""A card for the dealer: points for each bet, which he adds up by stake and draws on if above 0."""

from dataclasses import replace

import numpy as np
import pandas as pd

from oichokabu.game.cards import CARD_VALUES, TOTALS
from oichokabu.solvers.exact.game import OneBetGame
from oichokabu.strategy.draw_policy import DrawPolicy, DrawTable
from oichokabu.strategy.outcomes import RANKS
from oichokabu.strategy.space import PAIR_TOTALS, Chances

MOST_POINTS = 5
# What the dealer goes by: the third card, or the whole hand where the rules show it.
COLUMNS = {
    "player_third": ["none", *map(str, CARD_VALUES)],
    "player_total": [*map(str, TOTALS), "special"],
}


def points_card(game: OneBetGame, player: Chances) -> tuple[pd.DataFrame, DrawPolicy]:
    """By his total and what he sees of a bet, and the same as a policy.

    He has only one total at a time, so each has a scale of its own. He keeps a special pair.
    """
    space, worth = game.dealer, game.dealer_values(game.player.with_slips(player))
    name, seen = _what_he_sees(game)
    labels = COLUMNS[name]
    cell, size = np.broadcast_arrays(PAIR_TOTALS * len(labels) + seen, worth.stand)[0], len(labels)
    gain, chance = (
        np.bincount(cell.ravel(), (each * ~space.special).ravel(), len(TOTALS) * size).reshape(
            -1, size
        )
        for each in ((worth.draw - worth.stand) * space.has_choice, worth.probability)
    )
    gain = np.asarray(gain / np.where(chance > 0, chance, np.inf))
    scale = np.abs(gain).max(axis=1, keepdims=True)
    points = np.rint(MOST_POINTS * gain / np.where(scale > 0, scale, 1)).astype(np.int64)
    # Where the bets cannot disagree, there is nothing to add up.
    for total, row in enumerate(points):
        if not row.min() < 0 < row.max():
            row[:] = 1 if row.max() > 0 or total < game.rules.dealer.must_draw_below else -1
    gains = np.where(space.special, -1.0, points.ravel()[cell])
    policy = DrawTable.limited("points", space, (gains > 0).astype(np.float64))
    index = pd.MultiIndex.from_product([TOTALS, labels], names=["total", name])
    table = pd.DataFrame({"points": points.ravel()}, index)[chance.ravel() > 0].reset_index()
    return table, replace(policy, gains=gains)


def _what_he_sees(game: OneBetGame) -> tuple[str, np.ndarray]:
    """The name of the card's columns, and the column of each of his views."""
    if game.rules.player.second_card == "hidden":
        thirds = game.dealer.along("player_third", np.arange(RANKS + 1))
        return "player_third", thirds
    # The plain totals are the first values, and all the special hands share the last column.
    values = np.minimum(game.showdowns.outcomes.player.of_hand, len(TOTALS))
    shown = values.reshape(-1, RANKS, RANKS).T[..., None, None].astype(np.int64)
    return "player_total", shown
