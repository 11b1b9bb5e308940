"""What each side may see when it decides. A policy is handed one of these, and nothing else."""

import dataclasses
from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields
from itertools import combinations_with_replacement
from typing import Any, NamedTuple

from oichokabu.game.cards import CARD_VALUES, Cards
from oichokabu.game.hands import Side
from oichokabu.game.rules import Rules

# What is known of the dealer's round before, and his result in it over all the bets.
PREVIOUS_KEYS = ("previous_result", "previous_special", "previous_total")
RESULTS = ("won", "even", "lost")


def _special() -> Any:
    """It follows from the cards. To hash or print a view must not count as reading it."""
    return dataclasses.field(default=None, compare=False, repr=False)


@dataclass(frozen=True)
class BetView:
    """The table when bets are placed. `dealer_first` is None unless the rules open it.

    `taken` is the columns that earlier seats have backed, from the left.
    """

    field: Cards
    dealer_first: int | None
    taken: tuple[int, ...] = ()


@dataclass(frozen=True)
class PlayerView:
    """A player's two cards. `dealer_first` is None unless open; `other_field` is sorted.

    `special` is the name of the special hand that the two cards make, or None.
    """

    field_card: int
    player_second: int
    total: int
    dealer_first: int | None
    other_field: Cards
    special: str | None = _special()


@dataclass(frozen=True)
class DealerView:
    """The dealer's two cards, facing one bet. `player_third` is None if the player stood.

    `player_second` is None unless the rules open it. `special` is as for a player.
    """

    dealer_first: int
    dealer_second: int
    total: int
    field_card: int
    player_third: int | None
    other_field: Cards
    player_second: int | None = None
    special: str | None = _special()


def other_field(field: Cards, column: int) -> Cards:
    """The field cards beside a column, sorted. Columns count from 1."""
    return tuple(sorted(field[: column - 1] + field[column:]))


def _cards(_rules: Rules) -> Sequence[int]:
    return CARD_VALUES


class ViewField(NamedTuple):
    """What a field of a draw policy's view can hold, and whether the rules show it.

    A side sees the fields that its view lists. `shown` is asked of those that are not its own.
    """

    values: Callable[[Rules], Sequence[Any]] = _cards
    shown: Callable[[Rules], bool] = lambda _rules: True


def other_fields(rules: Rules) -> list[tuple[int, ...]]:
    """A fixed field has no cases to tell apart, because the field card says what lies beside it."""
    others = 0 if rules.table.field else rules.table.columns - 1
    return list(combinations_with_replacement(CARD_VALUES, others))


# In the order of a lookup table's axes. `total` has none, because it follows from two cards.
VIEW_FIELDS = {
    "other_field": ViewField(other_fields),
    "player_second": ViewField(shown=lambda rules: rules.player.second_card == "open"),
    "field_card": ViewField(),
    "player_third": ViewField(lambda _rules: (None, *CARD_VALUES)),
    "dealer_first": ViewField(shown=lambda rules: rules.dealer.first_card == "open"),
    "dealer_second": ViewField(),
}
VIEWS: dict[Side, type[PlayerView | DealerView]] = {"player": PlayerView, "dealer": DealerView}
OWN_CARDS = {"player": ("field_card", "player_second"), "dealer": ("dealer_first", "dealer_second")}


def field_names(side: Side) -> list[str]:
    """Those that hold cards or totals, by which a chart or saying names a situation."""
    return [each.name for each in fields(VIEWS[side]) if each.compare]


def view_axes(rules: Rules, side: Side) -> dict[str, Sequence[Any]]:
    """Each field's values, with the side's own two cards last. A hidden card is only ever None."""
    axes = {
        name: field.values(rules) if field.shown(rules) else (None,)
        for name, field in VIEW_FIELDS.items()
        if name in field_names(side) and name not in OWN_CARDS[side]
    }
    return axes | dict.fromkeys(OWN_CARDS[side], CARD_VALUES)
