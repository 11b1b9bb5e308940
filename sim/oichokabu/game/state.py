"""The round as a state that can be stepped, written to be read. The kernel is tested against it.

A state says whose turn it is (`place`), what he sees (`views`) and what he may do (`allowed`), and
`step` gives the state after his choice. Draws that the rules force are made on the way.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from enum import Enum
from functools import cached_property
from typing import NamedTuple

from oichokabu.game.cards import Cards, total
from oichokabu.game.hands import HandValue, as_counted, forced_draw, hand_value, payoff
from oichokabu.game.rules import Rules
from oichokabu.game.table import (
    Bet,
    burn_count,
    deciding_seats,
    gets_second_card,
    stake_bounds,
    within_chips,
    within_limit,
)
from oichokabu.game.views import BetView, DealerView, PlayerView, other_field

Phase = Enum("Phase", ["BET", "PLAYER_DRAW", "DEALER_DRAW", "OVER"])
# At a bet, the stake on each column, and none for a pass. At a draw, whether to take a third card.
Action = Mapping[int, int] | bool


class Allowed(NamedTuple):
    """`decline` is to stand, or to pass. The limit and his chips may still cut a stake."""

    decline: bool = False
    draw: bool = False
    columns: tuple[int, ...] = ()
    stakes: range = range(0)

    def permits(self, action: Action) -> bool:
        if not action:
            return self.decline
        if not isinstance(action, Mapping):
            return self.draw
        return all(at in self.columns and stake in self.stakes for at, stake in action.items())


class Decision(NamedTuple):
    """A seat's word on a column's third card (決め札), and the hand that came of it."""

    seat: int
    column: int
    cards: Cards


class Showdown(NamedTuple):
    """One bet against the dealer. Values are as they counted, after voids; `net` is hundredths."""

    bet: Bet
    cards: Cards
    value: HandValue
    dealer_cards: Cards
    dealer_value: HandValue
    net: int


@dataclass(frozen=True)
class State:
    """Every card dealt so far, face up or down. `game.observation` says who sees which."""

    rules: Rules
    players: int
    chips: Sequence[int] | None  # all that each player may stake
    undealt: Cards
    burnt: Cards
    field: Cards
    dealer_cards: Cards
    second_cards: Mapping[int, int]  # by column
    wanted: tuple[Bet, ...] = ()  # the bets before the limit cut them
    decisions: tuple[Decision, ...] = ()
    drawn_against: tuple[Bet, ...] = ()  # the bets that meet the dealer's third card
    phase: Phase = Phase.BET
    place: int = 0  # whose turn it is: 0 for the dealer, 1 for the first bettor
    column: int = 0  # of the hand that a player decides on
    facing: tuple[Bet, ...] = ()  # the bets that the dealer decides against

    @classmethod
    def dealt(
        cls, rules: Rules, players: int, deck: Sequence[int], chips: Sequence[int] | None = None
    ) -> "State":
        """The first turn of a round, from a deck given top first."""
        undealt = list(deck)
        burnt = tuple(undealt.pop(0) for _ in range(burn_count(rules, players)))
        field = rules.table.field or tuple(undealt.pop(0) for _ in range(rules.table.columns))
        dealer_first = undealt.pop(rules.deck.draw_index)
        state = cls(rules, players, chips, tuple(undealt), burnt, field, (dealer_first,), {})
        return state._next_bettor()

    @cached_property
    def bets(self) -> tuple[Bet, ...]:
        return tuple(within_limit(self.rules, self.wanted))

    @property
    def allowed(self) -> Allowed:
        if self.phase is not Phase.BET:
            return Allowed() if self.phase is Phase.OVER else Allowed(decline=True, draw=True)
        table, (least, most) = self.rules.table, stake_bounds(self.rules)
        closed = () if table.shared_columns else self.bet_view.taken
        columns = tuple(each for each in self._columns if each not in closed)
        return Allowed(not (table.min_stake and columns), False, columns, range(least, most + 1))

    @property
    def views(self) -> list[BetView] | list[PlayerView] | list[DealerView]:
        """What his policy is handed: one view, or for the dealer one of each bet that he faces."""
        if self.phase is Phase.BET:
            return [self.bet_view]
        if self.phase is Phase.PLAYER_DRAW:
            return [self.player_view]
        return [self.dealer_view(bet) for bet in self.facing]

    def step(self, action: Action) -> "State":
        if not self.allowed.permits(action):
            raise ValueError(f"the rules do not allow {action!r} here, only {self.allowed}")
        if self.phase is Phase.PLAYER_DRAW:
            return self._player_draws(bool(action))
        if self.phase is Phase.DEALER_DRAW:
            return self._dealer_draws(bool(action))
        seat, stakes = self.place - 1, action if isinstance(action, Mapping) else {}
        chips = None if self.chips is None else self.chips[seat]
        bets = within_chips(seat, dict(sorted(stakes.items())), chips)
        return replace(self, wanted=(*self.wanted, *bets))._next_bettor()

    def _next_bettor(self) -> "State":
        for seat in range(self.place, self.players):
            if self.chips is None or self.chips[seat] > 0:
                return replace(self, place=seat + 1)
        columns = [each for each in self._columns if gets_second_card(self.rules, self.bets, each)]
        second_cards = dict(zip(columns, self._top(len(columns)), strict=True))
        state = replace(self, second_cards=second_cards, undealt=self.undealt[len(columns) :])
        return state._next_hand()

    def _next_hand(self) -> "State":
        turns = [
            (seat, column)
            for column in self.second_cards
            for seat in deciding_seats(self.rules, self.bets, column)
        ]
        if len(self.decisions) == len(turns):
            return self._dealers_turn()
        seat, column = turns[len(self.decisions)]
        state = replace(self, phase=Phase.PLAYER_DRAW, place=seat + 1, column=column)
        forced = forced_draw(self.rules, "player", state.pair)
        return state if forced is None else state._player_draws(forced)

    def _player_draws(self, draws: bool) -> "State":
        made = Decision(self.place - 1, self.column, self.pair + self._top(draws))
        state = replace(self, decisions=(*self.decisions, made), undealt=self.undealt[draws:])
        return state._next_hand()

    def _dealers_turn(self) -> "State":
        rules, undealt = self.rules, list(self.undealt)
        second = undealt.pop(rules.deck.draw_index if rules.dealer.second_card == "position" else 0)
        state = replace(self, dealer_cards=(*self.dealer_cards, second), undealt=tuple(undealt))
        state = replace(state, phase=Phase.DEALER_DRAW, place=0, column=0, facing=self.bets)
        forced = forced_draw(rules, "dealer", state.dealer_cards)
        if forced is not None or not self.bets:
            return replace(state, drawn_against=self.bets * bool(forced))._show_down(bool(forced))
        return (
            replace(state, facing=self.bets[:1]) if rules.dealer.showdown == "per-hand" else state
        )

    def _dealer_draws(self, draws: bool) -> "State":
        """Per hand, he chooses against each bet before he sees the one card that serves for all."""
        later = self.bets[self.bets.index(self.facing[-1]) + 1 :]
        against = self.drawn_against + self.facing * draws
        state = replace(self, drawn_against=against, facing=later[:1])
        return state if later else state._show_down(bool(against))

    def _show_down(self, draws: bool) -> "State":
        cards, undealt = self.dealer_cards + self._top(draws), self.undealt[draws:]
        return replace(self, phase=Phase.OVER, dealer_cards=cards, undealt=undealt, facing=())

    def _top(self, count: int) -> Cards:
        """No slice, which would deal short in silence from a deck that has run out."""
        return tuple(self.undealt[at] for at in range(count))

    @cached_property
    def showdowns(self) -> tuple[Showdown, ...]:
        """None until the round is over."""
        return tuple(map(self._showdown, self.bets if self.phase is Phase.OVER else ()))

    @property
    def nets(self) -> list[int]:
        """By place, in hundredths."""
        nets = [0] * (self.players + 1)
        for each in self.showdowns:
            nets[each.bet.seat + 1] += each.net
            nets[0] -= each.net
        return nets

    def _showdown(self, bet: Bet) -> Showdown:
        rules, met = self.rules, self.dealer_cards[: 3 if bet in self.drawn_against else 2]
        values = {each: hand_value(rules, "player", self.hand_of(each)) for each in self.bets}
        dealers = hand_value(rules, "dealer", met)
        value, dealers = as_counted(rules, values[bet], dealers, values.values())
        net = bet.stake * payoff(rules, value, dealers)
        return Showdown(bet, self.hand_of(bet), value, met, dealers, net)

    def hand_of(self, bet: Bet) -> Cards:
        """The hand that he decided on, or else that of the column's first bettor."""
        hands = {each.seat: each.cards for each in self.decisions if each.column == bet.column}
        return hands.get(bet.seat, hands[min(hands)])

    @property
    def pair(self) -> Cards:
        """The two cards that a player decides on."""
        return self.field[self.column - 1], self.second_cards[self.column]

    @property
    def bet_view(self) -> BetView:
        taken = tuple(sorted({bet.column for bet in self.wanted}))
        return BetView(self.field, self._open_card, taken)

    @property
    def player_view(self) -> PlayerView:
        field_card, second = pair = self.pair
        special = hand_value(self.rules, "player", pair).special
        others = other_field(self.field, self.column)
        return PlayerView(field_card, second, total(pair), self._open_card, others, special)

    def dealer_view(self, bet: Bet) -> DealerView:
        field_card, second, *third = self.hand_of(bet)
        return DealerView(
            dealer_first=self.dealer_cards[0],
            dealer_second=self.dealer_cards[1],
            total=total(self.dealer_cards),
            field_card=field_card,
            player_third=third[0] if third else None,
            other_field=other_field(self.field, bet.column),
            player_second=second if self.rules.player.second_card == "open" else None,
            special=hand_value(self.rules, "dealer", self.dealer_cards).special,
        )

    @property
    def _open_card(self) -> int | None:
        return self.dealer_cards[0] if self.rules.dealer.first_card == "open" else None

    @property
    def _columns(self) -> range:
        return range(1, self.rules.table.columns + 1)
