"""The Kelly share at a table that must be dealt."""

import math
from functools import partial

import numpy as np
import pandas as pd

from oichokabu.engine import LANES, Account, Bankroll, Job, SeatedWorker
from oichokabu.engine.chunks import TABLE_ROUNDS
from oichokabu.execution.sampler import Sampler
from oichokabu.game.hands import HUNDREDTHS
from oichokabu.solvers.exact.kelly import kelly_fraction
from oichokabu.stats.estimate import Estimate
from oichokabu.strategy.seating import Seating
from oichokabu.strategy.space import Floats

# Bankrolls that play flat stakes and never run out, noted after every round, show each round's net.
_BOTTOMLESS = 2.0**52
_BATCHES = 48


def dealt_kelly(seating: Seating, sampler: Sampler, *, dealer: bool) -> Estimate:
    """It maximises the mean log growth over the results of real rounds.

    The error is the jackknife's over batches, which also sees how much hangs on one rare loss.
    """
    account = Account(_BOTTOMLESS, sized=True)
    marks = np.arange(TABLE_ROUNDS + 1, dtype=np.int64)
    bankroll = Bankroll(seating, seating.rules.table.limit, int(not dealer), account, marks)
    job = Job("bankroll", partial(SeatedWorker, bankroll, sampler.seed))
    sampler.warm_up(job)
    histories = sampler.each(job, _BATCHES * LANES, LANES)
    counted = [pd.Series(np.diff(each.money, axis=0).ravel()).value_counts() for each in histories]
    by_net = pd.concat(counted, axis=1).fillna(0)
    nets = by_net.index.to_numpy() / (HUNDREDTHS * most_staked(seating, dealer=dealer))
    counts = by_net.to_numpy().T

    def fraction(counts: Floats) -> float:
        return kelly_fraction(nets, counts / counts.sum())

    without_one = [fraction(counts.sum(axis=0) - batch) for batch in counts]
    return Estimate(
        fraction(counts.sum(axis=0)), float(np.std(without_one) * math.sqrt(_BATCHES - 1))
    )


def most_staked(seating: Seating, *, dealer: bool) -> int:
    """The most that a round asks of the bankroll: the dealer's, or the first seat's."""
    return max(sum(bet.stake for bet in book if dealer or bet.seat == 0) for book in seating.books)
