"""The solved policies that a checkpoint holds.

A run goes on with the very equilibrium that it began with, even if another machine or release
would pick a different one.
"""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from oichokabu.game.rules import MAX_SEATS
from oichokabu.strategy.bet_policy import BetRule, BetTable, LiveBet
from oichokabu.strategy.bet_space import BetSpace
from oichokabu.strategy.draw_policy import DrawPolicy, DrawTable, LiveDraw
from oichokabu.strategy.seating import Seating

Arrays = dict[str, NDArray[Any]]


def solved_tables(seating: Seating) -> Arrays:
    arrays = _draw_arrays(seating.dealer, "dealer")
    for at, answer in enumerate(seating.dealer.by_seat):
        arrays |= _draw_arrays(answer, f"dealer{at}")
    for at, player in enumerate(seating.players):
        arrays |= _draw_arrays(player.draw, f"seat{at}")
        if player.prices is not None and player.staking.at_the_start.by_worth:
            arrays[f"seat{at}_prices"] = player.prices
        if player.bet.count:
            arrays[f"seat{at}_bet_weights"] = player.bet.count.weights
        elif isinstance(player.bet, BetTable) and player.bet.solved and player.bet.space:
            arrays[f"seat{at}_picks"] = stored_picks(player.bet)
    return arrays


def _draw_arrays(policy: DrawPolicy, name: str) -> Arrays:
    if isinstance(policy, LiveDraw):
        return {} if policy.weights is None else {f"{name}_weights": policy.weights}
    parts = {"chances": policy.chances, "gains": policy.gains} if policy.solved else {}
    return {f"{name}_{k}": stored(each, policy) for k, each in parts.items() if each is not None}


def with_saved_tables(seating: Seating, arrays: Arrays) -> Seating:
    players = tuple(
        replace(
            each,
            draw=_saved_policy(arrays, each.draw, f"seat{at}"),
            bet=_saved_bet(arrays, each.bet, at, seating),
            prices=arrays.get(f"seat{at}_prices", each.prices),
        )
        for at, each in enumerate(seating.players)
    )
    return replace(seating, players=players, dealer=_saved_policy(arrays, seating.dealer, "dealer"))


def _saved_policy(arrays: Arrays, policy: DrawPolicy, name: str) -> DrawPolicy:
    """A reply that goes by the stake is not saved. It is learnt again, from the same seed."""
    if policy.weights is not None:
        answers = (
            _saved_policy(arrays, each, f"{name}{at}") for at, each in enumerate(policy.by_seat)
        )
        return replace(policy, weights=arrays[f"{name}_weights"], by_seat=tuple(answers))
    if not policy.solved or f"{name}_chances" not in arrays:
        return policy
    seats = (f"{name}{at}" for at in range(MAX_SEATS) if f"{name}{at}_chances" in arrays)
    by_seat = tuple(_saved_policy(arrays, policy, each) for each in seats)
    chances, gains = _restored(arrays[f"{name}_chances"], policy), arrays.get(f"{name}_gains")
    gains = None if gains is None else _restored(gains, policy)
    if isinstance(policy, LiveDraw) or (
        policy.learnt and not np.array_equal(chances, policy.chances)
    ):
        policy = DrawTable(
            policy.label, policy.space, chances, solved=policy.solved
        )  # not as learnt
    return replace(policy, chances=chances, gains=gains, by_seat=by_seat)


def _saved_bet(arrays: Arrays, bet: BetRule, seat: int, seating: Seating) -> BetRule:
    if isinstance(bet, LiveBet) and bet.count:
        return replace(bet, count=bet.count._replace(weights=arrays[f"seat{seat}_bet_weights"]))
    if (picks := arrays.get(f"seat{seat}_picks")) is None:
        return bet
    saved = BetTable.picking(bet.label, BetSpace(seating.rules), np.atleast_2d(picks))
    return replace(saved, solved=bet.solved)


def stored(array: NDArray[Any], policy: DrawPolicy) -> NDArray[Any]:
    """The format's dealer has an axis for the player's second card only if he looks at it."""
    at = list(policy.space.axes).index("player_second")
    return array.squeeze(at) if array.shape[at] == 1 else array


def _restored(array: NDArray[Any], policy: DrawPolicy) -> NDArray[Any]:
    at = list(policy.space.axes).index("player_second")
    return array if array.ndim == len(policy.space.axes) else np.expand_dims(array, at)


def stored_picks(bet: BetTable) -> NDArray[Any]:
    """Likewise for the columns taken."""
    return bet.picks if len(bet.picks) > 1 else bet.picks[0]
