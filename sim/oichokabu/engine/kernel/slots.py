"""Who bets where, and how much, as the arrays that the kernel reads.

Slots, the places for one bet each, are in staking order.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from oichokabu.engine.kernel.rows import FIRST_SLOT_COIN
from oichokabu.engine.lanes import I32, I64, U8, U32
from oichokabu.game.table import Bet, stake_bounds, within_limit
from oichokabu.strategy.bet_policy import Slot
from oichokabu.strategy.draw_policy import DrawPolicy
from oichokabu.strategy.outcomes import RANKS
from oichokabu.strategy.placing import filled_in_turn
from oichokabu.strategy.seating import Seating
from oichokabu.strategy.space import Chances

NO_COLUMN, PICKED, NO_PAYER = 255, 254, 255
_MOST_CLASSES = 256


class Slots(NamedTuple):
    """A slot's column is from `first_column` to `last_column`, or none."""

    first_column: I64
    last_column: I64
    coin: I64  # its row of coins
    seat: U8  # [slot, dealer]: among that seating's players
    first_of_seat: U8  # [slot, dealer]
    payer: U8  # [slot, dealer]: the place whose money scales and cuts its stake, or NO_PAYER
    policy: U8  # [slot, dealer]: which of the player tables
    stake: I32  # [slot, dealer]
    column: U8  # [slot, dealer]: a fixed one, NO_COLUMN or PICKED
    picks_start: U32  # [slot, dealer]
    view_class: U8  # [bet view]; empty if each view is a class of its own
    picks: U8  # by table, columns taken and class of view: a column or NO_COLUMN
    stakes: I32  # likewise, in place of a picked slot's `stake`; empty if each has only that
    taken_stride: int
    sees_field: bool
    dealer_first_stride: int
    has_reluctant: bool  # whether a slot can want a column and no stake
    least_stake: int
    most_stake: int
    limit: int  # 0 if no round can reach it
    can_be_empty: bool  # whether a round can have no bet
    vary: bool  # whether bets are placed in every round, and not once for all


class Distinct:
    """Numbers tables as they come, and equal ones alike."""

    def __init__(self) -> None:
        self.tables: list[NDArray[Any]] = []

    def number(self, table: NDArray[Any]) -> int:
        for number, known in enumerate(self.tables):
            if np.array_equal(known, table):
                return number
        self.tables.append(table)
        return len(self.tables) - 1


def slot_bets(seating: Seating) -> dict[int, list[Bet]]:
    """The bets that each of a seating's slots can hold. One that never holds any is left out.

    Of a `bets_may_drop_out` seating it has every slot, and only its columns are to be relied on.
    """
    held: dict[int, set[Bet]] = {}
    for book in seating.wanted_books:
        for slot, bet in zip(book, within_limit(seating.rules, book.values()), strict=False):
            held.setdefault(slot, set()).add(bet)
    for number, (seat, own) in enumerate(seating.slots if seating.bets_may_drop_out else ()):
        columns = [at for at in range(seating.rules.table.columns + 1) if (own.columns == at).any()]
        if seating.players[seat].bet.is_live:
            columns = list(
                range(_rank_in_seat(seating, number) + 1, seating.rules.table.columns + 1)
            )
        held[number] = {Bet(seat, each, seating.stake_of(seat)) for each in columns if each}
    # A table at which nobody ever bets keeps one empty slot, so that no array is without rows.
    return {slot: sorted(held[slot]) for slot in sorted(held)} or {0: []}


def _rank_in_seat(seating: Seating, slot: int) -> int:
    seats = [seat for seat, _ in seating.slots]
    return slot - seats.index(seats[slot])


def _looked_up(policy: DrawPolicy) -> Chances:
    """A counter overrules his table wherever he has a choice, so he needs no coin."""
    chances = policy.looked_up.chances
    return chances if policy.weights is None else np.floor(chances)


def _by_view(seating: Seating) -> list[Slot]:
    """Unless a bet can drop out, the view alone says which columns the earlier seats have taken."""
    slots = [slot for _, slot in seating.slots]
    if seating.bets_may_drop_out or len(seating.players) == 1:
        return slots
    views = np.arange(max((each.shape[1] for slot in slots for each in slot), default=1))
    return [
        Slot(columns[None], stakes[None])
        for columns, stakes in filled_in_turn(seating.slots, views)
    ]


def _with_views_merged(tables: NDArray[Any]) -> tuple[U8, NDArray[Any]]:
    """Views that get the same picks, such as those that rank the columns alike, are one class.

    One lookup then finds a lane's class, and each seat's pick is in a table that fits the cache.
    """
    unmerged = np.zeros(0, np.uint8), tables
    if len(tables) == tables.shape[-2] == 1:
        return unmerged
    classes = np.zeros(tables.shape[-1], np.int64)
    for row in tables.reshape(-1, len(classes)):
        classes, found = pd.factorize(classes << 32 | row)
        if len(found) > _MOST_CLASSES:
            return unmerged
    a_view = np.empty(len(found), np.int64)
    a_view[classes] = np.arange(len(classes))
    return classes.astype(np.uint8), tables[..., a_view]


def make_slots(seatings: Sequence[Seating], policies: Distinct) -> Slots:
    rules, by_dealer = seatings[0].rules, [slot_bets(each) for each in seatings]
    shape, tables = (max(map(len, by_dealer)), len(seatings)), Distinct()
    seat, policy, stake, table = np.zeros((4, *shape), np.int64)
    column, payer = np.full((2, *shape), [[[NO_COLUMN]], [[NO_PAYER]]], np.uint8)
    used, spare = [set[int]() for _ in range(shape[0])], np.zeros(shape[0], bool)
    priced = not all(slot.has_one_stake for each in seatings for _, slot in each.slots)
    for dealer, (seating, slots) in enumerate(zip(seatings, by_dealer, strict=True)):
        looked_up = _by_view(seating)
        for row, (number, bets) in enumerate(slots.items()):
            at, (own, slot) = (row, dealer), seating.slots[number]
            player = seating.players[own]
            seat[at], policy[at], stake[at] = (
                own,
                policies.number(_looked_up(player.draw)),
                slot.stakes.max(),
            )
            used[row] |= {bet.column - 1 for bet in bets}
            if player.staking.progresses or seating.short_of_chips:
                payer[at] = own + 1
            wanted, *others = {book.get(number) for book in seating.wanted_books}
            if player.bet.is_live:
                spare[row] = _rank_in_seat(seating, number) > 0
            elif (
                others
                or (seating.bets_may_drop_out and slot.columns.size > 1)
                or not slot.has_one_stake
            ):
                parts = np.broadcast_arrays(*looked_up[number][: 1 + priced])
                column[at], table[at] = PICKED, tables.number(np.array(parts))
            elif wanted:
                column[at] = wanted.column - 1
    stacked = np.array(np.broadcast_arrays(*tables.tables or [np.zeros((1, 1, 1), np.uint8)]))
    *_, takens, views = stacked.shape
    view_class, stacked = _with_views_merged(stacked)
    classes = stacked.shape[-1]
    fields = RANKS ** (rules.table.columns - len(rules.table.field))
    known = all(each.stakes_known for each in seatings)
    within = (
        known and np.maximum(stake, rules.table.min_stake).sum(axis=0).max() <= rules.table.limit
    )
    return Slots(
        np.array([min(each, default=0) for each in used], np.int64),
        np.array([max(each, default=0) for each in used], np.int64),
        # A function's first bet gets the coin that a table's would, and so do the later seats'.
        FIRST_SLOT_COIN + np.argsort(np.argsort(spare, kind="stable")).astype(np.int64),
        seat.astype(np.uint8),
        (np.diff(seat, axis=0, prepend=-1) > 0).astype(np.uint8),
        payer,
        policy.astype(np.uint8),
        stake.astype(np.int32),
        column,
        (table * takens * classes).astype(np.uint32),
        view_class,
        # NO_BET wraps round to NO_COLUMN.
        stacked[: len(tables.tables), 0].astype(np.uint8).ravel() - np.uint8(1),
        stacked[:, 1:].astype(np.int32).ravel(),
        taken_stride=classes if takens > 1 else 0,
        sees_field=views > 1 and fields > 1,
        dealer_first_stride=fields if views > fields else 0,
        has_reluctant=rules.table.min_stake > 0,
        least_stake=stake_bounds(rules)[0],
        most_stake=stake_bounds(rules)[1],
        limit=0 if within else rules.table.limit,
        can_be_empty=any(() in each.books or each.bets_may_drop_out for each in seatings),
        vary=bool(tables.tables) or not known or any(each.counts for each in seatings),
    )
