"""A dealer who has seen the bottom card, and takes なめ only when it suits him.

He decides by that card alone. If he leaves it, it stays at the bottom and out of play. Nobody
else knows, so bets and draw policies are as they were.
"""

import numpy as np
import pandas as pd

from oichokabu.game.cards import CARD_VALUES
from oichokabu.game.round import TIE
from oichokabu.output.progress import Bars
from oichokabu.solvers.exact.fields import values_by_field
from oichokabu.solvers.exact.game import BetValues, OneBetGame
from oichokabu.strategy.draw_policy import DrawPolicy
from oichokabu.strategy.space import Floats, Mask, heeds_field


def bottom_cards(game: OneBetGame) -> dict[int, float]:
    """The chance of each that can lie at the bottom."""
    chances = (game.stock / game.stock.sum()).tolist()
    return {card: chance for card, chance in enumerate(chances, 1) if chance}


class Glimpse:
    """`weights` are a bet rule's, as `bet_weights` gives them."""

    def __init__(
        self, game: OneBetGame, player: DrawPolicy, dealer: DrawPolicy, blind: BetValues, bars: Bars
    ) -> None:
        self._blind, self._chances, self._without = blind, bottom_cards(game), {}
        worth = values_by_field if heeds_field(blind.part) else OneBetGame.bet_values
        with bars.bar("removing", len(self._chances)) as advance:
            for card in self._chances:
                self._without[card] = worth(game.without(card), player.chances, dealer.chances)
                advance(1)

    def table(self, weights: Floats) -> pd.DataFrame:
        """By bottom card, the player's gain in a round if the dealer takes it or leaves it."""
        by_first_card = self._blind.weighted(weights).part.sum(axis=(0, 2))
        taken = np.array([by_first_card[card - 1] / each for card, each in self._chances.items()])
        left = np.array([each.weighted(weights).part.sum() for each in self._without.values()])
        columns = {"ev_taken": taken, "ev_left": left, "takes": taken < left - TIE}
        return pd.DataFrame({"card": list(self._chances), **columns})

    def takes(self, weights: Floats) -> Mask:
        """By rank."""
        return np.isin(CARD_VALUES, self.table(weights).query("takes")["card"])

    def worth(self, weights: Floats) -> BetValues:
        takes = self.takes(weights)
        parts = [self._blind.weighted(weights * takes[:, None])]
        parts += [
            each.weighted(weights * self._chances[card])
            for card, each in self._without.items()
            if not takes[card - 1]
        ]
        return BetValues(
            np.sum([each.probability for each in parts], axis=0),
            np.sum([each.part for each in parts], axis=0),
        )
