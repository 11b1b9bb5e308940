"""A whole run's figures. Its independent units are rounds, or tables where there is a history."""

import math
from fractions import Fraction
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from oichokabu.engine import Tally, UnitSums
from oichokabu.engine.chunks import TABLE_ROUNDS
from oichokabu.game.hands import HUNDREDTHS
from oichokabu.stats.batches import by_payoff
from oichokabu.stats.ratio import Ratio


class Totals(NamedTuple):
    """They are NaN where there is nothing to divide by."""

    bets: int
    staked: int
    ev: Ratio
    ev_per_round: Ratio
    win: float
    push: float
    loss: float
    sd: float
    sd_per_round: float

    def figures(self) -> dict[str, Any]:
        """By the names that users know."""
        errors = {"se": self.ev.se, "ev_per_round_se": self.ev_per_round.se}
        values = {"ev": self.ev.value, "ev_per_round": self.ev_per_round.value}
        return self._asdict() | values | errors


def totals(tally: Tally) -> Totals:
    """Worked out in whole numbers and fractions, so nothing overflows or cancels."""
    cells, summed = tally.cells, partial(by_payoff, tally.cells)
    payoffs = cells.payoffs.astype(object)
    by_kind = summed(tally.counts.sum(axis=0)).astype(object)
    counts, stakes = (
        by_kind.sum(axis=0),
        tally.stakes("counts", summed).astype(object).sum(axis=(0, 1)),
    )
    bets, staked, net = int(counts.sum()), int(stakes.sum()), int(stakes @ payoffs)
    rounds, sums, round_sums, units = tally.rounds, tally.sums, tally.round_sums, tally.units
    if cells.slots == 1 and not (cells.carried or cells.weighted):
        squares = np.array([bet.stake**2 for bet in cells.kinds], object) @ by_kind
        sums = round_sums = UnitSums(*(int(squares @ payoffs**power) for power in (2, 1, 0)))
        units = bets
    by_stake = [(sums.net_squared, sums.net_by_stake, sums.stake_squared)]
    by_round = [(sums.net_squared, net, rounds)]
    if cells.carried:
        whole_tables, rest = divmod(rounds, TABLE_ROUNDS)
        by_round = [
            (sums.net_squared, sums.net_by_rounds, whole_tables * TABLE_ROUNDS**2 + rest**2)
        ]
    # A progression's tables can all end alike by luck. Its rounds show what it risked.
    if cells.carried and cells.weighted and round_sums:
        by_stake.append(round_sums[:3])
        by_round.append((round_sums.net_squared, net, rounds))

    def net_over(w: int, squares: list[tuple[int, int, int]], units: int, cases: int) -> Ratio:
        ratio = Fraction(net, w or 1)
        return Ratio.of_units(
            float(ratio / HUNDREDTHS) if w else math.nan,
            float(w * HUNDREDTHS),
            float(max(nn - 2 * ratio * nw + ratio**2 * ww for nn, nw, ww in squares)),
            cases=cases,
            units=units,
            freedom=units - 1 if cells.carried else math.inf,
        )

    return Totals(
        bets,
        staked,
        ev=net_over(staked, by_stake, units, bets),
        ev_per_round=net_over(rounds, by_round, tally.units, rounds),
        win=counts[payoffs > 0].sum() / (bets or math.nan),
        push=counts[payoffs == 0].sum() / (bets or math.nan),
        loss=counts[payoffs < 0].sum() / (bets or math.nan),
        sd=_deviation(int(counts @ payoffs), int(counts @ payoffs**2), bets),
        sd_per_round=_deviation(net, round_sums.net_squared, rounds) if round_sums else math.nan,
    )


def _deviation(total: int, squares: int, count: int) -> float:
    if count < 2:
        return math.nan
    return math.sqrt(max(count * squares - total**2, 0) / (count * (count - 1))) / HUNDREDTHS
