"""Every view that a bettor can face, numbered."""

from functools import cached_property, reduce
from itertools import product
from math import prod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from oichokabu.game.cards import CARD_VALUES, COPIES
from oichokabu.game.rules import Rules
from oichokabu.game.views import BetView, other_fields


class BetSpace:
    """A view's number is its dealt cards, less 1 each, read as decimal digits.

    The dealer's first card leads where it is open; the field follows in column order, unless it is
    fixed. The columns taken are numbered apart, a bit for each, if there are `several_seats`.
    """

    def __init__(self, rules: Rules, *, several_seats: bool = False) -> None:
        self.rules = rules
        self.columns, self._fixed = rules.table.columns, rules.table.field
        self.shared, self._open = rules.table.shared_columns, rules.dealer.first_card == "open"
        self._other_fields, self._dealt = other_fields(rules), self.columns - len(self._fixed)
        self.shape = (len(CARD_VALUES),) * (self._dealt + self._open)
        # As [taken, column].
        self.is_taken = (
            np.arange(2**self.columns if several_seats else 1)[:, None] >> np.arange(self.columns)
            & 1
            > 0
        )

    @cached_property
    def cards(self) -> NDArray[np.uint8]:
        """The cards of each view, a fixed field's too, as [card, view]."""
        views = prod(self.shape)
        dealt = np.indices(self.shape, np.uint8).reshape(len(self.shape), views) + np.uint8(1)
        fixed = np.array(self._fixed, np.uint8)[:, None].repeat(views, axis=1)
        return np.concatenate([dealt, fixed])

    @property
    def field(self) -> NDArray[np.uint8]:
        return self.cards[-self.columns :]

    @cached_property
    def possible(self) -> NDArray[np.intp]:
        """The numbers of the views that one deck can deal."""
        copies = np.array(
            [(self.cards == card).sum(axis=0, dtype=np.uint8) for card in CARD_VALUES]
        )
        return np.flatnonzero(copies.max(axis=0) <= COPIES)

    @cached_property
    def other_field(self) -> NDArray[np.uint16]:
        """The number of the field cards beside each column, as [column, field]."""
        if self._fixed:
            return np.zeros((self.columns, 1), np.uint16)
        number_of = {cards: number for number, cards in enumerate(self._other_fields)}
        others = product(CARD_VALUES, repeat=self.columns - 1)
        grid = np.array([number_of[tuple(sorted(cards))] for cards in others], np.uint16)
        field = self.shape[-self.columns :]
        beside = (np.expand_dims(grid.reshape(field[1:]), column) for column in range(self.columns))
        return np.array([np.broadcast_to(each, field).ravel() for each in beside])

    @property
    def bet_shape(self) -> tuple[int, int, int]:
        """Of tables by [other field, dealer's open card, field card]: one bet, as it is seen."""
        return len(self._other_fields), len(CARD_VALUES) ** self._open, len(CARD_VALUES)

    @cached_property
    def bet_numbers(self) -> NDArray[np.intp]:
        """Where a bet on each [column, view] stands in a table of `bet_shape`."""
        open_card, field = np.divmod(np.arange(self.cards.shape[1]), self.other_field.shape[1])
        index = self.other_field[:, field], open_card, self.field - 1
        return np.asarray(np.ravel_multi_index(index, self.bet_shape))

    def highest(self, liking: NDArray[Any], *, free_only: bool = False) -> NDArray[np.uint8]:
        """The leftmost of equals; among the free columns, if he must or would and there are any."""
        closed = self.is_taken if free_only or not self.shared else self.is_taken[:1]
        open_columns = (np.flatnonzero(~each | each.all()) for each in closed)
        return np.array([each[liking[each].argmax(axis=0)] + 1 for each in open_columns], np.uint8)

    def view(self, number: int, taken: int = 0, view_type: type[BetView] = BetView) -> BetView:
        cards = self.cards[:, number].tolist()
        backed = tuple(each + 1 for each in range(self.columns) if taken >> each & 1)
        return view_type(tuple(cards[-self.columns :]), cards[0] if self._open else None, backed)

    def numbers(self, view: BetView) -> tuple[int, int]:
        """Of the columns taken, and of the cards."""
        cards = (view.dealer_first or 0,) * self._open + view.field[: self._dealt]
        number = reduce(lambda so_far, card: 10 * so_far + card - 1, cards, 0)
        return sum(1 << column - 1 for column in view.taken), number
