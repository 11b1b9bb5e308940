"""A whole run's figures. Its independent units are rounds, or tables where decks are carried."""

import math
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from oichokabu.game.hands import HUNDREDTHS
from oichokabu.montecarlo.chunks import TABLE_ROUNDS
from oichokabu.montecarlo.tally import Tally, UnitSums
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

    def figures(self) -> dict[str, Any]:
        """By the names that users know."""
        errors = {"se": self.ev.se, "ev_per_round_se": self.ev_per_round.se}
        values = {"ev": self.ev.value, "ev_per_round": self.ev_per_round.value}
        return self._asdict() | values | errors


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
    rounds, sums, units = tally.rounds, tally.sums, tally.units
    if cells.slots == 1 and not cells.carried:
        units = bets
        sums = UnitSums(
            sum(count * gain**2 for count, _, gain in tallied),
            sum(count * gain * stake for count, stake, gain in tallied),
            sum(count * stake**2 for count, stake, _ in tallied),
        )
    net_by_rounds, rounds_squared = net, rounds
    if cells.carried:
        whole_tables, rest = divmod(rounds, TABLE_ROUNDS)
        net_by_rounds, rounds_squared = sums.net_by_rounds, whole_tables * TABLE_ROUNDS**2 + rest**2

    def net_over(w: int, net_by_w: int, w_squared: int, units: int, cases: int) -> Ratio:
        ratio = Fraction(net, w or 1)
        return Ratio.of_units(
            float(ratio / HUNDREDTHS) if w else math.nan,
            float(w * HUNDREDTHS),
            float(sums.net_squared - 2 * ratio * net_by_w + ratio**2 * w_squared),
            cases=cases,
            units=units,
            freedom=units - 1 if cells.carried else math.inf,
        )

    return Totals(
        bets,
        staked,
        ev=net_over(staked, sums.net_by_stake, sums.stake_squared, units, bets),
        ev_per_round=net_over(rounds, net_by_rounds, rounds_squared, tally.units, rounds),
        win=sum(count for count, _, gain in tallied if gain > 0) / (bets or math.nan),
        push=sum(count for count, _, gain in tallied if gain == 0) / (bets or math.nan),
        loss=sum(count for count, _, gain in tallied if gain < 0) / (bets or math.nan),
    )
