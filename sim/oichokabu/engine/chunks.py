"""How a run is cut into chunks, each with its own random streams, and chunks into batches.

Neither cut depends on the number of rounds or threads, so a longer run begins with the rounds
of a shorter one. Chunks go to the batches in turn. They start small, so that even a short run
fills every batch, and grow until seeding and merging cost next to nothing.

Where decks are carried, it is the tables that go to the batches in turn, and chunks have one size.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from oichokabu.engine.lanes import LANES

BATCHES = 32
SMALLEST_CHUNK = 64
LARGEST_CHUNK = 1 << 21
_GROWTH = 4
_ANY_LATE_CHUNK = 20 * BATCHES
_LONGEST_STRETCH = 256

# A table starts from a uniform deck, so short ones dilute a shuffle's effect; long ones leave a
# short run with too few independent tables for an interval.
TABLE_ROUNDS = 200
_TABLES_IN_CHUNK = 2 * LANES


class Chunk(NamedTuple):
    """So many rounds, matches or bankrolls, from the one that `start` numbers."""

    number: int
    start: int
    size: int


def chunks(rounds: int, *, carried: bool = False, start: int = 0) -> Iterator[Chunk]:
    """From round `start`, which must be where one begins."""
    number, dealt = whole_chunks(start, carried=carried)
    while dealt < rounds:
        chunk = Chunk(number, dealt, min(_size(number, carried), rounds - dealt))
        yield chunk
        number, dealt = number + 1, dealt + chunk.size


def whole_chunks(rounds: int, *, carried: bool = False) -> tuple[int, int]:
    """How many fit in these rounds, and the rounds in them."""
    number, dealt = 0, 0
    while (size := _size(number, carried)) < _size(
        _ANY_LATE_CHUNK, carried
    ) and dealt + BATCHES * size <= rounds:
        number, dealt = number + BATCHES, dealt + BATCHES * size
    more = (rounds - dealt) // size
    return number + more, dealt + more * size


def rounds_by_batch(rounds: int, *, carried: bool = False) -> list[int]:
    """Of the whole chunks in these rounds."""
    number, dealt = whole_chunks(rounds, carried=carried)
    if carried:
        return [dealt // BATCHES] * BATCHES
    size, further = _size(number, carried), number % BATCHES
    return [
        (dealt - further * size) // BATCHES + size * (batch < further) for batch in range(BATCHES)
    ]


def _size(number: int, carried: bool) -> int:
    if carried:
        return _TABLES_IN_CHUNK * TABLE_ROUNDS
    turn = min(number, _ANY_LATE_CHUNK) // BATCHES
    # Each turn of the batches makes the run `_GROWTH` times as long.
    grown: int = SMALLEST_CHUNK * (_GROWTH - 1) * _GROWTH ** (turn - 1) if turn else SMALLEST_CHUNK
    return min(grown, LARGEST_CHUNK)


def ends_stretch(number: int) -> bool:
    """A stretch of chunks is one task on a cluster. It is at most a 64th of the run so far."""
    return (number + 1) % min(1 << (number >> 7).bit_length(), _LONGEST_STRETCH) == 0


def stretches(upcoming: Iterable[Chunk]) -> Iterator[list[Chunk]]:
    stretch = []
    for chunk in upcoming:
        stretch.append(chunk)
        if ends_stretch(chunk.number):
            yield stretch
            stretch = []
    if stretch:
        yield stretch


def equal_chunks(total: int, size: int) -> Iterator[Chunk]:
    for number, start in enumerate(range(0, total, size)):
        yield Chunk(number, start, min(size, total - start))
