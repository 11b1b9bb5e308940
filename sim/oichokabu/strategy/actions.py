"""The game as a learning agent meets it: numbered actions, a mask, and a dict of observations."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from oichokabu.game.rules import MAX_POINTS, Rules
from oichokabu.game.table import stake_bounds
from oichokabu.inputs.errors import InputError, shown, suggestion
from oichokabu.inputs.typed import Listed, numbers
from oichokabu.strategy.space import Mask, Wholes
from oichokabu.strategy.table_view import OF_HISTORY, TableView

DECLINE, DRAW, FIRST_BET = range(3)
MASK = "action_mask"
OF_SITTING = tuple(name for name in OF_HISTORY if name != "memory")
OF_ROUND = tuple(name for name in TableView.__annotations__ if name not in OF_HISTORY)
# Learning libraries take a lone number only as an array of one. The other lone fields are kinds.
AMOUNTS = ("limit_left", *(name for name in OF_SITTING if name != "scores"))

# A field by its name, for all the rows.
Reader = Callable[[str], Any]


def read_stakes(stakes: Listed | None) -> tuple[int, ...]:
    found = numbers("stakes", stakes, MAX_POINTS)
    if stakes is not None and (not found or len({*found}) < len(found)):
        raise InputError("stakes: list each stake once, as in [1, 10].")
    return found


@dataclass(frozen=True)
class Actions:
    """0 stands or passes, and 1 draws. Then come the columns, each with each of the `stakes`."""

    rules: Rules
    stakes: tuple[int, ...]

    @classmethod
    def at(cls, rules: Rules, stakes: tuple[int, ...]) -> "Actions":
        least, most = stake_bounds(rules)
        most = min(most, rules.table.limit or most)
        if not all(least <= each <= most for each in stakes):
            raise InputError(
                "stakes: this table takes {least:,} to {most:,} points.", least=least, most=most
            )
        return cls(rules, stakes or (least,))

    @property
    def count(self) -> int:
        return FIRST_BET + self.rules.table.columns * len(self.stakes)

    def of_bet(self, taken: Mask) -> NDArray[np.int8]:
        """The mask, from the columns that have a bet, as [row, column]."""
        table, mask = self.rules.table, np.zeros((len(taken), self.count), np.int8)
        free = ~taken | table.shared_columns
        mask[:, FIRST_BET:] = free.repeat(len(self.stakes), axis=1)
        mask[:, DECLINE] = ~free.any(axis=1) if table.min_stake else 1
        return mask

    def of_draw(self, may_stand: Mask, may_draw: Mask) -> NDArray[np.int8]:
        mask = np.zeros((len(may_stand), self.count), np.int8)
        mask[:, DECLINE], mask[:, DRAW] = may_stand, may_draw
        return mask

    def are_known(self, actions: NDArray[Any]) -> Mask:
        within = (actions >= 0) & (actions < self.count)
        return np.asarray(
            within & (actions == np.floor(actions)) if actions.dtype.kind == "f" else within
        )

    def allowed(self, actions: Any, mask: NDArray[np.int8]) -> Wholes:
        """A masked action becomes the first that is allowed."""
        given = np.asarray(actions)
        if (
            given.dtype.kind not in "biuf"
            or given.size != len(mask)
            or not self.are_known(given).all()
        ):
            raise InputError(
                "{actions} will not do. Give one action for each table, from 0 to {last}.",
                actions=" ".join(shown(actions).split()),
                last=self.count - 1,
            )
        wished = given.reshape(-1).astype(np.int64)
        masked = np.flatnonzero(mask.take(np.arange(0, mask.size, self.count) + wished) == 0)
        wished[masked] = mask.take(masked, axis=0).argmax(axis=1)
        return wished

    def bets(self, actions: Wholes) -> tuple[Wholes, Wholes]:
        """The column from 1 and the stake, or 0 for a pass."""
        columns = np.arange(1, self.rules.table.columns + 1).repeat(len(self.stakes))
        stakes = np.tile(self.stakes, self.rules.table.columns)
        return np.append([0, 0], columns)[actions], np.append([0, 0], stakes)[actions]

    def observed(self, name: str, read: Reader, rows: int) -> NDArray[Any]:
        found, kind = read(name), np.float64 if name in ("score", "scores") else np.int64
        if name == "limit_left" and not self.rules.table.limit:
            found = max(self.stakes)  # a `TableView`'s 10⁹ would swamp a network's other inputs
        values = np.array(found, kind, order="C") if np.ndim(found) else np.full(rows, found, kind)
        return values[:, None] if name in AMOUNTS else values


def facing(read: Reader, columns: Callable[[], Wholes]) -> Reader:
    """A dealer who settles each hand apart is asked about one column at a time, from 1."""

    def read_facing(name: str) -> Any:
        if name not in ("column", "field_card", "player_second"):
            return read(name)
        column = columns()
        if name == "column":
            return column
        cards = np.asarray(read("field" if name == "field_card" else "seconds"))
        return cards[np.arange(len(column)), column - 1] * (column > 0)

    return read_facing


def names_observed(*, history: bool) -> list[str]:
    """In the order of Gymnasium's spaces, so that a flattened batch lines up with its wrapper's."""
    return sorted([*OF_ROUND, *OF_SITTING * history, MASK])


class LazyObservations(dict[str, Any]):
    """Each is worked out when it is first read, which is how an agent is found to fit a table."""

    def __init__(self, names: list[str], read: Reader) -> None:
        self._names, self._read = names, read

    def __missing__(self, name: str) -> Any:
        if name in OF_SITTING and name not in self._names:
            raise InputError("{name} needs a history. Give ok.agent history=True.", name=name)
        if name not in self._names:
            raise InputError(
                "an observation has no {name}. {suggestion}",
                name=shown(name),
                suggestion=suggestion(str(name), self._names),
            )
        return self.setdefault(name, self._read(name))

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def __len__(self) -> int:
        return len(self._names)

    def __contains__(self, name: object) -> bool:
        return name in self._names

    def __reduce__(self) -> tuple[Any, ...]:
        return dict, (self.copy(),)

    def copy(self) -> dict[str, Any]:
        return {name: self[name] for name in self._names}

    def get(self, name: str, default: Any = None) -> Any:
        return self[name] if name in self._names else default

    def keys(self) -> Any:
        return dict.fromkeys(self._names).keys()

    def values(self) -> Any:
        return self.copy().values()

    def items(self) -> Any:
        return self.copy().items()
