"""How a run is cut into chunks, each with its own random streams, and chunks into batches.

Neither cut depends on the number of rounds or threads, so a longer run begins with the rounds
of a shorter one. Chunks go to the batches in turn. They start small, so that even a short run
fills every batch, and grow until seeding and merging cost next to nothing.
"""

from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

BATCHES = 32
SMALLEST_CHUNK = 64
LARGEST_CHUNK = 1 << 21
_GROWTH = 4


class Chunk(NamedTuple):
    number: int
    first_round: int
    rounds: int

    @property
    def batch(self) -> int:
        return self.number % BATCHES


def chunks(rounds: int) -> Iterator[Chunk]:
    dealt, size = 0, SMALLEST_CHUNK
    for number in count():
        if dealt == rounds:
            return
        if number and number % BATCHES == 0:
            size = min((_GROWTH - 1) * dealt // BATCHES, LARGEST_CHUNK)
        chunk = Chunk(number, dealt, min(size, rounds - dealt))
        yield chunk
        dealt += chunk.rounds
