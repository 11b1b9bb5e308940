"""What a dealer gives away, against one who works out the exact odds from every open card."""

from dataclasses import replace
from typing import Any

import numpy as np

from oichokabu.engine import Runner
from oichokabu.execution.executor import ChunkExecutor
from oichokabu.execution.sampler import Sampler
from oichokabu.game.cards import COPIES
from oichokabu.solvers.exact.dealer_odds import Facing, dealer_odds
from oichokabu.solvers.exact.game import OneBetGame
from oichokabu.solvers.whole_table import charts_of
from oichokabu.stats.estimate import Estimate
from oichokabu.stats.ratio import Ratio
from oichokabu.strategy.draw_policy import DrawPolicy, LiveDraw
from oichokabu.strategy.outcomes import RANKS
from oichokabu.strategy.seating import Seating
from oichokabu.strategy.space import Floats
from oichokabu.strategy.table_view import TableView
from oichokabu.strategy.vectorized import Vectorized

_ROWS_AT_ONCE = 256  # so that their arrays stay in the cache


class DealerChoices:
    """A sample of what he faces. The odds are exact in each round, so no choice gains by luck."""

    def __init__(self, table: Seating, sampler: Sampler, rounds: int) -> None:
        self._table, self._rounds = table, rounds
        self._facing, self._staked = _recorded(table, sampler, rounds)
        self._gains = self._facing.stakes * _exact_gains(table, self._facing)

    def regret(self, dealer: DrawPolicy) -> Estimate:
        stakes, policies = self._facing.stakes, map(dealer.facing, range(len(self._table.players)))
        tables = ((each.chances, 0.0 if each.gains is None else each.gains) for each in policies)
        chances, points = map(self._for_each_bet, zip(*tables, strict=True))
        gains = self._gains
        if self._table.rules.dealer.showdown == "together":
            gains, points, chances, staked = (
                each.sum(axis=(1, 2), keepdims=True)
                for each in (gains, stakes * points, stakes * chances, stakes)
            )
            chances = dealer.together(points / staked, chances / staked)
        lost = (np.maximum(gains, 0) - chances * gains).sum(axis=(1, 2))
        sums = np.array([lost.sum(), lost @ lost])
        return Ratio.mean(sums, self._rounds, self._staked / self._rounds or np.nan).estimate()

    def _for_each_bet(self, by_seat: Any) -> Floats:
        """Look up each seat's table, as [row, seat, column]."""
        _, dealer, field, seconds, stakes, thirds = self._facing
        shape = self._table.dealer.space.shape[1:]
        tables = np.concatenate([np.broadcast_to(each, (1, *shape)) for each in by_seat])
        seats, second = np.arange(stakes.shape[1])[:, None], (seconds - 1) % shape[0]
        own = dealer.T[..., None, None] - 1
        return np.asarray(tables[seats, second[:, None], field[:, None] - 1, thirds, *own])


def _recorded(table: Seating, sampler: Sampler, rounds: int) -> tuple[Facing, int]:
    """The rounds in which the choice is his, and the stakes of them all."""
    by_column = np.zeros((0, table.rules.table.columns), np.int64)
    by_bet = np.zeros((0, len(table.players), table.rules.table.columns), np.int64)
    by_card = (np.zeros((0, size), np.int64) for size in (RANKS, 2))
    parts: list[Any] = [[*by_card, by_column, by_column, by_bet, by_bet]]

    def record(t: TableView) -> Any:
        own = np.column_stack([t.dealer_first, t.dealer_second])
        parts.append([COPIES - t.seen, own, t.field, t.seconds, t.stakes, t.thirds])
        return np.zeros(len(t), bool)

    recorder = LiveDraw("", table.dealer.space, Vectorized(record, None))
    asked = replace(table, dealer=recorder)
    runner = Runner(asked, sampler.seed)
    sampler.warm_up(runner.job)
    del parts[1:]  # warming up deals a round
    tally = ChunkExecutor(1).tally(runner, rounds, lambda _: None)
    staked = int(tally.stakes("counts", lambda counts: counts).sum())
    return Facing(*map(np.concatenate, zip(*parts, strict=True))), staked


def _exact_gains(table: Seating, facing: Facing) -> Floats:
    """What drawing gains him on a point of each bet."""
    game, charts = OneBetGame(table.rules), charts_of(table)
    charts = charts.reshape(len(charts), -1, RANKS, RANKS)
    gains, backed = np.zeros(facing.stakes.shape), facing.stakes.any(axis=1)
    for columns in np.unique(backed, axis=0):
        alike = np.flatnonzero((backed == columns).all(axis=1))
        for rows in np.split(alike, range(_ROWS_AT_ONCE, len(alike), _ROWS_AT_ONCE)):
            part = facing.only(rows, columns)
            draws = charts[:, (part.dealer[:, :1] - 1) % charts.shape[1], part.field - 1]
            stand, draw = dealer_odds(game, part, draws.swapaxes(0, 1))
            gains[np.ix_(rows, np.arange(len(charts)), columns)] = draw - stand
    return gains
