"""A seating as the arrays that the kernel reads.

Inside the kernel columns count from 0.

A match has one seating for each seat that can deal, and each lane reads those of its own dealer.
Any other table has one dealer.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from oichokabu.engine.kernel.counts import Counts, make_counts
from oichokabu.engine.kernel.positions import Positions, make_positions
from oichokabu.engine.kernel.slots import Distinct, Slots, make_slots
from oichokabu.engine.kernel.table_index import Strides, view_strides
from oichokabu.engine.lanes import F64, I16, I32, U8, U16, U32, Flags
from oichokabu.engine.random.coins import ChanceLookup, chance_lookup
from oichokabu.game.hands import voided_by
from oichokabu.game.round import CERTAIN
from oichokabu.game.table import deciding_seats
from oichokabu.strategy.bet_space import BetSpace
from oichokabu.strategy.outcomes import Outcomes, Valuation
from oichokabu.strategy.seating import Seating
from oichokabu.strategy.space import Chances

SURE_LEAN = 1 << 14


class PlayerLookup(NamedTuple):
    """Chances by policy and view."""

    chances: ChanceLookup
    policy_stride: int
    several: bool  # whether the seats' policies differ
    strides: Strides
    per_bettor: bool
    plays_vacant: Flags  # [column]: whether it can be vacant and yet be decided on


class DealerLookup(NamedTuple):
    """Chances by policy and view."""

    chances: ChanceLookup
    policy: U8  # [slot, dealer]
    policy_stride: int
    strides: Strides
    sees_bets: bool  # whether he looks at more than his own cards
    gains: F64  # laid out as the chances; empty unless he weighs several bets by them
    leans: I16  # the gains, or else the chances, roughly; empty unless he weighs several bets
    near_ties: F64  # [dealer]
    near_lean: int  # the widest of them, as a lean
    forced: U8  # [pair]: whether he draws when nobody has bet
    per_hand: bool


class Voids(NamedTuple):
    """By value: a bit for the special hand that it is, and the bits of those that it voids."""

    own_bit: U32
    voids: U32
    plain: U8


class ShowdownLookup(NamedTuple):
    player_value: U8  # [hand]
    dealer_value: U8  # [hand]
    player_hands: int
    payoffs: I32  # [outcome]
    has_voids: bool
    player_voids: Voids
    dealer_voids: Voids


class Plan(NamedTuple):
    positions: Positions
    slots: Slots
    player: PlayerLookup
    dealer: DealerLookup
    showdown: ShowdownLookup
    counts: Counts
    other_field: U16  # [column, field]: empty if no policy looks


def make_plan(
    seatings: Sequence[Seating], outcomes: Outcomes, *, field_aware: bool = False
) -> Plan:
    """`field_aware` has the other field cards numbered even if no policy looks at them."""
    policies = Distinct()
    slots = make_slots(seatings, policies)
    positions = make_positions(max(seatings, key=lambda each: each.most_column_cards))
    player = _player_lookup(seatings, policies.tables, positions)
    dealer = _dealer_lookup(seatings, slots.seat, positions)
    field_aware |= bool(player.strides.other_field or dealer.strides.other_field)
    return Plan(
        positions,
        slots,
        player,
        dealer,
        _showdown_lookup(outcomes),
        make_counts(seatings, slots, positions.dealer_first),
        BetSpace(outcomes.rules).other_field if field_aware else np.zeros((0, 0), np.uint16),
    )


def _scaled(chances: Chances) -> ChanceLookup:
    return chance_lookup(np.rint(chances * CERTAIN).astype(np.int32).ravel())


def _player_lookup(
    seatings: Sequence[Seating], policies: Sequence[Chances], positions: Positions
) -> PlayerLookup:
    rules = seatings[0].rules
    stacked = np.stack(np.broadcast_arrays(*policies))
    plays_vacant = [
        any(
            deciding_seats(rules, book, column) and all(bet.column != column for bet in book)
            for seating in seatings
            for book in seating.books
        )
        for column in range(1, rules.table.columns + 1)
    ]
    if any(each.bets_may_drop_out for each in seatings):
        plays_vacant = [rules.table.vacant == "played"] * (len(plays_vacant) - 1) + [False]
    return PlayerLookup(
        _scaled(stacked),
        stacked[0].size,
        len(policies) > 1,
        view_strides(seatings[0].players[0].draw.space, stacked[0], positions.dealer_first),
        per_bettor=rules.table.third_card == "per-bettor",
        plays_vacant=np.array(plays_vacant),
    )


def _dealer_lookup(seatings: Sequence[Seating], seats: U8, positions: Positions) -> DealerLookup:
    """`seats` is by [slot, dealer]."""
    dealers, policies = [each.dealer for each in seatings], Distinct()
    per_hand = seatings[0].rules.dealer.showdown == "per-hand"
    together = not per_hand and len(seats) > 1
    weighs = together and any(each.gains is not None for each in dealers)
    by_seat, numbers = any(each.by_seat for each in dealers), np.zeros_like(seats)
    for (slot, dealer), seat in np.ndenumerate(seats):
        each = dealers[dealer].facing(int(seat)).looked_up
        own = [0.0 if each.gains is None else each.gains] if weighs else []
        numbers[slot, dealer] = policies.number(np.stack(np.broadcast_arrays(each.chances, *own)))
    chances, *gains = np.stack(np.broadcast_arrays(*policies.tables), axis=1)
    space = dealers[0].space
    return DealerLookup(
        _scaled(chances),
        numbers,
        chances[0].size if len(chances) > 1 else 0,
        view_strides(space, chances[0], positions.dealer_first),
        sees_bets=bool(space.heeded(chances[0])) or (by_seat and len(chances) > 1),
        gains=np.array(gains, np.float64).ravel(),
        leans=_leans(chances, gains[0] if weighs else None, by_seat)
        if together
        else np.zeros(0, np.int16),
        near_ties=(near_ties := np.array([each.near_tie for each in dealers])),
        near_lean=int(np.ceil(near_ties.max() * np.iinfo(np.int16).max)) * weighs,
        forced=space.must_draw.astype(np.uint8).ravel(),
        per_hand=per_hand,
    )


def _leans(chances: Chances, gains: F64 | None, by_seat: bool) -> I16:
    """Rounded to 16 bits. A pair that leaves no doubt, against any seat, gets the most."""
    most = np.iinfo(np.int16).max
    if gains is None:
        leans = np.rint(chances * SURE_LEAN)
    else:
        leans = np.rint(gains * most / max(np.abs(gains).max(), 1))
    for sure, lean in ((0, -most), (1, most)):
        leans = np.where(
            (chances == sure).all(axis=tuple(range(not by_seat, chances.ndim - 2)), keepdims=True),
            lean,
            leans,
        )
    return leans.astype(np.int16).ravel()


def _showdown_lookup(outcomes: Outcomes) -> ShowdownLookup:
    bits = {name: 1 << number for number, name in enumerate(outcomes.rules.special)}

    def voids(side: Valuation) -> Voids:
        voided = [set(voided_by(outcomes.rules, value)) for value in side.values]
        return Voids(
            np.array([bits.get(value.special or "", 0) for value in side.values], np.uint32),
            np.array([sum(bits[name] for name in names) for names in voided], np.uint32),
            np.array([value.total for value in side.values], np.uint8),
        )

    return ShowdownLookup(
        outcomes.player.of_hand,
        outcomes.dealer.of_hand,
        outcomes.player_hands,
        outcomes.payoffs,
        bool(outcomes.voidable),
        voids(outcomes.player),
        voids(outcomes.dealer),
    )
