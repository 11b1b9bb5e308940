"""What the choices at a dealt table were worth, batch by batch."""

import numpy as np

from oichokabu.engine import Counterfactuals, counterfactual_job
from oichokabu.engine.chunks import BATCHES, equal_chunks
from oichokabu.execution.sampler import Sampler
from oichokabu.strategy.seating import Seating
from oichokabu.strategy.space import Mask, Wholes

_LARGEST_CHUNK = 1 << 15


def counterfactual_sums(
    seating: Seating, sampler: Sampler, rounds: int, wanted: Mask, *, everything: bool = False
) -> tuple[Counterfactuals, Wholes]:
    """Each of its sums with the batch as a first axis, and the rounds of each batch."""
    job = counterfactual_job(seating, sampler.seed, wanted, everything=everything)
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
    return Counterfactuals(*sums), batch_rounds
