"""How often the test of fairness cries cheat. `pytest -s -n0 -m slow` prints each rate."""

from random import Random

import numpy as np
import pytest

import oichokabu as ok
from records import DEALERS, PLAYERS, STAKINGS, Table

# No limit says what the player's hidden card can be, and one hand pays 20.
UNLIMITED = {"base": "yakuza", "player": {"must_draw_below": 0, "must_stand_from": 10}}
UNLIMITED["special"] = {"ten-ten-one": {"enabled": True}}
RULES = {"kabufuda": "kabufuda", "yakuza": "yakuza", "unlimited": UNLIMITED}


def caught(table, rounds, records):
    rate = np.mean([table.fairness(rounds, seed).p < 0.05 for seed in range(records)])
    print(f"caught in {rate:.1%} of {records} records of {rounds} rounds")
    return rate


@pytest.mark.slow
@pytest.mark.parametrize(("rounds", "records"), [(15, 600), (200, 1200)])
def test_fair_records_are_seldom_doubted_whatever_the_draws_and_stakes(rounds, records):
    rules, chance, doubted = list(map(ok.rules, RULES.values())), Random(1), []
    for seed in range(records):
        ways = (chance.choice([*each]) for each in (PLAYERS, DEALERS, STAKINGS))
        table = Table(chance.choice(rules), *ways, picks=chance.random() < 0.5)
        doubted.append(table.fairness(rounds, seed).p < 0.05)
    print(f"doubted in {np.mean(doubted):.1%} of {records} records of {rounds} rounds")
    assert 0.01 < np.mean(doubted) <= 0.065


@pytest.mark.slow
@pytest.mark.parametrize("rules", ["kabufuda", "yakuza"])
def test_a_dealer_who_redeals_three_losses_in_ten_is_caught(rules):
    assert caught(Table(ok.rules(rules), redeals=0.3), 1000, 100) >= 0.85


@pytest.mark.slow
@pytest.mark.parametrize("rules", RULES)
def test_a_dealer_who_sees_the_hidden_card_is_caught(rules):
    assert caught(Table(ok.rules(RULES[rules]), peeks=1), 200, 60) >= 0.85


@pytest.mark.slow
@pytest.mark.parametrize(("rules", "rounds"), [("kabufuda", 100), ("yakuza", 500)])
def test_a_cheat_as_large_as_detectable_is_caught_four_times_in_five(rules, rounds):
    rules = ok.rules(rules)
    honest, always = (Table(rules, redeals=each).frame(50_000, 1) for each in (0, 1))
    taken = (honest["net"].sum() - always["net"].sum()) / honest["stake"].sum()
    found = [Table(rules).fairness(rounds, seed) for seed in range(20)]
    detectable = np.mean([each.detectable for each in found])
    # 200 records give a rate to 3%.
    assert 0.71 < caught(Table(rules, redeals=detectable / taken), rounds, 200) < 0.89
    needed = found[0].rounds_needed
    assert Table(rules).fairness(needed, 1).detectable == pytest.approx(0.05, rel=0.1)


@pytest.mark.parametrize(
    ("cheat", "test"),
    [
        ({"redeals": 1}, "dealers_cards"),
        ({"peeks": 1}, "peeking"),
        ({"redeals": 1, "above": 1, "staking": "rare plunge"}, "large_stakes"),
    ],
)
@pytest.mark.slow
def test_each_kind_of_cheat_is_named(cheat, test):
    rounds = 10_000 if "above" in cheat else 600
    found = ok.review(Table(ok.rules("yakuza"), **cheat).frame(rounds, 1), rules="yakuza")
    assert found.fairness_tests.set_index("test")["p"].idxmin() == test
    assert "strong evidence" in str(found)


def test_a_fair_record_is_not_called_fair_and_says_what_it_could_miss():
    found = ok.review(Table(ok.rules()).frame(200, 1))
    assert "does not prove the game fair" in str(found)
    assert f"takes {found.detectable:.0%} of every stake" in str(found)
    assert "too short to catch" in str(ok.review(Table(ok.rules()).frame(3, 1)))


def test_wins_that_could_not_be_read_raise_no_alarm():
    frame = Table(ok.rules()).frame(600, 1)
    spoilt = (frame["net"] > 0) & (frame.index % 2 == 0)
    assert ok.review(frame[~spoilt]).fairness_p < 0.001
    assert ok.review(frame.assign(hand=frame["hand"].mask(spoilt, "2-Apr"))).fairness_p > 0.05


def test_a_dealer_whose_own_cards_are_bad_doubts_the_deck_too():
    frame = Table(ok.rules(), redeals=1).frame(600, 1)
    lucky, unlucky = (ok.review(each, seat="dealer") for each in (frame, frame.query("net >= 0")))
    assert lucky.fairness_p > 0.5
    assert unlucky.fairness_p < 0.001
