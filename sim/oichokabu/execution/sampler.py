"""Dealing from one seed, on threads or a cluster, with a progress bar."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain
from typing import Any, TypeVar

from oichokabu.engine import Job, Runner, Tally
from oichokabu.engine.chunks import equal_chunks
from oichokabu.execution.cluster import executor_for
from oichokabu.execution.executor import ChunkExecutor
from oichokabu.execution.interrupts import deferred_interrupt
from oichokabu.output.progress import Bars
from oichokabu.output.text import Phrase
from oichokabu.stats.summary import Summary
from oichokabu.strategy.seating import Seating
from oichokabu.strategy.space import Situation
from oichokabu.table.options import Options
from oichokabu.table.resolved import ResolvedTable

_Result = TypeVar("_Result")


@dataclass(frozen=True)
class Sampler:
    """Runs that share one seed, and so their decks. A part of one is no use, so Ctrl-C ends it."""

    seed: int
    executor: ChunkExecutor
    bars: Bars

    @classmethod
    def of(cls, options: Options, *requests: ResolvedTable) -> "Sampler":
        """Threads that ask vectorized policies would only queue for Python's lock."""
        threads = options.threads
        if (
            threads is None
            and options.cluster is None
            and any(each.live_functions for each in requests)
        ):
            threads = 1
        return cls(options.read_seed(), executor_for(threads, options.cluster), options.bars)

    def warm_up(self, job: Job[Any]) -> None:
        with deferred_interrupt() as stop:
            self.executor.load(
                job, stop, partial(self.bars.say, "compiling", loop=Phrase(f"loop_{job.loop}"))
            )
        if stop.is_set():
            raise KeyboardInterrupt

    def tally(
        self, seating: Seating, rounds: int, only: Situation | None = None, task: str = "dealing"
    ) -> Tally:
        return self._dealt(Runner(seating, self.seed, only), rounds, task)

    def edges(
        self, seating: Seating, rounds: int, only: Situation | None = None, task: str = "dealing"
    ) -> Summary:
        """The same rounds as `tally`, but quicker, for they are not told apart by hand."""
        return Summary(self._dealt(Runner(seating, self.seed, only, by_hand=False), rounds, task))

    def _dealt(self, runner: Runner, rounds: int, task: str) -> Tally:
        self.warm_up(runner.job)
        with self.bars.bar(task, rounds) as advance:
            return self.executor.tally(runner, rounds, advance)

    def each(
        self, job: Job[_Result], total: int, chunk_size: int, task: str = "dealing"
    ) -> Iterator[_Result]:
        """The results of so many matches or bankrolls, in order. The job must be warmed up."""
        with self.bars.bar(task, total) as advance:
            for result in chain.from_iterable(
                self.executor.deal(job, equal_chunks(total, chunk_size))
            ):
                yield result
                advance(min(chunk_size, total))
                total -= chunk_size

    @property
    def independent(self) -> "Sampler":
        return replace(self, seed=self.seed + 1)
