"""The one estimator. Every simulated figure is a ratio of sums, such as net over stake.

Cut the sample into independent parts. With x and w a part's sums and h its share of the sample,
r = Σx / Σw has the variance Σ (x - r w)² / (1 - h), over (Σw)². The 1 - h is there because a part
pulls the fit towards itself; for n equal parts it is the familiar n / (n - 1).
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from oichokabu.stats.estimate import CONFIDENCE, Estimate, quantile
from oichokabu.strategy.space import Floats

# Below this an interval from the sample's own spread would promise more than it can keep.
FEWEST_FOR_INTERVAL = 30
# A smaller error is rounding. Cases that all ended alike say nothing of how else they might have.
_NO_SCATTER = 1e-13


@dataclass(frozen=True)
class Ratio:
    """One figure, or an array of them."""

    value: Any
    residuals: Floats  # [part, ...]: (x - r w) / Σw
    shares: Floats  # [part, ...]
    freedom: float
    cases: Any  # the fewest bets, or the like, behind any term of it
    units: Any  # the independent rounds, tables or matches that were played
    unmet: Any = 0.0  # variance that the parts are known not to show

    @classmethod
    def of_batches(
        cls, x: Floats, w: Floats, sizes: NDArray[Any], *, cases: Any, units: int
    ) -> "Ratio":
        """From each batch's sums, as [batch, ...]. Unequal batches are worth fewer equal ones."""
        weight, shares = _or_nan(w.sum(axis=0)), sizes / sizes.sum()
        value, freedom = x.sum(axis=0) / weight, 1 / (shares**2).sum() - 1
        shares = shares.reshape(-1, *[1] * (x.ndim - 1))
        return cls(_plain(value), (x - value * w) / weight, shares, freedom, cases, units)

    @classmethod
    def of_units(
        cls, value: Any, w: Any, scatter: Any, *, cases: Any, units: Any, freedom: float = math.inf
    ) -> "Ratio":
        """From units of which only Σw and the `scatter`, Σ (x - r w)², were kept."""
        pooled = np.sqrt(np.maximum(scatter, 0)) / _or_nan(w)
        return cls(_plain(value), pooled[None], 1 / _or_nan(units), freedom, cases, units)

    @classmethod
    def of_sums(
        cls,
        x: Floats,
        w: Floats,
        squares: Sequence[Any],
        units: Any,
        divisor: float = 1,
        least_scatter: Any = 0.0,
    ) -> "Ratio":
        """Σx over `divisor` times Σw. `squares` is Σx², Σxw and Σw² over the units."""
        xx, xw, ww = squares
        w, xw, ww = w * divisor, xw * divisor, ww * divisor**2
        value = x / _or_nan(w)
        scatter = np.maximum(xx - 2 * value * xw + value**2 * ww, least_scatter)
        return cls.of_units(value, w, scatter, cases=units, units=units)

    @classmethod
    def mean(cls, sums: Floats, units: Any, divisor: float = 1) -> "Ratio":
        """`sums` holds those of the units' values, then of their squares, before the `divisor`."""
        mean = sums[0] / _or_nan(units)
        scatter = sums[1] - sums[0] * mean
        return cls.of_units(mean / divisor, units * divisor, scatter, cases=units, units=units)

    def __neg__(self) -> "Ratio":
        return replace(self, value=0.0 - self.value, residuals=-self.residuals)

    def __sub__(self, other: "Ratio") -> "Ratio":
        """For batches that come from the same random numbers, so that what they share cancels."""
        return replace(
            self,
            value=self.value - other.value,
            residuals=self.residuals - other.residuals,
            cases=min(self.cases, other.cases),
            units=min(self.units, other.units),
            unmet=self.unmet + other.unmet,
        )

    def __truediv__(self, other: "Ratio") -> "Ratio":
        """For such batches too. The error holds only where `other` is well clear of 0."""
        value = self.value / other.value
        residuals = (self.residuals - value * other.residuals) / other.value
        return replace(self - other, value=value, residuals=residuals)

    def root(self) -> "Ratio":
        root = math.sqrt(self.value)
        return replace(self, value=root, residuals=self.residuals / (2 * root or math.inf))

    @property
    def se(self) -> Any:
        variance = (self.residuals**2 / _or_nan(1 - self.shares)).sum(axis=0) + self.unmet
        return _plain(np.where(np.minimum(self.cases, self.units) > 1, np.sqrt(variance), np.nan))

    def estimate(self, confidence: float = CONFIDENCE) -> Estimate:
        se = self.se
        trusted = (np.minimum(self.cases, self.units) >= FEWEST_FOR_INTERVAL) & (se > _NO_SCATTER)
        half_width = np.where(trusted, quantile(confidence, self.freedom) * se, np.nan)
        return Estimate(self.value, se, _plain(half_width))


def _or_nan(divisor: Any) -> Floats:
    return np.where(np.greater(divisor, 0), divisor, np.nan)


def _plain(values: Any) -> Any:
    return values if np.ndim(values) else float(values)
