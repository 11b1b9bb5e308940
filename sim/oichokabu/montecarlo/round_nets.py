"""The consumer that counts how often a round ends with each net. A tally keeps only bets."""

from collections import Counter
from collections.abc import Callable
from functools import partial

import numpy as np

from oichokabu.montecarlo.chunks import Chunk, chunks
from oichokabu.montecarlo.executor import ChunkExecutor, Job
from oichokabu.montecarlo.runner import Runner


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


def round_nets(
    runner: Runner, rounds: int, executor: ChunkExecutor, advance: Callable[[int], None]
) -> Counter[int]:
    found = Counter[int]()
    for (counted,) in executor.deal(
        Job(runner.job.loop, partial(NetCounter, runner)),
        chunks(rounds, carried=runner.cells.carried),
    ):
        found.update(counted)
        advance(counted.total())
    return found
