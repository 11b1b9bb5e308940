"""The numbers that stand for hands in both engines.

A rank is a card's value less 1. A pair is `10 * first rank + second rank`. A hand is
`100 * third + pair`, where `third` is the third card's value, or 0 if there is none.
"""

from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from oichokabu.game.cards import CARD_VALUES, TOTALS, Cards, total
from oichokabu.game.hands import HandValue, Side, after_voids, hand_value, payoff, voided_by
from oichokabu.game.rules import Rules
from oichokabu.inputs.errors import InputError
from oichokabu.strategy.space import PAIRS, Floats

RANKS = len(CARD_VALUES)
PAIR_COUNT = len(PAIRS)
HANDS: tuple[Cards, ...] = (*PAIRS, *((*pair, third) for third in CARD_VALUES for pair in PAIRS))
HAND_COUNT = len(HANDS)
MOST_VOID_SETS = 128
_SORTED_HANDS = [tuple(sorted(cards)) for cards in HANDS]
_HAND_TOTALS = np.array([total(cards) for cards in HANDS], np.uint8)


@dataclass(frozen=True)
class Valuation:
    """One side's distinct hand values, the ten plain totals first, and each hand's among them."""

    values: list[HandValue]
    of_hand: NDArray[np.uint8]

    @classmethod
    def of(cls, rules: Rules, side: Side) -> "Valuation":
        numbers, of_hand = {HandValue(each): each for each in TOTALS}, _HAND_TOTALS.copy()
        # Few hands hold the cards of any special hand, and only those need a closer look.
        listed = {tuple(sorted(hand)) for each in rules.special.values() for hand in each.cards}
        for hand, cards in enumerate(_SORTED_HANDS):
            if cards in listed:
                of_hand[hand] = numbers.setdefault(
                    hand_value(rules, side, HANDS[hand]), len(numbers)
                )
        return cls(list(numbers), of_hand)


class AmongBets(NamedTuple):
    """Payoffs by the set of special hands that the table's bets void. Set 0 is empty."""

    joined: NDArray[np.uint8]  # [set, player value]: the set once such a hand is there too
    payoffs: NDArray[np.int32]  # [set, dealer's pair, player value, dealer's third card or 0]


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
        self.counts_as: NDArray[np.uint8] = self.player.of_hand
        if self.can_be_voided.any():
            totals = np.array([value.total for value in self.player.values], np.uint8)
            self.counts_as = np.concatenate([self.counts_as, totals[self.counts_as]])
        self.player_hands = len(self.counts_as)
        self.count = len(self.dealer.values) * self.player_hands

    @cached_property
    def payoffs(self) -> NDArray[np.int32]:
        """The player's net gain in each outcome, in hundredths of his stake."""
        by_value = [
            [payoff(self.rules, player, dealer) for player in self.player.values]
            for dealer in self.dealer.values
        ]
        return np.array(by_value, np.int32)[:, self.counts_as].ravel()

    @cached_property
    def among_bets(self) -> AmongBets:
        rules, values = self.rules, self.player.values
        sets, joined = [frozenset[str]()], []
        for known in sets:
            more = [known.union(voided_by(rules, value)) for value in values]
            sets += [each for each in dict.fromkeys(more) if each not in sets]
            joined.append([sets.index(each) for each in more])
            if len(sets) > MOST_VOID_SETS:
                raise InputError(
                    "the players' special hands can void more than {most_void_sets} different "
                    "sets of others, which is too many to solve for a table. Shorten their voids.",
                    most_void_sets=MOST_VOID_SETS,
                )

        def paid(voided: frozenset[str], dealer: HandValue) -> list[int]:
            voided = voided.union(voided_by(rules, dealer))
            dealer = after_voids(dealer, voided)
            return [payoff(rules, after_voids(each, voided), dealer) for each in values]

        by_value = np.array(
            [[paid(each, d) for d in self.dealer.values] for each in sets], np.int32
        )
        by_hand = by_value[:, self.dealer.of_hand.reshape(-1, PAIR_COUNT)]
        return AmongBets(
            np.array(joined, np.uint8), np.ascontiguousarray(np.moveaxis(by_hand, 1, -1))
        )

    def chances(self, by_hands: Floats) -> Floats:
        """A lone bet's chance of each outcome, from those of each [player hand, dealer hand]."""
        by_value = by_hands @ np.eye(len(self.dealer.values))[self.dealer.of_hand]
        summed = np.bincount(self.of_lone_bet.ravel(), by_value.ravel(), self.count)
        return np.asarray(summed, np.float64)

    @cached_property
    def of_lone_bet(self) -> NDArray[np.int32]:
        """The outcome of each [player hand, dealer's value], when no other bet can void them."""
        lost = np.zeros((2, len(self.player.values), len(self.dealer.values)), bool)
        for (p, player), (d, dealer) in product(
            *map(enumerate, (self.player.values, self.dealer.values))
        ):
            voided = voided_by(self.rules, player) + voided_by(self.rules, dealer)
            lost[:, p, d] = player.special in voided, dealer.special in voided
        plain = [value.total for value in self.dealer.values]
        met = np.where(lost[1], plain, range(len(plain)))
        by_value = (met * self.player_hands + lost[0] * HAND_COUNT).astype(np.int32)
        outcome: NDArray[np.int32] = by_value[self.player.of_hand]
        outcome += np.arange(HAND_COUNT, dtype=np.int32)[:, None]
        return outcome
