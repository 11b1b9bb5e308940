"""Dealing with a progress bar, and stopping cleanly on Ctrl-C."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from oichokabu.montecarlo.runner import Runner
from oichokabu.montecarlo.tally import Tally
from oichokabu.report.progress import Bars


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


def deal_rounds(
    runner: Runner, rounds: int, threads: int, bars: Bars, task: str
) -> tuple[Tally, float]:
    """The tally and its seconds. It holds fewer rounds than asked for if Ctrl-C was pressed."""
    with deferred_interrupt() as stop:
        with bars.waiting("compiling"):
            runner.warm_up(stop)
        with bars.bar(task, rounds) as advance:
            tally, seconds = runner.deal(rounds, threads, stop, advance)
    if stop.is_set() and tally.rounds in (0, rounds):
        raise KeyboardInterrupt
    return tally, seconds


def deal_all_rounds(
    runner: Runner, rounds: int, threads: int, bars: Bars, task: str
) -> tuple[Tally, float]:
    """For paired runs, of which a part is no use."""
    tally, seconds = deal_rounds(runner, rounds, threads, bars, task)
    if tally.rounds < rounds:
        raise KeyboardInterrupt
    return tally, seconds
