"""Much of a report is exact work on one core. The others meanwhile deal for its later sections."""

import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from oichokabu.commands.report.findings import Findings
from oichokabu.inputs.errors import quietly
from oichokabu.output.progress import abandoned_on
from oichokabu.strategy.functions import function_file

# Gives the findings the studies that are named, or else all. They make any that was not begun.
HandOver = Callable[..., None]


@contextmanager
def dealing_ahead(found: Findings, threads: int, wait: Callable[[], object]) -> Iterator[HandOver]:
    """It begins once `wait` returns."""
    spare = replace(found, options=replace(found.options, threads=threads, progress=False))
    pool, stop = ThreadPoolExecutor(1), threading.Event()

    def made(name: str) -> Any:
        with quietly(), abandoned_on(stop):
            return getattr(spare, name)

    def hand_over(*names: str) -> None:
        wanted = {name: each for name, each in futures.items() if name in (names or futures)}
        begun = {name: each for name, each in reversed(wanted.items()) if not each.cancel()}
        vars(found).update({name: each.result() for name, each in begun.items()})

    pool.submit(wait)
    futures: dict[str, Future[Any]] = {name: pool.submit(made, name) for name in _studies(found)}
    try:
        yield hand_over
    finally:
        stop.set()
        pool.shutdown(wait=False, cancel_futures=True)


def _studies(found: Findings) -> list[str]:
    """Those that seldom hold Python's lock. A user's function may not bear two threads at once."""
    options = found.options
    named = all(
        isinstance(each, str) and not function_file(each)
        for each in (options.player, options.dealer)
    )
    if not named or options.cluster is not None:
        return []
    usual = not options.at_usual_table(found.rules).describes_a_table
    counting = "own_deck_runs", "counter", "counting"
    return [*counting, "shuffles_but_positions", "runs", *["company", "tables"] * usual]
