"""One table's history, written to be read: what its seats remember, and stake by.

It asks vectorized functions and counters for the readable round, as `asking` and `counting` in
`engine.kernel` do for the compiled one.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np

from oichokabu.game.cards import CARD_VALUES
from oichokabu.game.hands import HUNDREDTHS, hand_value, is_kept, special_number
from oichokabu.game.observation import cards_seen, observation
from oichokabu.game.round import Agents
from oichokabu.game.rules import MAX_POINTS
from oichokabu.game.state import State
from oichokabu.game.table import Bet, Wishes, wanted_stakes
from oichokabu.game.views import PREVIOUS_KEYS
from oichokabu.strategy.draw_policy import counted_worth
from oichokabu.strategy.seating import SeatedPlayer, Seating
from oichokabu.strategy.stake_chart import StakeChart
from oichokabu.strategy.staking import FLAT, Progression, progression_of
from oichokabu.strategy.table_view import TableView
from oichokabu.strategy.vectorized import Vectorized, table_view


class TableAgents(Agents):
    """`seatings` has one for each seat that can deal. If there is only one, seat 0 always does.

    Its user says who the `dealer` is, and when the deck is `shuffled`.
    """

    def __init__(
        self,
        seatings: Sequence[Seating],
        rounds: int,
        points: Sequence[int] = (),
        charts: Sequence[StakeChart | None] = (),
    ) -> None:
        self._charts, self._charted = dict(enumerate(charts)), 1.0
        self._seatings, self._rounds, self.rules = seatings, rounds, seatings[0].rules
        self.dealer, self._played, seats = 0, 0, len(seatings[0].players) + 1
        self._money = [each * HUNDREDTHS for each in points or [0] * seats]
        self._doubled, self._previous = [1] * seats, (-1, -1, -1)
        self._seen = [Counter[int]() for _ in range(seats)]
        self._remembered: State | None = None
        self._memory = np.zeros((seats, 1, memory_needed(seatings)))

    def shuffled(self) -> None:
        for seen in self._seen:
            seen.clear()

    def wishes(self, state: State, tabled: Wishes) -> Wishes:
        wishes, player = self._wishes(state, tabled), self._player(state.place)
        view = state.bet_view
        chart, self._charted = self._charts.get(self._seat(state.place)), 1.0
        if chart is None or not (placed := wanted_stakes(self.rules, player, view, wishes, 1)):
            return wishes
        column, own = next(iter(placed.items()))
        money = [self._money[self._seat(place)] for place in range(len(self._money))]
        left = self._rounds - self._played
        stake = chart.stake(left, state.place, money, player.worth_of(view, column))
        self._charted = stake / own
        return wishes if stake or self.rules.table.min_stake else {}

    def _wishes(self, state: State, tabled: Wishes) -> Wishes:
        bet, columns = self._player(state.place).bet, state.allowed.columns
        if bet.count and columns:
            return bet.count.wishes(state.bet_view, self._seen_at(state), columns)
        if not (bet.function and columns):
            return tabled
        with self._view(state, bet.function) as whole:
            stakes = bet.function.stakes(whole, len(state.field))[0].tolist()
        return {column: stake for column, stake in enumerate(stakes, 1) if stake}

    def multiple(self, place: int) -> float:
        staking, seat = progression_of(self._player(place).staking), self._seat(place)
        if staking.fraction:
            return self._money[seat] * multiple_per_money(self._seatings, seat)
        return self._doubled[seat] if staking.doubles else self._charted

    def players_chance(self, state: State, tabled: float) -> float:
        policy = self._player(state.place).draw
        if policy.weights is not None:
            return counted_worth(policy, state.player_view, self._seen_at(state)) > 0
        if (function := policy.function) is None:
            return tabled
        with self._view(state, function) as whole:
            kept = is_kept(self.rules, "player", state.pair)
            return float(function.chances(whole, np.array([kept]))[0])

    def dealers_chances(self, state: State, tabled: dict[Bet, float]) -> dict[Bet, float]:
        policy = self._seatings[self.dealer].dealer
        per_hand = self.rules.dealer.showdown == "per-hand"
        if policy.weights is not None:
            seen = self._seen_at(state)
            gains = {
                bet: bet.stake
                * counted_worth(policy.facing(bet.seat), state.dealer_view(bet), seen)
                for bet in tabled
            }
            return {
                bet: (own if per_hand else sum(gains.values())) > 0 for bet, own in gains.items()
            }
        if (function := policy.function) is None:
            return tabled
        with self._view(state, function) as whole:
            kept = np.array([is_kept(self.rules, "dealer", state.dealer_cards)])
            chances = function.chances(whole, kept, whole.stakes > 0 if per_hand else None)[0]
        return {
            bet: float(chances[bet.seat, bet.column - 1] if chances.ndim else chances)
            for bet in tabled
        }

    def remember(self, state: State) -> None:
        for place, net in enumerate(nets := state.nets):
            seat = self._seat(place)
            self._money[seat] += net
            self._seen[seat].update(cards_seen(state, place))
            if place and net:
                self._doubled[seat] = 1 if net > 0 else min(2 * self._doubled[seat], MAX_POINTS)
        hand = hand_value(self.rules, "dealer", state.dealer_cards)
        result = TableView.WON if nets[0] > 0 else TableView.LOST if nets[0] else TableView.EVEN
        self._previous = result, special_number(self.rules, hand.special), hand.total
        self._played, self._remembered = self._played + 1, state

    def _seat(self, place: int) -> int:
        return (self.dealer + place) % len(self._money)

    def _player(self, place: int) -> SeatedPlayer:
        return self._seatings[self.dealer].players[place - 1]

    def fields(self, state: State, place: int) -> dict[str, Any]:
        """Those of a `TableView` but for its memory, for the one at this place."""
        seen = self._seen_at(state, place)
        scores = [self._money[self._seat(at)] / HUNDREDTHS for at in range(len(self._money))]
        return observation(state, place) | {
            "seen": [seen[card] for card in CARD_VALUES],
            "round": self._played,
            "rounds_left": self._rounds - self._played,
            "score": scores[place],
            "scores": scores,
            **dict(zip(PREVIOUS_KEYS, self._previous, strict=True)),
        }

    def _seen_at(self, state: State, place: int | None = None) -> Counter[int]:
        """By default, by the one whose turn it is."""
        place = state.place if place is None else place
        now = [] if state is self._remembered else cards_seen(state, place)
        return self._seen[self._seat(place)] + Counter([*now, *self.rules.table.field])

    @contextmanager
    def _view(self, state: State, function: Vectorized) -> Iterator[TableView]:
        memory = self._memory[self._seat(state.place), :, : function.memory or 0]
        fields = self.fields(state, state.place) | {"memory": memory[0]}
        with table_view(1, lambda name: [fields[name]]) as view:
            yield view
            memory[:] = view.memory


def memory_needed(seatings: Sequence[Seating]) -> int:
    return max((each.memory or 0 for seating in seatings for each in seating.functions), default=0)


def staking_of(seatings: Sequence[Seating], seat: int) -> Progression:
    seating, at = _as_player(seatings, seat)
    return progression_of(seating.players[at].staking if at >= 0 else FLAT)


def multiple_per_money(seatings: Sequence[Seating], seat: int) -> float:
    """Of a seat that stakes a fraction of its chips: the multiple that each hundredth gives it."""
    seating, at = _as_player(seatings, seat)
    fraction = staking_of(seatings, seat).fraction
    return fraction and fraction / (max(seating.usual_stakes(at), 1) * HUNDREDTHS)


def _as_player(seatings: Sequence[Seating], seat: int) -> tuple[Seating, int]:
    """In a match he bets first when the seat before him deals."""
    return (seatings[seat - 1], 0) if len(seatings) > 1 else (seatings[0], seat - 1)
