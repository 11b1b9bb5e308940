"""Dealing with a progress bar, and stopping cleanly on Ctrl-C."""

import signal
import threading
from collections.abc import Callable, Iterator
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


def warm_up(runner: Runner, bars: Bars) -> None:
    with deferred_interrupt() as stop, bars.waiting("compiling"):
        runner.warm_up(stop)
    if stop.is_set():
        raise KeyboardInterrupt


def deal_rounds(
    runner: Runner, rounds: int, threads: int, bars: Bars, task: str
) -> tuple[Tally, float]:
    """The tally and its seconds. It holds fewer rounds than asked for if Ctrl-C was pressed."""
    warm_up(runner, bars)
    with deferred_interrupt() as stop, bars.bar(task, rounds) as advance:
        tally, seconds = runner.deal(rounds, threads, stop, advance)
    if stop.is_set() and tally.rounds in (0, rounds):
        raise KeyboardInterrupt
    return tally, seconds


def deal_all_rounds(
    runner: Runner, rounds: int, threads: int, bars: Bars, task: str
) -> tuple[Tally, float]:
    """For one run of several, of which a part is no use."""
    warm_up(runner, bars)
    with bars.bar(task, rounds) as advance:
        return runner.deal(rounds, threads, threading.Event(), advance)


def deal_on_bar(runner: Runner, rounds: int, threads: int, advance: Callable[[int], None]) -> Tally:
    """The same, for many runs that share one bar."""
    return runner.deal(rounds, threads, threading.Event(), advance)[0]
