"""Errors where stakes hang on earlier rounds.

A martingale wins a little at nearly every table and loses a lot at a few. Until a run has met
enough of those, its batches agree far better than they should. The risk still shows in the large
bets that were won back, because those fall in other cells than the losses that they made good.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from oichokabu.montecarlo.lanes import F64
from oichokabu.montecarlo.tally import Tally
from oichokabu.stats.ratio import Ratio

# If the variance is spread over the worth of this many large bets, the batches show it.
_ENOUGH_BETS = 100


def with_unmet_risk(
    ratio: Ratio, tally: Tally, misses: F64, summed: Callable[[F64], Any] = np.sum
) -> Ratio:
    """Where a few bets carry the variance, raise it to what it is with the cells taken apart.

    `misses` is each [batch, cell]'s part of the ratio's residual. `summed` adds cells up by figure.
    """
    if not (tally.cells.carried and tally.cells.weighted):
        return ratio
    squares = (misses - np.outer(tally.batch_rounds / tally.rounds, misses.sum(axis=0))) ** 2
    variance = summed(squares.sum(axis=0))
    few = variance**2 < _ENOUGH_BETS * summed((squares**2).sum(axis=0))
    return replace(ratio, unmet=np.where(few, np.fmax(variance - ratio.se**2, 0), 0))
