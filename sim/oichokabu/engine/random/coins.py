"""Coins for mixed choices, of which only the first six bits are tossed in every lane.

Those settle all but one in 64 of the choices that are mixed at all. The rest of a coin is a hash of
its lane and its row's key, so it is there whenever it is needed, and costs nothing when it is not.

A coarse chance is in 128ths: even if that is exact, and otherwise the odd number in the middle of
its 64th. A coarse coin is always such an odd number, so the two are equal only if they cannot tell.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy import int64, uint8, uint64

from oichokabu.engine.compile.jit import apart, compiled
from oichokabu.engine.lanes import (
    I32,
    I64,
    LANES,
    U8,
    U32,
    U64,
    aligned,
    flat,
    look_up,
    next_marked,
)
from oichokabu.engine.random.streams import next_word, random_words
from oichokabu.game.round import COIN_BITS

_FINE_BITS = COIN_BITS - 6
# SplitMix64's constants.
_GAMMA, _MIX_1, _MIX_2 = 0x9E3779B97F4A7C15, 0xBF58476D1CE4E5B9, 0x94D049BB133111EB


class CoinRows(NamedTuple):
    coarse: U8  # [decision, lane]
    keys: U64  # [decision]


class ChanceLookup(NamedTuple):
    exact: I32  # out of CERTAIN
    coarse: U8


def new_coins(decisions: int) -> CoinRows:
    """A row that is never tossed holds coins that no sure choice can be in doubt about."""
    coarse = aligned(np.uint8, decisions, LANES)
    coarse.fill(1)
    return CoinRows(coarse, np.zeros(decisions, np.uint64))


def chance_lookup(exact: I32) -> ChanceLookup:
    sixty_fourths, rest = np.divmod(exact, 1 << _FINE_BITS)
    return ChanceLookup(exact, (2 * sixty_fourths + (rest > 0)).astype(np.uint8))


@apart
def toss(coins: CoinRows, row: int, stream: U64, words: U64) -> None:
    random_words(words, stream, LANES // 8)
    coarse, random_bytes = coins.coarse[row], flat(words, uint8)
    for lane in range(LANES):
        coarse[lane] = random_bytes[lane] & uint8(0x7F) | uint8(1)
    coins.keys[row] = next_word(stream)


@compiled
def whole_coin(coins: CoinRows, row: int, lane: int) -> Any:
    mixed = coins.keys[row] + uint64(lane) * uint64(_GAMMA)
    mixed = (mixed ^ (mixed >> uint64(30))) * uint64(_MIX_1)
    mixed = (mixed ^ (mixed >> uint64(27))) * uint64(_MIX_2)
    fine = int64(mixed >> uint64(64 - _FINE_BITS))
    return int64(coins.coarse[row, lane]) >> 1 << _FINE_BITS | fine


def whole_coins(coins: CoinRows, rows: I64 | int, lanes: I64 | int) -> I64:
    """For Python: one lane's in these rows, or one row's in these lanes."""
    with np.errstate(over="ignore"):
        return whole_coin.py_func(coins, rows, lanes)  # type: ignore[attr-defined,no-any-return]


@compiled
def decide(
    draws: U8, doubt: U8, table: ChanceLookup, entry: U8 | U32, coins: CoinRows, row: int
) -> None:
    """Whether each lane's coin is below the chance at its entry. `doubt` is a working row."""
    coin, in_doubt = coins.coarse[row], uint8(0)
    look_up(draws, table.coarse, entry)
    for lane in range(LANES):
        chance = draws[lane]
        doubt[lane] = chance == coin[lane]
        draws[lane] = coin[lane] < chance
        in_doubt = uint8(in_doubt | doubt[lane])
    lane = next_marked(doubt, 0) if in_doubt else LANES
    while lane < LANES:
        draws[lane] = whole_coin(coins, row, lane) < table.exact[entry[lane]]
        lane = next_marked(doubt, lane + 1)
