"""The consumer that counts how often a round ends with each net. A tally keeps only bets."""

from collections import Counter
from functools import partial

import numpy as np

from oichokabu.engine.chunks import Chunk
from oichokabu.engine.job import Job
from oichokabu.engine.runner import Runner


class NetCounter:
    """It deals a run's rounds again. Nets are the players', in hundredths."""

    def __init__(self, runner: Runner) -> None:
        self._worker = runner.worker()

    def load(self) -> None:
        self._worker.load()

    def deal(self, chunk: Chunk) -> Counter[int]:
        (given, played, _), payoffs = self._worker.rows, self._worker.plan.showdown.payoffs
        nets = [
            (given.stake * payoffs.take(played.outcome).astype(np.int64)).sum(axis=0)[
                : len(numbers)
            ]
            for numbers in self._worker.replay(chunk)
        ]
        values, counts = np.unique(np.concatenate(nets), return_counts=True)
        return Counter(dict(zip(values.tolist(), counts.tolist(), strict=True)))


def round_nets_job(runner: Runner) -> Job[Counter[int]]:
    return Job(runner.job.loop, partial(NetCounter, runner))
