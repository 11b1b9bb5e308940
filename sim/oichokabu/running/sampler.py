"""Dealing with a progress bar, and stopping cleanly on Ctrl-C."""

import signal
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any, TypeVar

from oichokabu.montecarlo.chunks import equal_chunks
from oichokabu.montecarlo.executor import ChunkExecutor, Job
from oichokabu.montecarlo.runner import Runner
from oichokabu.montecarlo.tally import Tally
from oichokabu.output.progress import Bars
from oichokabu.output.text import Text
from oichokabu.policy.seating import Seating
from oichokabu.policy.space import Situation
from oichokabu.running.cluster import executor_for
from oichokabu.running.options import seed_or_fresh

_Result = TypeVar("_Result")


@contextmanager
def deferred_interrupt() -> Iterator[threading.Event]:
    """Turn Ctrl-C into a flag, so that it cannot land halfway through adding up or writing."""
    stop = threading.Event()
    ours = (
        threading.current_thread() is threading.main_thread()
        and signal.getsignal(signal.SIGINT) is signal.default_int_handler
    )
    if ours:
        signal.signal(signal.SIGINT, lambda *_: stop.set())
    try:
        yield stop
    finally:
        if ours:
            signal.signal(signal.SIGINT, signal.default_int_handler)


def warm_up(job: Job[Any], executor: ChunkExecutor, bars: Bars) -> None:
    with deferred_interrupt() as stop, bars.waiting("compiling"):
        executor.load(job, stop)
    if stop.is_set():
        raise KeyboardInterrupt


@dataclass(frozen=True)
class Sampler:
    """Runs that share one seed, and so their decks. A part of one is no use, so Ctrl-C ends it."""

    seed: int
    executor: ChunkExecutor
    bars: Bars

    def tally(
        self, seating: Seating, rounds: int, only: Situation | None = None, task: str = "dealing"
    ) -> Tally:
        runner = Runner(seating, self.seed, only)
        warm_up(runner.job, self.executor, self.bars)
        with self.bars.bar(task, rounds) as advance:
            return runner.deal(rounds, self.executor, advance)

    def each(self, job: Job[_Result], total: int, chunk_size: int) -> Iterator[_Result]:
        """The results of so many matches or bankrolls, in order. The job must be warmed up."""
        with self.bars.bar("dealing", total) as advance:
            for result in chain.from_iterable(
                self.executor.deal(job, equal_chunks(total, chunk_size))
            ):
                yield result
                advance(min(chunk_size, total))
                total -= chunk_size

    @property
    def independent(self) -> "Sampler":
        return replace(self, seed=self.seed + 1)


def sampler_for(given: Mapping[str, Any], text: Text) -> Sampler:
    """From the options `seed`, `threads`, `cluster` and `progress`."""
    seed, bars = seed_or_fresh(given["seed"]), Bars(text, shown=given["progress"])
    return Sampler(seed, executor_for(given["threads"], given["cluster"]), bars)
