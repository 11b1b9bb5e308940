"""Every way that one bet can be dealt from a given stock of cards, without replacement.

Cards that no policy looks at are left in the stock: whichever they are, the next card is equally
likely to be any that has not been seen. So burns, vacant columns and draw positions play no part.

Arrays have the axes `f s t d e`: field card, player's second, his third (0 if he stood), dealer's
first, dealer's second. The dealer's third, `g`, is summed out. Entries count ordered deals of six
cards, so they are whole numbers, which floats hold exactly.
"""

from functools import cached_property
from math import perm

import numpy as np
from numpy.typing import NDArray

from oichokabu.strategy.outcomes import RANKS, Outcomes
from oichokabu.strategy.space import Chances, Floats

CARDS_DEALT = 6
_HAND = RANKS + 1, RANKS, RANKS  # as hands are numbered: third card or 0, first, second

_F, _S, _D, _E = (
    np.arange(RANKS).reshape([-1 if at == axis else 1 for at in range(5)]) for axis in (0, 1, 3, 4)
)
_T = np.arange(-1, RANKS).reshape(1, 1, -1, 1, 1)
STOOD = _T < 0
# How many of the cards dealt before it have the same rank as this one.
_BEFORE_S, _BEFORE_D = 1.0 * (_S == _F), 1.0 * (_D == _F) + (_D == _S)
_BEFORE_E = 1.0 * (_E == _F) + (_E == _S) + (_E == _D)
_BEFORE_T = 1.0 * (_T == _F) + (_T == _S) + (_T == _D) + (_T == _E)


# As [g, f, s, t, d, e]: the copies of each possible third card that are on the table.
ON_TABLE = np.array(
    [
        sum((rank == third).astype(np.uint8) for rank in (_F, _S, _T, _D, _E))
        for third in range(RANKS)
    ]
)


class Showdowns:
    """The player's payoff, in hundredths, for every pair of final hands.

    It is kept by the dealer's values, which are few, since a study may hold many of these.
    """

    def __init__(self, outcomes: Outcomes) -> None:
        self.outcomes = outcomes
        # By [f, s, t, the dealer's value].
        self.outcome = np.moveaxis(outcomes.of_lone_bet.reshape(*_HAND, -1), 0, 2).copy()
        self._payoffs: Floats = outcomes.payoffs[self.outcome].astype(np.float64)
        # By [his third card or 0, d, e], and then whether he has each value.
        self._value = outcomes.dealer.of_hand.reshape(_HAND)
        self.has_value = np.eye(len(outcomes.dealer.values))[self._value]
        self.if_stands = self.if_ends_with(0)
        self.if_draws_gone = sum(
            self.if_ends_with(rank + 1) * copies for rank, copies in enumerate(ON_TABLE)
        )

    def if_ends_with(self, third: int) -> Floats:
        """As [f, s, t, d, e], if the dealer draws this card, or stands for 0."""
        return np.asarray(self._payoffs.take(self._value[third], axis=-1))

    @property
    def if_draws(self) -> Floats:
        """As [f, s, t, d, e, g]. It takes 9 MB."""
        return self._payoffs.take(np.moveaxis(self._value[1:], 0, -1), axis=-1)

    def if_draws_each(self, stock: Floats) -> Floats:
        """`if_draws`, summed over all these cards."""
        copies = np.tensordot(stock, self.has_value[1:], 1)
        return np.tensordot(self._payoffs, copies, (-1, -1))


class Layout:
    """The deals from one stock: so many cards of each rank.

    With `fixed`, so many columns of each rank, the field card is one of those and not of the stock.
    """

    def __init__(self, showdowns: Showdowns, stock: Floats, fixed: Floats | None = None) -> None:
        self.showdowns, self.stock, self.fixed = showdowns, stock, fixed is not None
        field = stock if fixed is None else fixed
        size = round(stock.sum()) + self.fixed
        self.deals = round(field.sum()) * perm(size - 1, CARDS_DEALT - 1)

        def held(rank: NDArray[np.int_]) -> Floats:
            """Copies of a rank, the field card's among them."""
            return np.asarray(stock[rank] + self.fixed * (rank == _F))

        # Once a rank runs out a factor is 0, so the negative ones after it do no harm.
        four = field[_F] * (held(_S) - _BEFORE_S) * (held(_D) - _BEFORE_D) * (held(_E) - _BEFORE_E)
        # For a player who stood, an unseen card stands in as the sixth.
        self.ways_to_choice = held(_T) - _BEFORE_T
        self.ways_to_choice[:, :, 0] = size - 5
        self.ways_to_choice *= four
        self._left = np.where(STOOD, size - 4.0, size - 5.0)

    @cached_property
    def ways(self) -> Floats:
        """Those with t = 0 and those with t > 0 each add up to `deals`."""
        return np.asarray(self.ways_to_choice * self._left)

    @cached_property
    def if_dealer_stands(self) -> Floats:
        """Ways times the player's payoff."""
        return np.asarray(self.ways * self.showdowns.if_stands)

    @cached_property
    def change_if_dealer_draws(self) -> Floats:
        change = self.showdowns.if_draws_each(self.stock) - self.showdowns.if_draws_gone
        if self.fixed:
            change += np.einsum("fstdef->fstde", self.showdowns.if_draws)
        change *= self.ways_to_choice
        change -= self.if_dealer_stands
        return np.asarray(change)

    def copies_left(self, rank: int) -> Floats:
        """For the dealer's third card."""
        held = self.stock[rank] + self.fixed * (rank == _F)
        return np.asarray(np.maximum(held - ON_TABLE[rank], 0))


def reach(player: Chances) -> Floats:
    """From a player's chances [d, f, s] to the chance [f, s, t, d] that he acts as t says."""
    draws = np.broadcast_to(player, (RANKS,) * 3).transpose(1, 2, 0)[:, :, None, :]
    return np.where(STOOD[..., 0], 1 - draws, draws)


def dealer_draws(dealer: Chances) -> Floats:
    """From a dealer's chances [s, f, t, d, e] to [f, s, t, d, e], whatever axes they leave out."""
    return np.broadcast_to(dealer, (RANKS, RANKS, RANKS + 1, RANKS, RANKS)).swapaxes(0, 1)
