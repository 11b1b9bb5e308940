"""A bet beside each layout of the other field cards.

If neither draw policy looks at those cards, they may as well be dealt last. One enumeration of the
hands then serves every layout, given the chance of each from what the hands have left.
"""

from collections import Counter
from collections.abc import Sequence
from functools import cache, lru_cache
from math import factorial, perm, prod

import numpy as np
from numpy.typing import NDArray

from oichokabu.game.cards import Cards
from oichokabu.game.hands import HUNDREDTHS
from oichokabu.game.views import other_fields
from oichokabu.solvers.exact.distribution import by_dealers_third, dealers_third_first, hand_chances
from oichokabu.solvers.exact.game import BetValues, OneBetGame
from oichokabu.strategy.bet_policy import BLIND
from oichokabu.strategy.outcomes import HANDS, RANKS
from oichokabu.strategy.space import Chances, Floats, heeds_field

_MOST_COPIES = 7  # a base in which two hands' counts of each card cannot carry


def values_by_field(game: OneBetGame, player: Chances, dealer: Chances) -> BetValues:
    if heeds_field(player, dealer) or game.rules.table.field:
        return game.bet_values(player, dealer, by_field=True)
    used, place = _cards_used()
    by_third, gains = dealers_third_first(place), np.zeros(len(used) * RANKS**2)
    for third, chances in enumerate(by_dealers_third(game, player, dealer)):
        chances *= game.showdowns.if_ends_with(third)
        np.add.at(gains, by_third[third].ravel(), chances.ravel())
    by_layout = (_layouts(game).T @ gains.reshape(len(used), -1)).reshape(-1, RANKS, RANKS)
    cards = _chances_of_cards(tuple(game.stock), tuple(other_fields(game.rules)))
    return BetValues(cards.copy(), by_layout / HUNDREDTHS)


@lru_cache(maxsize=8)
def _chances_of_cards(copies: tuple[float, ...], layouts: tuple[Cards, ...]) -> Floats:
    """Of each [layout, dealer's first, field card], on which no policy bears."""
    stock, one = np.array(copies), np.eye(RANKS)
    of_two = stock[:, None] * np.maximum(stock - one, 0) / perm(round(stock.sum()), 2)
    left = np.maximum(stock - (one[:, None] + one).reshape(-1, RANKS), 0)
    return np.asarray(_chances_from(left, layouts).reshape(-1, RANKS, RANKS) * of_two)


def picked_hand_chances(
    game: OneBetGame, player: Chances, dealer: Chances, weights: Floats
) -> Floats:
    """As `hand_chances`, but quick for a bet rule that looks at the field."""
    if not heeds_field(weights) or heeds_field(player, dealer):
        return hand_chances(game, player, dealer, weights)
    by_layout = np.broadcast_to(weights, (len(weights), RANKS, RANKS)).reshape(len(weights), -1)
    backed, chances = (
        (_layouts(game) @ by_layout).ravel(),
        hand_chances(game, player, dealer, BLIND),
    )
    for own, places in zip(chances, _cards_used()[1], strict=True):
        own *= backed.take(places)
    return chances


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
    return _chances_from(np.maximum(stock - _cards_used()[0], 0), layouts).T


def _chances_from(stocks: Floats, layouts: Sequence[Cards]) -> Floats:
    """As [layout, stock]."""
    left = np.ascontiguousarray(stocks.T)
    chances = np.empty((len(layouts), left.shape[1]))
    for row, cards in zip(chances, layouts, strict=True):
        row[:] = factorial(len(cards)) / prod(map(factorial, Counter(cards).values()))
        for at, card in enumerate(cards):
            row *= left[card - 1] - cards[:at].count(card)
    deals = np.array(
        [perm(size, len(layouts[0])) for size in range(int(left.sum(axis=0).max()) + 1)]
    )
    chances /= deals[left.sum(axis=0).astype(np.intp)]
    return chances
