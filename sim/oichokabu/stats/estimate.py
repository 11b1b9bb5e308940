"""A value with its error and interval, which travel together."""

import math
from statistics import NormalDist
from typing import Any, NamedTuple

CONFIDENCE = 0.95


def quantile(confidence: float = CONFIDENCE, freedom: float = math.inf) -> float:
    """How many standard errors an interval reaches: Student's t, or the normal law's."""
    if freedom == math.inf:
        return NormalDist().inv_cdf((1 + confidence) / 2)
    from scipy.special import stdtrit

    return float(stdtrit(freedom, (1 + confidence) / 2)) if freedom >= 1 else math.nan


NORMAL_QUANTILE = quantile()


class Estimate(NamedTuple):
    """Each is a float, or an array of them. `half_width` is NaN where there is no interval."""

    value: Any = math.nan
    se: Any = math.nan
    half_width: Any = math.nan

    @property
    def low(self) -> Any:
        return self.value - self.half_width

    @property
    def high(self) -> Any:
        return self.value + self.half_width

    def columns(self, name: str, prefix: str | None = None) -> dict[str, Any]:
        """The others are headed `name_se` and so on, unless they are given another `prefix`."""
        prefix = f"{name}_" if prefix is None else prefix
        others = {"se": self.se, "low": self.low, "high": self.high}
        return {name: self.value} | {prefix + key: each for key, each in others.items()}

    def as_ev(self) -> dict[str, Any]:
        return {"ev": self.value, "se": self.se, "ev_low": self.low, "ev_high": self.high}


def proportion(hits: int, trials: int) -> tuple[float, float, float, float]:
    """A share, its standard error, and Wilson's interval, which has width even with no hits."""
    share, pull = int(hits) / trials, NORMAL_QUANTILE**2 / trials
    centre = (share + pull / 2) / (1 + pull)
    half_width = math.sqrt(pull * share * (1 - share) + pull**2 / 4) / (1 + pull)
    low, high = (
        (0.0 if hits == 0 else centre - half_width),
        (1.0 if hits == trials else centre + half_width),
    )
    return share, math.sqrt(share * (1 - share) / trials), low, high
