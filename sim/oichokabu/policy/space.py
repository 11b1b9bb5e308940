"""Every view that one side can face, laid out as the axes of a table."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from itertools import combinations_with_replacement, product
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from oichokabu.game.cards import CARD_VALUES, COPIES
from oichokabu.game.hands import Side, forced_draw, hand_value
from oichokabu.game.rules import Rules
from oichokabu.game.views import DealerView, PlayerView

Mask = NDArray[np.bool_]
Floats = NDArray[np.float64]
Chances = Floats
View = PlayerView | DealerView

# Every table ends in the side's own two cards, so these 10 x 10 grids broadcast against it.
PAIRS = tuple(product(CARD_VALUES, repeat=2))
PAIR_TOTALS = np.add.outer(CARD_VALUES, CARD_VALUES) % 10


def pair_grid(values: Sequence[bool]) -> Mask:
    return np.array(values).reshape(PAIR_TOTALS.shape)


def other_fields(rules: Rules) -> list[tuple[int, ...]]:
    return list(combinations_with_replacement(CARD_VALUES, rules.table.columns - 1))


class Space:
    """The decisions of one side under one rule set.

    `axes` maps each field of the view, in table order, to its values. `total` has no axis,
    because it follows from the last two.
    """

    def __init__(self, rules: Rules, side: Side) -> None:
        self.rules = rules
        self.side = side
        self.view_type = PlayerView if side == "player" else DealerView
        self.view_fields = [field.name for field in fields(self.view_type)]
        self.axes: dict[str, Sequence[Any]] = {"other_field": other_fields(rules)}
        if side == "player":
            self.axes["dealer_first"] = CARD_VALUES if rules.dealer.first_card == "open" else [None]
            self.axes |= {"field_card": CARD_VALUES, "player_second": CARD_VALUES}
        else:
            self.axes |= {"field_card": CARD_VALUES, "player_third": [None, *CARD_VALUES]}
            self.axes |= {"dealer_first": CARD_VALUES, "dealer_second": CARD_VALUES}
        self.shape = tuple(map(len, self.axes.values()))
        self.index_of = {
            name: {value: index for index, value in enumerate(values)}
            for name, values in self.axes.items()
        }
        forced = [forced_draw(rules, side, pair) for pair in PAIRS]
        self.must_draw = pair_grid([each is True for each in forced])
        self.must_stand = pair_grid([each is False for each in forced])
        self.has_choice = ~self.must_draw & ~self.must_stand
        self.special = pair_grid([bool(hand_value(rules, side, pair).special) for pair in PAIRS])

    def view(self, index: Sequence[int], view_type: type[View] | None = None) -> View:
        seen = {
            name: values[at] for (name, values), at in zip(self.axes.items(), index, strict=True)
        }
        total = (index[-2] + index[-1] + 2) % 10
        return (view_type or self.view_type)(total=total, **seen)

    @cached_property
    def free(self) -> Mask:
        """The possible views in which the choice is the side's."""
        return self.possible & self.has_choice

    @cached_property
    def possible(self) -> Mask:
        """The views that the deck and the rules allow."""
        possible = np.ones(self.shape, bool)
        for card in CARD_VALUES:
            copies = [
                np.array([np.count_nonzero(np.equal(value, card)) for value in values], np.uint8)
                for values in self.axes.values()
            ]
            possible &= sum(np.meshgrid(*copies, indexing="ij", sparse=True)) <= COPIES
        if self.side == "dealer":
            player = Space(self.rules, "player")
            possible[:, player.must_draw.all(axis=1), 0] = False
            possible[:, player.must_stand.all(axis=1), 1:] = False
        return possible


def squeezed(table: Floats) -> Floats:
    """Cut to length 1 each axis, short of the last two, on which it varies only by NaN."""
    for axis in range(table.ndim - 2):
        highest = np.fmax.reduce(table, axis, keepdims=True)
        if not (table < highest).any():
            table = highest
    return np.nan_to_num(table)


class Situation(NamedTuple):
    """Some of a side's views, laid out as its table is."""

    side: Side
    views: Mask


@dataclass(frozen=True, eq=False)
class DrawPolicy:
    """A draw policy as a table of chances, the rules' limits included.

    An axis that the policy does not depend on has length 1, except for the last two. A solved
    dealer also has `gains`: what drawing gains him in each view, by which he weighs several bets.
    """

    label: str
    space: Space
    chances: Chances
    solved: bool = False
    gains: Floats | None = None

    @classmethod
    def limited(cls, label: str, space: Space, wishes: Chances) -> "DrawPolicy":
        """Lay the rules' limits over a policy's wishes. NaN marks a view that cannot arise."""
        chances = np.where(space.must_draw, 1.0, np.where(space.must_stand, 0.0, wishes))
        chances = chances.reshape((1,) * (len(space.shape) - chances.ndim) + chances.shape)
        return cls(label, space, squeezed(chances))

    def __call__(self, view: View) -> float:
        return self._at(self.chances, view)

    def gain(self, view: View) -> float:
        return 0.0 if self.gains is None else self._at(self.gains, view)

    def _at(self, table: Floats, view: View) -> float:
        index = tuple(self.space.index_of[name][getattr(view, name)] for name in self.space.axes)
        return float(np.broadcast_to(table, self.space.shape)[index])
