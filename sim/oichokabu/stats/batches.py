"""Differences between two sets of bets, with errors from their independent batches."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import product
from typing import NamedTuple

import numpy as np

from oichokabu.game.hands import HUNDREDTHS, HandValue
from oichokabu.montecarlo.lanes import F64, I64
from oichokabu.montecarlo.tally import RESULTS, Tally
from oichokabu.stats.estimates import (
    CONFIDENCE,
    FEWEST_FOR_INTERVAL,
    batch_quantile,
    batch_variance,
)


class Estimate(NamedTuple):
    value: float
    se: float
    half_width: float  # the half-width of its interval

    def columns(self, name: str) -> dict[str, float]:
        low, high = self.value - self.half_width, self.value + self.half_width
        return {name: self.value, f"{name}_se": self.se, f"{name}_low": low, f"{name}_high": high}


@dataclass(frozen=True)
class Sampled:
    """A simulated figure, with each batch's part of its error, to first order."""

    value: float
    residuals: F64
    rounds: I64  # [batch]
    # The fewest bets (or points staked), and independent rounds or tables, behind any part of it.
    cases: int
    units: int

    def __neg__(self) -> "Sampled":
        return replace(self, value=0.0 - self.value, residuals=-self.residuals)

    def __sub__(self, other: "Sampled") -> "Sampled":
        """Batch k of both comes from the same random numbers, so what they share cancels."""
        residuals, cases = self.residuals - other.residuals, min(self.cases, other.cases)
        return Sampled(
            self.value - other.value, residuals, self.rounds, cases, min(self.units, other.units)
        )

    def root(self) -> "Sampled":
        root = math.sqrt(self.value)
        return replace(self, value=root, residuals=self.residuals / (2 * root or math.inf))

    def estimate(self, confidence: float = CONFIDENCE) -> Estimate:
        se = math.sqrt(batch_variance(self.residuals, self.rounds)) if self.units > 1 else math.nan
        # With no scatter at all, too few rounds differed to judge by.
        half_width = batch_quantile(self.rounds, confidence) * (se or math.nan)
        return Estimate(
            self.value, se, half_width if self.units >= FEWEST_FOR_INTERVAL else math.nan
        )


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
    def after(cls, tally: Tally, wanted: Callable[[HandValue, str], bool]) -> "Batches":
        """Of the rounds that follow one in which the dealer had such a hand and result."""
        before = product(tally.cells.outcomes.dealer.values, RESULTS)
        chosen = [False, *(wanted(value, result) for value, result in before)]
        links = tally.links[:, :, chosen].sum(axis=2)
        return cls._summed(tally, links, tally.cells.payoffs / HUNDREDTHS)

    @classmethod
    def _summed(cls, tally: Tally, counts: I64, payoffs: F64) -> "Batches":
        stakes = np.array([bet.stake for bet in tally.cells.kinds], np.float64)
        net = np.array([stakes @ batch @ payoffs for batch in counts])
        return cls(net, counts.sum(axis=2) @ stakes, tally.batch_rounds, tally.units)

    def per_round(self) -> "Batches":
        return self._replace(weight=self.rounds.astype(np.float64))

    @property
    def ratio(self) -> Sampled:
        weight = self.weight.sum() or math.nan
        ratio = float(self.net.sum() / weight)
        residuals, cases = (self.net - ratio * self.weight) / weight, int(self.weight.sum())
        return Sampled(ratio, residuals, self.rounds, cases, min(self.units, cases))


def difference(later: Batches, first: Batches, confidence: float = CONFIDENCE) -> Estimate:
    return (later.ratio - first.ratio).estimate(confidence)
