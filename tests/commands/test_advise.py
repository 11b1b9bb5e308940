"""Advice against rounds that the kernel dealt with the same cards showing."""

from functools import partial

import pandas as pd
import pytest

import oichokabu as ok
from helpers import Z_LIMIT

GOKE = {"player": "goke", "dealer": "goke"}
DEALING = {"as_": "dealer", "hand": "1,2"}
# Few columns, so that a given layout comes up often enough.
YAKUZA = {"rules": "yakuza", "set": "table.columns=2"}


def values(advice):
    return advice.options.set_index("action")["ev"].to_dict()


def assert_meets(nets, exact):
    assert len(nets) > 300
    assert abs(nets.mean() - exact) < Z_LIMIT * nets.sem()


@pytest.fixture(scope="module")
def log(tmp_path_factory):
    path = tmp_path_factory.mktemp("log") / "log.csv"
    ok.simulate(rounds=400_000, bet="all", seed=1, log=path, **YAKUZA, **GOKE)
    return pd.read_csv(path)


def test_columns(log):
    advice = ok.advise(field="7,1", dealer_card=9, **YAKUZA, **GOKE)
    rounds = log.query("field_1 == 7 and field_2 == 1 and dealer_first == 9")
    assert advice.advice == "column:2"
    for column in (1, 2):
        assert_meets(rounds[rounds["column"] == column]["net"], values(advice)[f"column:{column}"])


def test_a_players_hand(log):
    advice = ok.advise(hand="4,2", dealer_card=1, **YAKUZA, **GOKE)
    assert_meets(
        log.query("field_card == 4 and player_second == 2 and dealer_first == 1")["net"],
        values(advice)["stand"],
    )


def test_a_dealers_hand(log):
    advice = ok.advise(as_="dealer", hand="2,1", field_card=4, **YAKUZA, **GOKE)
    rounds = log.query("field_card == 4 and dealer_first == 2 and dealer_second == 1")
    assert_meets(-rounds[rounds["player_third"].isna()]["net"], values(advice)["draw"])


@pytest.mark.slow
def test_a_dealer_facing_two_bets():
    table = {"set": {"table.columns": 2, "table.field": [3, 1]}, "player": "goke"}
    seats = [{"bet": "column:1", "stake": 5}, {"bet": "column:2"}]
    question = {"as_": "dealer", "hand": "2,3", "player_third": "none,none", "stakes": "5,1"}
    advice = ok.advise(**table | question, dealer="goke")
    for action, dealer in (("stand", "stand-on:5"), ("draw", "stand-on:6")):
        log = ok.simulate(rounds=300_000, seats=seats, dealer=dealer, seed=1, log=True, **table).log
        alike = log[(log["dealer_first"] == 2) & (log["dealer_second"] == 3)]
        rounds = alike.groupby("round").agg(drew=("player_third", "count"), net=("net", "sum"))
        assert_meets(-rounds.query("drew == 0")["net"] / 6, values(advice)[action])


def test_the_larger_stake_decides():
    question = {"as_": "dealer", "hand": "2,3", "field": "1,4,7,7", "columns": "1,2"}
    asked = partial(ok.advise, **question, player_third=[None, 10])
    assert (asked(stakes="10,1").advice, asked(stakes="1,10").advice) == ("draw", "stand")
    apart = asked(stakes="1,10", set="dealer.showdown=per-hand")
    assert apart.bets["drawn_against"].tolist() == [True, False]
    assert apart.advice == "draw"


def test_two_bets_on_one_hand_are_one_bet():
    question = {"as_": "dealer", "hand": "2,3", "field": "1,4,7,7", "seen": "9,9"}
    one = ok.advise(**question, field_card=4, player_third=7)
    two = ok.advise(**question, field_card="4,4", player_third="7,7", stakes="3,8")
    assert values(two) == pytest.approx(values(one), abs=1e-12)
    assert two.policy_draws == pytest.approx(one.policy_draws)


def test_eight_eight_meets_the_value_enumerated_elsewhere():
    worth = values(ok.advise(hand=[8, 8], player="stand-on:6", dealer="stand-on:5"))
    assert worth["draw"] - worth["stand"] == pytest.approx(0.0045609519, abs=1e-9)


def test_cards_that_are_out_change_the_advice():
    assert ok.advise(hand="8,8").advice == "draw"
    assert ok.advise(hand="8,8", seen="8,8").advice == "stand"
    in_field = values(ok.advise(hand="8,8", field="8,8,1,8"))
    assert in_field == pytest.approx(values(ok.advise(hand="8,8", seen="8,1,8")))


def test_a_card_not_yet_seen_averages_out():
    def stand(**known):
        return values(ok.advise(hand="4,2", **known))["stand"]

    copies = {card: 3 if card in (2, 4) else 4 for card in range(1, 11)}
    for option in ("seen", "dealer_card"):
        assert sum(n * stand(**{option: card}) for card, n in copies.items()) / 38 == pytest.approx(
            stand()
        )


def test_taken_columns_are_not_offered():
    advice = ok.advise(field="1,4,7,7", taken="1,2")
    assert (list(values(advice)), advice.advice, advice.tie) == (
        ["column:3", "column:4"],
        "column:3",
        True,
    )


def test_a_forced_hand_has_one_option_and_a_bluff_is_a_tie():
    assert list(values(ok.advise(hand="4,3"))) == ["stand"]
    bluff = ok.advise(hand="2,3")
    assert bluff.tie
    assert 0 < bluff.policy_draws < 1


def test_a_dealer_is_advised_even_when_the_player_left_his_policy():
    advice = ok.advise(
        as_="dealer",
        hand="4,5",
        field_card=2,
        rules="plain",
        set="player.must_stand_from=10",
        player="stand-on:10",
    )
    assert advice.advice == "stand"
    assert "slip" in str(advice)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"field": "1,2,3"}, "all 4 field cards"),
        ({"field": "1,2,3,11"}, "field: '11'"),
        ({"hand": "1,2,3"}, "two cards"),
        ({"field": "1,2,3,4", "hand": "5,1"}, "no 5 on the field"),
        ({"field": "1,1,1,2", "hand": "1,1", "seen": "1"}, "1 is there 5 times"),
        ({"field": "1,2,3,4", "taken": "1,2,3,4"}, "every column"),
        ({"field": "1,2,3,4", "rules": "yakuza"}, "--dealer-card"),
        ({"hand": "1,2", "player_third": 4}, "--as dealer"),
        ({"hand": "1,2", "as_": "dealer"}, "--field-card"),
        (DEALING | {"field_card": "1,2", "player_third": 4}, "Write none for"),
        (DEALING | {"field_card": "1,2,3,4,5"}, "more bets than columns"),
        (DEALING | {"field_card": "3,3", "columns": "1,1", "player_third": "4,5"}, "share its"),
        (DEALING | {"field": "1,2,3,4", "field_card": "3,4", "columns": "1,2"}, "not the cards"),
        (DEALING | {"field_card": "1,1", "player_third": "1,1"}, "1 is there 5 times"),
        (DEALING | {"rules": "yakuza", "field": "1,2,3,4", "columns": "2,2"}, "takes one"),
        ({"hand": "1,2", "dealer": "field-aware"}, "--field"),
        ({"hand": "1,2", "seen": [*range(3, 11)] * 4}, "too few cards"),
        (
            {
                "hand": "1,2",
                "as_": "dealer",
                "field_card": 3,
                "player_third": 4,
                "rules": "plain",
                "set": "player.must_stand_from=0",
            },
            "let no player",
        ),
    ],
)
def test_an_impossible_question_is_explained(options, message):
    with pytest.raises(ok.InputError, match=message):
        ok.advise(**options)
