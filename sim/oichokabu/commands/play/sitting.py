"""The match itself: the readable round, stepped by the computer's policies and by his answers."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from oichokabu.commands.play.dialogue import Dialogue
from oichokabu.commands.play.log import Log
from oichokabu.commands.review.tables import decisions
from oichokabu.game.cards import Cards
from oichokabu.game.hands import HUNDREDTHS
from oichokabu.game.match import (
    players_round,
)
from oichokabu.game.observation import cards_seen
from oichokabu.game.state import Action, Phase, State
from oichokabu.recorded.entries import entry_of
from oichokabu.recorded.record import Record, record_of
from oichokabu.recorded.writing import Cells, round_rows
from oichokabu.solvers.review.prices import Pricer
from oichokabu.solvers.solver import Solver
from oichokabu.strategy.seating import Seating
from oichokabu.strategy.space import Wholes
from oichokabu.strategy.stake_chart import StakeChart
from oichokabu.strategy.stepped_table import SteppedTable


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
        self._table = SteppedTable(seatings, self._rules.match.rounds, [own], seed, charts)
        self._seen: Cards = ()  # by him, since the last shuffle
        # For each other seat, its dealer's policy against him, and then its player's.
        self._others = players_round(own, seats)
        faced = [seatings[each].dealer.facing((own - each) % seats - 1) for each in self._others]
        faced += [each.draw for each in seatings[own].players]
        self.opponents = list(map(solver.charted, faced))
        self._pricer = Pricer(solver.game, self.opponents) if hints else None
        self.rounds: list[Noted] = []
        self.scores, self.finished = [0.0] * seats, False

    def play(self, log: Log | None) -> None:
        self.dialogue.welcome(self._seatings, self._seed)
        table = self._table
        self.dialogue.first_dealer(table.draws)
        while not table.over:
            self._play_round()
            told, noted = table.settle(), self._noted(table.state)
            assert told is not None
            self.rounds.append(noted)
            self.scores = [each / HUNDREDTHS for each in told.scores]
            if log:
                log.add(noted.rows)
            self.dialogue.showdown(told)
            self._seen += tuple(cards_seen(table.state, table.place(self._own)))
            if not table.stock.discards:
                self._seen = ()
                self.dialogue.shuffled()
            if table.over:
                self.dialogue.ending(told, len(self.rounds))
        self.finished = True

    def record(self, rounds: Sequence[Noted]) -> tuple[Record, Wholes]:
        """Read as the log would be, so that its review gives the same figures."""
        rows = (row for each in rounds for row in each.rows)
        entries = [
            entry_of(line, row, self._rules.table.columns) for line, row in enumerate(rows, 2)
        ]
        against = [number for each in rounds for number in each.against]
        return record_of(entries, self._rules), np.array(against, np.int64)

    def _play_round(self) -> None:
        table = self._table
        table.deal()
        dealer, place = table.dealer, table.place(self._own)
        self.dialogue.opening(len(self.rounds) + 1, dealer, table.state, place)
        while (state := table.state).phase is not Phase.OVER:
            action = self.dialogue.ask(state, dealer, self._seatings[dealer].stake_of(place - 1))
            if self._pricer and action != {}:
                self._hint(self._pricer, state, state.step(action))
            table.step(action)

    def _hint(self, pricer: Pricer, before: State, state: State) -> None:
        """A price goes by what he could see, so it is the same however the round ends."""
        while state.phase is not Phase.OVER:
            allowed = state.allowed
            anything: Action = False if allowed.decline else {allowed.columns[0]: allowed.stakes[0]}
            state = state.step(anything)
        record, against = self.record([self._noted(state)])
        choices = decisions(record, pricer.prices(record, against))
        choices = choices[(choices["kind"] == "column") == (before.phase is Phase.BET)]
        at = before.bets.index(before.facing[0]) if before.facing else 0
        for choice in choices.iloc[at : at + 1].itertuples():
            self.dialogue.hint(choice)

    def _noted(self, played: State) -> Noted:
        dealer, place, others = self._table.dealer, self._table.place(self._own), len(self._others)
        names = self._seatings[dealer].names
        rows = round_rows(
            len(self.rounds) + 1, played, names, place, self._seen, self.dialogue.lang
        )
        if place:
            return Noted(rows, [self._others.index(dealer)] * len(played.bets))
        return Noted(rows, [others + bet.seat for bet in played.bets])
