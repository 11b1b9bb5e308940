"""Hand shuffles of every lane's deck.

Here a deck is 40 bytes side by side, lane after lane, because a shuffle moves runs of cards. A run
is moved by copying a whole deck's length, which takes two vector instructions and no loop. What
spills past its end is written over by the next run, so a buffer must be filled from the top down.
"""

from typing import NamedTuple

import numpy as np
from numba.cpython.unsafe.numbers import leading_zeros
from numpy import uint64

from oichokabu.game.cards import DECK_SIZE
from oichokabu.game.round import CERTAIN, COIN_BITS
from oichokabu.game.routine import routine_passes
from oichokabu.game.rules import DeckRules
from oichokabu.montecarlo.jit import compiled
from oichokabu.montecarlo.lanes import I64, LANES, U8, U64, aligned, fill, pick
from oichokabu.montecarlo.random.streams import STATE_WORDS, draw_below, next_word, random_words

PASS_KINDS = ("hindu", "riffle", "cut")
HINDU, RIFFLE, CUT = range(len(PASS_KINDS))

_DIGITS_LEFT_TO_LANES = COIN_BITS - 10
_ALL_POSITIONS = (1 << DECK_SIZE) - 1


class Routine(NamedTuple):
    size: int  # of the deck, which a fixed field makes short of its 40 bytes
    kinds: I64  # [pass]
    break_chance: int  # 1 / packet, out of CERTAIN
    stream: U64  # [1]
    # [pass, lane]: a bit for each position that starts a packet, or that is filled from the lower
    # half; or the number of cards cut. 0 always leaves the deck as it is.
    draws: U64
    words: U64
    unsettled: U64
    small: U8


def new_routine(deck: DeckRules, size: int = DECK_SIZE) -> Routine:
    kinds = np.array([PASS_KINDS.index(kind) for kind in routine_passes(deck.shuffle)], np.int64)
    return Routine(
        size,
        kinds,
        round(CERTAIN / deck.packet),
        aligned(np.uint64, 1, STATE_WORDS),
        aligned(np.uint64, len(kinds), LANES),
        aligned(np.uint64, LANES),
        aligned(np.uint64, LANES),
        aligned(np.uint8, LANES),
    )


def new_decks() -> U8:
    """Two buffers of decks to shuffle between, with room for the last lane's spill."""
    return aligned(np.uint8, 2, (LANES + 8) * DECK_SIZE)


@compiled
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
    fill(breaks, pick(chance >> COIN_BITS, _ALL_POSITIONS, 0))  # packets of one card
    fill(unsettled, _ALL_POSITIONS)
    for digit in range(COIN_BITS - 1, _DIGITS_LEFT_TO_LANES - 1, -1):
        random_words(words, stream, LANES)
        for lane in range(LANES):
            breaks[lane], unsettled[lane] = _compare(
                breaks[lane], unsettled[lane], words[lane], chance >> digit & 1
            )
    for lane in range(LANES):
        digit = _DIGITS_LEFT_TO_LANES - 1
        while unsettled[lane] and digit >= 0:
            breaks[lane], unsettled[lane] = _compare(
                breaks[lane], unsettled[lane], next_word(stream), chance >> digit & 1
            )
            digit -= 1


@compiled
def _compare(
    breaks: uint64, unsettled: uint64, differs: uint64, digit: int
) -> tuple[uint64, uint64]:
    """A number that first differs from the chance where the chance has a 1 is below it."""
    return breaks | pick(digit, unsettled & differs, uint64(0)), unsettled & ~differs


@compiled
def apply_routine(decks: U8, routine: Routine, lanes: int) -> None:
    """Shuffle the decks in `decks[1]`, and leave them in `decks[0]`."""
    source, target = decks[1], decks[0]
    for number, kind in enumerate(routine.kinds):
        if kind == HINDU:
            _hindu_pass(target, source, routine.draws[number], routine.size, lanes)
        elif kind == RIFFLE:
            _riffle(target, source, routine.draws[number], routine.size, lanes)
        else:
            _cut(target, source, routine.draws[number], routine.size, lanes)
        source, target = target, source
    if len(routine.kinds) % 2 == 0:
        for lane in range(lanes):
            move_run(target, lane * DECK_SIZE, source, lane * DECK_SIZE)


@compiled
def move_run(target: U8, to: int, source: U8, start: int) -> None:
    # Unsigned indices spare numba's check for negative ones, which would keep this a loop.
    for card in range(DECK_SIZE):
        target[uint64(to) + uint64(card)] = source[uint64(start) + uint64(card)]


@compiled
def _hindu_pass(target: U8, source: U8, breaks: U64, size: int, lanes: int) -> None:
    for lane in range(lanes):
        top, end, starts = lane * DECK_SIZE, size, breaks[lane] | uint64(1)
        while end:
            start = 63 - int(np.int64(leading_zeros(starts)))
            move_run(target, top + size - end, source, top + start)
            starts ^= uint64(1) << uint64(start)
            end = start


@compiled
def _riffle(target: U8, source: U8, from_lower: U64, size: int, lanes: int) -> None:
    spare = uint64(_ALL_POSITIONS >> size << size)  # bytes past the deck stay at the bottom
    for lane in range(lanes):
        top, sides = uint64(lane * DECK_SIZE), from_lower[lane] | spare
        upper, lower = top, top + uint64(DECK_SIZE)
        for position in range(DECK_SIZE):
            lower -= sides >> uint64(position) & uint64(1)
        for position in range(DECK_SIZE):
            side = sides >> uint64(position) & uint64(1)
            target[top + uint64(position)] = source[pick(side, lower, upper)]
            lower += side
            upper += side ^ uint64(1)


@compiled
def _cut(target: U8, source: U8, counts: U64, size: int, lanes: int) -> None:
    for lane in range(lanes):
        top, count = lane * DECK_SIZE, int(np.int64(counts[lane]))
        move_run(target, top, source, top + count)
        move_run(target, top + size - count, source, top)
