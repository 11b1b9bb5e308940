"""Advice against rounds that the kernel dealt with the same cards showing."""

import pandas as pd
import pytest

import oichokabu as ok
from helpers import Z_LIMIT

GOKE = {"player": "goke", "dealer": "goke"}
# Few columns, so that a given layout comes up often enough.
YAKUZA = {"rules": "yakuza", "set": "table.columns=2"}


def values(advice):
    return {each.action: each.ev for each in advice.options}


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
