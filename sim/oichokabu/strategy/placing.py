"""Where bets really go: `game.table.wanted_stakes`, for many views at once.

A slot that has a column and no stake is a bet that he would rather not make. It gets the least.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import reduce
from itertools import groupby
from math import prod
from operator import itemgetter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from oichokabu.game.rules import MAX_COLUMNS, MAX_POINTS, Rules
from oichokabu.game.table import stake_bounds
from oichokabu.strategy.bet_policy import BLIND, NO_BET, Slot
from oichokabu.strategy.bet_space import BetSpace
from oichokabu.strategy.space import Floats


def placed(
    rules: Rules,
    wishes: Sequence[Slot],
    taken: NDArray[np.uint8],
    stake_on: Callable[[Slot], NDArray[np.int32]],
) -> list[Slot]:
    """One seat's slots. `taken` has a bit for each column that earlier seats have backed."""
    is_taken = BetSpace(rules, several_seats=True).is_taken
    free = np.where(is_taken.all(axis=1), NO_BET, is_taken.argmin(axis=1) + 1).astype(np.uint8)[
        taken
    ]
    columns = [each.columns for each in wishes]
    if not rules.table.shared_columns:
        kept = [each * (taken << 1 >> each & 1 == 0) for each in columns]
        moved = (columns[0] != NO_BET) & (_first(kept) == NO_BET)
        columns = [np.where(moved, free, kept[0]), *kept[1:]]
    slots = []
    for column, wish in zip(columns, wishes, strict=True):
        stakes = stake_on(Slot(column, wish.stakes))
        slots.append(Slot(column * (stakes > 0), np.clip(stakes, *stake_bounds(rules))))
    if rules.table.min_stake and (idle := _first([each.columns for each in slots]) == NO_BET).any():
        forced = _first([*columns, free, np.full(1, rules.table.shared_columns, np.uint8)])
        slots[0] = Slot(np.where(idle, forced, slots[0].columns), slots[0].stakes * ~idle)
    return slots


def _first(columns: Sequence[NDArray[np.uint8]]) -> NDArray[np.uint8]:
    return reduce(lambda first, later: np.where(first != NO_BET, first, later), columns)


def smallest(slot: Slot) -> Slot:
    """Without the axes that it does not vary along."""
    columns, stakes = np.broadcast_arrays(*slot) if slot.stakes.size > 1 else slot
    if (
        stakes.size > 1
        and (made := stakes[columns != NO_BET]).max(initial=0) == made.min(initial=MAX_POINTS) > 0
    ):
        columns, stakes = slot.columns, made[:1, None]
    return Slot(*(_narrowed(each) for each in (columns, stakes)))


def _narrowed(table: NDArray[Any]) -> NDArray[Any]:
    table = table[:1] if (table == table[:1]).all() else table
    return np.array(table[:, :1] if (table == table[:, :1]).all() else table)


def filled_in_turn(slots: Sequence[tuple[int, Slot]], views: NDArray[np.intp]) -> Iterator[Slot]:
    """Each slot by view alone, when the earlier seats have taken what they take in that view."""
    backed = np.zeros(len(views), np.intp)
    for _, own in groupby(slots, itemgetter(0)):
        taken = backed.copy()
        for _, slot in own:
            filled = Slot(*(each[taken % len(each), views % each.shape[1]] for each in slot))
            backed |= 1 << filled.columns >> 1
            yield filled


def placed_in_turn(slots: Sequence[tuple[int, Slot]], space: BetSpace) -> list[list[list[int]]]:
    """Each way that seats can fill these slots in turn, as [way, slot, column or stake]."""
    sees_cards = any(each.shape[1] > 1 for _, slot in slots for each in slot)
    views = space.possible if sees_cards else np.zeros(1, np.intp)
    ways, filled = np.zeros(len(views), np.intp), []
    for columns, wished in filled_in_turn(slots, views):
        filled.append([columns, stakes := wished * (columns != NO_BET)])
        told_apart = (ways * (MAX_POINTS + 1) + stakes) * (MAX_COLUMNS + 1) + columns
        _, examples, ways = np.unique(told_apart, True, True)
    return np.moveaxis(np.array(filled)[..., examples], -1, 0).tolist()  # type: ignore[no-any-return]


def bet_weights(
    rules: Rules, space: BetSpace, slots: Sequence[Slot], *, by_stake: bool = False
) -> Floats:
    """How many times as often as a blind bet a seat, alone, makes each bet of the `bet_shape`.

    `by_stake` counts a bet once for each point.
    """
    left: Any = rules.table.limit or MAX_POINTS * len(slots)
    made = []
    for slot in slots:
        stakes = np.maximum(slot.stakes[0], rules.table.min_stake) * (slot.columns[0] != NO_BET)
        stakes = np.minimum(stakes, left)
        made.append(np.broadcast_arrays(slot.columns[0], stakes if by_stake else stakes > 0))
        left = left - stakes
    if all(each.size == 1 for each, _ in made) and not rules.table.field:
        return BLIND * sum(each.item() for _, each in made)
    numbers, size = space.bet_numbers, prod(space.bet_shape)
    views = np.arange(numbers.shape[1])
    picked = sum(
        np.bincount(
            numbers[columns.astype(np.intp) - 1, views], np.broadcast_to(each, views.shape), size
        )
        for columns, each in made
    )
    blind = np.bincount(numbers.ravel(), minlength=size) / space.columns
    weights = np.asarray(picked / np.where(blind > 0, blind, 1)).reshape(space.bet_shape)
    return weights[:1] if (weights == weights[0]).all() else weights
