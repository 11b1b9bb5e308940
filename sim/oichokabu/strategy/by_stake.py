"""A draw policy that has a lookup table for each size of stake."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from oichokabu.game.round import TIE
from oichokabu.strategy.bet_space import BetSpace
from oichokabu.strategy.outcomes import RANKS
from oichokabu.strategy.space import Floats, Space, Wholes
from oichokabu.strategy.table_view import TableView


class StakeTables(NamedTuple):
    """What drawing gains, as [size of stake, ...view]. Each later size starts at one of `steps`."""

    steps: Wholes
    gains: Floats


@dataclass(frozen=True)
class ByStake:
    """A function of a `TableView`. A dealer has `tables` for each seat, and a player one."""

    tables: Sequence[StakeTables]
    beside: Any  # `BetSpace.other_field`
    is_dealer: bool
    per_hand: bool

    @classmethod
    def of(cls, space: Space, tables: Sequence[StakeTables]) -> "ByStake":
        per_hand = space.rules.dealer.showdown == "per-hand"
        return cls(tables, BetSpace(space.rules).other_field, space.side == "dealer", per_hand)

    def __call__(self, t: TableView) -> Any:
        t.special  # noqa: B018 (the tables decide on special hands too)
        field = (t.field - 1) @ RANKS ** np.arange(len(self.beside))[::-1] % self.beside.shape[1]
        if not self.is_dealer:
            stake = t.stakes[np.arange(len(t)), t.place - 1, t.column - 1]
            view = t.dealer_first - 1, t.field_card - 1, t.player_second - 1
            return _gain(self.tables[0], stake, self.beside[t.column - 1, field], *view) > TIE
        gains = np.zeros(t.stakes.shape)
        for seat, tables in enumerate(self.tables):
            rows, columns = at = np.nonzero(t.stakes[:, seat])
            stake, third = t.stakes[rows, seat, columns], t.thirds[rows, seat, columns]
            view = t.seconds[at] - 1, t.field[at] - 1, third
            own = t.dealer_first[rows] - 1, t.dealer_second[rows] - 1
            gain = _gain(tables, stake, self.beside[columns, field[rows]], *view, *own)
            gains[rows, seat, columns] = stake * gain
        return (gains if self.per_hand else gains.sum(axis=(1, 2))) > TIE


def _gain(tables: StakeTables, stake: Wholes, *view: Any) -> Floats:
    """An axis of length 1 is one that the table does not look at."""
    cells = (at % size for at, size in zip(view, tables.gains.shape[1:], strict=True))
    return np.asarray(tables.gains[(np.searchsorted(tables.steps, stake, "right"), *cells)])
