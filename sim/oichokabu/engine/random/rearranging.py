"""Moving the cards of every lane's deck at once, each lane in its own way.

A deck is a row of ranks for each position, like the card rows. A shuffle, a cut or a gathering
only works out where each card comes from, and `rearrange` fetches them all.
"""

from typing import NamedTuple

import numpy as np
from numpy import uint8, uint64

from oichokabu.engine.compile.jit import compiled
from oichokabu.engine.lanes import LANES, U8, aligned, pick
from oichokabu.game.cards import DECK_SIZE

# So many lanes' decks stay in the first-level cache while their cards are fetched.
SPAN = 512


class Decks(NamedTuple):
    size: int  # less any fixed field, which lies past the end and never moves
    cards: U8  # [position]: ranks
    sources: U8  # [position]: where its next card lies now
    pairs: U8  # [2]: of one span, a row for every two positions, since a rank fits half a byte


def new_decks(size: int = DECK_SIZE) -> Decks:
    cards, sources = aligned(np.uint8, 2, DECK_SIZE, LANES)
    return Decks(size, cards, sources, aligned(np.uint8, 2, DECK_SIZE // 2 * SPAN))


@compiled
def rearrange(decks: Decks, first: int, end: int, lanes: int) -> None:
    """Give these positions the cards at their `sources`. A source past the deck gives any card."""
    for start in range(0, lanes, SPAN):
        pack_span(decks.pairs[0], decks.cards, start)
        fetch_span(decks.cards, start, decks.pairs[0], decks.sources, start, first, end)


@compiled
def pack_span(pairs: U8, cards: U8, start: int) -> None:
    """Take up the decks of the lanes from `start`."""
    for pair in range(DECK_SIZE // 2):
        _pack(pairs[pair * SPAN :], cards[2 * pair][start:], cards[2 * pair + 1][start:])


@compiled
def fetch_span(
    cards: U8, start: int, pairs: U8, sources: U8, at: int, first: int, end: int
) -> None:
    """Put them back rearranged, by the `sources` from lane `at`."""
    for position in range(first, end):
        _fetch(cards[position][start:], pairs, sources[position][at:])


@compiled
def rearrange_packed(out: U8, pairs: U8, sources: U8, size: int, cards: U8) -> None:
    """Between two passes they stay packed. `cards` has two working rows."""
    for pair in range((size + 1) // 2):
        for half in range(2):
            _fetch(cards[half], pairs, sources[2 * pair + half])
        _pack(out[pair * SPAN :], cards[0], cards[1])


@compiled
def _pack(pair: U8, even: U8, odd: U8) -> None:
    for lane in range(SPAN):
        pair[lane] = uint8(even[lane] | uint8(odd[lane] << uint8(4)))


@compiled
def _fetch(out: U8, pairs: U8, sources: U8) -> None:
    """Each bit of the source halves the candidates, which vectors do faster than a lookup."""
    for lane in range(SPAN):
        source = sources[lane]
        pair = pick(
            _has(source, 32),
            _of_eight_cards(pairs, lane, 32, source),
            pick(
                _has(source, 16),
                _of_sixteen_cards(pairs, lane, 16, source),
                _of_sixteen_cards(pairs, lane, 0, source),
            ),
        )
        out[lane] = pick(_has(source, 1), uint8(pair >> uint8(4)), uint8(pair & uint8(15)))


@compiled
def _of_sixteen_cards(pairs: U8, lane: int, first: int, source: uint8) -> uint8:
    lower = _of_eight_cards(pairs, lane, first + 8, source)
    return pick(_has(source, 8), lower, _of_eight_cards(pairs, lane, first, source))


@compiled
def _of_eight_cards(pairs: U8, lane: int, first: int, source: uint8) -> uint8:
    # Unsigned indices spare numba's check for negative ones.
    at, row = uint64(lane + first // 2 * SPAN), uint64(SPAN)
    a, b, c, d = pairs[at], pairs[at + row], pairs[at + row + row], pairs[at + uint64(3) * row]
    second = _has(source, 2)
    return uint8(pick(_has(source, 4), pick(second, d, c), pick(second, b, a)))


@compiled
def _has(source: uint8, bit: int) -> bool:
    return bool(uint8(source & uint8(bit)))


@compiled
def cut_sources(sources: U8, counts: U8, size: int) -> None:
    """Of putting so many cards from the top of each deck at its bottom."""
    for position in range(size):
        source = sources[position]
        for lane in range(len(source)):
            ahead = uint8(counts[lane] + uint8(position))
            source[lane] = min(ahead, uint8(ahead - uint8(size)))
