"""The numbers that stand for hands in the kernel's rows and tables.

A rank is a card's value less 1. A pair is `10 * first rank + second rank`. A hand is
`100 * third + pair`, where `third` is the third card's value, or 0 if there is none.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from oichokabu.game.cards import CARD_VALUES, Cards
from oichokabu.game.hands import HandValue, Side, hand_value, payoff
from oichokabu.game.rules import Rules
from oichokabu.montecarlo.lanes import I32, U8
from oichokabu.policy.space import PAIRS

RANKS = len(CARD_VALUES)
PAIR_COUNT = len(PAIRS)
HANDS: tuple[Cards, ...] = (*PAIRS, *((*pair, third) for third in CARD_VALUES for pair in PAIRS))
HAND_COUNT = len(HANDS)


@dataclass(frozen=True)
class Valuation:
    """One side's distinct hand values, the ten plain totals first, and each hand's among them."""

    values: list[HandValue]
    of_hand: U8

    @classmethod
    def of(cls, rules: Rules, side: Side) -> "Valuation":
        numbers = {HandValue(total): total for total in range(10)}
        values = [hand_value(rules, side, cards) for cards in HANDS]
        of_hand = [numbers.setdefault(value, len(numbers)) for value in values]
        return cls(list(numbers), np.array(of_hand, np.uint8))


class Outcomes:
    """Every way that one bet can end.

    An outcome is `dealer value * player_hands + player hand`. Where the rules can void a
    player's special hand, a voided one is its hand plus `HAND_COUNT`.
    """

    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        self.player = Valuation.of(rules, "player")
        self.dealer = Valuation.of(rules, "dealer")
        enabled = [special for special in rules.special.values() if special.enabled]
        self.voidable = {name for special in enabled for name in special.voids}
        self.can_be_voided = np.array(
            [value.special in self.voidable for value in self.player.values]
        )[self.player.of_hand]
        # The number of the value that each player hand counts as. A plain value's is its total.
        self.counts_as: U8 = self.player.of_hand
        if self.can_be_voided.any():
            totals = np.array([value.total for value in self.player.values], np.uint8)
            self.counts_as = np.concatenate([self.counts_as, totals[self.counts_as]])
        self.player_hands = len(self.counts_as)
        self.count = len(self.dealer.values) * self.player_hands

    @cached_property
    def payoffs(self) -> I32:
        """The player's net gain in each outcome, in hundredths of his stake."""
        by_value = [
            [payoff(self.rules, player, dealer) for player in self.player.values]
            for dealer in self.dealer.values
        ]
        return np.array(by_value, np.int32)[:, self.counts_as].ravel()
