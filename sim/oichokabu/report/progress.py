"""Progress bars, on standard error."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn

from oichokabu.report.text import Text

_PATIENCE_SECONDS = 1.5


class Bars:
    def __init__(self, text: Text, *, shown: bool) -> None:
        self._text = text
        self._console = Console(stderr=True, highlight=False) if shown else None

    @contextmanager
    def bar(self, task: str, total: int, *, shown: bool = True) -> Iterator[Callable[[int], None]]:
        """Gives the function that moves the bar on."""
        if self._console is None or not shown:
            yield lambda _steps: None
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
            yield lambda steps: progress.advance(started, steps)

    @contextmanager
    def waiting(self, reason: str) -> Iterator[None]:
        """Explain a wait, if it turns out to be a long one."""
        notice = threading.Timer(_PATIENCE_SECONDS, self._say, [reason])
        notice.start()
        try:
            yield
        finally:
            notice.cancel()

    def _say(self, key: str) -> None:
        if self._console is not None:
            self._console.print(self._text(key))
