"""One episode on the stepped round, in the environments' observations and actions."""

from collections.abc import Collection
from typing import Any

import numpy as np

from oichokabu.environments.setup import Setup
from oichokabu.game.hands import HUNDREDTHS
from oichokabu.game.state import Phase
from oichokabu.strategy.actions import DRAW, Reader, facing
from oichokabu.strategy.stepped_table import SteppedTable


class Episode:
    """It waits at the next choice of an `outside` seat. `owed` has rewards not yet taken."""

    def __init__(self, setup: Setup, outside: Collection[int], seed: int) -> None:
        self._setup = setup
        self.table = SteppedTable(setup.seatings, setup.rounds, outside, seed)
        self.owed = [0.0] * self.table.seats
        self._by_column: dict[int, bool] = {}
        self.table.deal()
        self._play_on()

    @property
    def dealers_third(self) -> int:
        """0 until the last showdown. No observation has a field for it."""
        return sum(self.table.state.dealer_cards[2:])

    def observation(self, seat: int) -> dict[str, Any]:
        fields = self.table.fields(seat)
        if self.table.over:
            fields |= {"total": 0, "special": 0}

        def read(name: str) -> Any:
            return [fields[name]]

        reader: Reader = read
        if self._waits_for(seat) and (column := self._column_faced()):
            reader = facing(read, lambda: np.array([column]))
        batch = self._setup.observations(reader, self._mask(seat))
        return {name: each[0] for name, each in batch.items()}

    def act(self, action: Any) -> None:
        """For the seat whose turn it is."""
        actions, table = self._setup.actions, self.table
        allowed = actions.allowed(action, self._mask(table.seat))
        if table.over:
            return
        if table.state.phase is Phase.BET:
            column, stake = (int(each.item()) for each in actions.bets(allowed))
            table.step({column: stake} if column else {})
        elif faced := self._column_faced():
            self._by_column[faced] = bool(allowed.item() == DRAW)
            while table.state.facing and not self._column_faced():  # he has answered them all
                table.step(self._by_column[table.state.facing[0].column])
        else:
            table.step(bool(allowed.item() == DRAW))
        self._play_on()

    def _play_on(self) -> None:
        table = self.table
        while table.state.phase is Phase.OVER:
            for seat in range(table.seats):
                self.owed[seat] += table.state.nets[table.place(seat)] / HUNDREDTHS
            table.settle()
            self._by_column.clear()
            if table.over:
                return
            table.deal()

    def _waits_for(self, seat: int) -> bool:
        return not self.table.over and self.table.seat == seat

    def _column_faced(self) -> int:
        """A dealer who settles each hand apart takes the columns from the left. Otherwise 0."""
        state = self.table.state
        apart = state.facing and state.rules.dealer.showdown == "per-hand"
        return (
            min({bet.column for bet in state.bets} - {*self._by_column}, default=0) if apart else 0
        )

    def _mask(self, seat: int) -> Any:
        state, actions = self.table.state, self._setup.actions
        if self._waits_for(seat) and state.phase is Phase.BET:
            columns = range(1, len(state.field) + 1)
            return actions.of_bet(~np.isin([columns], state.allowed.columns))
        return actions.of_draw(np.array([True]), np.array([self._waits_for(seat)]))
