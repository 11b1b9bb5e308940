"""Hypothesis strategies for rules and whole tables."""

from dataclasses import replace
from itertools import product

import numpy as np
from hypothesis import reject
from hypothesis import strategies as st

import oichokabu as ok
from oichokabu.game.rulebook import PRESETS
from oichokabu.game.table import OWN_STAKE
from oichokabu.strategy.bet_policy import (
    NO_BET,
    RELUCTANT,
    BetTable,
    Count,
    LiveBet,
    Slot,
    slots_of,
)
from oichokabu.strategy.bet_space import BetSpace
from oichokabu.strategy.bets import bet_rule
from oichokabu.strategy.draw import draw_policy
from oichokabu.strategy.draw_policy import DrawTable, LiveDraw, for_each_seat
from oichokabu.strategy.seating import SeatedPlayer, Seating
from oichokabu.strategy.space import Space
from oichokabu.strategy.staking import staking_rule

cards = st.integers(1, 10)
generators = st.integers(0, 2**32).map(np.random.default_rng)
pays = st.sampled_from([0, 0.95, 1, 1.5, 2, 7.77])
pairs = st.lists(st.tuples(cards, cards), max_size=12)


def either(*words):
    return st.sampled_from(words)


@st.composite
def special_hands(draw, names):
    # Many hands to each, so that a few hundred rounds see them meet, overlap and void.
    rng = draw(generators)
    hands = [
        hand
        for size in draw(either((2,), (3,), (2, 3)))
        for hand in product(range(1, 11), repeat=size)
        if rng.random() < (0.1 if size == 2 else 0.04)
    ]
    return {
        "holder": draw(either("player", "dealer", "both")),
        "cards": hands,
        "ordered": draw(st.booleans()),
        "pays": draw(pays),
        "strength": draw(st.integers(-1, 3)),
        "enabled": draw(either(True, True, True, False)),
        "voids": draw(st.lists(st.sampled_from(names), max_size=2)),
    }


@st.composite
def rule_sets(draw, most_columns=5):
    changes = {
        "ties": draw(either("push", "dealer", "player", "dealer-on-buta", "player-on-buta")),
        "player.must_draw_below": draw(either(4, 0, 2, 8, 10)),
        "player.must_stand_from": draw(either(7, 10, 9, 3, 0)),
        "player.may_draw_on": draw(pairs),
        "player.pays": draw(pays),
        "player.second_card": draw(either("hidden", "hidden", "open")),
        "special_ties": draw(either("total", "push", "dealer")),
        "table.shared_columns": draw(st.booleans()),
        "table.min_stake": draw(either(0, 0, 2)),
        "table.max_stake": draw(either(0, 6)),
        "table.field": [],
        "dealer.must_draw_below": draw(either(0, 3, 5, 10)),
        "dealer.must_stand_from": draw(either(10, 8, 4, 0)),
        "dealer.may_draw_on": draw(pairs),
        "dealer.first_card": draw(either("hidden", "open")),
        "dealer.second_card": draw(either("top", "position")),
        "dealer.showdown": draw(either("together", "per-hand")),
        "table.columns": draw(st.integers(1, most_columns)),
        "table.limit": draw(either(0, 1, 7, 12, 30)),
        "table.burn": draw(either("none", "open", "private")),
        "table.burn_count": draw(either(0, 1, 3, 12)),
        "table.third_card": draw(either("per-column", "per-bettor")),
        "table.vacant": draw(either("played", "hidden", "open", "none")),
        "deck.draw_from": draw(either("top", 2, 3, "fourth", "bottom")),
    }
    if draw(either(False, False, False, True)):
        size = changes["table.columns"]
        changes["table.field"] = (
            draw(generators).permutation(np.repeat([1, 4, 5, 9], 4))[:size].tolist()
        )
    if changes["player.second_card"] == "open" and not changes["table.field"]:
        changes["table.columns"] = min(changes["table.columns"], 3)  # or a table has 10⁸ cells
    names = ["one", "two", "three"][: draw(st.integers(0, 3))]
    changes |= {f"special.{name}": draw(special_hands(names)) for name in names}
    return ok.rules(draw(st.sampled_from(PRESETS)), set=changes)


@st.composite
def draw_tables(draw, space):
    if draw(st.integers(0, 3)) == 0:
        return draw_policy(f"stand-on:{draw(st.integers(0, 10))}", space, "utf-8")
    shape = [size if draw(st.booleans()) else 1 for size in space.shape[:-2]]
    chances = draw(either([0, 1], [0, 1, 0.5, 1 / 3, 0.9]))
    wishes = draw(generators).choice(np.array(chances, float), (*shape, 10, 10))
    table = DrawTable.limited("generated", space, wishes)
    if space.side == "player" or draw(st.booleans()):
        return table
    # As a solved dealer's: of the sign of his choice, and often cancelling between bets.
    sizes = draw(generators).choice([0, 0.1, 0.2, 0.3], table.chances.shape)
    sure = np.isin(table.chances, (0, 1)) & ~space.must_draw & ~space.must_stand
    return replace(table, gains=sizes * (2 * table.chances - 1) * sure)


def mixing(dealer):
    """As a whole table's solved dealer is."""
    if dealer.gains is None:
        return dealer
    gains = np.where(dealer.space.has_choice, dealer.gains, 2 * dealer.chances - 1)
    chances = np.clip(0.5 + gains / 0.25 / 2, 0, 1)
    return replace(dealer, chances=chances, gains=gains, near_tie=0.25, by_seat=())


@st.composite
def counted_draws(draw, space):
    """Small weights, so that a tie is common."""
    rng = draw(generators)
    policies = [
        LiveDraw(
            "counting", space, weights=rng.integers(-3, 4, (1, *space.shape[1:], 11), np.int32)
        )
        for _ in range(draw(either(1, 2)) if space.side == "dealer" else 1)
    ]
    return for_each_seat(policies * 8)


@st.composite
def counted_bets(draw, space):
    rng = draw(generators)
    stakes = rng.choice(np.array(draw(either([OWN_STAKE], [0, 1, 9])), np.int32), (2, 10))
    weights = rng.integers(-3, 4, (*space.bet_shape[1:], 11), np.int32)
    return LiveBet.counting("counting", Count(weights, stakes))


@st.composite
def bet_rules(draw, space):
    kind = draw(either("column", "all", "prefer", "table", "stakes"))
    if kind == "stakes":
        shape = draw(either(1, len(space.is_taken))), space.cards.shape[1]
        orders = draw(generators).choice([0, 0, 0, 1, 4, 9], (5, space.columns))
        answers = draw(generators).integers(0, len(orders), shape)
        slots = [Slot(each.columns[answers], each.stakes[answers]) for each in slots_of(orders)]
        return BetTable("generated", slots, space)
    if kind == "table":
        rows, columns = draw(either(1, len(space.is_taken))), range(1, space.columns + 1)
        choices = np.array([NO_BET, *columns, *columns, RELUCTANT + space.columns], np.uint8)
        return BetTable.picking(
            "generated", space, draw(generators).choice(choices, (rows, space.cards.shape[1]))
        )
    numbers = cards if kind == "prefer" else st.integers(1, space.columns)
    listed = ",".join(map(str, draw(st.lists(numbers, min_size=1, max_size=3, unique=True))))
    return bet_rule("all" if kind == "all" else f"{kind}:{listed}", space)


@st.composite
def seated_players(draw, spaces, stakings=("flat", "flat", "flat:2", "cards")):
    bet_space, draw_space = spaces
    kind, prices = draw(either(*stakings)), None
    staking = staking_rule("cards:1=2" if kind == "cards" else kind)
    if kind == "cards":
        by_card = draw(generators).choice(np.array([0, 1, 3, 8], np.int32), 10)
        prices = by_card[bet_space.field - 1]
    stake = draw(either(1, 2, 5, 10)) * staking.multiple
    return SeatedPlayer(
        "", stake, draw(bet_rules(bet_space)), draw(draw_tables(draw_space)), staking, prices
    )


@st.composite
def seatings(draw):
    rules = draw(rule_sets())
    spaces = BetSpace(rules, several_seats=True), Space(rules, "player")
    players = tuple(
        replace(draw(seated_players(spaces)), name=f"seat {number}")
        for number in range(draw(either(1, 2, 3, 4, 8)))
    )
    dealer = draw(draw_tables(Space(rules, "dealer")))
    if draw(st.booleans()):
        other = draw(draw_tables(dealer.space))
        if (dealer.gains is None) == (other.gains is None):
            dealer = for_each_seat([dealer, other] * 4)
    if draw(st.booleans()):
        by_seat = (
            [mixing(dealer.facing(seat)) for seat in range(8)]
            if dealer.by_seat
            else [mixing(dealer)]
        )
        dealer = for_each_seat(by_seat)
    try:
        return Seating(rules, players, dealer)
    except ok.InputError:
        reject()
