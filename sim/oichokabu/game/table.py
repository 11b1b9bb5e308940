"""Who sits at the table, what they stake, and how many cards that can take."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

from oichokabu.game.cards import CARD_VALUES
from oichokabu.game.hands import Side, forced_draw
from oichokabu.game.rules import Rules
from oichokabu.game.views import BetView, PlayerView


@dataclass(frozen=True)
class Player:
    """A player (子): the columns he backs, and his chance of drawing when the choice is his."""

    name: str
    stake: int
    bet: Callable[[BetView], Sequence[int]]
    draw: Callable[[PlayerView], float]


class Bet(NamedTuple):
    """A stake on a column. Seats count from 0 and columns from 1."""

    seat: int
    column: int
    stake: int


def wanted_bets(players: Sequence[Player], view: BetView) -> list[Bet]:
    """In seat order, and each seat's columns from the left."""
    return [
        Bet(seat, column, player.stake)
        for seat, player in enumerate(players)
        for column in sorted(player.bet(view))
    ]


def within_limit(rules: Rules, wanted: Iterable[Bet]) -> list[Bet]:
    """Cut each stake, in turn, to what the limit (胴前) has left."""
    if not rules.table.limit:
        return list(wanted)
    bets, left = [], rules.table.limit
    for seat, column, stake in wanted:
        if left:
            bets.append(Bet(seat, column, min(stake, left)))
            left -= bets[-1].stake
    return bets


def burn_count(rules: Rules, players: int) -> int:
    return 0 if rules.table.burn == "none" else rules.table.burn_count or players


def deciding_seats(rules: Rules, bets: Sequence[Bet], column: int) -> list[int]:
    """The seats that each decide on a third card for this column, in turn."""
    bettors = [bet.seat for bet in bets if bet.column == column]
    if bettors:
        return bettors if rules.table.third_card == "per-bettor" else bettors[:1]
    later = [(bet.column, bet.seat) for bet in bets if bet.column > column]
    return [min(later)[1]] if later and rules.table.vacant == "played" else []


def most_third_cards(rules: Rules, books: Iterable[Sequence[Bet]]) -> int:
    """The most third cards that the columns can take, over the possible lists of bets."""
    if not _can_draw(rules, "player"):
        return 0
    columns = range(1, rules.table.columns + 1)
    return max(sum(len(deciding_seats(rules, bets, each)) for each in columns) for bets in books)


def longest_round(rules: Rules, players: int, third_cards: int) -> int:
    """The cards that a round can need, counting those that lie above the draw position."""
    depth = max(rules.deck.draw_index + 1, 1)
    before_dealer = burn_count(rules, players) + rules.table.columns
    dealer_draws = 2 if _can_draw(rules, "dealer") else 1
    if rules.dealer.second_card == "position":
        dealer_draws = max(dealer_draws, depth)
    return before_dealer + max(depth, 1 + rules.table.columns + third_cards + dealer_draws)


def _can_draw(rules: Rules, side: Side) -> bool:
    pairs = product(CARD_VALUES, repeat=2)
    return any(forced_draw(rules, side, pair) is not False for pair in pairs)
