"""What a vectorized policy is handed."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from oichokabu.inputs.errors import InputError, shown, suggestion

Wholes = NDArray[np.int64]
Floats = NDArray[np.float64]

OF_HISTORY = (
    "round",
    "rounds_left",
    "score",
    "scores",
    "previous_result",
    "previous_special",
    "previous_total",
    "memory",
)


class TableView:
    """What one seat can see at many tables at once. Every field has a row for each table.

    A card is 1 to 10, or 0 if it is not dealt or not shown to this seat. Only `memory` can be
    written. A field is worked out when it is first read, which must be during the call.
    """

    # Of `previous_result`. In a table's first round, all three `previous_` fields are -1.
    WON, EVEN, LOST = range(3)

    field: Wholes  # [row, column]
    seconds: Wholes  # [row, column]
    stakes: Wholes  # [row, player, column], with the players in this round's order of betting
    thirds: Wholes  # [row, player, column]
    dealer_first: Wholes
    dealer_second: Wholes
    place: Wholes  # 0 for the dealer, 1 for the first bettor
    column: Wholes  # of the hand to decide on, from 1
    field_card: Wholes
    player_second: Wholes
    total: Wholes
    special: Wholes  # of the two cards to decide on, numbered as `previous_special` is
    seen: Wholes  # [row, card - 1]: since the last shuffle
    limit_left: Wholes
    round: Wholes  # played so far
    rounds_left: Wholes  # with this one
    score: Floats
    scores: Floats  # [row, place]
    previous_result: Wholes
    previous_special: Wholes  # 0 for a plain hand, then the rules' special hands in order
    previous_total: Wholes
    memory: Floats  # [row, K]

    def __init__(self, rows: int, read: Callable[[str], Any]) -> None:
        vars(self).update(_rows=rows, _read=read)

    def __len__(self) -> int:
        return int(self._rows)

    def __repr__(self) -> str:
        return f"TableView({len(self)} rows)"

    def __dir__(self) -> list[str]:
        return [*TableView.__annotations__, "WON", "EVEN", "LOST"]

    def __getattr__(self, name: str) -> Any:
        if name not in TableView.__annotations__:
            advice = suggestion(name, TableView.__annotations__)
            raise AttributeError(f"a TableView has no field {shown(name)}. {advice}")
        if self._read is None:
            raise InputError(
                "{name} was not read during the call, and the tables have moved on.", name=name
            )
        found = self._read(name)
        kind = np.float64 if name in ("score", "scores", "memory") else np.int64
        values = np.array(found, kind) if np.ndim(found) else np.full(len(self), found, kind)
        values.flags.writeable = name == "memory"
        vars(self)[name] = values
        return values

    def __setattr__(self, name: str, value: Any) -> None:
        if name != "memory":
            raise ValueError("the view is read-only")
        self.memory[...] = value
