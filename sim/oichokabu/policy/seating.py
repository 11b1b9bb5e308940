"""A table ready to play: rules, and every seat's policies as tables."""

import os
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np

from oichokabu.game.cards import DECK_SIZE
from oichokabu.game.rules import Rules
from oichokabu.game.table import (
    Bet,
    Player,
    longest_round,
    most_third_cards,
    wanted_bets,
    within_limit,
)
from oichokabu.inputs.errors import InputError, located
from oichokabu.inputs.files import read_entries, user_path
from oichokabu.policy.bets import BetRule, BetSpace, PickedBet, bet_rule
from oichokabu.policy.draw import draw_policy
from oichokabu.policy.forms import BetPolicy, DealerPolicy, PlayerPolicy, Seats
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

    def __post_init__(self) -> None:
        if (needed := self.longest_round) > DECK_SIZE:
            raise InputError(
                f"a round at this table can need {needed} cards, and the deck has {DECK_SIZE}. "
                "Seat fewer players or back fewer columns (--seats, --bet), or burn fewer cards "
                "(table.burn, table.burn_count)."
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
    def books(self) -> list[tuple[Bet, ...]]:
        """Each list of bets that can be placed at this table, after the limit."""
        return sorted({tuple(within_limit(self.rules, book)) for book in self.wanted_books})

    @cached_property
    def wanted_books(self) -> list[list[Bet]]:
        """The same before the limit."""
        space = BetSpace(self.rules)
        examples = [0]
        if picked := [each.bet for each in self.players if isinstance(each.bet, PickedBet)]:
            views = picked[0].space.possible
            picks = tuple(bet.picks[views] for bet in picked)
            combined = np.ravel_multi_index(picks, (space.columns + 1,) * len(picked))
            examples = views[np.unique(combined, return_index=True)[1]].tolist()
        return [wanted_bets(self.players, space.view(example)) for example in examples]

    @cached_property
    def longest_round(self) -> int:
        return longest_round(self.rules, len(self.players), self.most_third_cards)

    @cached_property
    def most_third_cards(self) -> int:
        return most_third_cards(self.rules, self.books)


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
    draw_space, bet_space = Space(rules, "player"), BetSpace(rules)
    with located("player"):
        usual_draw = draw_policy(player, draw_space, encoding)
    with located("dealer"):
        dealer_draw = draw_policy(dealer, Space(rules, "dealer"), encoding)
    with located("bet"):
        usual_bet = bet_rule(bet, bet_space)

    def tabled(seat: Seat, folder: Path) -> SeatRequest:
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

    source = "table"
    with ExitStack() as in_file:
        if isinstance(seats, str | os.PathLike):
            path = user_path(seats)
            in_file.enter_context(located(source := str(path)))
            described, folder = parse_seats(read_entries(path, "seat")), path.parent
        else:
            described, folder = parse_seats([{}] if seats is None else seats), Path()
        players = []
        for number, seat in enumerate(described, 1):
            with located(seat_place(number, seat.name)):
                players.append(tabled(seat, folder))
    return SeatingRequest(rules, players, dealer_draw, usual_draw, usual_bet, source)
