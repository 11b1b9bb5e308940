"""A vectorized function that fits a lookup table, asked once about every view.

It is handed views as a round would make them. It stays live if it reads a field that they lack, or
if two views that a table cannot tell apart get different answers.
"""

from collections.abc import Callable, Iterator
from math import prod
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from oichokabu.game.observation import NO_LIMIT
from oichokabu.inputs.errors import InputError
from oichokabu.inputs.messages import say
from oichokabu.strategy.bet_space import BetSpace
from oichokabu.strategy.space import PAIR_TOTALS, Chances, Space, Wholes
from oichokabu.strategy.vectorized import Vectorized, table_view

# Past this many views, asking about them all would take longer than most runs do.
MOST_VIEWS = 30_000_000
_VIEWS_AT_ONCE, _VIEWS_ASKED_TWICE = 1 << 18, 20_000
_RANKS = 10


class Bettors(NamedTuple):
    """How many seats bet in a round, and whether they make one bet at most between them."""

    seats: int = 1
    lone_bet: bool = False


ONE_BETTOR = Bettors()


class StaysLive(BaseException):
    """Its message says why. It is no `Exception`, so that a user's own `except` lets it by."""


class _Widen(BaseException):
    """The function read a field that varies along these axes, which were being held still."""


def tabled_stakes(function: Vectorized, space: BetSpace, bettors: Bettors) -> Wholes:
    """As [view, column]."""
    _check_no_memory(function)
    by_seat = np.zeros((bettors.seats, space.columns))
    same: dict[str, Any] = {"seconds": by_seat[0], "thirds": by_seat}
    same |= dict.fromkeys(("dealer_second", "column", "field_card", "player_second"), 0)
    same |= {"total": 0, "special": 0, "dealer_first": 0}
    if bettors.seats == 1:
        same |= {"place": 1, "stakes": by_seat, "limit_left": space.rules.table.limit or NO_LIMIT}

    def ask(views: Wholes) -> Any:
        def read(name: str) -> Any:
            if name == "field":
                return space.field[:, views].T
            if name == "dealer_first" and space.rules.dealer.first_card == "open":
                return space.cards[0, views]
            if name not in same:
                raise StaysLive(say("it reads {name}", name=name))
            return np.broadcast_to(same[name], (len(views), *np.shape(same[name])))

        with table_view(len(views), read) as view:
            return function.stakes(view, space.columns)

    stakes = np.zeros((space.cards.shape[1], space.columns), np.int64)
    stakes[space.possible] = ask(space.possible)
    again = space.possible[some_of(len(space.possible))]
    check_same(stakes[again], ask(again))
    return stakes


def tabled_chances(function: Vectorized, space: Space, bettors: Bettors) -> Chances:
    """With NaN where the choice is not the side's. Only the axes that it reads are varied."""
    _check_no_memory(function)
    varied = set[str]()
    while True:
        try:
            return _DrawViews(space, bettors, varied).answered(function)
        except _Widen as wider:
            varied.update(wider.args)
        except InputError as error:
            if space.side == "dealer" and space.rules.dealer.showdown == "per-hand":
                raise StaysLive(error) from None  # it may answer for each bet, as no view asks
            raise


class _DrawViews:
    """The side's own two cards and any open card, crossed with the `varied` axes."""

    def __init__(self, space: Space, bettors: Bettors, varied: set[str]) -> None:
        self._space, self._bettors, self._table = space, bettors, space.rules.table
        self._is_dealer = space.side == "dealer"
        further = {"column": self._table.columns, "place": bettors.seats, "player_third": 11}
        further |= {"field_card": _RANKS, "other_field": _RANKS ** (self._table.columns - 1)}
        further["other_field"] = 1 if self._table.field else further["other_field"]
        own = ("dealer_second",) if self._is_dealer else ("field_card", "player_second")
        self._sizes = {name: further[name] for name in sorted(varied)}
        self._sizes |= {name: len(space.axes[name]) for name in ("dealer_first", *own)}
        self._free = np.asarray(space.free.any(space.axes_but(*self._sizes), keepdims=True))

    def answered(self, function: Vectorized) -> Chances:
        if (count := prod(self._sizes.values())) > MOST_VIEWS:
            raise StaysLive(say("it tells too many views apart"))
        table = np.full(self._free.shape, np.nan)
        for numbers in _batches(count):
            rows, cells = self._possible(numbers)
            if len(cells[0]):
                before, chances = table[cells], self._ask(function, rows)
                table[cells] = np.where(np.isnan(before), chances, before)
                check_same(table[cells], chances)
        return table

    def _possible(self, numbers: Wholes) -> tuple[dict[str, Wholes], tuple[Wholes, ...]]:
        """Those that can arise: their places along each axis, and their cells in the table."""
        at = np.unravel_index(numbers, tuple(self._sizes.values()))
        rows = dict(zip(self._sizes, at, strict=True))
        index = dict(rows)
        if "other_field" in rows:  # they come in column order, and the table has them sorted
            index["other_field"] = BetSpace(self._space.rules).other_field[0, rows["other_field"]]
        cells = tuple(index.get(name, 0 * numbers) for name in self._space.axes)
        kept = self._free[cells]
        if self._table.field and "column" in rows:
            kept &= np.take(self._table.field, rows["column"]) == rows["field_card"] + 1
        return {k: each[kept] for k, each in rows.items()}, tuple(each[kept] for each in cells)

    def _ask(self, function: Vectorized, rows: dict[str, Wholes]) -> Chances:
        first, second = list(self._space.axes)[-2:]
        pair = _RANKS * rows[first] + rows[second]
        with table_view(len(pair), self._reader(rows, pair)) as view:
            return function.chances(view, self._space.special.take(pair)).astype(np.float64)

    def _reader(self, rows: dict[str, Wholes], pair: Wholes) -> Callable[[str], Any]:
        def along(*names: str) -> list[Wholes]:
            if not {*names} <= rows.keys():
                raise _Widen(*({*names} - rows.keys()))
            return [rows[name] for name in names]

        def read(name: str) -> Any:
            if name in ("total", "special"):
                return (PAIR_TOTALS if name == "total" else self._space.special_numbers).take(pair)
            if name == "dealer_first":
                return rows[name] + (len(self._space.axes[name]) > 1)
            if name in ("dealer_second", "field_card", "player_second"):
                return rows[name] + 1 if (name == "dealer_second") == self._is_dealer else 0
            if name in ("place", "column"):
                return 0 if self._is_dealer else along(name, "field_card")[0] + 1
            if name == "field":
                return self._field(*along("column", "field_card", "other_field"))
            if name == "thirds" and self._is_dealer and self._bettors == Bettors(1, lone_bet=True):
                column, third, _ = along("column", "player_third", "field_card")
                return (np.eye(self._table.columns)[column] * third[:, None])[:, None]
            raise StaysLive(say("it reads {name}", name=name))

        return read

    def _field(self, column: Wholes, card: Wholes, others: Wholes) -> NDArray[Any]:
        if self._table.field:
            return np.broadcast_to(self._table.field, (len(card), self._table.columns))
        at = np.arange(self._table.columns)
        digit = np.maximum(len(at) - 2 - (at - (at > column[:, None])), 0)
        beside = others[:, None] // _RANKS**digit % _RANKS
        return np.asarray(np.where(at == column[:, None], card[:, None], beside) + 1)


def _batches(count: int) -> Iterator[Wholes]:
    """Every number, and then some again."""
    for start in range(0, count, _VIEWS_AT_ONCE):
        yield np.arange(start, min(start + _VIEWS_AT_ONCE, count))
    yield some_of(count)


def some_of(count: int) -> Wholes:
    """In another order, which shows up a function that rolls dice or looks across its rows."""
    return np.random.default_rng(0).integers(count, size=_VIEWS_ASKED_TWICE)


def _check_no_memory(function: Vectorized) -> None:
    if function.memory is not None:
        raise StaysLive(say("it has a memory"))


def check_same(answers: NDArray[Any], again: NDArray[Any]) -> None:
    if not np.array_equal(answers, again):
        raise StaysLive(say("its answers hang on more than a view holds"))
