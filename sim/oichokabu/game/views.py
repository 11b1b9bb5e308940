"""What each side may see when it decides. A policy is handed one of these, and nothing else."""

from dataclasses import dataclass

from oichokabu.game.cards import Cards


@dataclass(frozen=True)
class BetView:
    """The table when bets are placed. `dealer_first` is None unless the rules open it."""

    field: Cards
    dealer_first: int | None


@dataclass(frozen=True)
class PlayerView:
    """A player's two cards. `dealer_first` is None unless open; `other_field` is sorted."""

    field_card: int
    player_second: int
    total: int
    dealer_first: int | None
    other_field: Cards


@dataclass(frozen=True)
class DealerView:
    """The dealer's two cards, facing one bet. `player_third` is None if the player stood."""

    dealer_first: int
    dealer_second: int
    total: int
    field_card: int
    player_third: int | None
    other_field: Cards


def other_field(field: Cards, column: int) -> Cards:
    """The field cards beside a column, sorted. Columns count from 1."""
    return tuple(sorted(field[: column - 1] + field[column:]))
