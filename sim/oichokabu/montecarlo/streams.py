"""Random bits: many SFC64 generators side by side, and unbiased small numbers from them.

A stream is `WIDTH` generators that serve one deck position or one decision, so what is drawn
for one purpose never shifts what is drawn for another.
"""

from enum import IntEnum
from typing import NamedTuple

import numpy as np
from numpy import uint8, uint16, uint32, uint64

from oichokabu.game.round import COIN_BITS
from oichokabu.montecarlo.jit import kernel
from oichokabu.montecarlo.lanes import I32, LANES, U8, U16, U32, U64, aligned

# Goes up whenever a seed would give other decks or coins.
STREAM_VERSION = 1

WIDTH = 64
STATE_WORDS = 4 * WIDTH  # the generators' a, then their b, their c and their counters
_STEPS = 4  # taken in registers, between one load and one store of the state
_BURST = _STEPS * WIDTH
_REJECTED = 0x80
_ANY_REJECTED = 0x8080808080808080


class Purpose(IntEnum):
    DECKS = 0
    COINS = 1


class Bits(NamedTuple):
    """One scratch row of random bits, seen at three widths."""

    words: U64
    halves: U32
    quarters: U16


def new_bits() -> Bits:
    words = aligned(np.uint64, LANES // 2)
    return Bits(words, words.view(np.uint32), words.view(np.uint16))


def seed_streams(streams: U64, seed: int, chunk: int, purpose: Purpose) -> None:
    """Fill `[stream, STATE_WORDS]`. A stream's state does not depend on how many follow it."""
    if streams.size:
        source = np.random.PCG64DXSM(np.random.SeedSequence(seed, spawn_key=(chunk, purpose)))
        streams[:] = source.random_raw(streams.shape)


@kernel
def _step(a: uint64, b: uint64, c: uint64, counter: uint64) -> tuple[uint64, uint64, uint64, uint64]:
    """One SFC64 step: its output, and the next a, b and c."""
    output = a + b + counter
    rotated = (c << uint64(24)) | (c >> uint64(40))
    return output, b ^ (b >> uint64(11)), c + (c << uint64(3)), rotated + output


@kernel
def random_words(words: U64, stream: U64, count: int) -> None:
    """Word `k * WIDTH + g` is the k-th next output of generator g."""
    for start in range(0, count, _BURST):
        burst = words[start:]
        for g in range(WIDTH):
            a, b, c = stream[g], stream[WIDTH + g], stream[2 * WIDTH + g]
            counter = stream[3 * WIDTH + g]
            for step in range(_STEPS):
                burst[step * WIDTH + g], a, b, c = _step(a, b, c, counter)
                counter += uint64(1)
            stream[g], stream[WIDTH + g], stream[2 * WIDTH + g] = a, b, c
            stream[3 * WIDTH + g] = counter


@kernel
def draw_below(out: U8, stream: U64, bound: int, bits: Bits) -> None:
    """A uniform number below `bound` (at most 128) for each lane, with no bias at all."""
    random_words(bits.words, stream, LANES // 4)
    scale_without_bias(out, bits.quarters, bound, stream)


@kernel
def scale_without_bias(out: U8, quarters: U16, bound: int, stream: U64) -> None:
    """Lemire's method on 16 bits: the top of `bits * bound`, unless its bottom is in the surplus."""
    factor, surplus = uint16(bound), uint16(0x10000 % bound)
    seen = uint8(0)
    for lane in range(LANES):
        top = uint16(uint32(uint32(quarters[lane]) * uint32(factor)) >> uint32(16))
        value = uint8(_REJECTED) if uint16(quarters[lane] * factor) < surplus else uint8(top)
        out[lane] = value
        seen = uint8(seen | value)
    if seen & _REJECTED:
        # About one lane in 4,000, so it is sought eight lanes at a time.
        eights = out.view(np.uint64)
        for eight in range(LANES // 8):
            if eights[eight] & uint64(_ANY_REJECTED):
                for lane in range(8 * eight, 8 * eight + 8):
                    while out[lane] == _REJECTED:
                        product = int(uint16(_next_of_first(stream))) * bound
                        out[lane] = product >> 16 if uint16(product) >= surplus else _REJECTED


@kernel
def _next_of_first(stream: U64) -> uint64:
    output, stream[0], stream[WIDTH], stream[2 * WIDTH] = _step(
        stream[0], stream[WIDTH], stream[2 * WIDTH], stream[3 * WIDTH]
    )
    stream[3 * WIDTH] += uint64(1)
    return output


@kernel
def toss_coins(coins: I32, stream: U64, bits: Bits) -> None:
    random_words(bits.words, stream, LANES // 2)
    halves = bits.halves
    for lane in range(LANES):
        coins[lane] = halves[lane] >> uint32(32 - COIN_BITS)
