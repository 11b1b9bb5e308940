"""A run's results by seat, card or hand."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from oichokabu.game.hands import HUNDREDTHS
from oichokabu.montecarlo.frames import cell_frame, link_frame, outcome_frame
from oichokabu.montecarlo.lanes import F64
from oichokabu.montecarlo.tally import Tally
from oichokabu.policy.outcomes import Outcomes
from oichokabu.stats.estimate import Estimate
from oichokabu.stats.ratio import Ratio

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

    def _batch_sums(self, per_bet: F64) -> F64:
        """As [batch, group]."""
        return np.array([self._summed(per_bet * batch[self._hit]) for batch in self._by_batch])

    def ratio(self, gain: F64, weight: F64) -> Estimate:
        """Each group's Σgain / Σweight."""
        divisor, bets, tally = self.sums(weight), self.table["bets"].to_numpy(), self._tally
        value = self.sums(gain) / divisor
        scatter = self.sums((gain - value[self._group] * weight) ** 2)
        by_bets = Ratio.of_units(value, divisor, scatter, cases=bets, units=bets).estimate()
        if self._independent.all():
            return by_bets
        sums = self._batch_sums(gain), self._batch_sums(weight)
        by_batches = Ratio.of_batches(*sums, tally.batch_rounds, cases=bets, units=tally.units)
        return Estimate(*np.where(self._independent, by_bets, by_batches.estimate()))

    def _summed(self, values: F64) -> F64:
        return np.bincount(self._group, values, len(self.table)).astype(np.float64)


def results_by(tally: Tally, seat_names: Sequence[str], keys: Sequence[str]) -> pd.DataFrame:
    groups = Groups(tally, seat_names, keys)
    stake = groups.cells["stake"].to_numpy(np.float64)
    payoff = groups.cells["payoff"].to_numpy(np.float64) / HUNDREDTHS
    shares = {
        name: groups.ratio(happened.astype(np.float64), np.ones_like(stake))
        for name, happened in (("win", payoff > 0), ("push", payoff == 0), ("loss", payoff < 0))
    }
    return groups.table.assign(
        staked=groups.sums(stake),
        **groups.ratio(stake * payoff, stake).as_ev(),
        **{name: each.value for name, each in shares.items()},
        **{f"{name}_se": each.se for name, each in shares.items()},
    )


def exact_by(outcomes: Outcomes, chances: F64, keys: Sequence[str]) -> pd.DataFrame:
    """The exact ev for each combination of keys, from each outcome's chance."""
    possible = np.flatnonzero(chances > 0)
    cells = outcome_frame(outcomes, possible).assign(chance=chances[possible], all=0)
    cells["part"] = cells["chance"] * cells["payoff"] / HUNDREDTHS
    sums = cells.groupby(["all", *keys], observed=True, dropna=False)[["part", "chance"]].sum()
    return (sums["part"] / sums["chance"]).rename("exact").reset_index()
