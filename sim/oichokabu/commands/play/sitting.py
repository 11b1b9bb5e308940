"""The match itself: the readable round, stepped by the computer's policies and by his answers."""

from collections.abc import Iterator, Sequence
from random import Random
from typing import NamedTuple

import numpy as np

from oichokabu.commands.play.dialogue import Dialogue
from oichokabu.commands.play.log import Log
from oichokabu.commands.review.tables import decisions
from oichokabu.game.cards import Cards
from oichokabu.game.carrying import Stock, after_round, shuffled
from oichokabu.game.hands import HUNDREDTHS
from oichokabu.game.match import (
    TURNED_CARDS,
    TurnedCard,
    draw_for_dealer,
    play_match,
    players_round,
)
from oichokabu.game.observation import cards_seen
from oichokabu.game.round import CERTAIN, Coins, play_turn
from oichokabu.game.state import Action, Phase, State
from oichokabu.game.table import dealt_cards
from oichokabu.recorded.entries import entry_of
from oichokabu.recorded.record import Record, record_of
from oichokabu.recorded.writing import Cells, round_rows
from oichokabu.solvers.review.prices import Pricer
from oichokabu.solvers.solver import Solver
from oichokabu.strategy.agents import TableAgents
from oichokabu.strategy.seating import Seating
from oichokabu.strategy.space import Wholes
from oichokabu.strategy.stake_chart import StakeChart


class Noted(NamedTuple):
    """A round's rows, and for each bet the number of the policy that it is priced against."""

    rows: list[Cells]
    against: list[int]


class Sitting:
    """`seatings` has one for each seat as the dealer, and `own` is his seat."""

    def __init__(
        self,
        solver: Solver,
        seatings: Sequence[Seating],
        charts: Sequence[StakeChart | None],
        own: int,
        seed: int,
        dialogue: Dialogue,
        hints: bool,
    ) -> None:
        self._seatings, self._own, self._rules = seatings, own, seatings[0].rules
        self.dialogue, self._seed, seats = dialogue, seed, len(seatings)
        # Apart, so that a seed gives the same decks whatever he chooses.
        self._shuffler, self._coins = Random(f"cards {seed}"), Random(f"coins {seed}")
        self._stock = Stock(
            tuple(self._shuffler.sample(deck := dealt_cards(self._rules), len(deck)))
        )
        match = self._rules.match
        self._agents = TableAgents(seatings, match.rounds, [match.chips] * seats, charts)
        self._seen: Cards = ()  # by him, since the last shuffle
        # For each other seat, its dealer's policy against him, and then its player's.
        self._others = players_round(own, seats)
        faced = [seatings[each].dealer.facing(self._place(each) - 1) for each in self._others]
        faced += [each.draw for each in seatings[own].players]
        self.opponents = list(map(solver.charted, faced))
        self._pricer = Pricer(solver.game, self.opponents) if hints else None
        self.rounds: list[Noted] = []
        self.scores, self.finished = [0.0] * seats, False

    def play(self, log: Log | None) -> None:
        self.dialogue.welcome(self._seatings, self._seed)
        dealer, draws = draw_for_dealer(self._rules, len(self._seatings), self._turned_cards())
        self.dialogue.first_dealer(draws)
        for told in play_match(self._rules, len(self._seatings), dealer, self._next_round):
            noted = self._noted(told.played, told.dealer)
            self.rounds.append(noted)
            self.scores = [each / HUNDREDTHS for each in told.scores]
            if log:
                log.add(noted.rows)
            self.dialogue.showdown(told)
            self._gather(told.played, told.dealer)
        self.finished = True
        self.dialogue.ending(told, len(self.rounds))

    def record(self, rounds: Sequence[Noted]) -> tuple[Record, Wholes]:
        """Read as the log would be, so that its review gives the same figures."""
        rows = (row for each in rounds for row in each.rows)
        entries = [
            entry_of(line, row, self._rules.table.columns) for line, row in enumerate(rows, 2)
        ]
        against = [number for each in rounds for number in each.against]
        return record_of(entries, self._rules), np.array(against, np.int64)

    def _next_round(self, dealer: int, chips: list[int] | None) -> State:
        seating, place, agents = self._seatings[dealer], self._place(dealer), self._agents
        agents.dealer = dealer
        state = State.dealt(self._rules, len(seating.players), self._stock.undealt, chips)
        coins = Coins(
            lambda _seat, _column: self._coins.randrange(CERTAIN), self._coins.randrange(CERTAIN)
        )
        self.dialogue.opening(len(self.rounds) + 1, dealer, state, place)
        while state.phase is not Phase.OVER:
            # A vacant column is no bet of his, so the computer plays it for him.
            vacant = state.column and all(bet.column != state.column for bet in state.bets)
            if state.place != place or vacant:
                state = play_turn(state, seating.players, seating.dealer, coins, agents)
                continue
            action = self.dialogue.ask(state, dealer, seating.stake_of(place - 1))
            before, state = state, state.step(action)
            if self._pricer and action != {}:
                self._hint(self._pricer, before, state, dealer)
        agents.remember(state)
        return state

    def _hint(self, pricer: Pricer, before: State, state: State, dealer: int) -> None:
        """A price goes by what he could see, so it is the same however the round ends."""
        while state.phase is not Phase.OVER:
            allowed = state.allowed
            anything: Action = False if allowed.decline else {allowed.columns[0]: allowed.stakes[0]}
            state = state.step(anything)
        record, against = self.record([self._noted(state, dealer)])
        choices = decisions(record, pricer.prices(record, against))
        choices = choices[(choices["kind"] == "column") == (before.phase is Phase.BET)]
        at = before.bets.index(before.facing[0]) if before.facing else 0
        for choice in choices.iloc[at : at + 1].itertuples():
            self.dialogue.hint(choice)

    def _noted(self, played: State, dealer: int) -> Noted:
        place, others = self._place(dealer), len(self._others)
        names = self._seatings[dealer].names
        rows = round_rows(
            len(self.rounds) + 1, played, names, place, self._seen, self.dialogue.lang
        )
        if place:
            return Noted(rows, [self._others.index(dealer)] * len(played.bets))
        return Noted(rows, [others + bet.seat for bet in played.bets])

    def _gather(self, played: State, dealer: int) -> None:
        longest = max(each.longest_round for each in self._seatings)
        self._stock = after_round(
            self._rules,
            self._stock,
            played,
            longest,
            lambda cards: shuffled(self._rules, cards, self._shuffler),
        )
        self._seen += tuple(cards_seen(played, self._place(dealer)))
        if not self._stock.discards:
            self._seen = ()
            self._agents.shuffled()
            self.dialogue.shuffled()

    def _place(self, dealer: int) -> int:
        return (self._own - dealer) % len(self._seatings)

    def _turned_cards(self) -> Iterator[TurnedCard]:
        while True:
            yield from self._shuffler.sample(TURNED_CARDS, len(TURNED_CARDS))
