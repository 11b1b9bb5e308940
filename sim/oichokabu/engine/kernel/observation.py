"""A `TableView`'s fields, from the kernel's rows: `game.observation`, for many lanes at once."""

from collections.abc import Sequence
from functools import cached_property
from math import prod
from typing import Any

import numpy as np

from oichokabu.engine.kernel.asked_lanes import taken_from
from oichokabu.engine.kernel.hook import BET, DEALER, HAND, ROUND_OVER, VACANT_HAND
from oichokabu.engine.kernel.plan import Plan
from oichokabu.engine.kernel.rows import STOOD, Rows
from oichokabu.engine.kernel.seen_by_place import SeenCards
from oichokabu.engine.kernel.slots import NO_COLUMN
from oichokabu.engine.lanes import I64, LANES, U32, Flags
from oichokabu.game.observation import NO_LIMIT
from oichokabu.game.table import vacant_way
from oichokabu.strategy.outcomes import RANKS
from oichokabu.strategy.seating import Seating
from oichokabu.strategy.space import PAIR_TOTALS


class Observation:
    """What one `place` in each of these lanes sees at a step of the round.

    `at` is the hook's step, with the column and slot that are about to get a third card or a bet.
    To look back at each lane's own hand, give a column for each, or -1, and the `thirds_dealt`.
    """

    def __init__(
        self,
        seating: Seating,
        plan: Plan,
        rows: Rows,
        lanes: I64,
        place: Any,
        at: Sequence[Any],
        thirds_dealt: Any = None,
    ) -> None:
        (step, column, slot), rules, self._players = at, seating.rules, len(seating.players)
        self._rules, self._slots, self._positions = rules, plan.slots, plan.positions
        self._given, self._played, self._scratch = rows
        self._lanes, self._step, self._column, self._slot = lanes, step, column, slot
        self._has_hand = step in (HAND, VACANT_HAND)
        self._seating, self.place, self._thirds_dealt = seating, place, thirds_dealt
        self._held = self._has_hand and column >= 0

    @cached_property
    def field(self) -> Any:
        return self._cards(self._positions.field).T

    @cached_property
    def seconds(self) -> Any:
        if self._step == BET:
            return np.zeros_like(self.field)
        backed, shown = (
            self._backed,
            self._step == ROUND_OVER or self._rules.player.second_card == "open",
        )
        vacant_shown = vacant_way(self._rules) != "hidden"
        own = (self._on_column & (self._seats + 1 == self.place)[:, None]).any(axis=0).T
        return self.dealt_seconds * (own | (backed & shown) | (~backed & vacant_shown))

    @cached_property
    def dealt_seconds(self) -> Any:
        """Face up or down."""
        cards = self._cards(self._positions.second).T
        if not self._positions.packed:
            return cards
        return np.take_along_axis(cards, self._backed.cumsum(axis=1) - 1, axis=1) * self._backed

    @property
    def stakes(self) -> Any:
        return self._by_player(self._stakes)

    @property
    def thirds(self) -> Any:
        if self._step == BET:
            return self._by_player(0 * self._stakes)
        at, columns = taken_from(self._scratch.third_at, self._lanes), self._bet_columns
        earlier = np.arange(len(at))[:, None] < self._slot
        dealt = (columns < self._column) | ((columns == self._column) & earlier)
        third = self._positions.third.astype(np.intp).take(at, mode="clip")
        cards = self._given.cards.take(third * LANES + self._lanes) + 1
        return self._by_player(cards * (dealt & (at != STOOD)))

    @property
    def dealer_first(self) -> Any:
        shown = self._step in (DEALER, ROUND_OVER) or self._rules.dealer.first_card == "open"
        return self._cards(self._positions.dealer_first) if shown else 0

    @property
    def dealer_second(self) -> Any:
        return self.pair % RANKS + 1 if self._step in (DEALER, ROUND_OVER) else 0

    @property
    def column(self) -> Any:
        return (self._column + 1) * self._has_hand

    @property
    def field_card(self) -> Any:
        return (self.pair // RANKS + 1) * self._held if self._has_hand else 0

    @property
    def player_second(self) -> Any:
        return (self.pair % RANKS + 1) * self._held if self._has_hand else 0

    @property
    def total(self) -> Any:
        return self._of_pair(PAIR_TOTALS)

    @property
    def special(self) -> Any:
        space = (self._seating.players[0].draw if self._has_hand else self._seating.dealer).space
        return self._of_pair(space.special_numbers)

    @property
    def limit_left(self) -> Any:
        limit = self._rules.table.limit
        return limit - self._stakes.sum(axis=0) if limit else NO_LIMIT

    @cached_property
    def pair(self) -> Any:
        """The number of the two cards to decide on."""
        if self._step == VACANT_HAND:
            at = self._column
            first, second = self._cards([self._positions.field[at], self._positions.second[at]]) - 1
            return RANKS * first + second
        row = self._played.pair[self._slot] if self._has_hand else self._played.dealer_pair
        return taken_from(row, self._lanes).astype(np.intp)  # as numpy wants an index

    def cards_seen(self, cards: SeenCards) -> U32:
        """This round's, in every lane."""
        return cards.in_round(self.place, self._step, self._thirds_dealt)

    @cached_property
    def taken(self) -> Any:
        """A bit for each column that has a bet."""
        return np.bitwise_or.reduce(np.uint8(1) << self._bet_columns, axis=0)  # NO_COLUMN gives 0

    def _of_pair(self, grid: Any) -> Any:
        if self._step == BET:
            return 0
        values = grid.take(self.pair)
        return values * self._held if self._has_hand and self._held is not True else values

    def _cards(self, positions: Any) -> Any:
        return taken_from(self._given.cards[positions], self._lanes) + 1

    @cached_property
    def _made(self) -> slice:
        """The slots whose bets have been made."""
        return slice(self._slot if self._step == BET else None)

    @cached_property
    def _bet_columns(self) -> Any:
        return taken_from(self._given.column[self._made], self._lanes)

    @cached_property
    def _seats(self) -> Any:
        return self._slots.seat[self._made].take(self._given.dealer.take(self._lanes), axis=1)

    @cached_property
    def _on_column(self) -> Flags:
        """As [slot, column, row], since numpy is slow along a short last axis."""
        columns = np.arange(self._rules.table.columns, dtype=np.uint8)
        return np.asarray(self._bet_columns[:, None] == columns[:, None])

    @cached_property
    def _backed(self) -> Flags:
        return np.asarray(self._on_column.any(axis=0).T)

    @cached_property
    def _stakes(self) -> Any:
        """By slot. The kernel holds them to the limit only when all are made."""
        stakes = taken_from(self._given.stake[self._made], self._lanes).astype(np.int64)
        if self._step == BET and (limit := self._rules.table.limit):
            return np.diff(np.minimum(stakes.cumsum(axis=0), limit), axis=0, prepend=0)
        return stakes

    def _by_player(self, by_slot: Any) -> Any:
        shape = len(self._lanes), self._players, self._rules.table.columns
        table = np.zeros(prod(shape) + 1, np.int64)
        table[self._cells] = by_slot
        return table[:-1].reshape(shape)

    @cached_property
    def _cells(self) -> Any:
        """Each slot's in a flat table by [row, player, column]. With no bet it gets a spare one."""
        rows, columns = np.arange(len(self._lanes)), self._bet_columns
        cells = (rows * self._players + self._seats) * self._rules.table.columns + columns
        return np.where(columns == NO_COLUMN, -1, cells)
