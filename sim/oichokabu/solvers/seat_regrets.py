"""What each seat's choices are worth at its table, and what another chart would gain it."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from oichokabu.engine import COUNT, DRAW, STAKE, STAND, Counterfactuals
from oichokabu.execution.counterfactuals import counterfactual_sums
from oichokabu.execution.sampler import Sampler
from oichokabu.solvers.exact.game import ActionValues
from oichokabu.solvers.whole_table import charts_of, free_views
from oichokabu.stats.ratio import Ratio
from oichokabu.strategy.seating import Seating
from oichokabu.strategy.space import PAIR_TOTALS, Floats, Wholes


@dataclass(frozen=True)
class SeatChoices:
    table: Seating
    found: Counterfactuals
    batch_rounds: Wholes

    @classmethod
    def dealt(cls, table: Seating, sampler: Sampler, rounds: int) -> "SeatChoices":
        return cls(table, *counterfactual_sums(table, sampler, rounds, free_views(table)))

    def regret(self, seat: int, name: str = "regret") -> dict[str, float]:
        """With its interval, as `name`, `name_low` and `name_high`.

        The best chart for a sample gains on that sample by luck too. So each batch is played by
        the best chart for all the others, which can only understate the regret. The chart that
        was fitted to them all overstates it, and sets the top of the interval.
        """
        sums, chart = self.found.choices[:, seat], charts_of(self.table)[seat]
        gains, staked = sums[..., DRAW] - sums[..., STAND], self.found.decided[:, seat].sum(axis=1)

        def by_chart_for(known: Floats) -> tuple[float, float]:
            change = np.where(known == 0, 0, (known > 0) - chart)
            gain = self._ratio((gains * change).sum(axis=(1, 2)), staked, staked).estimate()
            return gain.value, float(np.nan_to_num(gain.half_width))

        (fair, fair_width), (fitted, width) = map(
            by_chart_for, (gains.sum(0) - gains, gains.sum(0))
        )
        ends = np.maximum([fair, fair - fair_width, max(fitted + width, fair + fair_width)], 0)
        return dict(zip((name, f"{name}_low", f"{name}_high"), ends.tolist(), strict=True))

    def by_total(self) -> pd.DataFrame:
        """What drawing gains over standing, on the totals that the rules leave to the player."""
        space, rows = self.table.players[0].draw.space, []
        # A pair that the rules exempt from standing is no ordinary hand of its total.
        plain = (
            space.has_choice & ~space.special & (space.rules.player.must_stand_from > PAIR_TOTALS)
        )
        for seat, name in enumerate(self.table.names):
            for total in np.unique(PAIR_TOTALS[plain]).tolist():
                pairs = (plain & (total == PAIR_TOTALS)).ravel()
                sums = self.found.choices[:, seat][:, :, pairs].sum(axis=(1, 2)).T
                gain = self._ratio(sums[DRAW] - sums[STAND], sums[STAKE], sums[COUNT])
                rows.append({"seat": name, "total": total} | gain.estimate().columns("gain", ""))
        return pd.DataFrame(rows, columns=["seat", "total", "gain", "se", "low", "high"])

    def worth(self, seat: int) -> ActionValues:
        shape = 1, *self.table.players[seat].draw.space.shape[1:], -1
        sums = self.found.choices[:, seat].sum(axis=0).reshape(shape)
        sums /= max(self.found.decided[:, seat].sum(), 1)
        return ActionValues(sums[..., STAKE], sums[..., STAND], sums[..., DRAW])

    def _ratio(self, x: Floats, w: Floats, cases: Floats) -> Ratio:
        rounds = self.batch_rounds
        return Ratio.of_batches(x, w, rounds, cases=cases.sum(), units=int(rounds.sum()))
