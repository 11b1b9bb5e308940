"""What a record tells of its dealer, against dealers who are known."""

import numpy as np
import pytest

import oichokabu as ok
from records import Table


def reply_gain(**table):
    return ok.edge(player="best-response", **table).ev - ok.edge(**table).ev


def log_of(rounds, **table):
    return ok.simulate(rounds=rounds, log=True, seed=1, **table).log


@pytest.mark.parametrize(
    ("table", "rounds"),
    [
        ({"dealer": "stand-on:5"}, 300),
        ({"dealer": "stand-on:8", "rules": "yakuza", "players": 3}, 300),
        pytest.param({"dealer": "equilibrium"}, 2000, marks=pytest.mark.slow),
        pytest.param({"dealer": "equilibrium", "players": 3}, 2000, marks=pytest.mark.slow),
    ],
)
def test_the_rule_is_found_and_prices_his_choices(table, rounds, tmp_path):
    log, rules = log_of(rounds, **table), table.get("rules", "kabufuda")
    found, given = (ok.review(log, rules=rules, dealer=each) for each in (None, table["dealer"]))
    assert found.dealer_rule == found.priced_against == table["dealer"]
    assert found.mistakes == given.mistakes
    assert found.best_reply_gain == pytest.approx(reply_gain(rules=rules, dealer=table["dealer"]))
    found.dealer.to_csv(chart := tmp_path / "dealer.csv", index=False)
    played, true = (ok.edge(rules=rules, dealer=each).ev for each in (chart, table["dealer"]))
    assert played == pytest.approx(true, abs=1e-12)


def test_a_short_record_tells_no_rule_and_says_so():
    found = ok.review(log_of(12, dealer="stand-on:6"))
    assert (found.dealer_rule, found.priced_against) == (None, "equilibrium")
    assert np.isnan(found.best_reply_gain)
    assert "too short to tell" in str(found)


def test_one_slip_hides_no_rule_but_a_rare_habit_does():
    frame = Table(ok.rules()).frame(1500, 1).drop(columns="net")
    slip = frame["dealer"].map(len).eq(3).idxmax()
    frame.at[slip, "dealer"] = frame.at[slip, "dealer"][:2]
    assert ok.review(frame).dealer_rule == "stand-on:6"

    def dealer(pair, field, third):
        return sum(pair) % 10 < 6 + (third == 1)

    assert ok.review(Table(ok.rules(), dealer=dealer).frame(1500, 1)).dealer_rule is None


@pytest.mark.slow
@pytest.mark.parametrize(
    ("rules", "dealer"),
    [
        ({}, lambda view: view.total < (5 if view.player_third else 8)),
        ({}, lambda view: view.total < (7 if view.player_third in (None, 1, 2, 3) else 5)),
        ({}, lambda view: view.total < 6 or (view.special == "kuppin" and view.dealer_first == 1)),
        (
            {"player.second_card": "open"},
            lambda view: view.total < (4 if (view.field_card + view.player_second) % 10 < 5 else 7),
        ),
    ],
    ids=["whether he drew", "what he drew", "a special hand", "an open hand"],
)
def test_a_dealer_with_no_simple_rule_gets_a_chart_that_plays_as_he_does(rules, dealer, tmp_path):
    table = {"rules": ok.rules(set=rules), "player": "stand-on:6"}
    found = ok.review(log_of(4000, dealer=dealer, **table), rules=table["rules"])
    assert found.dealer_rule is None
    assert len(found.dealer) < 20
    found.dealer.to_csv(chart := tmp_path / "dealer.csv", index=False)
    charted, true = (ok.edge(dealer=each, **table).ev for each in (chart, dealer))
    assert charted == pytest.approx(true, abs=1e-12)


@pytest.mark.slow
def test_the_intervals_cover_a_dealer_who_mixes():
    shares = [1, 1, 0.9, 0.9, 0.7, 0.5, 0.3, 0.1, 0.1, 0]
    table = Table(ok.rules(), dealer=lambda pair, field, third: shares[sum(pair) % 10])
    best = reply_gain(dealer=lambda view: shares[view.total])
    covered, overstated = [], []
    for seed in range(60):
        found = ok.review(table.frame(600, seed))
        rows = found.dealer_habits[found.dealer_habits["special"].isna()]
        true = np.take(shares, rows["total"])
        covered += [*((rows["share_low"] <= true) & (true <= rows["share_high"]))]
        overstated.append(found.best_reply_gain_low > best)
        assert found.dealer_rule is None
    assert np.mean(covered) > 0.93
    assert sum(overstated) <= 5


def test_one_hand_against_three_bets_is_not_three_choices():
    found = ok.review(log_of(25, rules="yakuza", players=3, dealer="stand-on:6"), rules="yakuza")
    assert found.dealer_rule is None
    assert found.dealer_habits.groupby("player")["choices"].sum().max() <= 25


def test_a_dealer_who_may_never_draw_is_said_to_stand_on_everything():
    found = ok.review(log_of(5, rules="two-card-dealer"), rules="two-card-dealer")
    assert found.dealer_rule == "stand-on:0"
