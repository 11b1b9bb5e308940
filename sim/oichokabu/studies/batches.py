"""Differences between two sets of bets, with errors from their independent batches."""

import math
from typing import NamedTuple

import numpy as np

from oichokabu.game.hands import HUNDREDTHS
from oichokabu.montecarlo.lanes import F64, I64
from oichokabu.montecarlo.tally import RESULTS, Tally
from oichokabu.studies.estimates import (
    CONFIDENCE,
    FEWEST_FOR_INTERVAL,
    batch_quantile,
    batch_variance,
)


class Estimate(NamedTuple):
    value: float
    se: float
    reach: float  # the half-width of its interval

    def columns(self, name: str) -> dict[str, float]:
        low, high = self.value - self.reach, self.value + self.reach
        return {name: self.value, f"{name}_se": self.se, f"{name}_low": low, f"{name}_high": high}


class Batches(NamedTuple):
    """For each batch, the players' net and what it is to be divided by: stakes, or rounds."""

    net: F64
    weight: F64
    rounds: I64
    units: int  # independent rounds or tables, in all

    @classmethod
    def of(cls, tally: Tally) -> "Batches":
        cells = tally.cells
        return cls._summed(
            tally, tally.counts, cells.outcomes.payoffs[cells.reachable] / HUNDREDTHS
        )

    @classmethod
    def after(cls, tally: Tally, result: str) -> "Batches":
        """Of the rounds that follow this result for the dealer."""
        links = tally.links[:, :, 1 + RESULTS.index(result) :: len(RESULTS)].sum(axis=2)
        return cls._summed(tally, links, tally.cells.payoffs / HUNDREDTHS)

    @classmethod
    def _summed(cls, tally: Tally, counts: I64, payoffs: F64) -> "Batches":
        stakes = np.array([bet.stake for bet in tally.cells.kinds], np.float64)
        net = np.array([stakes @ batch @ payoffs for batch in counts])
        return cls(net, counts.sum(axis=2) @ stakes, tally.batch_rounds, tally.units)

    def per_round(self) -> "Batches":
        return self._replace(weight=self.rounds.astype(np.float64))

    @property
    def ratio(self) -> float:
        return float(self.net.sum() / (self.weight.sum() or math.nan))

    @property
    def residuals(self) -> F64:
        return np.asarray((self.net - self.ratio * self.weight) / (self.weight.sum() or math.nan))


def difference(later: Batches, first: Batches, confidence: float = CONFIDENCE) -> Estimate:
    """Batch k of both comes from the same random numbers, so what they share cancels."""
    se = math.sqrt(batch_variance(later.residuals - first.residuals, first.rounds))
    # With no scatter at all, the two differed in too few rounds to judge by.
    reach = batch_quantile(first.rounds, confidence) * (se or math.nan)
    if first.units < FEWEST_FOR_INTERVAL:
        reach = math.nan
    return Estimate(later.ratio - first.ratio, se, reach)
