"""A table ready to play: rules, and every seat's policies as tables."""

import os
from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import NamedTuple, cast

import numpy as np

from oichokabu.game.rules import Rules
from oichokabu.game.table import (
    Bet,
    Player,
    allowed_stake,
    dealt_cards,
    longest_round,
    most_column_cards,
    within_limit,
)
from oichokabu.inputs.errors import InputError, located
from oichokabu.inputs.files import read_entries, user_path
from oichokabu.policy.bet_space import BetSpace
from oichokabu.policy.bets import NO_BET, RELUCTANT, BetRule, PickedBet, bet_rule
from oichokabu.policy.draw import draw_policy
from oichokabu.policy.forms import BetPolicy, DealerPolicy, PlayerPolicy, Seats
from oichokabu.policy.placing import Placings, placed_in_turn, slot_placings
from oichokabu.policy.seats import Seat, parse_seats, seat_place
from oichokabu.policy.space import DrawPolicy, Space


@dataclass(frozen=True)
class SeatedPlayer(Player):
    """A player whose policies are tables, which either round can read."""

    bet: BetRule
    draw: DrawPolicy


@dataclass(frozen=True)
class Seating:
    """Everything that decides a round, but for the deck and the coins."""

    rules: Rules
    players: tuple[SeatedPlayer, ...]
    dealer: DrawPolicy
    short_of_chips: bool = False  # whether any bet can be cut or missing for want of them

    def __post_init__(self) -> None:
        if (needed := self.longest_round) > (size := len(dealt_cards(self.rules))):
            raise InputError(
                f"a round at this table can need {needed} cards, and the deck has {size}. "
                "Seat fewer players or back fewer columns (--players, --seats, --bet), or burn "
                "fewer cards (table.burn, table.burn_count)."
            )

    @property
    def one_bet(self) -> bool:
        """Whether it is always the same seat that bets, and on one column at most."""
        bets = [bet for book in self.books for bet in book]
        return max(map(len, self.books)) <= 1 and len({bet.seat for bet in bets}) <= 1

    @property
    def names(self) -> list[str]:
        return [player.name for player in self.players]

    @cached_property
    def slots(self) -> list[tuple[int, Placings]]:
        """Each with its seat, in the order of staking."""
        return [
            (seat, placings)
            for seat, player in enumerate(self.players)
            for placings in slot_placings(self.rules, player.bet)
        ]

    @cached_property
    def books(self) -> list[tuple[Bet, ...]]:
        """Each list of bets that can be placed at this table, after the limit."""
        return sorted(
            {tuple(within_limit(self.rules, book.values())) for book in self.wanted_books}
        )

    @cached_property
    def wanted_books(self) -> list[dict[int, Bet]]:
        """The same before the limit, and by slot."""
        picked = [each.bet for each in self.players if isinstance(each.bet, PickedBet)]
        views = picked[0].space.possible if picked else np.zeros(1, np.intp)
        seats, placings = zip(*self.slots, strict=True)
        return [
            {
                slot: Bet(seats[slot], placed % RELUCTANT, self.stake_of(seats[slot], placed))
                for slot, placed in enumerate(way)
                if placed != NO_BET
            }
            for way in placed_in_turn(placings, views)
        ]

    def stake_of(self, seat: int, placed: int = 1) -> int:
        return allowed_stake(self.rules, 0 if placed > RELUCTANT else self.players[seat].stake)

    @cached_property
    def longest_round(self) -> int:
        return longest_round(self.rules, len(self.players), self.most_column_cards)

    @cached_property
    def most_column_cards(self) -> int:
        books: list[Sequence[Bet]] = list(self.books)
        if self.short_of_chips:
            # Any bets can be missing. None takes more cards than these: all that there can be,
            # one to a column from the right, or all on the last with the others vacant.
            columns, bets = self.rules.table.columns, range(len(self.slots))
            books = [[Bet(at, columns - at % columns, 1) for at in bets[:columns]]]
            if self.rules.table.shared_columns:
                books = [
                    [Bet(at, columns - at % spread, 1) for at in bets] for spread in (columns, 1)
                ]
        return most_column_cards(self.rules, books)


class SeatRequest(NamedTuple):
    """A name in place of a table is one that the exact engine must work out."""

    name: str
    stake: int
    bet: BetRule | str
    draw: DrawPolicy | str
    dealer: DrawPolicy | str  # when it deals a match


class SeatingRequest(NamedTuple):
    rules: Rules
    seats: list[SeatRequest]
    dealer: DrawPolicy | str
    usual_draw: DrawPolicy | str  # what serves the seats that name none of their own
    usual_bet: BetRule | str
    source: str  # of the seats, for messages

    @property
    def usual(self) -> dict[str, object]:
        """The policies given for the whole table, by the names of their options."""
        return {"player": self.usual_draw, "dealer": self.dealer, "bet": self.usual_bet}


def read_seating(
    rules: Rules,
    *,
    player: PlayerPolicy,
    dealer: DealerPolicy,
    bet: BetPolicy,
    seats: Seats | None,
    encoding: str,
    dealing: bool = False,
) -> SeatingRequest:
    """Read and check everything. `player` and `bet` serve each seat that names none of its own."""
    source, folder, entries = "table", Path(), cast(object, [{}] if seats is None else seats)
    if isinstance(seats, str | os.PathLike):
        with located(source := str(path := user_path(seats))):
            entries, folder = read_entries(path, "seat"), path.parent
    in_file = partial(located, source) if source != "table" else nullcontext
    with in_file():
        described = parse_seats(entries)
    draw_space, bet_space = Space(rules, "player"), BetSpace(rules, company=len(described) > 1)
    with located("player"):
        usual_draw = draw_policy(player, draw_space, encoding)
    with located("dealer"):
        dealer_draw = draw_policy(dealer, Space(rules, "dealer"), encoding)
    with located("bet"):
        usual_bet = bet_rule(bet, bet_space)

    def tabled(seat: Seat) -> SeatRequest:
        own_bet, own_draw, own_dealer = usual_bet, usual_draw, dealer_draw
        if seat.bet is not None:
            with located("bet"):
                own_bet = bet_rule(seat.bet, bet_space, folder)
        if seat.player is not None:
            with located("player"):
                own_draw = draw_policy(seat.player, draw_space, encoding, folder)
        if seat.dealer is not None and dealing:
            with located("dealer"):
                own_dealer = draw_policy(seat.dealer, Space(rules, "dealer"), encoding, folder)
        return SeatRequest(seat.name, seat.stake, own_bet, own_draw, own_dealer)

    players = []
    for number, seat in enumerate(described, 1):
        with in_file(), located(seat_place(number, seat.name)):
            players.append(tabled(seat))
    return SeatingRequest(rules, players, dealer_draw, usual_draw, usual_bet, source)
