"""What the options make of a table: nothing is ignored in silence, or mislabelled."""

import json

import numpy as np
import pandas as pd
import pytest

import oichokabu as ok
from helpers import STAND_ON_6, invoke, seating

MATCH = {"matches": 200, "seed": 1}
RISK = {"trials": 500, "rounds": 30, "bankroll": 30, "seed": 1} | STAND_ON_6


@pytest.mark.parametrize(
    "words",
    ["solve --rounds banana", "solve --seed banana", "advise --field 1,4,7,7 --seed banana"],
)
def test_an_option_that_this_mode_has_no_use_for_is_refused(words):
    told = invoke(*words.split())
    assert told.exit_code == 2
    assert "no rounds are dealt" in told.stderr


def test_defaults_that_are_spelt_out_give_the_same_solution():
    usual = ok.solve(rules="plain")
    spelt = ok.solve(rules="plain", bet="column:1", staking="flat:1")
    assert spelt.to_dict() == usual.to_dict()


def test_a_match_names_only_stakes_that_are_made(write):
    def first_seat(**options):
        seat = ok.match(**MATCH, **options).to_dict()["seats"][0]
        return seat["staking"], seat["stake"]

    assert first_seat() == first_seat(staking="flat") == ("flat", 12)
    assert first_seat(staking="flat:1") == ("flat:1", 1)
    assert first_seat(staking=write("five.csv", "stake\n5\n")) == ("five.csv", None)
    assert first_seat(bet=lambda view: {1: 7})[1] is None
    assert "stake 12" not in str(ok.match(staking="five.csv", **MATCH))


@pytest.mark.slow
def test_the_other_seats_of_a_bankroll_stake_what_they_are_told():
    def stakes(**options):
        found = ok.risk(players=3, staking="flat:5", **RISK, **options)
        return [each["stake"] for each in found.to_dict()["seats"]], str(found)

    assert stakes(others=5)[0] == [5, 5, 5, 5]
    least, told = stakes()
    assert least == [5, 1, 1, 1]
    assert "--others sets what the other seats stake" in told
    with pytest.raises(ok.InputError, match="others: there is no other seat"):
        ok.risk(others=5, **RISK)


def test_a_stake_chart_replays_in_risk(write):
    dealt = RISK | {"reshuffle_below": 39}
    flat = ok.risk(staking="flat:5", **dealt)
    assert ok.risk(staking=write("five.csv", "stake\n5\n"), **dealt).fan.equals(flat.fan)

    @ok.vectorized(memory=0)
    def twin(t):
        return np.outer(np.where(t.rounds_left == 1, 9, np.where(t.score < 28, 4, 1)), [1, 0, 0, 0])

    chart = write("chase.csv", "rounds_left,lead_below,stake\n,,1\n,-2,4\n1,,9\n")
    charted = ok.risk(staking=chart, **dealt)
    assert charted.fan.equals(ok.risk(bet=twin, **dealt).fan)
    assert not charted.fan.equals(flat.fan)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"seats": [{"stake": 5, "bet": lambda view: {1: 2}}, {}]}, "stake of 5 is never made"),
        ({"seats": [{"stake": 5, "staking": "spread:1-3"}, {}]}, "stake of 5 is never made"),
        ({"seats": [{"bet": "all"}] * 2, "bet": "best"}, "--bet plays no part"),
        ({"set": "match.ends_on_broke=true"}, "plays no part without match.chips"),
        ({"staking": "late.csv"}, r"late\.csv: line 3 and 3 more can never apply"),
    ],
)
def test_what_plays_no_part_is_named(write, options, words):
    write("late.csv", "rounds_left,place,bet,stake\n,,,1\n900,,,2\n,5,,3\n,,good,4\n2,,,5\n2,,,6\n")
    with pytest.warns(UserWarning, match=words):
        ok.match(**MATCH, **options)


@pytest.mark.parametrize(
    ("command", "options", "name"),
    [
        (ok.simulate, {"set": "table.min_stake=31"}, "table.limit only 30"),
        (ok.risk, {"set": "table.min_stake=20", "bankroll": 19}, "--bankroll only 19"),
        (ok.match, {"set": ["table.min_stake=20", "match.chips=19"]}, "match.chips only 19"),
    ],
)
def test_a_least_stake_that_cannot_be_made_is_refused(command, options, name):
    with pytest.raises(ok.InputError, match=f"{name}, so no lawful bet"):
        command(**options)


def test_no_command_is_suggested_that_would_drop_the_seen_cards():
    with pytest.raises(ok.InputError, match="without the --seen cards") as refused:
        ok.edge(seen="9,9,9,9", bet="all")
    assert "oichokabu simulate" not in str(refused.value)


def test_a_function_is_not_taken_for_the_policy_whose_name_it_has(tmp_path):
    def equilibrium(view):
        return view.total < 8

    assert ok.edge(player=equilibrium).to_dict()["seats"][0]["player"] == "equilibrium()"
    page = ok.card(rules="plain", dealer=equilibrium, out=tmp_path).path.read_text("utf-8")
    assert "the policy equilibrium()" in page


def test_every_result_has_data_frames_and_a_version():
    advice = ok.advise(field="1,4,7,7")
    assert isinstance(advice.options, pd.DataFrame)
    assert advice.to_dict()["options"] == advice.options.to_dict("records")
    for words in ("deal", "advise --hand 4,2"):
        assert json.loads(invoke(*words.split(), "--json").stdout)["version"]


@pytest.mark.parametrize(
    ("earlier", "met"),
    [
        ([{"bet": "column:3"}], {(3,)}),
        ([{"bet": "column:1,2"}, {"bet": "column:2"}], {(1, 2)}),
        ([{"bet": "best"}], {(1,), (2,), (3,), (4,)}),
        ([{"bet": "column:3", "staking": "cards:1=0"}], {(), (3,)}),
        ([], {()}),
    ],
)
def test_a_bet_function_is_asked_only_about_columns_that_can_be_taken(earlier, met):
    asked = set()

    def follow(view):
        asked.add(view.taken)
        return min(view.taken, default=4)

    seating(seats=[*earlier, {"bet": follow}])
    assert asked == met


def test_seats_that_share_a_function_ask_it_only_what_they_meet():
    asked = set()

    def leftmost_free(view):
        asked.add(view.taken)
        return min({1, 2, 3, 4} - {*view.taken})

    seating(players=3, bet=leftmost_free)
    assert asked == {(), (1,), (1, 2)}

    @ok.vectorized
    def any_free(t):
        free = ~t.stakes.any(axis=1)
        assert free.any(axis=1).all()
        return free

    run = ok.simulate(rules="yakuza", players=2, bet=any_free, rounds=100, **STAND_ON_6)
    assert run.bets == 400


def test_japanese_output_has_no_english_words(write):
    missing = invoke("edge", "--seats", "none.toml", "--lang", "ja").stderr
    assert "そのファイルやフォルダはありません" in missing
    assert ok.rules("yakuza").description not in invoke("rules", "yakuza", "--lang", "ja").stdout
    for words in ("deal --players 2", "edge", "advise --hand 4,2", "match --matches 9 --players 2"):
        told = invoke(*words.split(), "--lang", "ja").stdout
        assert "最善の打ち方" in told
        assert "equilibrium" not in told.replace("table-equilibrium", "")
        assert "best-free" not in told
