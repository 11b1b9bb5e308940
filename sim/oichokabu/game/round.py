"""One round at a whole table, written to be read. The compiled round is tested against it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol

from oichokabu.game.cards import Cards, total
from oichokabu.game.hands import HandValue, after_voids, forced_draw, hand_value, payoff, voided_by
from oichokabu.game.rules import Rules
from oichokabu.game.table import (
    Bet,
    Player,
    burn_count,
    deciding_seats,
    gets_second_card,
    wanted_bets,
    within_limit,
)
from oichokabu.game.views import BetView, DealerView, PlayerView, other_field

# A mixed choice draws when a coin, uniform below CERTAIN, is less than the chance on that scale.
# Whole numbers let both rounds make the same choice on the same coin.
COIN_BITS = 30
CERTAIN = 1 << COIN_BITS
# Values nearer than this are equal, but for rounding.
TIE = 1e-9


class Dealer(Protocol):
    """The dealer's (親) policy, against one bet."""

    def __call__(self, view: DealerView) -> float:
        """His chance of drawing."""

    def gain(self, view: DealerView) -> float:
        """What drawing gains him, if his policy was solved; otherwise 0."""


@dataclass(frozen=True)
class Coins:
    """The round's random numbers: one for each (seat, column) that decides, and the dealer's."""

    player: Callable[[int, int], int]
    dealer: int


@dataclass(frozen=True)
class Decision:
    """A seat's word on a column's third card (決め札), and the hand that came of it."""

    seat: int
    column: int
    cards: Cards


@dataclass(frozen=True)
class Showdown:
    """One bet against the dealer. Values are as they counted, after voids; `net` is hundredths."""

    bet: Bet
    cards: Cards
    value: HandValue
    dealer_cards: Cards
    dealer_value: HandValue
    net: int


@dataclass(frozen=True)
class Round:
    """All that happened, in order. `wanted` is the bets before the limit cut them."""

    burnt: Cards
    field: Cards
    wanted: tuple[Bet, ...]
    second_cards: dict[int, int]  # by column
    decisions: tuple[Decision, ...]
    dealer_cards: Cards
    showdowns: tuple[Showdown, ...]
    dealer_net: int
    undealt: Cards


def play_round(
    rules: Rules,
    players: Sequence[Player],
    dealer: Dealer,
    deck: Sequence[int],
    coins: Coins,
    chips: Sequence[int] | None = None,
) -> Round:
    """Play one round from a deck given top first. `chips` is all that each player may stake."""
    undealt = list(deck)
    columns = range(1, rules.table.columns + 1)

    burnt = tuple(undealt.pop(0) for _ in range(burn_count(rules, len(players))))
    field = rules.table.field or tuple(undealt.pop(0) for _ in columns)
    dealer_first = undealt.pop(rules.deck.draw_index)
    open_card = dealer_first if rules.dealer.first_card == "open" else None

    wanted = tuple(wanted_bets(rules, players, BetView(field, open_card), chips))
    bets = within_limit(rules, wanted)

    second_cards = {each: undealt.pop(0) for each in columns if gets_second_card(rules, bets, each)}
    decisions = []
    for column, second in second_cards.items():
        pair = field[column - 1], second
        view = PlayerView(*pair, total(pair), open_card, other_field(field, column))
        for seat in deciding_seats(rules, bets, column):
            draws = forced_draw(rules, "player", pair)
            if draws is None:
                draws = coins.player(seat, column) < _scaled(players[seat].draw(view))
            cards = (*pair, undealt.pop(0)) if draws else pair
            decisions.append(Decision(seat, column, cards))
    hands = {bet: _hand_of(bet, decisions) for bet in bets}

    second_from = rules.deck.draw_index if rules.dealer.second_card == "position" else 0
    dealer_pair = (dealer_first, undealt.pop(second_from))
    forced = forced_draw(rules, "dealer", dealer_pair)
    if forced is None:
        drawn_against = _dealer_choice(rules, dealer, dealer_pair, field, hands, coins.dealer)
    else:
        drawn_against = bets if forced else []
    dealer_cards = (*dealer_pair, undealt.pop(0)) if forced or drawn_against else dealer_pair

    showdowns = tuple(
        _showdown(rules, bet, hands, dealer_cards if bet in drawn_against else dealer_pair)
        for bet in bets
    )
    dealer_net = -sum(showdown.net for showdown in showdowns)
    return Round(
        burnt,
        field,
        wanted,
        second_cards,
        tuple(decisions),
        dealer_cards,
        showdowns,
        dealer_net,
        tuple(undealt),
    )


def _scaled(chance: float) -> int:
    return round(chance * CERTAIN)


def _hand_of(bet: Bet, decisions: Sequence[Decision]) -> Cards:
    """A bettor holds the hand that he decided on, or else that of the column's first bettor."""
    hands = {each.seat: each.cards for each in decisions if each.column == bet.column}
    return hands.get(bet.seat, hands[min(hands)])


def _dealer_choice(
    rules: Rules,
    dealer: Dealer,
    pair: tuple[int, int],
    field: Cards,
    hands: dict[Bet, Cards],
    coin: int,
) -> list[Bet]:
    """The bets that the dealer takes a third card against, when the choice is his."""
    chances, gain = {}, 0.0
    for bet, cards in hands.items():
        third = cards[2] if len(cards) == 3 else None
        second = cards[1] if rules.player.second_card == "open" else None
        view = DealerView(
            *pair, total(pair), cards[0], third, other_field(field, bet.column), second
        )
        chances[bet] = _scaled(dealer(view))
        gain += bet.stake * dealer.gain(view)
    if rules.dealer.showdown == "per-hand":
        return [bet for bet, chance in chances.items() if coin < chance]
    if abs(gain) > TIE:
        return list(hands) if gain > 0 else []
    # The coin against the stake-weighted mean of the chances, without dividing.
    margin = sum(bet.stake * (chance - coin) for bet, chance in chances.items())
    return list(hands) if margin > 0 else []


def _showdown(rules: Rules, bet: Bet, hands: dict[Bet, Cards], dealer_cards: Cards) -> Showdown:
    values = {each: hand_value(rules, "player", cards) for each, cards in hands.items()}
    dealer_value = hand_value(rules, "dealer", dealer_cards)
    voided = {name for held in (*values.values(), dealer_value) for name in voided_by(rules, held)}
    value, dealer_value = after_voids(values[bet], voided), after_voids(dealer_value, voided)
    net = bet.stake * payoff(rules, value, dealer_value)
    return Showdown(bet, hands[bet], value, dealer_cards, dealer_value, net)
