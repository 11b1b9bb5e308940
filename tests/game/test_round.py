"""The readable round, on decks laid out to show one rule each."""

import pytest

from helpers import WORKED_ROUNDS, deal, seating
from oichokabu.game.cards import DECK
from oichokabu.game.round import CERTAIN, Coins, play_round

ONE_COLUMN = {"table.columns": 1}
TWO_COLUMNS = {"table.columns": 2, "table.burn": "none"}


def nets(dealt):
    return [bet.net for bet in dealt.bets]


def always(draws):
    """On a special hand too."""
    return lambda view: draws if view.special else draws  # noqa: RUF034


def duel(player, dealer, rules="kabufuda", **changes):
    """The player's net when these two hands meet."""
    free = {"player.must_draw_below": 0, "player.must_stand_from": 10, "table.burn": "none"}
    dealt = deal(
        deck=[player[0], dealer[0], *player[1:], *dealer[1:]],
        rules=rules,
        set=ONE_COLUMN | free | {key.replace("__", "."): value for key, value in changes.items()},
        player=always(len(player) == 3),
        dealer=always(len(dealer) == 3),
    )
    assert (dealt.bets[0].cards, dealt.dealer.cards) == (player, dealer)
    return dealt.bets[0].net


@pytest.mark.parametrize("worked", WORKED_ROUNDS, ids=lambda each: each["about"][:30])
def test_worked_rounds_replay(worked):
    options = {key: worked[key] for key in ("rules", "seats", "deck", "draw_from")}
    told = deal(dealer=worked["dealer_policy"], **options).to_dict()
    assert {"bets": told["bets"], "dealer": told["dealer"]} == worked["result"]


@pytest.mark.parametrize(
    ("ties", "on_seven", "on_buta"),
    [
        ("push", 0, 0),
        ("dealer", -1, -1),
        ("player", 0.95, 0.95),
        ("dealer-on-buta", 0, -1),
        ("player-on-buta", 0, 0.95),
    ],
)
def test_ties(ties, on_seven, on_buta):
    assert duel((3, 4), (2, 5), ties=ties, player__pays=0.95) == on_seven
    assert duel((3, 7), (2, 8), ties=ties, player__pays=0.95) == on_buta


@pytest.mark.parametrize(
    ("rules", "player", "dealer", "net"),
    [
        ("kabufuda", (1, 4), (4, 5), 1),
        ("kabufuda", (1, 4, 2), (4, 4), -1),  # a third card loses the special hand
        ("kabufuda", (3, 3), (4, 1), 1),  # シッピン is the player's alone
        ("kabufuda", (3, 3, 3), (6, 6, 6), 5),
        ("kabufuda", (10, 10, 10), (9, 1), 3),
        ("hanafuda", (4, 5), (9, 1), -1),
        ("hanafuda", (4, 5), (1, 9), 1),  # only in that order
        ("hanafuda", (2, 2, 2), (9, 9, 9), -3),  # two アラシ rank by total
        ("two-card-dealer", (2, 2, 2), (4, 1), -1),
        ("yakuza", (4, 1), (1, 9), -2),
        ("yakuza", (10, 10, 1), (1, 1), -1),  # not enabled
    ],
)
def test_special_hands(rules, player, dealer, net):
    assert duel(player, dealer, rules) == net


def test_of_equally_strong_hands_the_best_paying_counts():
    assert duel((3, 3, 3), (1, 2), special__oarashi__strength=3) == 5
    assert duel((3, 3, 3), (1, 2), special__oarashi__strength=2) == 3


def test_a_hand_that_pays_nothing_withdraws_the_bet():
    assert duel((6, 4), (9, 1), "yakuza", special__shiroku__enabled=True) == 0


def test_special_hands_with_a_total_of_0_are_no_buta():
    shared = {"holder": "both", "cards": [[9, 1]], "strength": 0}
    assert duel((9, 1), (1, 9), "plain", ties="dealer-on-buta", special__x=shared) == 0


@pytest.mark.parametrize(
    ("pair", "changes", "policy", "draws"),
    [
        ((1, 2), {}, "stand-on:0", True),
        ((3, 4), {}, "stand-on:10", False),
        ((9, 9), {}, "stand-on:10", True),
        ((4, 3), {"player.may_draw_on": [[3, 4]]}, "stand-on:10", True),
        ((3, 4), {"player.must_draw_below": 9}, "stand-on:10", False),  # both apply: it stands
        ((4, 1), {"player.must_draw_below": 7}, "stand-on:10", False),
        ((4, 1), {}, always(True), True),
        ((4, 1), {}, lambda view: True, False),
    ],
)
def test_limits_come_before_the_policy(pair, changes, policy, draws):
    dealt = deal(deck=[pair[0], 10, pair[1]], set=ONE_COLUMN | changes, player=policy, seed=1)
    assert (len(dealt.bets[0].cards) == 3) == draws


@pytest.mark.parametrize(
    ("third_card", "hands"),
    [("per-column", [(2, 3), (2, 3), (2, 3)]), ("per-bettor", [(2, 3), (2, 3, 7), (2, 3, 8)])],
)
def test_a_shared_column(third_card, hands):
    seats = [{"player": "goke"}, {"player": "stand-on:6"}, {"player": "stand-on:6"}]
    changes = ONE_COLUMN | {"table.third_card": third_card}
    dealt = deal(deck=[2, 10, 3, 7, 8, 9], set=changes, seats=seats, seed=1)
    assert [bet.cards for bet in dealt.bets] == hands


@pytest.mark.parametrize(("vacant", "third"), [("played", 8), ("open", 7), ("hidden", 7)])
def test_a_played_vacant_column_takes_a_card_first(vacant, third):
    changes = TWO_COLUMNS | {"table.vacant": vacant}
    dealt = deal(deck=[1, 1, 10, 2, 2, 7, 8], set=changes, bet="column:2", seed=1)
    assert dealt.bets[0].cards == (1, 2, third)


@pytest.mark.parametrize(
    ("draw_from", "cards"),
    [("top", (1, 3, 4)), (2, (2, 4, 3)), ("fourth", (4, 6, 2)), ("bottom", (10, 9, 2))],
)
def test_the_second_card_from_the_draw_position(draw_from, cards):
    top, bottom = [7, 1, 2, 3, 4, 5, 6], [9, 10]
    middle = list(DECK)
    for card in top + bottom:
        middle.remove(card)
    changes = ONE_COLUMN | {"dealer.second_card": "position", "player.must_stand_from": 0}
    dealt = deal(deck=top + middle + bottom, set=changes, draw_from=draw_from, dealer="stand-on:10")
    assert dealt.dealer.cards == cards


def test_a_per_hand_dealer_settles_some_bets_on_two_cards():
    options = {
        "deck": [2, 3, 4, 4, 3, 1, 4],
        "bet": "all",
        "dealer": lambda view: view.field_card == 3,
    }
    assert nets(deal(rules="yakuza", set=TWO_COLUMNS, **options)) == [1, -1]


def test_a_bet_settled_on_two_cards_does_not_meet_the_dealers_voiding_triple():
    changes = TWO_COLUMNS | {"special.arashi.voids": ["shippin"]}
    options = {
        "deck": [4, 1, 3, 1, 4, 3, 3],
        "bet": "all",
        "dealer": lambda view: view.field_card == 1,
    }
    assert nets(deal(rules="yakuza", set=changes, **options)) == [2, -3]


@pytest.mark.parametrize(
    ("coin", "draws"), [(CERTAIN * 3 // 4 - 1, True), (CERTAIN * 3 // 4, False)]
)
def test_against_several_bets_the_dealer_draws_with_the_stake_weighted_mean(coin, draws):
    seats = [{"bet": "column:1", "stake": 3}, {"bet": "column:2", "stake": 1}]
    table = seating(set=TWO_COLUMNS, seats=seats, dealer=lambda view: view.field_card == 2)
    deck = [2, 3, 4, 5, 5, 2, 6]
    played = play_round(table.rules, table.players, table.dealer, deck, Coins(lambda *_: 0, coin))
    assert (len(played.dealer_cards) == 3) == draws


@pytest.mark.parametrize(
    ("gains", "draws"),
    [({2: 0.1, 3: -0.4}, False), ({2: 0.1, 3: -0.2}, True), ({2: 0.1, 3: -0.3}, None)],
)
def test_a_solved_dealer_adds_up_his_gains_and_mixes_on_a_tie(gains, draws):
    def dealer(view):
        return view.field_card == 2

    dealer.facing, dealer.near_tie = lambda _seat: dealer, 0.0
    dealer.gain = lambda view: gains[view.field_card]
    table = seating(set=TWO_COLUMNS, seats=[{"bet": "column:1", "stake": 3}, {"bet": "column:2"}])
    for coin, mixed in ((0, True), (CERTAIN - 1, False)):
        played = play_round(
            table.rules, table.players, dealer, [2, 3, 4, 5, 5, 2, 6], Coins(lambda *_: 0, coin)
        )
        assert (len(played.dealer_cards) == 3) == (mixed if draws is None else draws)


@pytest.mark.parametrize(("must_draw_below", "cards"), [(0, (1, 2)), (4, (1, 2, 6))])
def test_with_no_bets_the_dealer_draws_only_if_forced(must_draw_below, cards):
    changes = ONE_COLUMN | {"dealer.must_draw_below": must_draw_below}
    dealt = deal(deck=[5, 1, 5, 2, 6], set=changes, bet=lambda view: None)
    assert (dealt.bets, dealt.dealer.cards, dealt.dealer.net) == ((), cards, 0)


def test_a_stake_cut_to_nothing_is_no_bet():
    seats = [{"bet": "column:3,1", "stake": 20}, {"bet": "column:2"}]
    assert [(bet.column, bet.stake) for bet in deal(seats=seats, seed=1).bets] == [
        (1, 20),
        (3, 10),
    ]


@pytest.mark.parametrize(("burn_count", "field"), [(0, (3, 4, 5, 6)), (1, (2, 3, 4, 5))])
def test_one_card_is_burnt_for_each_player_unless_a_count_is_given(burn_count, field):
    seats = [{}, {"bet": lambda view: None}]
    changes = {"table.burn_count": burn_count}
    assert deal(deck=range(1, 11), rules="hanafuda", set=changes, seats=seats).field == field
