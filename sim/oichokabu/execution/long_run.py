"""Dealing one run: to a number of rounds or a precision, from a checkpoint, until Ctrl-C."""

import math
import time
from collections.abc import Iterator
from threading import Event
from typing import NamedTuple

import numpy as np

from oichokabu.engine import Runner, Tally
from oichokabu.engine.chunks import chunks, ends_stretch, whole_chunks
from oichokabu.execution.checkpoint.file import Checkpoint
from oichokabu.execution.cluster import ClusterError
from oichokabu.execution.executor import ChunkExecutor
from oichokabu.execution.interrupts import deferred_interrupt
from oichokabu.execution.sampler import Sampler
from oichokabu.game.hands import HUNDREDTHS
from oichokabu.inputs.errors import InputError
from oichokabu.inputs.messages import say
from oichokabu.output.progress import Advance
from oichokabu.stats.estimate import quantile
from oichokabu.stats.ratio import FEWEST_FOR_INTERVAL
from oichokabu.stats.summary import Summary
from oichokabu.strategy.seating import Seating

FEWEST_FOR_PRECISION = 100_000
# A run that has not yet met a rare, large payout shows a small spread, and would be the first to
# stop. So the spread is judged with this many of the largest possible results added.
_UNSEEN = 4


class RunSoFar(NamedTuple):
    tally: Tally
    seconds: float = math.nan
    interrupted: bool = False
    precision_met: bool | None = None


class LongRun:
    """`rounds` is the most that it deals; with a `precision` it may stop sooner."""

    def __init__(
        self, runner: Runner, rounds: int, precision: float | None, checkpoint: Checkpoint | None
    ) -> None:
        self._runner, self._checkpoint = runner, checkpoint
        self._rounds, self._precision = rounds, precision
        self._tally, self._earlier = (
            checkpoint.resumed_tally(runner.cells, rounds)
            if checkpoint
            else (Tally.empty(runner.cells, rounds), 0.0)
        )

    def deal(self, sampler: Sampler) -> RunSoFar:
        executor, bars = sampler.executor, sampler.bars
        if self._checkpoint and self._tally.rounds:
            bars.say("resuming", rounds=self._tally.rounds, path=self._checkpoint.path)
        sampler.warm_up(self._runner.job)
        tally, checkpoint, carried = self._tally, self._checkpoint, self._runner.cells.carried
        # A last chunk that is cut short is never saved, so that a longer run can deal it whole.
        whole = whole_chunks(self._rounds, carried=carried)[1] if checkpoint else self._rounds
        with deferred_interrupt() as stop, bars.bar("dealing", self._rounds) as advance:
            advance(tally.rounds, self._rounds_needed())
            self._started = time.perf_counter()
            try:
                for _ in self._deal_up_to(whole, executor, stop, advance):
                    if checkpoint:
                        checkpoint.save_if_due(*self._state())
            # Not after a second Ctrl-C, which can land in the middle of adding up.
            except Exception as error:
                if checkpoint is None:
                    raise
                checkpoint.save(*self._state())
                if not isinstance(error, ClusterError):
                    raise
                going_on = say(
                    "The same command goes on from the {rounds:,} rounds saved.",
                    rounds=tally.rounds,
                )
                raise InputError(f"{error} {checkpoint.failure or going_on}") from error.__cause__
            if checkpoint:
                checkpoint.save(*self._state())
            if tally.rounds == whole:
                list(self._deal_up_to(self._rounds, executor, stop, advance))
            seconds = self._seconds()
        finished = tally.rounds in (self._rounds, self._rounds_needed())
        if stop.is_set() and (finished or not tally.rounds):
            raise KeyboardInterrupt
        met = None if self._precision is None else self._half_width() <= self._precision
        return RunSoFar(tally, seconds, not finished, met)

    def _deal_up_to(
        self, rounds: int, executor: ChunkExecutor, stop: Event, advance: Advance
    ) -> Iterator[None]:
        tally = self._tally
        if tally.rounds in (rounds, self._rounds_needed()):
            return
        upcoming = chunks(rounds, carried=tally.cells.carried, start=tally.rounds)
        for results in executor.deal(self._runner.job, upcoming, stop):
            for counted in results:
                tally.add(counted)
            needed = self._rounds_needed()
            advance(sum(counted.chunk.size for counted in results), needed)
            yield
            if tally.rounds == needed:
                return

    def _rounds_needed(self) -> int | None:
        """For the precision, as it looks now; the rounds dealt if it is met.

        It is judged only where a stretch ends, which is the same on any threads or cluster.
        """
        if self._precision is None or (rounds := self._tally.rounds) < FEWEST_FOR_PRECISION:
            return None
        if not ends_stretch(whole_chunks(rounds, carried=self._tally.cells.carried)[0] - 1):
            return None
        if math.isnan(half_width := self._half_width()):
            # A function that has not bet in so many rounds is not waited for.
            never = self._runner.seating.bets_in_play and not self._tally.counts.any()
            return None if any(self._runner.seating.books) and not never else rounds
        if half_width <= self._precision:
            return rounds
        return min(math.ceil(rounds * (half_width / self._precision) ** 2), self._rounds)

    def _half_width(self) -> float:
        """The interval's half-width, with room for what the run may not have met."""
        found, cells = Summary(self._tally), self._tally.cells
        if found.bets < FEWEST_FOR_INTERVAL:
            return math.nan
        staked = max(sum(bet.stake for bet in book) for book in self._runner.seating.books)
        if cells.weighted and not self._runner.seating.stakes_known:
            # Short of a limit, all that can be said is how large they have been.
            means = self._tally.parts["stakes"] // np.maximum(self._tally.counts, 1)
            seen = cells.slots * int(means.max())
            staked = min(seen, cells.outcomes.rules.table.limit or seen)
        largest = staked * int(abs(cells.outcomes.payoffs[cells.reachable]).max()) / HUNDREDTHS
        variance = found.ev.se**2 + _UNSEEN * (largest / found.staked) ** 2
        return quantile(freedom=found.ev.freedom) * math.sqrt(variance)

    def _seconds(self) -> float:
        return self._earlier + time.perf_counter() - self._started

    def _state(self) -> tuple[Seating, Tally, float]:
        return self._runner.seating, self._tally, self._seconds()
