"""The solved policies that a checkpoint holds.

A run goes on with the very equilibrium that it began with, even if another machine or release
would pick a different one.
"""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from oichokabu.strategy.bet_space import BetSpace
from oichokabu.strategy.bets import (
    BetRule,
    CountedBet,
    PickedBet,
)
from oichokabu.strategy.seating import Seating
from oichokabu.strategy.space import DrawPolicy

Arrays = dict[str, NDArray[Any]]


def solved_tables(seating: Seating) -> Arrays:
    tables = {f"seat{at}": each.draw for at, each in enumerate(seating.players)}
    tables |= {f"dealer{at}": each for at, each in enumerate(seating.dealer.by_seat)}
    tables["dealer"] = seating.dealer
    arrays = {
        f"{name}_{part}": stored(array, table)
        for name, table in tables.items()
        for part, array in (("chances", table.chances), ("gains", table.gains))
        if table.solved and array is not None
    }
    arrays |= {
        f"seat{at}_prices": each.prices.stakes
        for at, each in enumerate(seating.players)
        if each.prices and each.staking.spread
    }
    arrays |= {
        f"{name}_weights": each.weights for name, each in tables.items() if each.weights is not None
    }
    arrays |= {
        f"seat{at}_bet_weights": each.bet.weights
        for at, each in enumerate(seating.players)
        if isinstance(each.bet, CountedBet)
    }
    return arrays | {
        f"seat{at}_picks": stored_picks(each.bet)
        for at, each in enumerate(seating.players)
        if isinstance(each.bet, PickedBet) and each.bet.solved
    }


def with_saved_tables(seating: Seating, arrays: Arrays) -> Seating:
    players = tuple(
        replace(
            each,
            draw=_saved_policy(arrays, each.draw, f"seat{at}"),
            bet=_saved_bet(arrays, each.bet, at, seating),
            prices=each.prices
            and each.prices._replace(stakes=arrays.get(f"seat{at}_prices", each.prices.stakes)),
        )
        for at, each in enumerate(seating.players)
    )
    return replace(seating, players=players, dealer=_saved_policy(arrays, seating.dealer, "dealer"))


def _saved_policy(arrays: Arrays, table: DrawPolicy, name: str) -> DrawPolicy:
    if not table.solved:
        return table
    gains = arrays.get(f"{name}_gains")
    return replace(
        table,
        chances=_restored(arrays[f"{name}_chances"], table),
        gains=None if gains is None else _restored(gains, table),
        weights=arrays.get(f"{name}_weights"),
        by_seat=tuple(
            _saved_policy(arrays, each, f"{name}{at}") for at, each in enumerate(table.by_seat)
        ),
    )


def _saved_bet(arrays: Arrays, bet: BetRule, seat: int, seating: Seating) -> BetRule:
    if isinstance(bet, CountedBet):
        return replace(bet, weights=arrays[f"seat{seat}_bet_weights"])
    picks = arrays.get(f"seat{seat}_picks")
    return (
        bet
        if picks is None
        else PickedBet(bet.label, BetSpace(seating.rules), np.atleast_2d(picks), solved=True)
    )


def stored(array: NDArray[Any], policy: DrawPolicy) -> NDArray[Any]:
    """The format's dealer has an axis for the player's second card only if he looks at it."""
    at = list(policy.space.axes).index("player_second")
    return array.squeeze(at) if array.shape[at] == 1 else array


def _restored(array: NDArray[Any], policy: DrawPolicy) -> NDArray[Any]:
    at = list(policy.space.axes).index("player_second")
    return array if array.ndim == len(policy.space.axes) else np.expand_dims(array, at)


def stored_picks(bet: PickedBet) -> NDArray[Any]:
    """Likewise for the columns taken."""
    return bet.picks if len(bet.picks) > 1 else bet.picks[0]
