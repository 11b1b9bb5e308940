"""What a bet on each field card is worth."""

import math
from collections.abc import Sequence

import pandas as pd

from oichokabu.exact.game import BetValues
from oichokabu.game.cards import CARD_VALUES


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
