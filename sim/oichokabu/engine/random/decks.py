"""Uniformly shuffled decks, of which only the cards that a round can look at are worked out.

A deck is a Lehmer code: digit k picks one of the 40 - k cards not yet placed, for the k-th
position of `PLACING_ORDER`. That order is fixed and each digit has its own stream, so a seed
gives the same decks however many digits a table needs.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy import int8, uint8

from oichokabu.engine.compile.jit import apart, compiled
from oichokabu.engine.compile.keys import FEATURES
from oichokabu.engine.lanes import LANES, U8, U64, Flags, aligned, pick
from oichokabu.engine.random.streams import STATE_WORDS, draw_below
from oichokabu.game.cards import COPIES, DECK, DECK_SIZE

# Any order gives uniform decks, and a table needs the digits up to its last position. So first
# come the cards that a lone bet on four columns meets, then what なめ and 三丁ぎらい add to them.
PLACING_ORDER = (0, 4, 5, 9, 10, 11, 8, 39, 7, 1, 2, 3, 6, *range(12, 16), 38, *range(16, 38))
_HAS_MASKS = "+avx512bw" in FEATURES


class UniformDecks(NamedTuple):
    """All by digit. The cards of the digits that are not `wanted` are never worked out."""

    positions: U8
    wanted: Flags
    streams: U64
    digits: U8
    fixed: int  # the first so many digits are never drawn


def uniform_decks(positions: Iterable[int], fixed_ranks: Sequence[int] = ()) -> UniformDecks:
    """A source of the cards at these deck positions. The last positions hold any `fixed_ranks`."""
    size = DECK_SIZE - len(fixed_ranks)
    # The two bottom cards keep their early places in a shorter deck.
    order = [*range(size, DECK_SIZE)]
    order += [
        at if at < size - 2 else at - len(fixed_ranks)
        for at in PLACING_ORDER
        if not size - 2 <= at < DECK_SIZE - 2
    ]
    wanted = np.isin(order, list(positions))
    count = max(int(np.flatnonzero(wanted)[-1]) + 1, len(fixed_ranks))
    digits, left = aligned(np.uint8, count, LANES), [card - 1 for card in DECK]
    for digit, rank in enumerate(fixed_ranks):
        digits[digit] = left.index(rank)
        left.remove(rank)
    streams = aligned(np.uint64, count, STATE_WORDS)
    return UniformDecks(
        np.array(order[:count], np.uint8), wanted[:count], streams, digits, len(fixed_ranks)
    )


@apart
def shuffle(cards: U8, decks: UniformDecks, words: U64) -> None:
    """Put a fresh deck in every lane of `cards[position]`, as ranks: a card's value less 1."""
    for digit in range(len(decks.positions)):
        if digit >= decks.fixed:
            draw_below(decks.digits[digit], decks.streams[digit], DECK_SIZE - digit, words)
        if decks.wanted[digit]:
            decode(cards[decks.positions[digit]], decks.digits, digit)


@compiled
def decode(out: U8, digits: U8, digit: int) -> None:
    """Undo the earlier picks, latest first: each moved the cards after it down by one."""
    own, left = digits[digit], digit
    # LLVM adds under a mask in one instruction, but only if it cannot tell that it is adding 1.
    one = uint8(len(out) // LANES if _HAS_MASKS else 1)
    # Counting from 1 turns "at least" into "above", which is one instruction on signed bytes.
    for lane in range(LANES):
        out[lane] = own[lane] + uint8(1)
    while left >= 4:  # four picks between one load and one store
        a, b, c, d = digits[left - 1], digits[left - 2], digits[left - 3], digits[left - 4]
        for lane in range(LANES):
            card = _past(_past(out[lane], a[lane], one), b[lane], one)
            out[lane] = _past(_past(card, c[lane], one), d[lane], one)
        left -= 4
    for earlier in range(left - 1, -1, -1):
        taken = digits[earlier]
        for lane in range(LANES):
            out[lane] = _past(out[lane], taken[lane], one)
    for lane in range(LANES):
        out[lane] = uint8(out[lane] - uint8(1)) // uint8(COPIES)


@compiled
def _past(card: uint8, taken: uint8, one: uint8) -> uint8:
    return pick(int8(card) > int8(taken), uint8(card + one), card)
