"""On a first report, a helper process compiles what the later studies will need.

It shares nothing with this process but the cache on disk, so it can only save time.
"""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from typing import Any

import numpy as np

from oichokabu.commands.risk import risk
from oichokabu.commands.simulate import simulate
from oichokabu.engine import on_compiling, try_the_cache
from oichokabu.output.helpers import end_helper, start_helper
from oichokabu.strategy.vectorized import vectorized


@contextmanager
def compiling_ahead() -> Iterator[Callable[[], object]]:
    """Gives a function that waits for the helper, if it has been started."""
    with ExitStack() as running:
        helpers = []

        @cache
        def start() -> None:
            helpers.append(start_helper(__name__))
            running.callback(end_helper, helpers[-1])

        with on_compiling(start):
            try_the_cache()  # or the helper would start only when the first study deals
            yield lambda: [each.wait() for each in helpers]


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
