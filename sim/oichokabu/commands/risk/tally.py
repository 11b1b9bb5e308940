"""What is kept of many bankrolls' histories, and the tables that come of it."""

import math
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from oichokabu.engine import Account, Histories
from oichokabu.game.hands import HUNDREDTHS
from oichokabu.stats.estimate import Estimate
from oichokabu.stats.progressions import skewed_mean
from oichokabu.stats.ratio import Ratio
from oichokabu.strategy.space import Floats, Wholes

# Percentiles come from this many histories, so that memory does not grow with the trials.
MOST_KEPT = 100_000
FAN = (5, 25, 50, 75, 95)


class PlaceTally:
    """His results in each place, where the deal passes. Each bankroll is one independent case."""

    def __init__(self) -> None:
        self._cases, self._sums = 0, np.zeros(())

    def add(self, histories: Histories) -> None:
        if (by_place := histories.by_place) is None:
            return
        # After the places come his bets together, and then all.
        wholes = by_place[:, 1:].sum(axis=1), by_place.sum(axis=1)
        net, staked, by_round, rounds = np.concatenate([by_place, np.stack(wholes, 1)], axis=1)
        by_stakes, by_rounds = ((each, net * each, each * each) for each in (staked, rounds))
        self._sums = self._sums + np.sum([net, net * net, by_round, *by_stakes, *by_rounds], -1)
        self._cases += net.shape[-1]

    def ev(self) -> Estimate:
        """For each point that is staked by him or against him."""
        return Estimate(*(float(each[-1]) for each in self._net_over(self._sums[3:6])))

    def ev_of_bets(self) -> Estimate:
        return Estimate(*(float(each[-2]) for each in self._net_over(self._sums[3:6])))

    def table(self) -> pd.DataFrame:
        """In points a round. The dealer's house edge is the whole table's."""
        staked, rounds = self._sums[[3, 6]]
        ev, sign = self._net_over(self._sums[3:6]), np.where(np.arange(len(rounds)), -1, 1)
        columns = {"place": np.arange(len(rounds)), "share": rounds / rounds[-1]}
        columns["staked"] = staked / np.where(rounds > 0, rounds, np.nan)
        columns |= self._net_over(self._sums[6:]).columns("mean", "")
        columns |= ev._replace(value=sign * ev.value + 0.0).columns("house_edge")
        return pd.DataFrame(columns)[:-2]

    def _net_over(self, sums: Floats) -> Estimate:
        (net, squared, by_round), (weight, *products) = self._sums[:3], sums
        squares = squared, *products
        return Ratio.of_sums(net, weight, squares, self._cases, HUNDREDTHS, by_round).estimate()


class RiskTally:
    def __init__(self, account: Account, marks: Wholes, trials: int) -> None:
        self._account, self._marks, self.trials = account, marks, 0
        self.ruined, self.reached = np.zeros((2, len(marks)), np.int64)
        # Powers of the money less a usual amount, since its own would swamp a small spread.
        self._usual, self._sums = 0.0, np.zeros(3)
        self._bet_sums: Any = 0
        self.places = PlaceTally()
        # In hundredths. They are many, so they take 32 bits until one needs more.
        self._kept: NDArray[Any] = np.zeros((len(marks) + 1, min(trials, MOST_KEPT)), np.int32)

    def add(self, histories: Histories) -> None:
        money, drawdown, bets, *_ = histories
        self.places.add(histories)
        if bets is not None:
            net, staked, by_round = np.roll(bets, -1, axis=1)
            net[-1], staked[-1] = -net[-1], staked[:-1].sum(axis=0)  # from the dealer's
            sums = net, staked, net * net, net * staked, staked * staked, by_round
            self._bet_sums += np.sum(sums, axis=-1)
        if max(-money.min(), money.max(), drawdown.max()) > np.iinfo(np.int32).max:
            self._kept = self._kept.astype(np.float64, copy=False)
        room = self._kept[:, self.trials : self.trials + len(drawdown)]
        room[:-1], room[-1] = money[:, : room.shape[1]], drawdown[: room.shape[1]]
        self.ruined += (money < HUNDREDTHS).sum(axis=1)
        self.reached += (money >= self._account.goal).sum(axis=1)
        if not self.trials:
            self._usual = float(np.sort(money[-1])[len(drawdown) // 2])
        apart = (money[-1] - self._usual) / HUNDREDTHS
        self._sums += [(apart**power).sum() for power in (1, 2, 3)]
        self.trials += len(drawdown)

    def gain(self, *, stakes_follow_money: bool) -> Estimate:
        """The mean change in the bankroll, in points.

        Where stakes follow the money, ruin or the goal can count for much though neither came.
        """
        account, unseen = self._account, [0.0]
        if stakes_follow_money:
            unseen += [self._usual] * (not self.ruined[-1])
            unseen += [account.goal - self._usual] * (
                account.goal < math.inf and not self.reached[-1]
            )
        found = skewed_mean(self._sums, self.trials, max(unseen) / HUNDREDTHS)
        return found._replace(value=found.value + (self._usual - account.start) / HUNDREDTHS)

    def edges(self) -> Estimate:
        """Each player's gain for each point staked, and last that of all of them."""
        net, staked, *squares, by_round = self._bet_sums
        # At least the rounds' own scatter, as in `Summary`, for a progression's sake.
        return Ratio.of_sums(net, staked, squares, self.trials, HUNDREDTHS, by_round).estimate()

    def fan(self) -> pd.DataFrame:
        """The bankroll's percentiles after each mark, and the shares that have stopped by then."""
        percentiles = dict(zip(FAN, _percentiles(self._kept[:-1], FAN), strict=True))
        columns = {f"p{each}": row for each, row in percentiles.items()}
        shares = {"ruined": self.ruined / self.trials, "reached": self.reached / self.trials}
        return pd.DataFrame({"round": self._marks, **columns, **shares})

    def drawdowns(self) -> pd.DataFrame:
        percents = tuple(range(1, 100))
        falls = _percentiles(self._kept[-1:], percents)[:, 0]
        return pd.DataFrame({"percentile": percents, "drawdown": falls})


def _percentiles(rows: Floats, percents: tuple[int, ...]) -> Floats:
    """[percent, row]: points that occurred. A sort finds them faster than `np.percentile`."""
    ranks = np.percentile(np.arange(rows.shape[1]), percents, method="inverted_cdf").astype(int)
    # Row by row, since numpy sorts a copy.
    return np.column_stack([np.sort(row)[ranks] / HUNDREDTHS for row in rows])
