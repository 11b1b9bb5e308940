"""The round, stepped by hand."""

import random

import pytest
from hypothesis import strategies as st

import oichokabu as ok
from generated import rule_sets
from helpers import examples
from oichokabu.game.hands import forced_draw
from oichokabu.game.state import Allowed, Phase, State
from oichokabu.game.table import Bet, dealt_cards


def test_each_turn_says_whose_it_is_what_he_sees_and_what_he_may_do():
    rules = ok.rules("plain", set={"table.shared_columns": False, "table.vacant": "none"})
    first = State.dealt(rules, 2, [2, 3, 7, 8, 1, 3, 2, 4, 5, 4, 6])
    assert (first.place, first.views) == (1, [ok.BetView((2, 3, 7, 8), None, ())])
    second = first.step({2: 5})
    assert (second.place, second.allowed.columns) == (2, (1, 3, 4))
    hand = second.step({1: 1})
    assert (hand.phase, hand.place, hand.column) == (Phase.PLAYER_DRAW, 2, 1)
    assert hand.views == [ok.PlayerView(2, 3, 5, None, (3, 7, 8))]
    assert hand.allowed == Allowed(decline=True, draw=True)
    dealers = hand.step(True).step(False)
    assert dealers.place == 0
    assert [(each.total, each.player_third) for each in dealers.views] == [(6, None), (6, 4)]
    over = dealers.step(False)
    assert (over.phase, over.nets, over.allowed) == (Phase.OVER, [400, -500, 100], Allowed())
    assert dealers.step(True).nets == [-600, 500, 100]  # a state is never changed by a step


@pytest.mark.parametrize("action", [{}, True, {5: 10}, {1: 9}, {1: 21}])
def test_a_bet_that_the_rules_forbid_is_refused(action):
    rules = ok.rules("plain", set={"table.min_stake": 10, "table.max_stake": 20})
    state = State.dealt(rules, 1, dealt_cards(rules))
    assert state.step({1: 20}).bets == (Bet(0, 1, 20),)
    with pytest.raises(ValueError, match="the rules do not allow"):
        state.step(action)


def test_a_dealer_who_settles_each_hand_apart_has_a_turn_for_each():
    rules = ok.rules("plain", set={"dealer.showdown": "per-hand", "table.vacant": "none"})
    state = State.dealt(rules, 1, [2, 3, 7, 8, 1, 4, 3, 4, 3]).step({1: 1, 2: 1})
    state = state.step(False).step(False)
    assert state.facing == (Bet(0, 1, 1),)
    later = state.step(True)
    assert (later.facing, later.dealer_cards) == ((Bet(0, 2, 1),), (1, 4))
    assert [each.dealer_cards for each in later.step(False).showdowns] == [(1, 4, 3), (1, 4)]


@examples(300, rule_sets(), st.integers(0, 2**32))
def test_any_allowed_choices_end_a_round_with_every_card_in_one_place(rules, seed):
    chance, deck = random.Random(seed), list(dealt_cards(rules))
    chance.shuffle(deck)
    rules = ok.rules(rules, set={"table.burn_count": 1})
    state = State.dealt(rules, 2, deck)
    while state.phase is not Phase.OVER:
        allowed = state.allowed
        if state.phase is Phase.PLAYER_DRAW:
            assert forced_draw(rules, "player", state.pair) is None
        actions = [{each: chance.choice(allowed.stakes)} for each in allowed.columns]
        state = state.step(
            chance.choice(actions + [False] * allowed.decline + [True] * allowed.draw)
        )
    thirds = [card for each in state.decisions for card in each.cards[2:]]
    field = () if rules.table.field else state.field
    on_table = *state.burnt, *field, *state.second_cards.values(), *thirds, *state.dealer_cards
    assert sorted((*on_table, *state.undealt)) == sorted(deck)
    assert sum(state.nets) == 0
