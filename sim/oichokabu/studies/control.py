"""Dealing with a progress bar, and stopping cleanly on Ctrl-C."""

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from oichokabu.montecarlo.chunks import equal_chunks
from oichokabu.montecarlo.runner import Runner
from oichokabu.montecarlo.tally import Tally
from oichokabu.montecarlo.threads import Deals, in_order, load_kernel
from oichokabu.output.progress import Bars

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


def warm_up(worker: Deals[object], bars: Bars) -> None:
    with deferred_interrupt() as stop, bars.waiting("compiling"):
        load_kernel(worker, stop)
    if stop.is_set():
        raise KeyboardInterrupt


def deal_rounds(
    runner: Runner, rounds: int, threads: int, bars: Bars, task: str
) -> tuple[Tally, float]:
    """The tally and its seconds. It holds fewer rounds than asked for if Ctrl-C was pressed."""
    warm_up(runner.worker(), bars)
    with deferred_interrupt() as stop, bars.bar(task, rounds) as advance:
        tally, seconds = runner.deal(rounds, threads, advance, stop)
    if stop.is_set() and tally.rounds in (0, rounds):
        raise KeyboardInterrupt
    return tally, seconds


def deal_all_rounds(
    runner: Runner, rounds: int, threads: int, bars: Bars, task: str
) -> tuple[Tally, float]:
    """For one run of several, of which a part is no use."""
    warm_up(runner.worker(), bars)
    with bars.bar(task, rounds) as advance:
        return runner.deal(rounds, threads, advance)


def deal_chunks(
    new_worker: Callable[[], Deals[_Result]], total: int, chunk_size: int, threads: int, bars: Bars
) -> Iterator[_Result]:
    """The results of so many matches or bankrolls, in order."""
    with bars.bar("dealing", total) as advance:
        for result in in_order(new_worker, equal_chunks(total, chunk_size), threads):
            yield result
            advance(min(chunk_size, total))
            total -= chunk_size
