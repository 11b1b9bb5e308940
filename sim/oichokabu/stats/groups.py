"""A run's results by seat, card or hand."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from oichokabu.engine import STAKES_OF, Tally, cell_frame, link_frame, outcome_frame
from oichokabu.engine.chunks import BATCHES
from oichokabu.game.hands import HUNDREDTHS
from oichokabu.game.views import PREVIOUS_KEYS
from oichokabu.stats.estimate import Estimate
from oichokabu.stats.progressions import with_unmet_risk
from oichokabu.stats.ratio import Ratio
from oichokabu.strategy.outcomes import Outcomes
from oichokabu.strategy.space import Floats, Wholes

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
    "net",
)
# These are counted apart, at tables with a history, and go with only a few of the others.
LINK_KEYS = (*PREVIOUS_KEYS, "round_of_deck")
WITH_LINK_KEYS = ("seat", "column", "net")


class Groups:
    """A tally's cells that were ever hit, sorted into groups by some of the keys."""

    def __init__(self, tally: Tally, seat_names: Sequence[str], keys: Sequence[str]) -> None:
        self._tally, cells = tally, tally.cells
        assert cells.by_hand or {*keys} <= {*WITH_LINK_KEYS, *LINK_KEYS}
        linked = cells.carried and bool({*keys} & {*LINK_KEYS})
        part, frame = ("links", link_frame) if linked else ("counts", cell_frame)
        counts = tally.parts[part].reshape(BATCHES, -1)
        hit = np.flatnonzero(counts.sum(axis=0))
        self.cells, self.counts = frame(cells, seat_names, hit), counts.take(hit, axis=1)
        self.cells = self.cells.assign(
            bets=self.counts.sum(axis=0), net=self.cells["payoff"] / HUNDREDTHS
        )
        self.stakes: Floats | Wholes = self.counts  # which saves much memory, if every stake is 1
        if cells.weighted:
            stakes = tally.parts[STAKES_OF[part]].reshape(BATCHES, -1)
            self.stakes = stakes.take(hit, axis=1).astype(np.float64)
        elif any(bet.stake != 1 for bet in cells.kinds):
            self.stakes = self.counts * self.cells["stake"].to_numpy(np.float64)
        whole = self.cells.assign(all=0) if linked else self.cells.assign(all=0, round_of_deck=1)
        grouped = whole.groupby(list(keys) or "all", observed=True, dropna=False)
        self._group = grouped.ngroup().to_numpy()
        self.table = grouped["bets"].sum().reset_index()[[*keys, "bets"]]
        # Bets of one round share the dealer's hand, so only one slot's bets are independent, and
        # not even those at a table with a history. Weighted cells lack their stakes' squares.
        self._independent = (grouped["slot"].nunique() == 1).to_numpy() & (
            not cells.carried and not cells.weighted
        )

    def mean(self, values: Floats, weights: Floats | Wholes) -> Estimate:
        """Each group's mean of its cells' values. `weights` are the `counts` or the `stakes`."""
        weight, bets, tally = (
            weights.sum(axis=0, dtype=np.float64),
            self.table["bets"].to_numpy(),
            self._tally,
        )
        divisor = self.summed(weight)
        value = self.summed(values * weight) / divisor
        squares = weight**2 / self.cells["bets"].to_numpy()
        scatter = self.summed((values - value[self._group]) ** 2 * squares)
        by_bets = Ratio.of_units(value, divisor, scatter, cases=bets, units=bets).estimate()
        if self._independent.all():
            return by_bets
        x, w = (np.array([self.summed(each * batch) for batch in weights]) for each in (values, 1))
        by_batches = Ratio.of_batches(x, w, tally.batch_rounds, cases=bets, units=tally.units)
        if weights is self.stakes and tally.cells.weighted:
            # A stake is set before the cards fall, so it risks the row's usual spread of results.
            # Its own result would not show that: one huge bet pulls `value` to itself.
            counts = self.cells["bets"].to_numpy()
            usual = self.summed(values * counts) / bets
            spread = np.sqrt(self.summed((values - usual[self._group]) ** 2 * counts) / bets)
            misses = weights * (spread / divisor)[self._group]
            by_batches = with_unmet_risk(by_batches, tally, misses, self.summed)
        return Estimate(*np.where(self._independent, by_bets, by_batches.estimate()))

    def summed(self, values: Floats) -> Floats:
        return np.bincount(self._group, values, len(self.table)).astype(np.float64)


def results_by(tally: Tally, seat_names: Sequence[str], keys: Sequence[str]) -> pd.DataFrame:
    groups = Groups(tally, seat_names, keys)
    net = groups.cells["net"].to_numpy(np.float64)
    shares = {
        name: groups.mean(happened.astype(np.float64), groups.counts)
        for name, happened in (("win", net > 0), ("push", net == 0), ("loss", net < 0))
    }
    return groups.table.assign(
        staked=groups.summed(groups.stakes.sum(axis=0, dtype=np.float64)),
        **groups.mean(net, groups.stakes).as_ev(),
        **{name: each.value for name, each in shares.items()},
        **{f"{name}_se": each.se for name, each in shares.items()},
    )


def exact_by(outcomes: Outcomes, chances: Floats, keys: Sequence[str]) -> pd.DataFrame:
    """The exact ev for each combination of keys, from each outcome's chance."""
    possible = np.flatnonzero(chances > 0)
    cells = outcome_frame(outcomes, possible).assign(chance=chances[possible], all=0)
    cells["net"], cells["round_of_deck"] = cells["payoff"] / HUNDREDTHS, 1
    cells["part"] = cells["chance"] * cells["net"]
    sums = cells.groupby(["all", *keys], observed=True, dropna=False)[["part", "chance"]].sum()
    return (sums["part"] / sums["chance"]).rename("exact").reset_index()
