"""A review's prices as tables: by round, and by choice."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from oichokabu.recorded.record import Record
from oichokabu.solvers.review.prices import Prices
from oichokabu.strategy.space import Floats, Wholes


def running(record: Record, prices: Prices) -> pd.DataFrame:
    def so_far(by_bet: Floats) -> Floats:
        return np.bincount(record.bets.round, by_bet, len(record.labels)).cumsum(dtype=float)

    net, expected = so_far(record.bets.net * record.bets.side), so_far(prices.expected)
    mistakes = so_far(prices.column_cost + prices.draw_cost)
    sums = {"net": net, "expected": expected, "mistakes": mistakes}
    return pd.DataFrame({"round": record.labels, **sums, "luck": net - expected + mistakes})


def decisions(record: Record, prices: Prices) -> pd.DataFrame:
    """`kind` is `column`, `player` or `dealer`. `cards` is the field, or his own first two."""
    bets = record.bets
    picked, drawn = np.flatnonzero(prices.best_column), np.flatnonzero(prices.chose_draw)
    dealt = record.dealt[drawn]
    dealers = bets.dealer_first, bets.dealer_second, bets.dealer_third
    players = bets.field_card, bets.player_second, bets.player_third
    hands = np.where(dealt, np.array(dealers)[:, drawn], np.array(players)[:, drawn]).T
    drew = hands[:, 2] > 0
    one_for_all = record.rules.dealer.showdown == "together"
    in_all = np.bincount(bets.round, bets.stake)[bets.round[drawn]]
    columns, draws = np.array([f"column:{n}" for n in range(6)]), np.array(["stand", "draw"])
    parts: dict[str, tuple[NDArray[Any], NDArray[Any]]] = {
        "kind": (np.full(len(picked), "column"), np.where(dealt, "dealer", "player")),
        "cards": (_spaced(record.field[bets.round[picked]]), _spaced(hands[:, :2])),
        "stake": (bets.stake[picked], np.where(dealt & one_for_all, in_all, bets.stake[drawn])),
        "chose": (columns[bets.column[picked]], draws[drew * 1]),
        "better": (
            columns[prices.best_column[picked]],
            draws[(drew ^ (prices.draw_cost[drawn] > 0)) * 1],
        ),
        "cost": (prices.column_cost[picked], prices.draw_cost[drawn]),
    }
    bet = np.concatenate([picked, drawn])
    labels = pd.Series(record.labels).to_numpy()[bets.round[bet]]
    table = pd.DataFrame({"round": labels} | {k: np.concatenate(each) for k, each in parts.items()})
    return table.iloc[bet.argsort(kind="stable")].reset_index(drop=True)


def _spaced(cards: Wholes) -> NDArray[Any]:
    different, which = np.unique(cards, axis=0, return_inverse=True)
    return np.array([" ".join(map(str, each)) for each in different.tolist()], object)[which]
