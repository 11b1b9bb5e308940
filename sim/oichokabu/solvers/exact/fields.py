"""A bet beside each layout of the other field cards.

If neither draw policy looks at those cards, they may as well be dealt last. One enumeration of the
hands then serves every layout, given the chance of each from what the hands have left.
"""

from collections import Counter
from functools import cache, lru_cache
from math import factorial, perm, prod

import numpy as np
from numpy.typing import NDArray

from oichokabu.game.cards import Cards
from oichokabu.game.hands import HUNDREDTHS
from oichokabu.game.views import other_fields
from oichokabu.solvers.exact.distribution import hand_chances
from oichokabu.solvers.exact.game import BetValues, OneBetGame
from oichokabu.strategy.bet_policy import BLIND
from oichokabu.strategy.outcomes import HANDS, RANKS
from oichokabu.strategy.space import Chances, Floats, heeds_field

_MOST_COPIES = 7  # a base in which two hands' counts of each card cannot carry


def values_by_field(game: OneBetGame, player: Chances, dealer: Chances) -> BetValues:
    if heeds_field(player, dealer) or game.rules.table.field:
        return game.bet_values(player, dealer, by_field=True)
    outcomes, (used, place) = game.showdowns.outcomes, _cards_used()
    hands, layouts = hand_chances(game, player, dealer, BLIND), _layouts(game)

    def by_layout(weights: Floats) -> Floats:
        summed = np.bincount(place.ravel(), weights.ravel(), len(used) * RANKS**2)
        return np.asarray(layouts.T @ summed.reshape(len(used), -1)).reshape(-1, RANKS, RANKS)

    gains = hands * outcomes.payoffs[outcomes.of_lone_bet]
    return BetValues(by_layout(hands), by_layout(gains) / HUNDREDTHS)


def picked_hand_chances(
    game: OneBetGame, player: Chances, dealer: Chances, weights: Floats
) -> Floats:
    """As `hand_chances`, but quick for a bet rule that looks at the field."""
    if not heeds_field(weights) or heeds_field(player, dealer):
        return hand_chances(game, player, dealer, weights)
    by_layout = np.broadcast_to(weights, (len(weights), RANKS, RANKS)).reshape(len(weights), -1)
    backed = (_layouts(game) @ by_layout).ravel()[_cards_used()[1]]
    return np.asarray(hand_chances(game, player, dealer, BLIND) * backed)


@cache
def _cards_used() -> tuple[NDArray[np.int64], NDArray[np.int32]]:
    """Each set of cards that two hands can hold, as [set, rank]; and for each pair of hands its
    place in a table by [set, dealer's first, field card].
    """
    keys = [sum(_MOST_COPIES ** (card - 1) for card in hand) for hand in HANDS]
    own, of_hand = np.unique(keys, return_inverse=True)
    sets, of_both = np.unique(np.add.outer(own, own), return_inverse=True)
    first = np.array([hand[0] - 1 for hand in HANDS], np.int32)
    place = of_both.reshape(len(own), -1).astype(np.int32)[of_hand][:, of_hand] * RANKS**2
    place += first * RANKS + first[:, None]
    return sets[:, None] // _MOST_COPIES ** np.arange(RANKS) % _MOST_COPIES, place


def _layouts(game: OneBetGame) -> Floats:
    """The chance of each [set of cards used, layout of the other field cards]."""
    return _layouts_from(tuple(game.stock), tuple(other_fields(game.rules)))


@lru_cache(maxsize=1)
def _layouts_from(stock: tuple[float, ...], layouts: tuple[Cards, ...]) -> Floats:
    left = np.maximum(stock - _cards_used()[0], 0).T
    chances = np.empty((len(layouts), left.shape[1]))
    for row, cards in zip(chances, layouts, strict=True):
        row[:] = factorial(len(cards)) / prod(map(factorial, Counter(cards).values()))
        for at, card in enumerate(cards):
            row *= left[card - 1] - cards[:at].count(card)
    deals = np.array(
        [perm(size, len(layouts[0])) for size in range(int(left.sum(axis=0).max()) + 1)]
    )
    chances /= deals[left.sum(axis=0).astype(np.intp)]
    return chances.T
