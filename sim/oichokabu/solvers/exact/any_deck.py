"""A bet's exact value from any make-up of the deck, for many decks at once.

Once the player holds a pair, what either choice is worth is a polynomial in the counts n of the
unseen ranks. Its terms are the sets of cards still to come, each with its number of ordered deals,
Π n(n - 1)..., so one product of matrices gives every value from every deck.
"""

from collections.abc import Iterator
from itertools import combinations_with_replacement, product

import numpy as np
from numpy.typing import NDArray

from oichokabu.game.cards import COPIES
from oichokabu.game.hands import HUNDREDTHS
from oichokabu.solvers.exact.game import OneBetGame
from oichokabu.solvers.exact.layout import dealer_draws
from oichokabu.strategy.outcomes import RANKS
from oichokabu.strategy.space import Chances, Floats

Wholes = NDArray[np.int64]

# So many decks' terms stay in the processor's cache.
_DECKS_AT_ONCE = 256
# Rounded so that a tie is one on any machine.
_DECIMALS = 10


class AnyDeck:
    """Against one dealer, who ignores the other field cards. Cards are 1 to 10.

    `unseen` is as [deck, rank], and `open_card` is the dealer's, or 0 where it is hidden.
    """

    def __init__(self, game: OneBetGame, dealer: Chances) -> None:
        self._open = game.rules.dealer.first_card == "open"
        self._to_come = 4 - self._open
        sets = [
            each
            for size in range(self._to_come + 1)
            for each in combinations_with_replacement(range(RANKS), size)
        ]
        self._number = {each: at for at, each in enumerate(sets)}
        # A set's deals are those of the set without its last card, times that card's copies left.
        self._steps = [
            np.array(
                [
                    (self._number[each[:-1]], each[-1] * COPIES + each[:-1].count(each[-1]))
                    for each in sets
                    if len(each) == size
                ]
            ).T
            for size in range(1, self._to_come + 1)
        ]
        must_draw, must_stand = game.player.must_draw.ravel(), game.player.must_stand.ravel()
        self._may_stand, self._may_draw = ~must_draw, ~must_stand
        showdowns, draws = game.showdowns, dealer_draws(dealer[0])[..., None]
        payoffs = showdowns.if_draws
        payoffs *= draws
        payoffs += (1 - draws) * showdowns.if_stands[..., None]
        payoffs /= HUNDREDTHS
        # To stand takes one card fewer, and so under a third of the terms.
        self._stand = self._coefficients(payoffs[:, :, 0])[:, self._may_stand].copy()
        self._draw = self._coefficients(np.moveaxis(payoffs[:, :, 1:], 2, -1))[
            :, self._may_draw
        ].copy()

    def bets(self, unseen: Wholes, open_card: Wholes) -> Floats:
        """As [deck, field card], for a player who will take the better choice."""
        stand, draw = (np.empty((each.shape[1], len(unseen))) for each in (self._stand, self._draw))
        for at, some in self._batches(open_card):
            terms = self._terms(unseen[some])
            stand[:, some] = self._stand[at] @ terms[: self._stand.shape[-1]]
            draw[:, some] = self._draw[at] @ terms
        if_stands, if_draws = self._deals(unseen)
        by_pair = np.full((RANKS**2, len(unseen)), -np.inf)
        by_pair[self._may_stand] = stand / if_stands
        by_pair[self._may_draw] = np.maximum(by_pair[self._may_draw], draw / if_draws)
        summed = np.einsum("fsd,ds->df", by_pair.reshape(RANKS, RANKS, -1), unseen)
        return np.asarray(summed / unseen.sum(axis=1, keepdims=True)).round(_DECIMALS)

    def draw_gains(
        self, unseen: Wholes, open_card: Wholes, first: Wholes, second: Wholes
    ) -> Floats:
        """What drawing gains over standing, on a pair that leaves him the choice."""
        before = unseen + (second[:, None] == np.arange(1, RANKS + 1))
        pair, found = RANKS * (first - 1) + second - 1, np.empty((2, len(first)))
        choices = (self._stand, self._may_stand), (self._draw, self._may_draw)
        for at, some in self._batches(open_card):
            terms = self._terms(before[some])
            for row, (coefficients, allowed) in zip(found, choices, strict=True):
                own = coefficients[at, (allowed.cumsum() - 1)[pair[some]]]
                row[some] = np.einsum("dt,td->d", own, terms[: own.shape[1]])
        stand, draw = found / self._deals(before)
        return np.asarray(draw - stand).round(_DECIMALS)

    def _batches(self, open_card: Wholes) -> Iterator[tuple[int, Wholes]]:
        """A few decks at a time that share their coefficients, and where those are."""
        for at in range(len(self._draw)):
            decks = np.flatnonzero(open_card == at + self._open)
            for start in range(0, len(decks), _DECKS_AT_ONCE):
                yield at, decks[start : start + _DECKS_AT_ONCE]

    def _deals(self, unseen: Wholes) -> Wholes:
        """Of the cards to come after his second: if he stands, and if he draws."""
        left = unseen.sum(axis=1) - 1 - np.arange(self._to_come)[:, None]
        return np.asarray(left.cumprod(axis=0)[-2:])

    def _terms(self, unseen: Wholes) -> Floats:
        left = (unseen.T[:, None] - np.arange(COPIES)[:, None]).reshape(-1, len(unseen))
        factors, terms, done = (
            left.astype(np.int16),
            np.ones((len(self._number), len(unseen)), np.int16),
            1,
        )
        for shorter, factor in self._steps:
            terms[done : done + len(factor)] = terms[shorter] * factors[factor]
            done += len(factor)
        return terms.astype(np.float64)

    def _coefficients(self, payoffs: Floats) -> Floats:
        """From [f, s, d, the later cards] to [open card, pair, set of cards].

        A card that the dealer does not draw can be any.
        """
        by_card = np.moveaxis(payoffs, 2, 0) if self._open else payoffs[None]
        shape, to_come = by_card.shape[:3], by_card.ndim - 3
        numbers = {cards: at for cards, at in self._number.items() if len(cards) <= to_come}
        deals = np.array([numbers[tuple(sorted(e))] for e in product(range(RANKS), repeat=to_come)])
        summed = [np.bincount(deals, by_card[at].ravel(), len(numbers)) for at in np.ndindex(shape)]
        found = np.array(summed, np.float64).reshape(*shape, -1)
        # His second card is gone by then: (n - 1) falling k is n falling k, less k times
        # (n - 1) falling k - 1.
        for cards, at in reversed(numbers.items()):
            for second in set(cards):
                fewer = cards[: cards.index(second)] + cards[cards.index(second) + 1 :]
                found[..., second, numbers[fewer]] -= cards.count(second) * found[..., second, at]
        return found.reshape(len(found), RANKS**2, -1)
