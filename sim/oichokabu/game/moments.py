"""The table at the moment of a choice, for those who play by more than a view."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from oichokabu.game.cards import Cards
from oichokabu.game.table import Bet, Wishes
from oichokabu.game.views import BetView, DealerView, PlayerView


@dataclass(frozen=True)
class Decision:
    """A seat's word on a column's third card (決め札), and the hand that came of it."""

    seat: int
    column: int
    cards: Cards


@dataclass(frozen=True)
class Moment:
    """Every card dealt so far, face up or down. `game.observation` says who sees which.

    `place` is who chooses: 0 for the dealer, 1 for the first bettor.
    """

    players: int
    burnt: Cards
    field: Cards
    dealer_cards: Cards
    bets: tuple[Bet, ...] = ()
    second_cards: Mapping[int, int] | None = None  # by column
    decisions: tuple[Decision, ...] = ()
    place: int = 0
    column: int = 0  # of the hand to decide on
    shown_down: bool = False


class Agents:
    """They have the last word on each choice. These leave it as the lookup tables made it."""

    def wishes(self, moment: Moment, view: BetView, tabled: Wishes) -> Wishes:
        return tabled

    def multiple(self, place: int) -> float:
        """Of his stakes."""
        return 1.0

    def players_chance(self, moment: Moment, view: PlayerView, tabled: float) -> float:
        return tabled

    def dealers_chances(
        self, moment: Moment, views: dict[Bet, DealerView], tabled: dict[Bet, float]
    ) -> dict[Bet, float]:
        return tabled

    def remember(self, moment: Moment, nets: list[int]) -> None:
        """After the showdown. `nets` is by place, in hundredths."""


def hand_of(bet: Bet, decisions: Sequence[Decision]) -> Cards:
    """The hand that he decided on, or else that of the column's first bettor."""
    hands = {each.seat: each.cards for each in decisions if each.column == bet.column}
    return hands.get(bet.seat, hands[min(hands)])
