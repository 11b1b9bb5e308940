"""Estimates and their errors, from a tally.

Every figure is a ratio of sums, such as net over stake, over independent units: rounds, or whole
tables where decks are carried. With x and w a unit's sums,
r = Σx / Σw has variance Σ(x - r w)² / (Σw)² times n / (n - 1).
"""

import math
from collections.abc import Sequence
from fractions import Fraction
from statistics import NormalDist
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from oichokabu.game.hands import HUNDREDTHS
from oichokabu.game.round import TIE
from oichokabu.montecarlo.chunks import TABLE_ROUNDS
from oichokabu.montecarlo.frames import cell_frame, link_frame, outcome_frame
from oichokabu.montecarlo.lanes import F64, I64
from oichokabu.montecarlo.tally import Tally, UnitSums
from oichokabu.output.numbers import NORMAL_QUANTILE
from oichokabu.policy.outcomes import Outcomes

CONFIDENCE = 0.95
# Below this an interval from the sample's own spread would promise more than it can keep.
FEWEST_FOR_INTERVAL = 30

KEYS = (
    "seat",
    "column",
    "field_card",
    "player_second",
    "player_third",
    "total",
    "final_total",
    "special",
    "dealer_final_total",
    "dealer_special",
)
PREVIOUS_KEYS = ("previous_result", "previous_special", "previous_total")


class Totals(NamedTuple):
    """A whole run's figures. They are NaN where there is nothing to divide by."""

    bets: int
    staked: int
    ev: float
    se: float
    ev_per_round: float
    ev_per_round_se: float
    win: float
    push: float
    loss: float


def totals(tally: Tally) -> Totals:
    """Worked out in whole numbers and fractions, so nothing overflows or cancels."""
    cells, counts = tally.cells, tally.counts.sum(axis=0)
    payoffs = cells.outcomes.payoffs[cells.reachable]
    tallied = [
        (int(count), bet.stake, bet.stake * int(payoff))
        for payoff in np.unique(payoffs)
        for bet, count in zip(cells.kinds, counts[:, payoffs == payoff].sum(axis=1), strict=True)
    ]
    bets = sum(count for count, _, _ in tallied)
    staked = sum(count * stake for count, stake, _ in tallied)
    net = sum(count * gain for count, _, gain in tallied)
    if not bets:
        return Totals(0, 0, math.nan, math.nan, 0.0, 0.0, math.nan, math.nan, math.nan)
    rounds, sums, units = tally.rounds, tally.sums, tally.units
    if cells.slots == 1 and not cells.carried:
        units = bets
        sums = UnitSums(
            sum(count * gain**2 for count, _, gain in tallied),
            sum(count * gain * stake for count, stake, gain in tallied),
            sum(count * stake**2 for count, stake, _ in tallied),
        )
    ev, per_round = Fraction(net, staked), Fraction(net, rounds)
    net_by_rounds, rounds_squared = net, rounds
    if cells.carried:
        whole_tables, rest = divmod(rounds, TABLE_ROUNDS)
        net_by_rounds, rounds_squared = sums.net_by_rounds, whole_tables * TABLE_ROUNDS**2 + rest**2
    scatter = sums.net_squared - 2 * per_round * net_by_rounds + per_round**2 * rounds_squared
    residual = sums.net_squared - 2 * ev * sums.net_by_stake + ev**2 * sums.stake_squared
    return Totals(
        bets,
        staked,
        ev=float(ev / HUNDREDTHS),
        se=_error(residual, units, staked) if bets > 1 else math.nan,
        ev_per_round=net / (rounds * HUNDREDTHS),
        ev_per_round_se=_error(scatter, tally.units, rounds),
        win=sum(count for count, _, gain in tallied if gain > 0) / bets,
        push=sum(count for count, _, gain in tallied if gain == 0) / bets,
        loss=sum(count for count, _, gain in tallied if gain < 0) / bets,
    )


def _error(residual: Fraction, units: int, divisor: int) -> float:
    if units < 2:
        return math.nan
    return math.sqrt(max(residual, Fraction(0)) * units / (units - 1)) / (divisor * HUNDREDTHS)


def run_quantile(tally: Tally, confidence: float = CONFIDENCE) -> float:
    """How many standard errors a whole run's interval reaches."""
    if tally.units < FEWEST_FOR_INTERVAL:
        return math.nan
    return (
        _student(tally.units - 1, confidence)
        if tally.cells.carried
        else normal_quantile(confidence)
    )


def _student(freedom: float, confidence: float) -> float:
    from scipy.special import stdtrit

    return float(stdtrit(freedom, (1 + confidence) / 2))


def normal_quantile(confidence: float) -> float:
    return NormalDist().inv_cdf((1 + confidence) / 2)


class Moments(NamedTuple):
    """Means over independent units, such as matches."""

    mean: F64
    sd: F64
    units: F64

    @classmethod
    def of(cls, sums: F64, units: ArrayLike, divisor: float = 1) -> "Moments":
        """`sums` holds those of the values, then of their squares, before the `divisor`."""
        count = np.where(np.greater(units, 0), units, np.nan)
        mean = sums[0] / count
        variance = np.maximum(sums[1] - sums[0] * mean, 0) / np.where(count > 1, count - 1, np.nan)
        return cls(mean / divisor, np.sqrt(variance) / divisor, count)

    def columns(self, name: str, prefix: str = "") -> dict[str, F64]:
        se = self.sd / np.sqrt(self.units)
        trusted = (self.units >= FEWEST_FOR_INTERVAL) & (se > 0)
        half_width = np.where(trusted, NORMAL_QUANTILE * se, np.nan)
        bounds = {"se": se, "low": self.mean - half_width, "high": self.mean + half_width}
        return {name: self.mean} | {prefix + key: each for key, each in bounds.items()}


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


class Groups:
    """A tally's cells that were ever hit, sorted into groups by some of `KEYS`."""

    def __init__(self, tally: Tally, seat_names: Sequence[str], keys: Sequence[str]) -> None:
        self._tally = tally
        looks_back = bool({*keys} & {*PREVIOUS_KEYS})
        counts, frame = (tally.links, link_frame) if looks_back else (tally.counts, cell_frame)
        self._by_batch = counts.reshape(len(counts), -1)
        summed = self._by_batch.sum(axis=0)
        self._hit = np.flatnonzero(summed)
        self.cells = frame(tally.cells, seat_names, self._hit).assign(bets=summed[self._hit])
        grouped = self.cells.assign(all=0).groupby(list(keys) or "all", observed=True, dropna=False)
        self._group = grouped.ngroup().to_numpy()
        self.table = grouped["bets"].sum().reset_index()[[*keys, "bets"]]
        # Bets of one round share the dealer's hand, so only one slot's bets are independent,
        # and not even those when the deck is carried.
        self._independent = (grouped["slot"].nunique() == 1).to_numpy() & (not tally.cells.carried)

    def sums(self, per_bet: F64) -> F64:
        return self._summed(per_bet * self.cells["bets"].to_numpy())

    def batch_sums(self, per_bet: F64) -> F64:
        """As [batch, group]."""
        return np.array([self._summed(per_bet * batch[self._hit]) for batch in self._by_batch])

    def ratio(self, gain: F64, weight: F64) -> tuple[F64, F64]:
        """Each group's Σgain / Σweight, and its standard error."""
        divisor, bets = self.sums(weight), self.table["bets"].to_numpy()
        ratio = self.sums(gain) / divisor
        residual = gain - ratio[self._group] * weight
        variance = self.sums(residual**2) * bets / np.maximum(bets - 1, 1)
        if not self._independent.all():
            from_batches = batch_variance(self.batch_sums(residual), self._tally.batch_rounds)
            variance = np.where(self._independent, variance, from_batches)
        return ratio, np.where(bets > 1, np.sqrt(variance) / divisor, np.nan)

    def quantiles(self) -> F64:
        """How many standard errors each group's interval reaches; NaN where it has too few bets."""
        half_width = np.full(len(self.table), NORMAL_QUANTILE)
        if not self._independent.all():
            half_width[~self._independent] = batch_quantile(self._tally.batch_rounds)
        enough = np.minimum(self.table["bets"], self._tally.units) >= FEWEST_FOR_INTERVAL
        return np.where(enough, half_width, np.nan)

    def _summed(self, values: F64) -> F64:
        return np.bincount(self._group, values, len(self.table)).astype(np.float64)


def batch_variance(residuals: F64, batch_rounds: I64) -> F64:
    """The variance of a sum, from its [batch, ...] parts less their fitted values."""
    share = batch_rounds / batch_rounds.sum()
    if share.max() == 1:
        return np.full(residuals.shape[1:], np.nan)
    # A batch pulls the fit towards itself by its share of the rounds.
    return np.asarray(np.tensordot(1 / (1 - share), residuals**2, axes=1))


def batch_quantile(batch_rounds: I64, confidence: float = CONFIDENCE) -> float:
    """Student's t, on the number of equal batches that these unequal ones are worth."""
    share = batch_rounds / batch_rounds.sum()
    freedom = 1 / (share**2).sum() - 1
    return _student(freedom, confidence) if freedom >= 1 else math.nan


def results_by(tally: Tally, seat_names: Sequence[str], keys: Sequence[str]) -> pd.DataFrame:
    groups = Groups(tally, seat_names, keys)
    stake = groups.cells["stake"].to_numpy(np.float64)
    payoff = groups.cells["payoff"].to_numpy(np.float64) / HUNDREDTHS
    ev, se = groups.ratio(stake * payoff, stake)
    # Bets that all ended alike say nothing of how else they might have.
    half_width = np.where(se > TIE, se, np.nan) * groups.quantiles()
    columns = {"ev": ev, "se": se, "ev_low": ev - half_width, "ev_high": ev + half_width}
    for name, happened in (("win", payoff > 0), ("push", payoff == 0), ("loss", payoff < 0)):
        columns[name], columns[f"{name}_se"] = groups.ratio(
            happened.astype(np.float64), np.ones_like(stake)
        )
    order = ["ev", "se", "ev_low", "ev_high", "win", "push", "loss", "win_se", "push_se", "loss_se"]
    return groups.table.assign(staked=groups.sums(stake), **{name: columns[name] for name in order})


def exact_by(outcomes: Outcomes, chances: F64, keys: Sequence[str]) -> pd.DataFrame:
    """The exact ev for each combination of keys, from each outcome's chance."""
    possible = np.flatnonzero(chances > 0)
    cells = outcome_frame(outcomes, possible).assign(chance=chances[possible], all=0)
    cells["part"] = cells["chance"] * cells["payoff"] / HUNDREDTHS
    sums = cells.groupby(["all", *keys], observed=True, dropna=False)[["part", "chance"]].sum()
    return (sums["part"] / sums["chance"]).rename("exact").reset_index()
