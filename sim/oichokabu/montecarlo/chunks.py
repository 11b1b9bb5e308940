"""How a run is cut into chunks, each with its own random streams, and chunks into batches.

Neither cut depends on the number of rounds or threads, so a longer run begins with the rounds
of a shorter one. Chunks go to the batches in turn. They start small, so that even a short run
fills every batch, and grow until seeding and merging cost next to nothing.

Where decks are carried, it is the tables that go to the batches in turn, and chunks have one size.
"""

from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

from oichokabu.montecarlo.lanes import LANES

BATCHES = 32
SMALLEST_CHUNK = 64
LARGEST_CHUNK = 1 << 21
_GROWTH = 4

# A table starts from a uniform deck, so short ones dilute a shuffle's effect; long ones leave a
# short run with too few independent tables for an interval.
TABLE_ROUNDS = 200
_TABLES_IN_CHUNK = 4 * LANES


class Chunk(NamedTuple):
    """So many rounds, matches or bankrolls, from the one that `start` numbers."""

    number: int
    start: int
    size: int


def chunks(rounds: int, *, carried: bool = False) -> Iterator[Chunk]:
    dealt, size = 0, _TABLES_IN_CHUNK * TABLE_ROUNDS if carried else SMALLEST_CHUNK
    for number in count():
        if dealt == rounds:
            return
        if number and number % BATCHES == 0 and not carried:
            size = min((_GROWTH - 1) * dealt // BATCHES, LARGEST_CHUNK)
        chunk = Chunk(number, dealt, min(size, rounds - dealt))
        yield chunk
        dealt += chunk.size


def equal_chunks(total: int, size: int) -> Iterator[Chunk]:
    for number, start in enumerate(range(0, total, size)):
        yield Chunk(number, start, min(size, total - start))
