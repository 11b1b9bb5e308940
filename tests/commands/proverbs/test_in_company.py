"""Proverbs and sayings at a table of several bets."""

import math

import pytest

import oichokabu as ok
from helpers import STAND_ON_6, Z_LIMIT

UNEQUAL = [{"bet": "column:1", "stake": 3}, {"bet": "column:2"}]


@pytest.mark.slow
def test_where_bets_are_settled_apart_every_figure_is_that_of_one_bet():
    table = {"set": "dealer.showdown=per-hand", "rounds": "8M", "seed": 1}
    alone, seated = (
        ok.proverbs(**table, seats=seats).details.set_index(["id", "table", "label"])
        for seats in (None, UNEQUAL)
    )
    both = seated[seated["exact"].isna()].join(alone["exact"].rename("known"), how="inner")
    both = both.dropna(subset="known").query("se > 1e-12")
    z = (both["estimate"] - both["known"]) / both["se"]
    assert len(z) > 100
    assert z.abs().max() < Z_LIMIT


@pytest.mark.slow
def test_an_effect_is_one_seats_change_pooled_over_the_seats():
    table = {"rules": "plain", "dealer": "equilibrium", "seed": 1}
    saying = {"when": {"total": 5}, "action": "stand"}
    study = ok.proverbs(sayings=[saying], seats=UNEQUAL, player="stand-on:6", rounds="4M", **table)
    (row,) = study.proverbs.to_dict("records")
    changes, errors = [], []
    for seat in (0, 1):
        seats = [
            each | {"player": f"stand-on:{6 - (at == seat)}"} for at, each in enumerate(UNEQUAL)
        ]
        before, after = (
            ok.simulate(seats=each, rounds="8M", **table).by("seat").iloc[seat]
            for each in ([one | {"player": "stand-on:6"} for one in UNEQUAL], seats)
        )
        changes.append(after["ev"] - before["ev"])
        errors.append(math.hypot(after["se"], before["se"]))
    fives = 160 / 1560
    pooled = (3 * changes[0] + changes[1]) / 4 / fives
    assert abs(row["estimate"] - pooled) < Z_LIMIT * math.hypot(row["se"], max(errors) / fives)
    assert math.isnan(row["exact"])
    assert row["verdict"] == "fails"
    assert "pooled over the seats" in str(study)


@pytest.mark.slow
def test_few_rounds_give_no_verdict():
    study = ok.proverbs("kata-pin", players=2, rounds=1e4, seed=1, rules="plain", **STAND_ON_6)
    assert study.proverbs["verdict"].tolist() == ["inconclusive"]
    assert "Deal more rounds" in study.proverbs["advice"][0]


@pytest.mark.slow
def test_a_saying_that_a_table_cannot_try_says_so():
    saying = {"when": {"previous_result": "won"}, "action": "pass"}
    study = ok.proverbs(sayings=[saying], players=2, rounds=1e4, rules="plain", **STAND_ON_6)
    assert study.proverbs["finding"][0].startswith("This saying is judged for one bet")
    assert study.elsewhere["verdict"].iloc[-1] == "no-effect"


def test_a_dealer_who_reads_the_field_is_refused():
    with pytest.raises(ok.InputError, match="other field cards"):
        ok.proverbs(
            players=2, set="table.columns=2", dealer=lambda view: view.total < view.other_field[0]
        )
