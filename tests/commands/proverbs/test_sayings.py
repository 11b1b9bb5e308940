import numpy as np
import pytest

import oichokabu as ok
from helpers import Z_LIMIT
from oichokabu.commands.proverbs import trial
from oichokabu.commands.proverbs.catalogue import CATALOGUE
from oichokabu.commands.proverbs.study import _chosen, own_sayings

POLICIES = {"player": "stand-on:6", "dealer": "stand-on:5"}
FILE = """
[[saying]]
id = "false"
text = '=四は止めどき $\\x$'
when = { total = ４ }
action = "止める"

[[saying]]
id = "true"
when = [{ field_card = 8, player_second = 8 }]
action = "draw"

[[saying]]
id = "two"
side = "dealer"
action = "stand"
[saying.when]
total = 5
player_third = 2

[[saying]]
id = "ones"
when = { field_card = 1 }
action = "bet"

[[saying]]
id = "no-choice"
when = { total = [0, 9] }
action = "draw"

[[saying]]
id = "hidden"
when = { dealer_first = 3 }
action = "draw"
"""


@pytest.mark.slow
def test_planted_sayings_from_a_file(write):
    study = ok.proverbs(file=write("own.toml", FILE), rounds="2M", seed=1, **POLICIES)
    rows = study.proverbs.set_index("id")
    assert rows["verdict"].tolist() == ["fails", *["holds"] * 3, *["not-applicable"] * 2]
    one = ok.edge(**POLICIES).by_field_card["ev"][0]
    assert rows["exact"][1:4].tolist() == pytest.approx([0.0045609519, 0.2084377497, one], abs=1e-9)
    assert ((rows["estimate"] - rows["exact"]).abs() < Z_LIMIT * rows["se"])[:4].all()
    assert "no choice" in rows["finding"]["no-choice"]
    assert "hide the dealer's first card" in rows["finding"]["hidden"]
    assert "prefer drawing" in rows["advice"]["false"]
    assert (
        study.elsewhere.set_index(["id", "name"])["verdict"]["hidden", "yakuza"] != "not-applicable"
    )
    figure = study.plot("四は")
    figure.canvas.draw()
    assert figure.get_suptitle().startswith(r"=四は止めどき $\x$")


def test_a_null_saying_is_not_called_an_effect():
    # The equilibrium mixes only where both choices are worth the same.
    values = ok.solve().player_values
    mixed = values[values["draw"].between(0.01, 0.99)]
    when = mixed[["field_card", "player_second"]].to_dict("records")
    (row,) = ok.proverbs(
        sayings=[{"when": when, "action": "stand"}], rounds="2M", seed=1
    ).to_dict()["proverbs"]
    assert (row["verdict"], row["narrow"]) == ("no-effect", False)
    assert 0 < abs(row["estimate"]) < Z_LIMIT * row["se"]


def test_functions_and_tables_agree_on_every_field_of_both_views(monkeypatch):
    monkeypatch.setattr(trial, "COMPARED_PRESETS", ())  # four columns take long to tabulate
    player = {"total": [4, 5], "dealer_first": [1, 2, 3], "other_field": ["7", "8"]}
    dealer = {"dealer_first": [2, 3, 4], "dealer_second": [1, 2, 3], "field_card": [1, 2, 9]}
    dealer |= {"player_third": ["none", 4], "other_field": [[1], [2], [3], [4], [5]]}

    def player_function(view):
        return view.total in (4, 5) and view.dealer_first <= 3 and view.other_field[0] in (7, 8)

    def dealer_function(view):
        own = 2 <= view.dealer_first <= 4 and view.dealer_second <= 3
        return (
            own
            and view.field_card in (1, 2, 9)
            and view.player_third in (None, 4)
            and max(view.other_field) <= 5
        )

    sayings = [{"when": each, "action": "draw"} for each in (player, player_function)]
    sayings += [
        {"side": "dealer", "when": each, "action": "draw"} for each in (dealer, dealer_function)
    ]
    rules = ok.rules("yakuza", set=["table.columns=2"])
    rows = ok.proverbs(sayings=sayings, rules=rules, rounds="3M", seed=1).proverbs
    for name in ("exact", "estimate", "cases"):
        assert np.allclose(rows[name][::2].tolist(), rows[name][1::2].tolist())
    assert ((rows["estimate"] - rows["exact"]).abs() < Z_LIMIT * rows["se"]).all()
    assert (rows["se"] < 0.01).all()
    assert "1-4 and 4-1 are left out" in rows["finding"][0]


@pytest.mark.parametrize(
    ("saying", "message"),
    [
        ({"when": {"totl": 5}}, "saying 1: when: 'totl' is not a field.*Did you mean total"),
        ({"when": {"total": 10}}, "when: total: 10 will not do"),
        ({"when": {"dealer_second": 1}}, "the player does not know dealer_second"),
        ({"when": {"total": 5}, "action": "bet"}, "the player does not know total"),
        ({"when": {"other_field": "7 7"}}, "write all 3 other field cards"),
        ({"when": {"total": 5, "field_card": 8, "player_second": 8}}, "cannot make it"),
        ({"when": {}}, "is not a situation"),
        ({"when": lambda view: 0.5}, "Return True or False"),
        ({"action": "fold"}, "action: 'fold' is not known"),
        ({"id": "../up"}, "id: '../up' will not do"),
        ({"id": "Summary"}, "is taken"),
        ({"txt": "a"}, "txt: unknown key"),
    ],
)
def test_a_bad_saying_is_explained(saying, message):
    with pytest.raises(ok.InputError, match=message):
        ok.proverbs(sayings=[{"when": {"total": 5}, "action": "stand"} | saying])


def test_results_are_not_written_over_the_file(write):
    with pytest.raises(ok.InputError, match="this run reads that file"):
        ok.proverbs(file=write("out/details.csv", FILE), out="out")


AFTER_A_WIN = {"id": "after", "when": {"previous_result": "勝ち"}, "action": "pass"}


@pytest.mark.slow
def test_the_round_before_changes_nothing_after_a_perfect_shuffle():
    drawing = {"when": {"previous_special": "クッピン", "total": 4}, "action": "draw"}
    never = {"when": {"previous_result": "even"}, "action": "bet"}
    study = ok.proverbs(
        sayings=[AFTER_A_WIN, drawing, never], rules="yakuza", rounds="1M", seed=1, **POLICIES
    )
    assert study.proverbs["verdict"].tolist() == ["no-effect", "no-effect", "not-applicable"]
    assert (study.proverbs["estimate"].abs() < Z_LIMIT * study.proverbs["se"])[:2].all()
    passing = study.details.query("id == 'after'")["exact"]
    assert passing.tolist() == pytest.approx([ok.edge(rules="yakuza", **POLICIES).house_edge] * 2)
    assert "Ignore the round before" in study.proverbs["advice"][0]


@pytest.mark.slow
def test_a_saying_about_the_round_before_meets_the_log():
    """With no shuffle at all, the round before matters a great deal."""
    table = {"rules": "plain", "shuffle": "none", "seed": 1} | POLICIES
    ones = {"when": {"previous_total": [8, 9], "field_card": [1, 2]}, "action": "bet"}
    found = ok.proverbs(sayings=[AFTER_A_WIN, ones], rounds=200_000, **table).proverbs["estimate"]
    log = ok.simulate(rounds=100_000, log=True, **table).log
    before = log.groupby("table")[["dealer_net", "dealer_final_total"]].shift().dropna()
    log = log.loc[before.index]
    by_result = log["net"].groupby(before["dealer_net"] > 0).mean()
    by_total = log["net"][log["field_card"] <= 2].groupby(before["dealer_final_total"] >= 8).mean()
    assert found.tolist() == pytest.approx(
        [by_result[False] - by_result[True], by_total[True] - by_total[False]]
    )


@pytest.mark.parametrize(
    ("when", "message"),
    [
        ({"previous_result": "win"}, "previous_result: .*won"),
        ({"previous_special": "shippin"}, "previous_special: .*kuppin"),
        ([{"previous_total": 1, "field_card": 2}, {"previous_total": 2}], "a saying of its own"),
    ],
)
def test_a_bad_round_before_is_explained(when, message):
    with pytest.raises(ok.InputError, match=message):
        ok.proverbs(sayings=[{"when": when, "action": "bet"}])


def test_to_stand_is_told_as_fleeing_where_it_is():
    nige = {"special.nige": {"holder": "player", "cards": "total:0", "pays": 0}}
    saying = {"id": "run", "when": {"total": 0}, "action": "stand"}
    study = ok.proverbs(sayings=[saying], rules="plain", set=nige, rounds=1e4, seed=1)
    assert "fleeing (逃げ)" in study.proverbs["advice"][0]
    assert "Flee" in study.details["label"].tolist()


def test_all_names_the_whole_catalogue_beside_your_own():
    own = own_sayings(None, [{"id": "mine", "when": {"total": 5}, "action": "stand"}], ok.rules())
    assert _chosen(["all"], own) == _chosen(["All,kata-pin", "mine"], own) == [*CATALOGUE, *own]
    assert _chosen([], own) == own
