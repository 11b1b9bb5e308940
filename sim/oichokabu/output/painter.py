"""Figures turned into PNG files by a helper process, while this one goes on with its studies.

Making a figure needs the study's results and is quick. Laying it out and painting it need only the
figure, and are slow. Whatever the helper has not done by the end, for any reason, is done here.
"""

import os
import pickle
import sys
import warnings
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from typing import Any, Self

import cloudpickle

from oichokabu.inputs.memory import collected_afterwards
from oichokabu.output.helpers import end_helper, start_helper
from oichokabu.output.style import made_figure, painted


class Painter:
    def __init__(self) -> None:
        self._helper, self._sender = start_helper(__name__), ThreadPoolExecutor(1)
        self._figures: dict[str, tuple[bytes, Future[bytes | None]]] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._helper.kill()  # first, so that the sender waits for no answer
        self._sender.shutdown(cancel_futures=True)
        end_helper(self._helper)

    def add(self, name: str, draw: Callable[[Any], object]) -> None:
        with collected_afterwards():
            figure = cloudpickle.dumps(made_figure(draw))
        self._figures[name] = figure, self._sender.submit(self._sent, figure)

    def finished(self, advance: Callable[[int], None]) -> dict[str, bytes]:
        """Each as NAME.png. This process works from the last, until it meets the helper."""
        files = {}
        for name, (figure, future) in reversed(self._figures.items()):
            png = None if future.cancel() else future.result()
            files[f"{name}.png"] = png or painted(pickle.loads(figure))
            advance(1)
        return dict(reversed(files.items()))

    def _sent(self, figure: bytes) -> bytes | None:
        asking, answers = self._helper.stdin, self._helper.stdout
        assert asking and answers  # noqa: PT018
        with suppress(OSError, EOFError, pickle.UnpicklingError):
            asking.write(figure)
            asking.flush()
            return pickle.load(answers)  # type: ignore[no-any-return]
        return None


def _serve() -> None:
    """A figure that warns, as of a letter that no font has, is left for the user's process."""
    if hasattr(os, "nice"):
        os.nice(10)  # it is to have the core that the studies leave idle
    while sys.stdin.buffer.peek():  # type: ignore[union-attr]
        with warnings.catch_warnings(record=True) as warned:
            png = painted(pickle.load(sys.stdin.buffer))
        pickle.dump(None if warned else png, sys.stdout.buffer)
        sys.stdout.buffer.flush()


if __name__ == "__main__":
    _serve()
