"""Errors where stakes hang on earlier rounds.

A martingale wins a little at nearly every table and loses a lot at a few. Until a run has met
enough of those, its batches agree far better than they should. The risk still shows in the large
bets that were won back, because those fall in other cells than the losses that they made good.
"""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from oichokabu.engine import Tally
from oichokabu.stats.estimate import Estimate
from oichokabu.stats.ratio import Ratio
from oichokabu.strategy.space import Floats

# If the variance is spread over the worth of this many large bets, the batches show it.
_ENOUGH_BETS = 100
# Cochran's rule asks for 25. But a sample that lacks its rarest results also hides its skewness.
_UNITS_PER_SKEW = 60


def with_unmet_risk(
    ratio: Ratio, tally: Tally, misses: Floats, summed: Callable[[Floats], Any] = np.sum
) -> Ratio:
    """Where a few bets carry the variance, raise it to what it is with the cells taken apart.

    `misses` is each [batch, cell]'s part of the ratio's residual. `summed` adds cells up by figure.
    """
    if not (tally.cells.carried and tally.cells.weighted):
        return ratio
    whole, (squares, fourths) = misses.sum(axis=0), np.zeros((2, misses.shape[1]))
    for own, rounds in zip(misses, tally.batch_rounds, strict=True):
        square = (own - rounds / tally.rounds * whole) ** 2
        squares += square
        fourths += square**2
    variance = summed(squares)
    few = variance**2 < _ENOUGH_BETS * summed(fourths)
    return replace(ratio, unmet=np.where(few, np.fmax(variance - ratio.se**2, 0), 0))


def skewed_mean(sums: Floats, units: int, unseen: float) -> Estimate:
    """The mean of results that may hang on rare ones. It has an interval only if they do not.

    `sums` is of the results, their squares and their cubes. `unseen` is how far from them lies a
    result that is possible and never came.
    """
    found, mean = Ratio.mean(sums[:2], units).estimate(), sums[0] / units
    second = sums[1] / units - mean**2
    third = sums[2] / units - 3 * mean * second - mean**3
    # What did not come in n trials may come 3 times in n.
    enough = units * second**3 > _UNITS_PER_SKEW * third**2
    return (
        found if enough and 3 * unseen / units < found.se else found._replace(half_width=math.nan)
    )
