"""On a first report, a helper process compiles what the later studies will need.

It shares nothing with this process but the cache on disk, so it can only save time.
"""

import os
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from typing import Any

import numpy as np

from oichokabu.commands.risk import risk
from oichokabu.commands.simulate import simulate
from oichokabu.engine import on_compiling, try_the_cache
from oichokabu.strategy.vectorized import vectorized


@contextmanager
def compiling_ahead() -> Iterator[Callable[[], object]]:
    """Gives a function that waits for the helper, if it has been started."""
    with ExitStack() as running:
        helpers = []

        @cache
        def start() -> None:
            helpers.append(running.enter_context(_helper()))
            running.callback(helpers[-1].kill)  # Ctrl-C does not reach it

        with on_compiling(start):
            try_the_cache()  # or the helper would start only when the first study deals
            yield lambda: [each.wait() for each in helpers]


def _helper() -> "subprocess.Popen[bytes]":
    """`multiprocessing` would run the user's script again, or fork a process that has threads."""
    own = {"PYTHONPATH": os.pathsep.join(map(str, sys.path)), "OPENBLAS_NUM_THREADS": "1"}
    return subprocess.Popen(
        [sys.executable, "-P", "-m", __name__],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        env=os.environ | own,
        start_new_session=True,
    )


def _compile() -> None:
    """A round or so of each kind of table, in the order in which a report meets them."""
    table: dict[str, Any] = {"rules": "plain", "player": "goke", "dealer": "goke", "threads": 1}
    first_column = vectorized(lambda t: np.eye(1, 4) * (t.seen[:, :1] >= 0))
    counters: dict[str, Any] = table | dict.fromkeys(("bet", "player", "dealer"), "counting")
    simulate(rounds=1, **table)
    simulate(rounds=1, bet="best", shuffle="hindu:1,cut", **table)
    simulate(rounds=1, bet=first_column, reshuffle_below=0, **table)
    simulate(rounds=1, reshuffle_below=0, **counters)
    risk(bankroll=9, rounds=1, trials=1000, **table)
    risk(bankroll=9, rounds=1, trials=1000, bet="all", **table)


if __name__ == "__main__":
    _compile()
