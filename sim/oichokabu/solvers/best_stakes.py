"""The stakes of a player who uses the table's limits: high on a good bet, and low on any other."""

from typing import NamedTuple

import numpy as np

from oichokabu.game.rules import MAX_POINTS, Rules
from oichokabu.inputs.errors import warn
from oichokabu.solvers.exact.game import BetValues
from oichokabu.strategy.space import Floats


class Spread(NamedTuple):
    """A `least` of 0 is a pass."""

    least: int
    greatest: int

    @classmethod
    def allowed(cls, rules: Rules) -> "Spread":
        """Where he may pass and nothing bounds a stake, its size changes no edge."""
        table = rules.table
        bounds = filter(None, (table.max_stake, table.limit))
        return cls(table.min_stake, min(bounds, default=MAX_POINTS if table.min_stake else 1))

    @staticmethod
    def warn_if_cut(rules: Rules) -> None:
        """A preset's limit is easily overlooked by one who sets a greatest stake."""
        if 0 < rules.table.limit < rules.table.max_stake:
            warn(
                "table.max_stake is {most:,}, but table.limit cuts every stake to {limit:,}. Raise "
                "the limit, or set it to 0 for none.",
                most=rules.table.max_stake,
                limit=rules.table.limit,
            )

    @property
    def staking(self) -> str:
        return f"spread:{self.least}-{self.greatest}"

    def stakes(self, good: Floats) -> Floats:
        return np.where(good, self.greatest, self.least).astype(np.float64)


def good_bets(rules: Rules, blind: BetValues) -> Floats:
    """1 for each bet that is worth more than 0, as it is seen."""
    return (np.nan_to_num(blind.as_seen(rules)).round(12) > 0).astype(np.float64)
