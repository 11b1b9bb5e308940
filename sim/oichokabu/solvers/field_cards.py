"""What a bet on each field card is worth."""

import math
from collections.abc import Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from oichokabu.game.cards import CARD_VALUES
from oichokabu.game.hands import HUNDREDTHS
from oichokabu.solvers.exact.distribution import hand_chances
from oichokabu.solvers.exact.game import BetValues, OneBetGame
from oichokabu.solvers.exact.kelly import kelly_fraction
from oichokabu.strategy.bet_policy import BLIND
from oichokabu.strategy.outcomes import HANDS, RANKS
from oichokabu.strategy.space import Chances, Floats


def by_field_card(worth: BetValues) -> pd.DataFrame:
    """Each field card's share of the bets, and the value of a bet on it."""
    probability = worth.probability.sum(axis=(0, 1))
    share = probability / (probability.sum() or math.nan)
    return pd.DataFrame(
        {"field_card": CARD_VALUES, "probability": share, "ev": worth.values(0, 1).ravel()}
    )


def keyed_by_card(table: pd.DataFrame) -> dict[str, float | None]:
    """As the JSON has it."""
    values = zip(table["field_card"], table["ev"].tolist(), strict=True)
    return {str(card): None if math.isnan(ev) else ev for card, ev in values}


def ranked_cards(by_field_card: pd.DataFrame) -> list[int]:
    return (
        by_field_card.dropna(subset="ev")
        .round(12)
        .sort_values("ev", ascending=False, kind="stable")["field_card"]
        .tolist()
    )


def preferring(cards: Sequence[int]) -> str:
    """The bet rule that follows a list of field cards."""
    return f"prefer:{','.join(map(str, cards))}"


def nets_by_cards(game: OneBetGame, hands: Floats) -> tuple[NDArray[np.int32], Floats]:
    """A bet's nets, and the chances of `hands` summed by [dealer's open card, field card, net].

    The first axis has one entry if that card is hidden.
    """
    outcomes, shown = game.showdowns.outcomes, len(game.player.axes["dealer_first"])
    nets, of_outcome = np.unique(outcomes.payoffs, return_inverse=True)
    first = np.array([hand[0] - 1 for hand in HANDS])
    # The dealer's hands are first summed by his open card and their value, which are few.
    values = len(outcomes.dealer.values)
    summed = hands @ np.eye(shown * values)[first % shown * values + outcomes.dealer.of_hand]
    cards = np.arange(shown)[:, None] * RANKS + first[:, None, None]
    cells = cards * len(nets) + of_outcome[outcomes.of_lone_bet][:, None]
    chances = np.bincount(cells.ravel(), summed.ravel(), shown * RANKS * len(nets))
    return nets, np.asarray(chances, np.float64).reshape(shown, RANKS, -1)


def kelly_by_card(game: OneBetGame, player: Chances, dealer: Chances) -> Floats:
    """The Kelly stake by [field card, dealer's first], or in one column if that card is hidden."""
    nets, chances = nets_by_cards(game, hand_chances(game, player, dealer, BLIND))
    shares = [
        kelly_fraction(nets / HUNDREDTHS, each / each.sum()) if each.any() else 0.0
        for each in chances.reshape(-1, len(nets))
    ]
    return np.reshape(shares, chances.shape[:2]).T
