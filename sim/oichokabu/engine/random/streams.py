"""Random bits: many SFC64 generators side by side, and unbiased small numbers from them.

A stream is `WIDTH` generators that serve one deck position or one decision, so what is drawn
for one purpose never shifts what is drawn for another.
"""

from enum import IntEnum

import numpy as np
from numpy import uint8, uint16, uint32, uint64

from oichokabu.engine.compile.jit import compiled
from oichokabu.engine.lanes import I32, LANES, U8, U16, U64, flat, next_marked
from oichokabu.game.round import COIN_BITS

WIDTH = 32
STATE_WORDS = 4 * WIDTH  # the generators' a, then their b, their c and their counters
SCRATCH_WORDS = LANES // 2  # room for 32 random bits in each lane
_STEPS = 4  # taken in registers, between one load and one store of the state
_BURST = _STEPS * WIDTH
_SPAN = 512


class Purpose(IntEnum):
    DECKS = 0
    COINS = 1
    SHUFFLES = 2
    FIRST_DEALER = 3
    TRIAL_STAKES = 4


def seed_streams(streams: U64, seed: int, chunk: int, purpose: Purpose) -> None:
    """Fill `[stream, STATE_WORDS]`. A stream's state does not depend on how many follow it."""
    if streams.size:
        source = np.random.PCG64DXSM(np.random.SeedSequence(seed, spawn_key=(chunk, purpose)))
        streams[:] = source.random_raw(streams.shape)


@compiled
def _step(
    a: uint64, b: uint64, c: uint64, counter: uint64
) -> tuple[uint64, uint64, uint64, uint64]:
    """One SFC64 step: its output, and the next a, b and c."""
    output = a + b + counter
    rotated = (c << uint64(24)) | (c >> uint64(40))
    return output, b ^ (b >> uint64(11)), c + (c << uint64(3)), rotated + output


@compiled
def random_words(words: U64, stream: U64, count: int) -> None:
    """Word `k * WIDTH + g` is the k-th next output of generator g. It fills whole bursts."""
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


@compiled
def draw_below(out: U8, stream: U64, bound: int, words: U64) -> None:
    """A uniform number below `bound` (at most 256) for each lane, with no bias at all."""
    random_words(words, stream, LANES // 4)
    quarters = flat(words, uint16)
    scale_without_bias(out, quarters, bound, stream, quarters[LANES:])


@compiled
def scale_without_bias(out: U8, quarters: U16, bound: int, stream: U64, factors: U16) -> None:
    """Lemire's method on 16 bits: the top of `bits * bound`, unless its bottom is too low.

    `factors` is a working row.
    """
    factor, surplus = uint16(bound), uint16(0x10000 % bound)
    # Only for two rows does LLVM find the instruction that gives the top of a product.
    for lane in range(_SPAN):
        factors[lane] = factor
    low = flat(factors[_SPAN:], uint8)
    for start in range(0, LANES, _SPAN):
        # About one lane in 4,000 is redrawn.
        if _scale_span(out[start:], quarters[start:], factors) < surplus:
            _redraw(out[start:], quarters[start:], factor, surplus, stream, low)


@compiled
def _scale_span(out: U8, quarters: U16, factors: U16) -> uint16:
    """Gives the lowest bottom."""
    lowest = uint16(0xFFFF)
    for lane in range(_SPAN):
        product = np.multiply(uint32(quarters[lane]), uint32(factors[lane]))
        out[lane] = np.right_shift(product, uint32(16))
        lowest = min(lowest, np.multiply(quarters[lane], factors[lane]))
    return lowest


@compiled
def _redraw(out: U8, quarters: U16, factor: uint16, surplus: uint16, stream: U64, low: U8) -> None:
    for lane in range(_SPAN):
        low[lane] = np.multiply(quarters[lane], factor) < surplus
    lane = next_marked(low[:_SPAN], 0)
    while lane < _SPAN:
        bits = quarters[lane]
        while uint16(bits * factor) < surplus:
            bits = uint16(next_word(stream))
        out[lane] = (bits * factor) >> 16
        lane = next_marked(low[:_SPAN], lane + 1)


@compiled
def next_word(stream: U64) -> uint64:
    """One word from the stream's first generator, for the rare lane that needs more."""
    output, stream[0], stream[WIDTH], stream[2 * WIDTH] = _step(
        stream[0], stream[WIDTH], stream[2 * WIDTH], stream[3 * WIDTH]
    )
    stream[3 * WIDTH] += uint64(1)
    return output


@compiled
def toss_whole_coins(coins: I32, stream: U64, words: U64) -> None:
    random_words(words, stream, LANES // 2)
    halves = flat(words, uint32)
    for lane in range(LANES):
        coins[lane] = halves[lane] >> uint32(32 - COIN_BITS)
