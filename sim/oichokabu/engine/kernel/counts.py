"""The counters at a table, as the arrays that the kernel reads."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from oichokabu.engine.kernel.slots import Distinct, Slots, slot_bets
from oichokabu.engine.kernel.table_index import Strides, view_strides
from oichokabu.engine.lanes import I32, U8, U32
from oichokabu.game.cards import COPIES
from oichokabu.game.table import stake_bounds, vacant_way
from oichokabu.strategy.bet_policy import Slot
from oichokabu.strategy.counts import Weights
from oichokabu.strategy.outcomes import RANKS
from oichokabu.strategy.seating import Seating

# A set of cards is one number, with so many bits for the copies of each rank.
RANK_BITS = 3
COUNTED_BET, DRAW, DEALERS_DRAW = range(3)


class Shown(NamedTuple):
    """Which cards everyone sees as they are dealt."""

    dealer_first: bool
    backed_seconds: bool
    vacant_seconds: bool


class Counts(NamedTuple):
    on: bool
    weights: I32  # [entry, rank or the start]: every counter's, one after another
    counted: U8  # [which choice, slot, dealer]: whether a counter makes it
    start: U32  # likewise his first entry
    place: U8  # [slot, dealer]
    stakes: I32  # [slot, dealer, whether the bet is worth more than 0, field card]
    has_choice: U8  # [player or dealer, pair]
    dealer_strides: Strides
    shown: Shown
    shared_columns: bool
    seats: int  # the dealer's too
    private_rows: int  # as many, if burnt cards are private
    whole_deck: int  # less any fixed field


def make_counts(seatings: Sequence[Seating], slots: Slots, dealer_first_position: int) -> Counts:
    rules, tables, first = seatings[0].rules, Distinct(), seatings[0]
    counted, number = np.zeros((2, 3, *slots.seat.shape), np.uint8)
    stakes = np.zeros((*slots.seat.shape, 2, RANKS), np.int32)

    def note(at: tuple[int, int, int], weights: Weights | None) -> None:
        if weights is not None:
            counted[at] = True
            number[at] = tables.number(weights.reshape(-1, RANKS + 1))

    for dealer, seating in enumerate(seatings):
        for slot in range(len(slot_bets(seating)) * seating.counts):
            seat = int(slots.seat[slot, dealer])
            player = seating.players[seat]
            note((DRAW, slot, dealer), player.draw.weights)
            note((DEALERS_DRAW, slot, dealer), seating.dealer.facing(seat).weights)
            if count := player.bet.count:
                note((COUNTED_BET, slot, dealer), count.weights)
                wished = player.stakes_on(Slot.always(1)._replace(stakes=count.stakes))
                stakes[slot, dealer] = np.clip(wished, *stake_bounds(rules)) * (wished > 0)
    spaces = first.players[0].draw.space, first.dealer.space
    return Counts(
        on=any(each.counts for each in seatings),
        weights=np.concatenate([*tables.tables, np.zeros((0, RANKS + 1), np.int32)]),
        counted=counted,
        start=np.cumsum([0, *map(len, tables.tables)], dtype=np.uint32)[number],
        place=slots.seat + np.uint8(1),
        stakes=stakes,
        has_choice=np.array([each.has_choice.ravel() for each in spaces], np.uint8),
        dealer_strides=view_strides(
            spaces[1], np.empty((1, *spaces[1].shape[1:]), bool), dealer_first_position
        ),
        shown=Shown(
            rules.dealer.first_card == "open",
            rules.player.second_card == "open",
            vacant_way(rules) in ("open", "played"),
        ),
        shared_columns=rules.table.shared_columns,
        seats=len(first.players) + 1,
        private_rows=(len(first.players) + 1) * (rules.table.burn == "private"),
        whole_deck=sum(
            COPIES - rules.table.field.count(rank + 1) << RANK_BITS * rank for rank in range(RANKS)
        ),
    )
