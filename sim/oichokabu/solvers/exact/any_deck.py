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
        stand, draw = self._coefficients(game, dealer)
        must_draw, self._free = game.player.must_draw.ravel(), game.player.has_choice.ravel()
        self._gains = np.ascontiguousarray((draw - stand)[:, self._free])
        self._values = np.concatenate(
            [np.where(must_draw[:, None], draw, stand), self._gains], axis=1
        )

    def bets(self, unseen: Wholes, open_card: Wholes) -> Floats:
        """As [deck, field card], for a player who will take the better choice."""
        found = self._evaluated(unseen, open_card)
        by_pair, gains = np.split(found, [len(self._free)])
        by_pair[self._free] += np.maximum(gains, 0)
        summed = np.einsum("fsd,ds->df", by_pair.reshape(RANKS, RANKS, -1), unseen)
        return np.asarray(summed / unseen.sum(axis=1, keepdims=True)).round(_DECIMALS)

    def draw_gains(
        self, unseen: Wholes, open_card: Wholes, first: Wholes, second: Wholes
    ) -> Floats:
        """What drawing gains over standing, on a pair that leaves him the choice."""
        before = unseen + (second[:, None] == np.arange(1, RANKS + 1))
        pair, gains = (
            (self._free.cumsum() - 1)[RANKS * (first - 1) + second - 1],
            np.empty(len(first)),
        )
        for at, some in self._batches(open_card):
            own = self._gains[at, pair[some]]
            gains[some] = np.einsum("dt,td->d", own, self._terms(before[some]))
        return np.asarray(gains / self._deals(before)).round(_DECIMALS)

    def _evaluated(self, unseen: Wholes, open_card: Wholes) -> Floats:
        """As [polynomial, deck]. The player's second card is still among the `unseen`."""
        found = np.empty((self._values.shape[1], len(unseen)))
        for at, some in self._batches(open_card):
            found[:, some] = self._values[at] @ self._terms(unseen[some])
        return np.asarray(found / self._deals(unseen))

    def _batches(self, open_card: Wholes) -> Iterator[tuple[int, Wholes]]:
        """A few decks at a time that share their coefficients, and where those are."""
        for at in range(len(self._values)):
            decks = np.flatnonzero(open_card == at + self._open)
            for start in range(0, len(decks), _DECKS_AT_ONCE):
                yield at, decks[start : start + _DECKS_AT_ONCE]

    def _deals(self, unseen: Wholes) -> Wholes:
        left = unseen.sum(axis=1) - 1 - np.arange(self._to_come)[:, None]
        return np.asarray(left.prod(axis=0))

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

    def _coefficients(self, game: OneBetGame, dealer: Chances) -> Floats:
        """As [stand or draw, open card, pair, set of cards]. An undrawn card can be any."""
        showdowns, draws = game.showdowns, dealer_draws(dealer[0])[..., None]
        payoffs = showdowns.if_draws
        payoffs *= draws
        payoffs += (1 - draws) * showdowns.if_stands[..., None]
        payoffs /= HUNDREDTHS
        choices = np.broadcast_arrays(payoffs[:, :, :1], payoffs[:, :, 1:])
        by_card = [np.moveaxis(each, 3, 0) if self._open else each[None] for each in choices]
        deals = np.array(
            [
                self._number[tuple(sorted(each))]
                for each in product(range(RANKS), repeat=self._to_come)
            ]
        )
        shape = len(by_card), *by_card[0].shape[:3]
        summed = [
            np.bincount(deals, by_card[choice][tuple(at)].ravel(), len(self._number))
            for choice, *at in np.ndindex(shape)
        ]
        found = np.array(summed, np.float64).reshape(*shape, -1)
        # His second card is gone by then: (n - 1) falling k is n falling k, less k times
        # (n - 1) falling k - 1.
        for cards, at in reversed(self._number.items()):
            for second in set(cards):
                fewer = cards[: cards.index(second)] + cards[cards.index(second) + 1 :]
                found[..., second, self._number[fewer]] -= (
                    cards.count(second) * found[..., second, at]
                )
        return found.reshape(*found.shape[:2], RANKS**2, -1)
