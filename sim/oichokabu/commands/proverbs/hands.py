"""The hands that proverbs speak of."""

import numpy as np

from oichokabu.game.cards import CARD_VALUES
from oichokabu.game.rules import PLAIN
from oichokabu.output.text import Phrase
from oichokabu.stats.cases import Column, Hands
from oichokabu.strategy.space import PAIR_TOTALS, PAIRS, Mask, Space, Wholes, pair_grid

STOOD = Phrase("mark_stood")


def either_order(first: int, second: int) -> Mask:
    return pair_grid([pair in ((first, second), (second, first)) for pair in PAIRS])


def plain_pairs(space: Space, total: int) -> Mask:
    return np.asarray((total == PAIR_TOTALS) & ~space.special)


def each_pair(pairs: Mask) -> dict[str, Mask]:
    """By name, with the field card first."""
    return {
        f"{pair[0]}-{pair[1]}": pair_grid([pair == other for other in PAIRS])
        for pair, chosen in zip(PAIRS, pairs.flat, strict=True)
        if chosen
    }


def having(name: str, value: object) -> Column:
    return lambda hands: hands[name] == value


def each_third_card() -> dict[object, Column]:
    cards = {card: having("player_third", card) for card in CARD_VALUES}
    return {STOOD: having("player_third", 0), **cards}  # type: ignore[dict-item]


def plain_final(total: int) -> Column:
    return lambda hands: (hands["final_total"] == total) & (hands["special"] == PLAIN)


def final_total(hands: Hands) -> Wholes:
    return hands["final_total"]


def wins(hands: Hands) -> Mask:
    return hands["gain"] > 0


def loses(hands: Hands) -> Mask:
    return hands["gain"] < 0


def rises(hands: Hands) -> Mask:
    return hands["final_total"] > hands["total"]
