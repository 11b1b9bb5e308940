"""A table that is stepped from outside: the readable round, round after round.

Some seats are played by their policies, and the others by whoever calls `step`. `play` and the
learning environments stand on it.
"""

from collections.abc import Collection, Iterator, Sequence
from random import Random
from typing import Any

from oichokabu.game.carrying import Stock, after_round, shuffled
from oichokabu.game.match import TURNED_CARDS, Match, MatchRound, TurnedCard, draw_for_dealer
from oichokabu.game.round import CERTAIN, Coins, play_turn
from oichokabu.game.state import Action, Phase, State
from oichokabu.game.table import dealt_cards
from oichokabu.strategy.agents import TableAgents
from oichokabu.strategy.seating import Seating
from oichokabu.strategy.stake_chart import StakeChart


class SteppedTable:
    """`seatings` has one for each seat that can deal. With only one, seat 0 deals all the `rounds`.

    A round is `deal`, then `step` until the `state` is over, and then `settle`.
    """

    state: State

    def __init__(
        self,
        seatings: Sequence[Seating],
        rounds: int,
        outside: Collection[int],
        seed: int,
        charts: Sequence[StakeChart | None] = (),
    ) -> None:
        self._seatings, self._outside, self.rules = seatings, outside, seatings[0].rules
        self.seats, self.rounds, self.played = len(seatings[0].players) + 1, rounds, 0
        # Apart, so that a seed gives the same decks whatever is chosen.
        self._shuffler, self._coins = Random(2 * seed), Random(2 * seed + 1)
        deck = dealt_cards(self.rules)
        self.stock = Stock(tuple(self._shuffler.sample(deck, len(deck))))
        self.dealer, self.draws, self._match = 0, list[dict[int, TurnedCard]](), None
        chips = [self.rules.match.chips * (len(seatings) > 1)] * self.seats
        self._agents = TableAgents(seatings, rounds, chips, charts)
        if len(seatings) > 1:
            self.dealer, self.draws = draw_for_dealer(self.rules, self.seats, self._turned_cards())
            self._match = Match(self.rules, self.seats, self.dealer)

    @property
    def over(self) -> bool:
        return self._match.over if self._match else self.played == self.rounds

    @property
    def seat(self) -> int:
        """Whose turn it is."""
        return (self.dealer + self.state.place) % self.seats

    def place(self, seat: int) -> int:
        return (seat - self.dealer) % self.seats

    def fields(self, seat: int) -> dict[str, Any]:
        """What that seat can see now, by the names of a `TableView`'s fields."""
        return self._agents.fields(self.state, self.place(seat))

    def deal(self) -> None:
        if self._match:
            self._agents.dealer = self.dealer = self._match.dealer
        if not self.stock.discards:
            self._agents.shuffled()
        chips = self._match.chips if self._match else None
        self.state = State.dealt(self.rules, self.seats - 1, self.stock.undealt, chips)
        self._round_coins = Coins(self._coin, self._coin())
        self._play_on()

    def step(self, action: Action) -> None:
        self.state = self.state.step(action)
        self._play_on()

    def settle(self) -> MatchRound | None:
        """The state stays as it ended, until the next deal."""
        self._agents.remember(self.state)
        self.played += 1
        longest = max(each.longest_round for each in self._seatings)
        self.stock = after_round(
            self.rules,
            self.stock,
            self.state,
            longest,
            lambda cards: shuffled(self.rules, cards, self._shuffler),
        )
        return self._match.after(self.state) if self._match else None

    def _play_on(self) -> None:
        """A vacant column is nobody's bet, so a seat's policy plays it even for one outside."""
        seating, state = self._seatings[self.dealer], self.state
        while state.phase is not Phase.OVER:
            vacant = state.column and all(bet.column != state.column for bet in state.bets)
            if self.seat in self._outside and not vacant:
                return
            self.state = state = play_turn(
                state, seating.players, seating.dealer, self._round_coins, self._agents
            )

    def _coin(self, *_: int) -> int:
        return self._coins.randrange(CERTAIN)

    def _turned_cards(self) -> Iterator[TurnedCard]:
        while True:
            yield from self._shuffler.sample(TURNED_CARDS, len(TURNED_CARDS))
