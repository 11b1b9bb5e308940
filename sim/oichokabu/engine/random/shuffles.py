"""Hand shuffles of every lane's deck: their random draws, and where those send each card."""

from typing import NamedTuple

import numpy as np
from numpy import uint8, uint64

from oichokabu.engine.compile.jit import apart, compiled
from oichokabu.engine.lanes import I64, LANES, U8, U16, U64, aligned, fill, list_marked, pick
from oichokabu.engine.random.rearranging import (
    SPAN,
    Decks,
    cut_sources,
    fetch_span,
    pack_span,
    rearrange_packed,
)
from oichokabu.engine.random.streams import STATE_WORDS, draw_below, next_word, random_words
from oichokabu.game.cards import DECK_SIZE
from oichokabu.game.round import CERTAIN, COIN_BITS
from oichokabu.game.routine import routine_passes
from oichokabu.game.rules import DeckRules

PASS_KINDS = ("hindu", "riffle", "cut")
HINDU, RIFFLE, CUT = range(len(PASS_KINDS))

_DIGITS_TOGETHER = 10
_ALL_POSITIONS = (1 << DECK_SIZE) - 1


class Routine(NamedTuple):
    size: int  # of the deck, less any fixed field
    kinds: I64  # [pass]
    break_chance: int  # 1 / packet, out of CERTAIN
    stream: U64  # [1]
    # [pass, lane]: a bit for each position that starts a packet, or that is filled from the lower
    # half; or the number of cards cut. 0 always leaves the deck as it is.
    draws: U64
    words: U64
    unsettled: U64
    small: U8
    listed: U16
    bits: U8  # [byte]: of one pass's draws, for one span of lanes
    sources: U8  # [position]: likewise


def new_routine(deck: DeckRules, size: int = DECK_SIZE) -> Routine:
    kinds = np.array([PASS_KINDS.index(kind) for kind in routine_passes(deck.shuffle)], np.int64)
    return Routine(
        size,
        kinds,
        round(CERTAIN / deck.packet),
        aligned(np.uint64, 1, STATE_WORDS),
        aligned(np.uint64, len(kinds), LANES),
        aligned(np.uint64, _DIGITS_TOGETHER * LANES),
        aligned(np.uint64, LANES),
        aligned(np.uint8, LANES),
        aligned(np.uint16, LANES),
        aligned(np.uint8, DECK_SIZE // 8, SPAN),
        aligned(np.uint8, DECK_SIZE, SPAN),
    )


@apart
def draw_routine(routine: Routine, due: U8) -> None:
    """Every lane uses up its numbers, due or not, so two runs of one seed stay in step."""
    stream, words, small = routine.stream[0], routine.words, routine.small
    for number, kind in enumerate(routine.kinds):
        draws = routine.draws[number]
        if kind == HINDU:
            _draw_breaks(draws, stream, routine)
        elif kind == RIFFLE:
            random_words(draws, stream, LANES)
        else:
            draw_below(small, stream, routine.size - 1, words)
            for lane in range(LANES):
                draws[lane] = uint64(small[lane]) + uint64(1)
        for lane in range(LANES):
            draws[lane] &= pick(due[lane], uint64((1 << routine.size) - 1), uint64(0))


@compiled
def _draw_breaks(breaks: U64, stream: U64, routine: Routine) -> None:
    """Toss all gaps at once: each bit compares a random number with the chance, digit by digit.

    A digit settles half of the gaps that are still open, so after a few the lanes go on alone.
    """
    chance, words, unsettled = routine.break_chance, routine.words, routine.unsettled
    random_words(words, stream, _DIGITS_TOGETHER * LANES)
    _compare_first_digits(breaks, unsettled, words, chance)
    open_gaps = routine.small
    for lane in range(LANES):
        open_gaps[lane] = unsettled[lane] != uint64(0)
    for lane in routine.listed[: list_marked(routine.listed, open_gaps)]:
        digit = COIN_BITS - 1 - _DIGITS_TOGETHER
        while unsettled[lane] and digit >= 0:
            breaks[lane], unsettled[lane] = _compare(
                breaks[lane], unsettled[lane], next_word(stream), chance >> digit & 1
            )
            digit -= 1


@compiled
def _compare_first_digits(breaks: U64, unsettled: U64, words: U64, chance: int) -> None:
    certain = pick(chance >> COIN_BITS, _ALL_POSITIONS, 0)
    for lane in range(LANES):
        found, left = uint64(certain), uint64(_ALL_POSITIONS)
        for digit in range(_DIGITS_TOGETHER):
            differs = words[uint64(digit * LANES + lane)]
            found, left = _compare(found, left, differs, chance >> COIN_BITS - 1 - digit & 1)
        # Unsigned, or the check for a negative index turns these stores into scatters.
        breaks[uint64(lane)], unsettled[uint64(lane)] = found, left


@compiled
def _compare(
    breaks: uint64, unsettled: uint64, differs: uint64, digit: int
) -> tuple[uint64, uint64]:
    """A number that first differs from the chance where the chance has a 1 is below it."""
    return breaks | unsettled & differs & uint64(-digit), unsettled & ~differs


@apart
def apply_routine(decks: Decks, routine: Routine, lanes: int) -> None:
    bits, sources, size = routine.bits, routine.sources, decks.size
    for start in range(0, lanes if len(routine.kinds) else 0, SPAN):
        pack_span(decks.pairs[0], decks.cards, start)
        for number, kind in enumerate(routine.kinds):
            for byte in range(1 if kind == CUT else len(bits)):
                _take_byte(bits[byte], routine.draws[number][start:], byte)
            if kind == HINDU:
                _hindu_sources(sources, routine.small, bits, size)
            elif kind == RIFFLE:
                _riffle_sources(sources, routine.small, bits, size)
            else:
                cut_sources(sources, bits[0], size)
            now, then = decks.pairs[number & 1], decks.pairs[~number & 1]
            if number + 1 < len(routine.kinds):
                rearrange_packed(then, now, sources, size, bits)
            else:
                fetch_span(decks.cards, start, now, sources, 0, 0, size)


@compiled
def _take_byte(out: U8, words: U64, byte: int) -> None:
    for lane in range(SPAN):
        out[lane] = uint8(words[lane] >> uint64(8 * byte))


@compiled
def _hindu_sources(sources: U8, end: U8, breaks: U8, size: int) -> None:
    """A pass turns the deck over, and then each packet. `end` is one end of the packet in hand."""
    fill(end, 0)
    for position in range(size):
        source, byte, bit = sources[size - 1 - position], breaks[position >> 3], _bit(position)
        here = uint8(position)
        for lane in range(SPAN):
            end[lane] = max(end[lane], pick(uint8(byte[lane] & bit), here, uint8(0)))
            source[lane] = uint8(end[lane] - here)
    fill(end, size - 1)
    for position in range(size - 1, -1, -1):
        source, byte, bit = sources[size - 1 - position], breaks[position >> 3], _bit(position)
        above = uint8(position - 1)
        for lane in range(SPAN):
            source[lane] += end[lane]
            end[lane] = min(end[lane], pick(uint8(byte[lane] & bit), above, uint8(255)))


@compiled
def _riffle_sources(sources: U8, next_card: U8, from_lower: U8, size: int) -> None:
    """The upper half is counted off from the top, and then the lower from the bottom."""
    fill(next_card, 0)
    for position in range(size):
        source, byte, bit = sources[position], from_lower[position >> 3], _bit(position)
        for lane in range(SPAN):
            source[lane] = next_card[lane]
            next_card[lane] += uint8(uint8(byte[lane] & bit) == uint8(0))
    fill(next_card, size)
    for position in range(size - 1, -1, -1):
        source, byte, bit = sources[position], from_lower[position >> 3], _bit(position)
        for lane in range(SPAN):
            lower = uint8(byte[lane] & bit) != uint8(0)
            next_card[lane] -= uint8(lower)
            source[lane] += pick(lower, uint8(next_card[lane] - source[lane]), uint8(0))


@compiled
def _bit(position: int) -> uint8:
    return uint8(1 << (position & 7))
