"""A tally's ev batch by batch, so that two of one seed can be subtracted as pairs."""

from collections.abc import Callable
from itertools import product

import numpy as np

from oichokabu.game.hands import HUNDREDTHS, HandValue
from oichokabu.montecarlo.lanes import I32, I64
from oichokabu.montecarlo.tally import RESULTS, Tally
from oichokabu.stats.ratio import Ratio


def batched_ev(tally: Tally, *, per_round: bool = False) -> Ratio:
    cells = tally.cells
    return _ratio(tally, tally.counts, cells.outcomes.payoffs[cells.reachable], per_round)


def ev_after(tally: Tally, wanted: Callable[[HandValue, str], bool]) -> Ratio:
    """Of the rounds that follow one in which the dealer had such a hand and result."""
    before = product(tally.cells.outcomes.dealer.values, RESULTS)
    chosen = [False, *(wanted(value, result) for value, result in before)]
    return _ratio(tally, tally.links[:, :, chosen].sum(axis=2), tally.cells.payoffs, False)


def _ratio(tally: Tally, counts: I64, payoffs: I32, per_round: bool) -> Ratio:
    stakes = np.array([bet.stake for bet in tally.cells.kinds], np.float64)
    net = np.array([stakes @ batch @ (payoffs / HUNDREDTHS) for batch in counts])
    weight = tally.batch_rounds.astype(np.float64) if per_round else counts.sum(axis=2) @ stakes
    return Ratio.of_batches(
        net, weight, tally.batch_rounds, cases=int(counts.sum()), units=tally.units
    )
