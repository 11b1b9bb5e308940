"""The Kelly share at a table that must be dealt."""

import math

import numpy as np
import pandas as pd

from oichokabu.engine import Bankroll
from oichokabu.execution.sampler import Sampler
from oichokabu.game.hands import HUNDREDTHS
from oichokabu.solvers.exact.kelly import kelly_fraction
from oichokabu.solvers.prospects import dealt_rounds
from oichokabu.stats.estimate import Estimate
from oichokabu.strategy.space import Floats

_BATCHES = 48


def dealt_kelly(bankroll: Bankroll, sampler: Sampler) -> Estimate:
    """It maximises the mean log growth over the results of real rounds, in which he sets a stake.

    The error is the jackknife's over batches, which also sees how much hangs on one rare loss.
    """
    counted = [
        pd.Series(each.net[each.place >= bankroll.rotates]).value_counts()
        for each in dealt_rounds(bankroll, sampler, _BATCHES)
    ]
    by_net = pd.concat(counted, axis=1).fillna(0)
    nets = by_net.index.to_numpy() / (HUNDREDTHS * bankroll.usual_stakes)
    counts = by_net.to_numpy().T

    def fraction(counts: Floats) -> float:
        return kelly_fraction(nets, counts / counts.sum())

    without_one = [fraction(counts.sum(axis=0) - batch) for batch in counts]
    return Estimate(
        fraction(counts.sum(axis=0)), float(np.std(without_one) * math.sqrt(_BATCHES - 1))
    )
