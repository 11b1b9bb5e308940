"""Every view that one side can face, laid out as the axes of a table."""

from collections.abc import Sequence
from functools import cached_property
from itertools import product
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from oichokabu.game.cards import CARD_VALUES, COPIES
from oichokabu.game.hands import Side, flees, forced_draw, hand_value, is_kept, special_number
from oichokabu.game.rules import Rules
from oichokabu.game.views import VIEWS, DealerView, PlayerView, field_names, other_field, view_axes

Mask = NDArray[np.bool_]
Floats = NDArray[np.float64]
Wholes = NDArray[np.int64]
Chances = Floats
View = PlayerView | DealerView

_SLIP = 1e-6

# Every table ends in the side's own two cards, so these 10 x 10 grids broadcast against it.
PAIRS = tuple(product(CARD_VALUES, repeat=2))
PAIR_TOTALS = np.add.outer(CARD_VALUES, CARD_VALUES) % 10


def pair_grid(values: Sequence[bool]) -> Mask:
    return np.array(values).reshape(PAIR_TOTALS.shape)


class Space:
    """The decisions of one side under one rule set.

    `axes` maps each field of the view to its values. A table over them has length 1 along any
    that it ignores, except for the last two, which are the side's own cards.
    """

    def __init__(self, rules: Rules, side: Side) -> None:
        self.rules = rules
        self.side = side
        self.view_type, self.view_fields = VIEWS[side], field_names(side)
        self.axes = view_axes(rules, side)
        self.shape = tuple(map(len, self.axes.values()))
        self.index_of = {
            name: {value: index for index, value in enumerate(values)}
            for name, values in self.axes.items()
        }
        forced = [forced_draw(rules, side, pair) for pair in PAIRS]
        self.must_draw = pair_grid([each is True for each in forced])
        self.must_stand = pair_grid([each is False for each in forced])
        self.has_choice = ~self.must_draw & ~self.must_stand
        self.special = pair_grid([is_kept(rules, side, pair) for pair in PAIRS])
        self.special_names = [hand_value(rules, side, pair).special for pair in PAIRS]

    def view(self, index: Sequence[int], view_type: type[View] | None = None) -> View:
        seen = {
            name: values[at] for (name, values), at in zip(self.axes.items(), index, strict=True)
        }
        if seen["field_card"] in (field := self.rules.table.field):
            seen["other_field"] = other_field(field, field.index(seen["field_card"]) + 1)
        total = (index[-2] + index[-1] + 2) % 10
        special = self.special_names[len(CARD_VALUES) * index[-2] + index[-1]]
        return (view_type or self.view_type)(total=total, special=special, **seen)

    def along(self, name: str, values: ArrayLike) -> NDArray[Any]:
        """A table that varies along this axis alone."""
        return np.reshape(values, [-1 if each == name else 1 for each in self.axes])

    def holding(self, name: str, *values: object) -> Mask:
        """The views in which this field has one of these values."""
        return self.along(name, [each in values for each in self.axes[name]])

    def by_pair(self, grid: NDArray[Any]) -> NDArray[Any]:
        """A table that varies by the side's own cards alone."""
        return grid.reshape((1,) * (len(self.axes) - grid.ndim) + grid.shape)

    def axes_but(self, *names: str) -> tuple[int, ...]:
        return tuple(at for at, name in enumerate(self.axes) if name not in names)

    def heeded(self, table: NDArray[Any]) -> list[str]:
        """The fields that a table looks at, beside the side's own cards."""
        return [name for name, size in zip(self.axes, table.shape[:-2], strict=False) if size > 1]

    def with_slips(self, chances: Chances) -> Chances:
        """Every free choice goes each way now and then, so that the other side meets every view."""
        return np.where(self.has_choice, np.clip(chances, _SLIP, 1 - _SLIP), chances)

    @cached_property
    def pairs_dealt(self) -> Mask:
        """The side's own pairs that can come: with a fixed field, a player has only its cards."""
        first = self.rules.table.field if self.side == "player" else ()
        return pair_grid([pair[0] in (first or CARD_VALUES) for pair in PAIRS])

    @cached_property
    def flees(self) -> Mask:
        """The pairs on which to stand is 逃げ."""
        return pair_grid(
            [flees(self.rules, hand_value(self.rules, self.side, each)) for each in PAIRS]
        )

    @cached_property
    def special_numbers(self) -> NDArray[np.int64]:
        return np.array([special_number(self.rules, name) for name in self.special_names])

    @cached_property
    def pays_nothing(self) -> Mask:
        """The pairs that flee, and those that would if no hand were stronger."""
        hands = (self.rules.special.get(name or "") for name in self.special_names)
        return pair_grid([hand is not None and not hand.pays for hand in hands])

    def only_flees(self, views: Mask) -> bool:
        """Whether to stand is 逃げ in all these views."""
        return bool(views.any() and not (views & ~self.flees).any())

    @property
    def chooses(self) -> bool:
        """Whether the rules leave the side a choice on any plain hand."""
        return bool((self.has_choice & ~self.special & self.pairs_dealt).any())

    @cached_property
    def free(self) -> Mask:
        """The possible views in which the choice is the side's."""
        return self.possible & self.has_choice

    @cached_property
    def possible(self) -> Mask:
        """The views that the deck and the rules allow."""
        field = self.rules.table.field
        possible = np.ones(self.shape, bool) & self.holding("field_card", *field or CARD_VALUES)
        dealt = {k: each for k, each in self.axes.items() if not (field and k == "field_card")}
        for card in CARD_VALUES:
            copies = (
                self.along(
                    name, np.array([np.sum(np.equal(each, card)) for each in values], np.uint8)
                )
                for name, values in dealt.items()
            )
            possible &= sum(copies) <= COPIES - field.count(card)
        if self.side == "dealer":
            player = Space(self.rules, "player")
            stood = self.holding("player_third", None)
            possible &= ~(stood & self.by_players_pair(player.must_draw))
            possible &= stood | ~self.by_players_pair(player.must_stand)
        return possible

    def by_players_pair(self, grid: Mask) -> Mask:
        """The dealer's views in which this holds of every pair that the player could have."""
        seen = (
            grid.T if len(self.axes["player_second"]) > 1 else np.reshape(grid.all(axis=1), (1, -1))
        )
        sizes = dict(zip(("player_second", "field_card"), seen.shape, strict=True))
        return seen.reshape([sizes.get(name, 1) for name in self.axes])


def heeds_field(*tables: NDArray[Any]) -> bool:
    """Whether any looks at the other field cards: the first axis of every table, of any kind."""
    return any(len(table) > 1 for table in tables)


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
