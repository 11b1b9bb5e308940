"""The end of the compiled round: each bet's outcome, and what it pays."""

from numpy import uint8, uint16, uint32

from oichokabu.engine.compile.jit import apart, compiled
from oichokabu.engine.kernel.plan import (
    Plan,
    ShowdownLookup,
)
from oichokabu.engine.kernel.rows import (
    AS_MET,
    ON_TWO,
    WHOLE_HAND,
    Rows,
)
from oichokabu.engine.kernel.slots import NO_COLUMN
from oichokabu.engine.lanes import (
    LANES,
    U8,
    U16,
    U32,
    fill,
    look_up,
    pick,
)
from oichokabu.strategy.outcomes import HAND_COUNT, PAIR_COUNT


@compiled
def show_down(lookup: ShowdownLookup, per_hand: bool, rows: Rows) -> None:
    given, played, scratch = rows
    slots = len(given.stake)
    dealer_hand, final, on_two = (
        scratch.narrow_entry,
        scratch.dealer_value[WHOLE_HAND],
        scratch.dealer_value[ON_TWO],
    )
    pair, third = played.dealer_pair, played.dealer_third
    for lane in range(LANES):
        dealer_hand[lane] = uint16(uint16(third[lane]) * uint16(PAIR_COUNT)) + uint16(pair[lane])
    look_up(final, lookup.dealer_value, dealer_hand)
    settles_apart = per_hand and slots > 1
    if settles_apart:
        look_up(on_two, lookup.dealer_value[:PAIR_COUNT], pair)

    voided = scratch.entry
    if lookup.has_voids:
        _find_voids(voided, played.hand, given.column, lookup)
    for slot in range(slots):
        if given.idle[slot]:
            continue
        hand, outcome, met_value = played.hand[slot], played.outcome[slot], final
        if settles_apart:
            met_value, met_third = scratch.dealer_value[AS_MET], played.met_third[slot]
            for lane in range(LANES):
                met_value[lane] = pick(met_third[lane], final[lane], on_two[lane])
        stride = uint32(uint16(lookup.player_hands))
        for lane in range(LANES):
            outcome[lane] = uint32(uint32(met_value[lane]) * stride) + uint32(hand[lane])
        if lookup.has_voids:
            _apply_voids(outcome, hand, met_value, voided, lookup)


@apart
def _find_voids(voided: U32, hands: U16, columns: U8, lookup: ShowdownLookup) -> None:
    fill(voided, 0)
    for slot in range(len(hands)):
        hand, column = hands[slot], columns[slot]
        for lane in range(LANES):
            voids = lookup.player_voids.voids[lookup.player_value[hand[lane]]]
            voided[lane] |= pick(column[lane] != uint8(NO_COLUMN), voids, uint32(0))


@apart
def _apply_voids(
    outcome: U32, hand: U16, met_value: U8, by_bets: U32, lookup: ShowdownLookup
) -> None:
    player, dealer = lookup.player_voids, lookup.dealer_voids
    for lane in range(LANES):
        value = met_value[lane]
        voided = by_bets[lane] | dealer.voids[value]
        if voided:  # rare, so this loop may branch
            if voided & dealer.own_bit[value]:
                value = dealer.plain[value]
            lost = (voided & player.own_bit[lookup.player_value[hand[lane]]]) != 0
            outcome[lane] = value * lookup.player_hands + hand[lane] + lost * HAND_COUNT


@apart
def settle(plan: Plan, rows: Rows) -> None:
    """Not a step of `play`, because counting a lone bet has no need of it."""
    for slot in range(len(plan.slots.seat)):
        if not rows.given.idle[slot]:
            look_up(rows.played.payoff[slot], plan.showdown.payoffs, rows.played.outcome[slot])
