"""The two kinds of bet rule: a lookup table, or one that is live."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple

import numpy as np
from numpy.typing import NDArray

from oichokabu.game.table import OWN_STAKE, Wishes
from oichokabu.game.views import BetView
from oichokabu.strategy.bet_space import BetSpace
from oichokabu.strategy.counts import Weights, worth
from oichokabu.strategy.vectorized import Vectorized

NO_BET = 0
# Added to a column that is his best, but on which he would rather not bet.
RELUCTANT = 8
# The `bet_weights` of a bet on any column, without looking.
BLIND = np.ones((1, 1, 1))


class Slot(NamedTuple):
    """A place for one bet, as [columns taken, view], with length 1 along either that it ignores."""

    columns: NDArray[np.uint8]  # or NO_BET
    stakes: NDArray[np.int32]

    @classmethod
    def always(cls, column: int, stake: int = OWN_STAKE) -> "Slot":
        return cls(np.full((1, 1), column, np.uint8), np.full((1, 1), stake, np.int32))

    @property
    def has_one_stake(self) -> bool:
        return self.stakes.size == 1 and bool(self.stakes.item())


def slots_of(stakes: NDArray[Any]) -> list[Slot]:
    """From stakes as [..., column]: each bet in turn from the left. There is always one slot."""
    backed, slots = stakes != 0, list[Slot]()
    while not slots or backed.any():
        first = backed.argmax(axis=-1)[..., None]
        columns = (first[..., 0] + 1) * backed.any(axis=-1)
        found = np.take_along_axis(stakes, first, -1)[..., 0] * (columns != NO_BET)
        slots.append(Slot(columns.astype(np.uint8), found.astype(np.int32)))
        np.put_along_axis(backed, first, False, -1)
    return slots


@dataclass(frozen=True, eq=False)
class BetTable:
    """A slot for each bet that he can make in a round. The first holds the leftmost.

    `label` is only for printing. `solved` is the name that the solver made it for, if it did. One
    without a `space` looks at nothing, and so is a blind bet.
    """

    is_live: ClassVar[bool] = False
    function: ClassVar[None] = None
    count: ClassVar[None] = None

    label: str
    slots: list[Slot]
    space: BetSpace | None = None
    solved: str = ""

    @classmethod
    def blind(cls, columns: Iterable[int], label: str = "") -> "BetTable":
        return cls(label, list(map(Slot.always, columns)))

    @classmethod
    def picking(cls, label: str, space: BetSpace, picks: NDArray[np.uint8]) -> "BetTable":
        """From one column or `NO_BET` for each [columns taken, view].

        A rule that always picks the same column is a blind bet, and must be reported as one.
        """
        possible = picks[:, space.possible]
        if NO_BET < possible.min() == possible.max() < RELUCTANT:
            return cls.blind([int(possible.min())], label)
        picks = picks[:1] if (possible == possible[0]).all() else picks
        slot = Slot.always(NO_BET)._replace(columns=picks)
        if (reluctant := picks > RELUCTANT).any():
            slot = Slot(picks % RELUCTANT, np.where(reluctant, np.int32(0), np.int32(OWN_STAKE)))
        return cls(label, [slot], space)

    @property
    def picks(self) -> NDArray[np.uint8]:
        """As `picking` takes them."""
        columns, stakes = self.slots[0]
        return np.asarray(columns + RELUCTANT * ((stakes == 0) & (columns != NO_BET)), np.uint8)

    @property
    def blind_columns(self) -> tuple[int, ...]:
        return () if self.space else tuple(each.columns.item() for each in self.slots)

    @property
    def sets_stakes(self) -> bool:
        return any(each.stakes.max() > 0 for each in self.slots)

    @property
    def uses_seats_stake(self) -> bool:
        return not self.sets_stakes or any((each.stakes == OWN_STAKE).any() for each in self.slots)

    def __call__(self, view: BetView) -> Wishes:
        taken, cards = self.space.numbers(view) if self.space else (0, 0)
        found = (
            [int(each[taken % len(each), cards % each.shape[1]]) for each in slot]
            for slot in self.slots
        )
        return {column: stake for column, stake in found if column != NO_BET}


class Count(NamedTuple):
    """It backs the open column that is worth most by the cards seen, the leftmost of equals."""

    weights: Weights  # [dealer's open card, field card, ...]
    stakes: NDArray[np.int32]  # [whether it is worth more than 0, field card]

    def wishes(self, view: BetView, seen: Counter[int], columns: Iterable[int]) -> Wishes:
        by_card = self.weights[(view.dealer_first or 1) - 1]
        worths = {each: worth(by_card[view.field[each - 1] - 1], seen) for each in columns}
        best = max(worths, key=worths.__getitem__)
        return {best: int(self.stakes[int(worths[best] > 0), view.field[best - 1] - 1])}


@dataclass(frozen=True, eq=False)
class LiveBet:
    """A `function` or a `count`, which bets as the rounds are played. `slots` only hold room."""

    is_live: ClassVar[bool] = True
    space: ClassVar[None] = None
    blind_columns: ClassVar[tuple[int, ...]] = ()

    label: str
    slots: list[Slot]
    function: Vectorized | None = None
    count: Count | None = None
    solved: str = ""
    why_live: str = ""  # what keeps its function from being a table

    @classmethod
    def counting(cls, label: str, count: Count, solved: str = "") -> "LiveBet":
        return cls(label, [Slot.always(1, count.stakes.max())], count=count, solved=solved)

    @property
    def sets_stakes(self) -> bool:
        return self.function is not None

    @property
    def uses_seats_stake(self) -> bool:
        return not self.sets_stakes

    def __call__(self, view: BetView) -> Wishes:
        """`TableAgents` overrules the answer."""
        return {}


BetRule = BetTable | LiveBet
