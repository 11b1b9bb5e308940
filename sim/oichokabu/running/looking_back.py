"""What the choices at a dealt table were worth, batch by batch."""

import numpy as np

from oichokabu.montecarlo.chunks import BATCHES, equal_chunks
from oichokabu.montecarlo.hindsight import Hindsight, hindsight_job
from oichokabu.montecarlo.lanes import I64, Flags
from oichokabu.policy.seating import Seating
from oichokabu.running.sampler import Sampler

_LARGEST_CHUNK = 1 << 15


def looked_back(
    seating: Seating, sampler: Sampler, rounds: int, wanted: Flags, *, everything: bool = False
) -> tuple[Hindsight, I64]:
    """Each of its sums with the batch as a first axis, and the rounds of each batch."""
    job = hindsight_job(seating, sampler.seed, wanted, everything=everything)
    sampler.warm_up(job)
    size = min(-(-rounds // BATCHES), _LARGEST_CHUNK)
    sums: list[np.ndarray] = []
    batch_rounds = np.zeros(BATCHES, np.int64)
    for found, chunk in zip(
        sampler.each(job, rounds, size), equal_chunks(rounds, size), strict=True
    ):
        sums = sums or [np.zeros((BATCHES, *each.shape)) for each in found]
        batch_rounds[chunk.number % BATCHES] += chunk.size
        for total, each in zip(sums, found, strict=True):
            total[chunk.number % BATCHES] += each
    return Hindsight(*sums), batch_rounds
