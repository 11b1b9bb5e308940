"""Where bets really go, as lookup tables: `game.table.wanted_bets`, for every view at once.

A slot is a place for one bet. A seat has one for each of its fixed columns, or one if it picks.
"""

from collections.abc import Sequence
from math import prod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from oichokabu.game.rules import Rules
from oichokabu.policy.bet_space import BetSpace
from oichokabu.policy.bets import BLIND, NO_BET, RELUCTANT, BetRule, FixedBet, PickedBet
from oichokabu.policy.space import Floats

Placings = NDArray[np.uint8]


def slot_placings(rules: Rules, bet: BetRule) -> list[Placings]:
    """Each slot's column, as [columns taken, view], with length 1 along either that it ignores.

    A `RELUCTANT` one gets the least stake.
    """
    is_taken = BetSpace(rules, company=True).is_taken
    first_free = np.where(is_taken.all(axis=1), NO_BET, is_taken.argmin(axis=1) + 1)[:, None]
    rows = np.arange(len(is_taken))[:, None]
    if isinstance(bet, FixedBet):
        own = is_taken[:, np.subtract(bet.columns, 1)]
        slots = np.where(own & (not rules.table.shared_columns), NO_BET, bet.columns)
        slots[:, 0] = np.where(slots.any(axis=1), slots[:, 0], first_free[:, 0])
        return [_least(each[:, None]) for each in slots.T]
    picks = bet.picks
    if not rules.table.min_stake:
        picks = picks * (picks < RELUCTANT)
    elif (picks == NO_BET).any():
        picks = np.where(
            picks == NO_BET, (np.maximum(first_free, 1) + RELUCTANT).astype(np.uint8), picks
        )
    if not rules.table.shared_columns:
        column = picks % RELUCTANT
        closed = (column != NO_BET) & is_taken[rows, column.astype(np.int8) - 1]
        picks = np.where(closed, (picks - column + first_free) * (first_free != NO_BET), picks)
    return [_least(picks)]


def _least(placings: NDArray[Any]) -> Placings:
    return (placings[:1] if (placings == placings[0]).all() else placings).astype(np.uint8)


def placed_in_turn(slots: Sequence[Placings], views: NDArray[np.intp]) -> list[list[int]]:
    """Each different way that these slots can be filled, one after another."""
    views = views if any(each.shape[1] > 1 for each in slots) else views[:1]
    taken, placed = np.zeros(len(views), np.intp), []
    ways = np.zeros(len(views), np.intp)
    for each in slots:
        placed.append(each[taken % len(each), views % each.shape[1]])
        taken |= 1 << placed[-1] % RELUCTANT >> 1
        _, examples, ways = np.unique(ways * 2 * RELUCTANT + placed[-1], True, True)
    return np.array(placed)[:, examples].T.tolist()  # type: ignore[no-any-return]


def bet_weights(rules: Rules, bet: BetRule, reluctant: float = 1.0) -> Floats:
    """How many times as often as a blind bet this rule, alone, makes each bet of the `bet_shape`.

    A bet that he would rather not make counts as `reluctant` of one.
    """
    if isinstance(bet, FixedBet) and not rules.table.field:
        return BLIND
    space = bet.space if isinstance(bet, PickedBet) else BetSpace(rules)
    numbers, size = space.bet_numbers, prod(space.bet_shape)
    picks = np.broadcast_to(slot_placings(rules, bet)[0][0], numbers.shape[1])
    betting = np.flatnonzero(picks != NO_BET)
    made = np.where(picks[betting] > RELUCTANT, reluctant, 1.0)
    picked = np.bincount(numbers[picks[betting] % RELUCTANT - 1, betting], made, size)
    blind = np.bincount(numbers.ravel(), minlength=size) / space.columns
    return np.asarray(picked / np.where(blind > 0, blind, 1)).reshape(space.bet_shape)
