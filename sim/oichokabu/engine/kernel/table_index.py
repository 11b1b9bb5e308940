"""Where the kernel finds each field of a view, and so a lane's entry in a lookup table."""

from math import prod
from typing import Any, NamedTuple

import numpy as np
from numpy import uint8, uint16, uint32
from numpy.typing import NDArray

from oichokabu.engine.compile.jit import compiled, spliced
from oichokabu.engine.kernel.rows import Played, Rows
from oichokabu.engine.lanes import LANES, U8, U32, add_scaled
from oichokabu.strategy.outcomes import RANKS
from oichokabu.strategy.space import Space


class Strides(NamedTuple):
    """A step in each field, in a flat table; 0 where it is ignored. A pair of own cards steps 1."""

    narrow: bool  # whether only the last two are used, so that an entry fits in 16 bits
    dealer_first_position: int  # in the deck
    other_field: int = 0
    player_second: int = 0
    dealer_first: int = 0
    field_card: int = 0
    player_third: int = 0


def view_strides(space: Space, table: NDArray[Any], dealer_first_position: int) -> Strides:
    steps = {name: prod(table.shape[at + 1 :]) for at, name in enumerate(space.axes)}
    used = {name: steps[name] for name in space.heeded(table)}
    return Strides(used.keys() <= {"field_card", "player_third"}, dealer_first_position, **used)


@compiled
def find_entry(entry: U32, strides: Strides, pair: U8, rows: Rows, slot: int) -> None:
    """Of the side that holds `pair`, in the hand or against the bet of this slot."""
    find_narrow_entry(entry, strides, pair, rows.played, slot)
    add_scaled(entry, rows.scratch.other_field[slot], strides.other_field)
    add_scaled(entry, rows.given.cards[strides.dealer_first_position], strides.dealer_first)
    bets_pair = rows.played.pair[slot]
    for lane in range(LANES if strides.player_second else 0):
        entry[lane] += uint32(bets_pair[lane] % uint8(RANKS)) * uint32(strides.player_second)


@spliced
def entry_in_lane(strides: Strides, pair: U8, rows: Rows, slot: int, lane: int) -> int:
    """The same for one lane."""
    given, played, scratch = rows
    return int(
        pair[lane]
        + scratch.other_field[slot, lane] * strides.other_field
        + given.cards[strides.dealer_first_position, lane] * strides.dealer_first
        + played.pair[slot, lane] % RANKS * strides.player_second
        + played.field_card[slot, lane] * strides.field_card
        + played.third[slot, lane] * strides.player_third
    )


@compiled
def find_narrow_entry(
    out: NDArray[Any], strides: Strides, pair: U8, played: Played, slot: int
) -> None:
    """The last axes of a table are small enough to be added in one pass of 16 bits."""
    if not (strides.field_card or strides.player_third):
        for lane in range(LANES):
            out[lane] = pair[lane]
        return
    field_card, third = played.field_card[slot], played.third[slot]
    per_field_card, per_third = uint16(strides.field_card), uint16(strides.player_third)
    for lane in range(LANES):
        bet = np.add(
            np.multiply(field_card[lane], per_field_card), np.multiply(third[lane], per_third)
        )
        out[lane] = np.add(bet, pair[lane])
