"""One round at a whole table, written to be read. The compiled round is tested against it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Protocol

from oichokabu.game.cards import Cards, total
from oichokabu.game.hands import HandValue, after_voids, forced_draw, hand_value, payoff, voided_by
from oichokabu.game.moments import Agents, Decision, Moment, hand_of
from oichokabu.game.rules import Rules
from oichokabu.game.table import (
    Bet,
    Player,
    burn_count,
    deciding_seats,
    gets_second_card,
    wanted_stakes,
    within_chips,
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

    @property
    def near_tie(self) -> float:
        """Where his gain on a point of all the bets is within this of 0, he mixes."""

    def __call__(self, view: DealerView) -> float:
        """His chance of drawing."""

    def gain(self, view: DealerView) -> float:
        """What drawing gains him, if his policy was solved; otherwise 0."""

    def facing(self, seat: int) -> "Dealer":
        """The same policy, unless he answers each seat in its own way."""


@dataclass(frozen=True)
class Coins:
    """The round's random numbers: one for each (seat, column) that decides, and the dealer's."""

    player: Callable[[int, int], int]
    dealer: int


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
    agents: Agents | None = None,
) -> Round:
    """Play one round from a deck given top first. `chips` is all that each player may stake."""
    undealt, agents = list(deck), agents or Agents()
    columns = range(1, rules.table.columns + 1)

    burnt = tuple(undealt.pop(0) for _ in range(burn_count(rules, len(players))))
    field = rules.table.field or tuple(undealt.pop(0) for _ in columns)
    dealer_first = undealt.pop(rules.deck.draw_index)
    open_card = dealer_first if rules.dealer.first_card == "open" else None

    table = Moment(len(players), burnt, field, (dealer_first,))
    wanted: list[Bet] = []
    for seat, player in enumerate(players):
        if chips is None or chips[seat] > 0:
            seen = BetView(field, open_card, tuple(sorted({bet.column for bet in wanted})))
            now = replace(table, bets=tuple(within_limit(rules, wanted)), place=seat + 1)
            wishes = agents.wishes(now, seen, player.bet(seen))
            stakes = wanted_stakes(rules, player, seen, wishes, agents.multiple(seat + 1))
            wanted += within_chips(seat, stakes, None if chips is None else chips[seat])
    bets = within_limit(rules, wanted)

    second_cards = {each: undealt.pop(0) for each in columns if gets_second_card(rules, bets, each)}
    table = replace(table, bets=tuple(bets), second_cards=second_cards)

    decisions: list[Decision] = []
    for column, second in second_cards.items():
        pair = field[column - 1], second
        special = hand_value(rules, "player", pair).special
        view = PlayerView(*pair, total(pair), open_card, other_field(field, column), special)
        for seat in deciding_seats(rules, bets, column):
            draws = forced_draw(rules, "player", pair)
            if draws is None:
                now = replace(table, decisions=tuple(decisions), place=seat + 1, column=column)
                chance = agents.players_chance(now, view, players[seat].draw(view))
                draws = coins.player(seat, column) < _scaled(chance)
            cards = (*pair, undealt.pop(0)) if draws else pair
            decisions.append(Decision(seat, column, cards))
    hands = {bet: hand_of(bet, decisions) for bet in bets}

    second_from = rules.deck.draw_index if rules.dealer.second_card == "position" else 0
    dealer_pair = (dealer_first, undealt.pop(second_from))
    table = replace(table, decisions=tuple(decisions), dealer_cards=dealer_pair)
    forced = forced_draw(rules, "dealer", dealer_pair)
    if forced is None:
        drawn_against = _dealer_choice(rules, dealer, table, agents, coins.dealer) if bets else []
    else:
        drawn_against = bets if forced else []
    dealer_cards = (*dealer_pair, undealt.pop(0)) if forced or drawn_against else dealer_pair

    showdowns = tuple(
        _showdown(rules, bet, hands, dealer_cards if bet in drawn_against else dealer_pair)
        for bet in bets
    )
    nets = [
        sum(each.net for each in showdowns if each.bet.seat == seat) for seat in range(len(players))
    ]
    dealer_net = -sum(nets)
    agents.remember(replace(table, dealer_cards=dealer_cards, shown_down=True), [dealer_net, *nets])
    return Round(
        burnt,
        field,
        tuple(wanted),
        second_cards,
        tuple(decisions),
        dealer_cards,
        showdowns,
        dealer_net,
        tuple(undealt),
    )


def _scaled(chance: float) -> int:
    return round(chance * CERTAIN)


def _dealer_choice(
    rules: Rules, dealer: Dealer, table: Moment, agents: Agents, coin: int
) -> list[Bet]:
    """The bets that the dealer takes a third card against, when the choice is his."""
    (own_first, own_second), views = table.dealer_cards, {}
    for bet in table.bets:
        field_card, second, *third = hand_of(bet, table.decisions)
        views[bet] = DealerView(
            own_first,
            own_second,
            total(table.dealer_cards),
            field_card,
            third[0] if third else None,
            other_field(table.field, bet.column),
            second if rules.player.second_card == "open" else None,
            hand_value(rules, "dealer", table.dealer_cards).special,
        )
    tabled = {bet: dealer.facing(bet.seat)(view) for bet, view in views.items()}
    asked = agents.dealers_chances(table, views, tabled)
    chances = {bet: _scaled(chance) for bet, chance in asked.items()}
    if rules.dealer.showdown == "per-hand":
        return [bet for bet, chance in chances.items() if coin < chance]
    gain = sum(bet.stake * dealer.facing(bet.seat).gain(view) for bet, view in views.items())
    gain -= dealer.near_tie * sum(bet.stake for bet in views) * (2 * coin / CERTAIN - 1)
    if abs(gain) > TIE:
        return list(views) if gain > 0 else []
    # The coin against the stake-weighted mean of the chances, without dividing.
    margin = sum(bet.stake * (chance - coin) for bet, chance in chances.items())
    return list(views) if margin > 0 else []


def _showdown(rules: Rules, bet: Bet, hands: dict[Bet, Cards], dealer_cards: Cards) -> Showdown:
    values = {each: hand_value(rules, "player", cards) for each, cards in hands.items()}
    dealer_value = hand_value(rules, "dealer", dealer_cards)
    voided = {name for held in (*values.values(), dealer_value) for name in voided_by(rules, held)}
    value, dealer_value = after_voids(values[bet], voided), after_voids(dealer_value, voided)
    net = bet.stake * payoff(rules, value, dealer_value)
    return Showdown(bet, hands[bet], value, dealer_cards, dealer_value, net)
