"""The one summary of a tally. Matches and bankrolls have tallies of their own."""

import math
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from oichokabu.engine import Tally, UnitSums
from oichokabu.engine.chunks import TABLE_ROUNDS
from oichokabu.game.hands import HUNDREDTHS, HandValue
from oichokabu.game.views import RESULTS
from oichokabu.stats.groups import results_by
from oichokabu.stats.progressions import with_unmet_risk
from oichokabu.stats.ratio import Ratio
from oichokabu.strategy.space import Wholes

# Whether a round counts, by the hand that the dealer ended with and his result.
Before = Callable[[HandValue, str], bool]


class Summary:
    """Of all the players together, or of one `seat`. A figure with nothing to divide by is NaN.

    A `paired` figure has its errors batch by batch, so that two of one seed can be subtracted.
    """

    def __init__(self, tally: Tally, seat: int | None = None) -> None:
        self.tally, self._cells = tally, tally.cells
        self._own = np.array([seat in (None, bet.seat) for bet in tally.cells.kinds], bool)

    @property
    def bets(self) -> int:
        return int(self._counts.sum())

    @property
    def staked(self) -> int:
        return int(self._stakes.sum())

    @cached_property
    def ev(self) -> Ratio:
        """The net over the stakes."""
        return self._whole_run(per_round=False)

    @cached_property
    def ev_per_round(self) -> Ratio:
        return self._whole_run(per_round=True)

    def figures(self) -> dict[str, Any]:
        """By the names that users know."""
        counts, payoffs, bets = self._counts, self._payoffs, self.bets
        squares = self._unit_sums[1].net_squared if self._unit_sums[1] else None
        shares = {"win": payoffs > 0, "push": payoffs == 0, "loss": payoffs < 0}
        return {
            **{"bets": bets, "staked": self.staked, "ev": self.ev.value, "se": self.ev.se},
            **{"ev_per_round": self.ev_per_round.value, "ev_per_round_se": self.ev_per_round.se},
            **{name: counts[each].sum() / (bets or math.nan) for name, each in shares.items()},
            "sd": _deviation(int(counts @ payoffs), int(counts @ payoffs**2), bets),
            "sd_per_round": _deviation(self._net, squares, self.tally.rounds),
        }

    def by_seat(self, names: Sequence[str]) -> pd.DataFrame | None:
        """Each seat's edge by name, with NaN for one that never bets. None for a lone seat."""
        if len(names) == 1:
            return None
        found = results_by(self.tally, names, ["seat"]).astype({"seat": str}).set_index("seat")
        table = found.reindex(list(names))[["ev", "se", "ev_low", "ev_high"]].astype(float)
        return table.assign(house_edge=0.0 - table["ev"])

    def paired(self, *, per_round: bool = False) -> Ratio:
        tally, cells = self.tally, self._cells
        ratio = _batched([self], "counts", self._by_payoff, per_round=per_round)
        if not cells.weighted:
            return ratio
        stakes = tally.parts["stakes"].compress(self._own, axis=1)
        payoffs = cells.outcomes.payoffs[cells.reachable] / HUNDREDTHS
        misses = stakes * (payoffs if per_round else payoffs - ratio.value)
        misses /= tally.rounds if per_round else max(stakes.sum(), 1)
        return with_unmet_risk(ratio, tally, misses.reshape(len(stakes), -1))

    def paired_in(self, first: int, last: int) -> Ratio:
        """Of the rounds from `first` to `last` after a shuffle."""
        if not self._cells.carried:
            return self.paired()
        return _batched([self], "links", lambda links: links[:, :, first : last + 1].sum((2, 3)))

    def paired_after(self, wanted: Before, *pooled: "Summary") -> Ratio:
        """Of the rounds that follow one in which the dealer had such a hand and result."""
        before = product(self._cells.outcomes.dealer.values, RESULTS)
        chosen = [False, *(wanted(value, result) for value, result in before)]
        return _batched([self, *pooled], "links", lambda links: links[:, :, :, chosen].sum((2, 3)))

    def _whole_run(self, *, per_round: bool) -> Ratio:
        """From independent rounds or tables, in fractions so that nothing overflows or cancels."""
        tally, cells, net = self.tally, self._cells, self._net
        if not self._own.all():  # the units' sums are of the whole table
            return self.paired(per_round=per_round)
        sums, round_sums, bet_units = self._unit_sums
        whole_tables, rest = divmod(tally.rounds, TABLE_ROUNDS)
        by_table = sums.net_squared, sums.net_by_rounds, whole_tables * TABLE_ROUNDS**2 + rest**2

        def by_round(units: UnitSums) -> tuple[int, ...]:
            return (units.net_squared, net, tally.rounds) if per_round else units[:3]

        squares = [by_table if per_round and cells.carried else by_round(sums)]
        # A progression's tables can all end alike by luck. Its rounds show what it risked.
        if cells.carried and cells.weighted and round_sums:
            squares.append(by_round(round_sums))
        w, units = (tally.rounds, tally.units) if per_round else (self.staked, bet_units)
        ratio = Fraction(net, w or 1)
        return Ratio.of_units(
            float(ratio / HUNDREDTHS) if w else math.nan,
            float(w * HUNDREDTHS),
            float(max(nn - 2 * ratio * nw + ratio**2 * ww for nn, nw, ww in squares)),
            cases=tally.rounds if per_round else self.bets,
            units=units,
            freedom=units - 1 if cells.carried else math.inf,
        )

    @cached_property
    def _unit_sums(self) -> tuple[UnitSums, UnitSums | None, int]:
        """Over the units, and over the rounds; and how many units had a stake to count."""
        tally, cells = self.tally, self._cells
        if cells.slots > 1 or cells.carried or cells.weighted:
            return tally.sums, tally.round_sums, tally.units
        squares = np.array([bet.stake**2 for bet in cells.kinds], object) @ self._by_kind
        sums = UnitSums(*(int(squares @ self._payoffs**power) for power in (2, 1, 0)))
        return sums, sums, self.bets

    @cached_property
    def _by_kind(self) -> Any:
        return self._by_payoff(self.tally.counts.sum(axis=0)).astype(object)

    @property
    def _counts(self) -> Any:
        return self._by_kind[self._own].sum(axis=0)

    @cached_property
    def _stakes(self) -> Any:
        stakes = self.tally.stakes("counts", self._by_payoff)[:, self._own]
        return stakes.astype(object).sum(axis=(0, 1))

    @property
    def _payoffs(self) -> Any:
        return self._cells.payoffs.astype(object)

    @property
    def _net(self) -> int:
        return int(self._stakes @ self._payoffs)

    def _by_payoff(self, counts: Wholes) -> Wholes:
        """Its last axis goes from the reachable outcomes to the payoffs."""
        cells = self._cells
        payoffs = cells.outcomes.payoffs[cells.reachable]
        groups = (counts.compress(payoffs == each, axis=-1) for each in cells.payoffs)
        return np.stack([each.sum(axis=-1) for each in groups], axis=-1)


def _batched(
    summaries: Sequence[Summary],
    part: str,
    summed: Callable[[Wholes], Wholes],
    *,
    per_round: bool = False,
) -> Ratio:
    """`summed` makes a part of the tallies into [batch, kind, payoff]."""
    tallies = [(each.tally, each._own) for each in summaries]
    stakes = np.sum([a.stakes(part, summed)[:, own].sum(1) for a, own in tallies], 0, dtype=float)
    rounds = np.sum([tally.batch_rounds for tally, _ in tallies], axis=0)
    return Ratio.of_batches(
        stakes @ (summaries[0].tally.cells.payoffs / HUNDREDTHS),
        rounds.astype(np.float64) if per_round else stakes.sum(axis=1),
        rounds,
        cases=sum(int(summed(tally.parts[part])[:, own].sum()) for tally, own in tallies),
        units=sum(tally.units for tally, _ in tallies),
    )


def _deviation(total: int, squares: int | None, count: int) -> float:
    if count < 2 or squares is None:
        return math.nan
    return math.sqrt(max(count * squares - total**2, 0) / (count * (count - 1))) / HUNDREDTHS
