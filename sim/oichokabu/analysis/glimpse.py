"""A dealer who has seen the bottom card, and takes なめ only when it suits him.

He decides by that card alone. If he leaves it, it stays at the bottom and out of play. Nobody
else knows, so bets and draw policies are as they were.
"""

from functools import partial

import numpy as np
import pandas as pd

from oichokabu.exact.fields import values_by_field
from oichokabu.exact.game import BetValues, OneBetGame
from oichokabu.game.cards import CARD_VALUES
from oichokabu.game.round import TIE
from oichokabu.output.progress import Bars
from oichokabu.policy.space import DrawPolicy, Floats, Mask, heeds_field

EACH_CARD = 1 / len(CARD_VALUES)


class Glimpse:
    """`weights` are a bet rule's, as `bet_weights` gives them."""

    def __init__(
        self, game: OneBetGame, player: DrawPolicy, dealer: DrawPolicy, blind: BetValues, bars: Bars
    ) -> None:
        self._blind, self._without = blind, []
        worth = partial(values_by_field, game) if heeds_field(blind.part) else game.bet_values
        with bars.bar("removing", len(CARD_VALUES)) as advance:
            for card in CARD_VALUES:
                self._without.append(worth(player.chances, dealer.chances, out=(card,)))
                advance(1)

    def table(self, weights: Floats) -> pd.DataFrame:
        """By bottom card, the player's gain in a round if the dealer takes it or leaves it."""
        taken = self._blind.weighted(weights).part.sum(axis=(0, 2)) / EACH_CARD
        left = np.array([each.weighted(weights).part.sum() for each in self._without])
        return pd.DataFrame(
            {"card": CARD_VALUES, "ev_taken": taken, "ev_left": left, "takes": taken < left - TIE}
        )

    def takes(self, weights: Floats) -> Mask:
        return self.table(weights)["takes"].to_numpy(bool)

    def worth(self, weights: Floats) -> BetValues:
        takes = self.takes(weights)
        parts = [self._blind.weighted(weights * takes[:, None])]
        parts += [
            each.weighted(weights * EACH_CARD)
            for each, taken in zip(self._without, takes, strict=True)
            if not taken
        ]
        return BetValues(
            np.sum([each.probability for each in parts], axis=0),
            np.sum([each.part for each in parts], axis=0),
        )
