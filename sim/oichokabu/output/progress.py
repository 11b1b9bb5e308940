"""Progress bars, on standard error."""

from collections.abc import Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from contextvars import ContextVar
from threading import Event
from typing import Protocol

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn

from oichokabu.output.text import Text

_showing: ContextVar[Progress] = ContextVar("showing")
_stop: ContextVar[Event] = ContextVar("stop")


class Advance(Protocol):
    def __call__(self, steps: int, /, total: int | None = None) -> None:
        """Move a bar on, and correct its total if that is given."""


@contextmanager
def abandoned_on(stop: Event) -> Iterator[None]:
    """For silent work on another thread, which Ctrl-C cannot reach. It ends at its next step."""
    token = _stop.set(stop)
    try:
        yield
    finally:
        _stop.reset(token)


def _unless_abandoned(_steps: int, /, total: int | None = None) -> None:
    if (stop := _stop.get(None)) and stop.is_set():
        raise CancelledError


class Bars:
    def __init__(self, text: Text, *, shown: bool) -> None:
        self._text = text
        self._console = Console(stderr=True, highlight=False) if shown else None

    @contextmanager
    def bar(self, task: str, total: int, *, shown: bool = True) -> Iterator[Advance]:
        """Gives the function that moves the bar on. A bar inside another goes when it is done."""
        if self._console is None or not shown:
            yield _unless_abandoned
            return
        if (outer := _showing.get(None)) is not None:
            inner = outer.add_task(self._text(task), total=total)
            try:
                yield lambda steps, total=None: outer.update(inner, advance=steps, total=total)
            finally:
                outer.remove_task(inner)
            return
        columns = (
            TextColumn("{task.description}"),
            BarColumn(30),
            TaskProgressColumn(),
            TextColumn("{task.completed:,}"),
            TimeRemainingColumn(elapsed_when_finished=True),
        )
        with Progress(*columns, console=self._console, redirect_stdout=False) as progress:
            started = progress.add_task(self._text(task), total=total)
            token = _showing.set(progress)
            try:
                yield lambda steps, total=None: progress.update(started, advance=steps, total=total)
            finally:
                _showing.reset(token)

    def say(self, key: str, **values: object) -> None:
        if self._console is not None:
            self._console.print(
                self._text(key, **values), markup=False, emoji=False, soft_wrap=True
            )


SILENT = Bars(Text("en"), shown=False)
