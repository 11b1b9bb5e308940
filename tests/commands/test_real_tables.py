"""Rules and seats as real tables have them, through the commands."""

import re

import pytest

import oichokabu as ok
from helpers import STAND_ON_6, Z_LIMIT, invoke
from oichokabu.game.rulebook import PRESETS
from oichokabu.output.rule_words import special_table
from oichokabu.output.text import Text


def hand(name, **keys):
    return {f"special.{name}.{key}": value for key, value in keys.items()}


FLEEING = hand("nige", holder="player", cards="total:0", pays=0)
FAMILY = """
name = "わが家"
ties = "親"
dealer.showdown = "per-hand"
special."クッピン".pays = 2
special."逃げ" = { holder = "子", cards = "total:0", pays = 0, strength = 9 }
"""


@pytest.mark.parametrize(
    ("rules", "changes", "stand_on_6", "equilibrium"),
    [
        ("kabufuda", {"player.second_card": "open"}, -1.87116e-05, -0.0562499805),
        ("yakuza", {"special_ties": "dealer"}, -0.119821823, -0.135902846),
        (
            "plain",
            hand("worst", holder="player", cards=[[8, 9, 3]], strength=-1),
            -0.0002552929,
            -0.0192146476,
        ),
        ("kabufuda", FLEEING, 0.022845286, 0.0017819683),
        ("kabufuda", FLEEING | hand("nige", strength=9), 0.022845286, 0.0017819683),
        (
            "plain",
            hand("run", holder="both", cards="runs", pays=2) | {"special_ties": "push"},
            0,
            -0.0221393721,
        ),
    ],
    ids=range(6),
)
def test_values_enumerated_elsewhere(rules, changes, stand_on_6, equilibrium):
    assert ok.edge(rules=rules, set=changes, **STAND_ON_6).ev == pytest.approx(stand_on_6, abs=1e-9)
    assert ok.edge(rules=rules, set=changes).ev == pytest.approx(equilibrium, abs=1e-9)


def test_a_fixed_field_has_a_value_for_each_column_and_their_mean_is_the_blind_one():
    known = [0.0050367117, 0.0042846621, 0.0047509408, -0.0049891421]
    edges = [ok.edge(rules="kyo-kabu", bet=f"column:{column}") for column in (1, 2, 3, 4)]
    assert [each.ev for each in edges] == pytest.approx(known, abs=1e-9)
    assert edges[0].ev_blind == pytest.approx(sum(known) / 4, abs=1e-9)


def test_a_chosen_column_of_a_fixed_field_is_picked():
    table, small = {"rules": "kyo-kabu"}, {"rounds": 100, "seed": 1}
    found = [ok.edge(**table), ok.risk(trials=9, **table | small), ok.simulate(**table | small)]
    assert [each.edge_kind for each in found] == ["picked"] * 3
    assert "blind bets" not in str(found[1])
    assert "exact" in found[2].by("column")
    for seats, kind in (
        ([{"bet": "all"}], "blind"),
        ([{"bet": "column:1,2"}, {"bet": "column:3,4"}], "blind"),
        ([{"bet": "column:1,2", "stake": 2}, {"bet": "column:3,4"}], "picked"),
        ([{"bet": "all"}, {"bet": "column:1"}], "mixed"),
    ):
        assert ok.simulate(seats=seats, **table | small).edge_kind == kind


def test_a_best_response_heeds_the_field_if_its_opponent_does():
    def dealer(view):
        return view.total < (8 if view.other_field[0] > 5 else 4)

    table = {"rules": "plain", "set": "table.columns=2", "dealer": dealer}
    best = ok.edge(player="best-response", **table)
    assert best.ev == pytest.approx(
        ok.edge(**table | {"player": "field-aware", "dealer": "field-aware"}).ev
        + best.dealer_exploitability
    )


def test_three_seats_on_free_columns_have_the_edges_simulated_elsewhere():
    def draws(view):
        pair = {view.field_card, view.player_second}
        return pair in ({3}, {8}) or (view.total < 6 and pair != {1, 4})

    def first_free(view):
        free = [column for column in (1, 2, 3, 4) if column not in view.taken] or [1]
        return min(free, key=lambda at: [1, 4, 10, 7, 6, 2, 5, 8, 3, 9].index(view.field[at - 1]))

    run = ok.simulate(
        rounds="10M", players=3, player=draws, dealer="best-response", bet=first_free, seed=1
    )
    for seat, known in zip(run.to_dict()["seats"], (0.0477, -0.007, -0.0281), strict=True):
        assert abs(seat["ev"] - known) < Z_LIMIT * (seat["se"] ** 2 + 0.0001**2) ** 0.5


@pytest.mark.parametrize("rules", ["kabufuda", "yakuza"])
def test_players_take_the_best_free_column_and_each_has_his_edge(rules):
    run = ok.simulate(rules=rules, rounds="1M", players=3, seed=1)
    first, second, third = run.by("seat")["ev"]
    assert first > second > third
    assert re.search(r"A [+-].*B \+.*C \+", str(run))
    dealt = ok.deal(rules=rules, players=3, deck=[9, 4, 7, 1, 5], seed=1)
    assert [(bet.seat, bet.column) for bet in dealt.bets] == [("A", 4), ("B", 2), ("C", 3)]


def test_a_sweep_over_players_gives_each_seats_edge():
    rows = ok.sweep(vary="players=[1, 2]", rules="yakuza", rounds="1M", seed=1).rows
    assert rows["ev"][0] == pytest.approx(ok.edge(rules="yakuza", bet="best").ev)
    two = rows.iloc[1]
    assert two["ev"] == pytest.approx((two["ev_seat_A"] + two["ev_seat_B"]) / 2)
    assert two["ev_seat_B"] < two["ev_seat_A"] - 0.05


@pytest.mark.parametrize("rules", ["kabufuda", "yakuza", "kyo-kabu"])
def test_a_sides_mistakes_add_up_to_what_its_best_response_gains(rules):
    play = {"rules": rules, "player": "goke", "dealer": "stand-on:7"}
    edge = ok.edge(**play)
    costs = edge.mistakes.groupby("side")["cost"].sum()
    for side, sign in (("player", 1), ("dealer", -1)):
        best = ok.edge(**play | {side: "best-response"}).ev_blind
        assert costs[side] == pytest.approx(sign * (best - edge.ev_blind), abs=1e-12)
    assert edge.mistakes["cost"].is_monotonic_decreasing
    assert ok.edge(rules=rules).mistakes.empty


FLEES_FROM_KUPPIN = {"deck": [3, 2, 2, 2, 9, 7, 5, 5, 5, 1], "seed": 1} | STAND_ON_6


@pytest.mark.parametrize("kuppin", [2, 1000])
@pytest.mark.parametrize("ties", ["total", "dealer"])
def test_one_who_flees_has_his_stake_back_whatever_the_dealer_holds(kuppin, ties):
    rules = FLEEING | hand("kuppin", strength=kuppin) | {"special_ties": ties}
    dealt = ok.deal(set=rules, **FLEES_FROM_KUPPIN)
    assert dealt.bets[0].net == 0
    assert "withdrawn" in str(dealt)


def test_a_strength_that_is_not_named_follows_what_the_hand_pays(write):
    def strength(rules, pays):
        return ok.rules(rules, set=hand("shippin", pays=pays)).special["shippin"].strength

    fleeing = ok.rules(set=hand("shippin", pays=0))
    form = write("form.toml", invoke("rules", "kabufuda").stdout)
    assert (strength(fleeing, 0), strength(fleeing, 2), strength(form, 0)) == (1000, 1, 1000)
    made_to_flee = [hand("kuppin", pays=0), hand("kuppin", strength=2, pays=0)]
    assert [ok.rules(set=each).special["kuppin"].strength for each in made_to_flee] == [1000, 2]


@pytest.mark.parametrize("weakness", [hand("nige", strength=1), hand("kuppin", voids=["nige"])])
def test_a_hand_that_can_still_lose_is_never_told_as_fleeing(weakness, write):
    rules = ok.rules(set=FLEEING | weakness)
    dealt = ok.deal(rules=rules, **FLEES_FROM_KUPPIN)
    assert dealt.bets[0].net == -1
    pages = [dealt, ok.advise(rules=rules, hand="3,7"), ok.solve(rules=rules)]
    pages.append(special_table(rules, Text("en")).rows)
    assert not re.search("flee|withdrawn|逃げ", " ".join(map(str, pages)), re.IGNORECASE)
    chart = write("chart.csv", "field_card,player_second,draw\n,,draw\n3,7,flee\n")
    assert ok.edge(rules=rules, player=chart).ev < 0


@pytest.mark.parametrize("strength", [{}, hand("nige", strength=9)])
def test_a_hand_that_could_flee_or_win_counts_as_the_one_that_wins(strength):
    rules = FLEEING | strength | hand("kuppin", holder="both")
    assert ok.edge(set=rules).ev == pytest.approx(0.02173066, abs=1e-8)


def test_no_suggested_change_gives_a_side_a_hand_that_hurts_it():
    rules = hand("trap", holder="player", cards="total:9", pays=0)
    rules |= hand("gift", holder="player", cards=[[2, 8]], pays=2)
    changes = set(ok.sweep(rules="plain", set=rules, fairest=True, **STAND_ON_6).rows["change"])
    assert "special.gift.holder=both" in changes
    assert not any("trap.holder" in each for each in changes)


@pytest.mark.slow
def test_fleeing_is_told_as_fleeing(write):
    rules = write("family.toml", FAMILY)
    advice = ok.advise(rules=rules, hand="3,7")
    assert (advice.advice, advice.flee) == ("stand", True)
    assert "flee" in str(advice).lower()
    assert "flees" in str(ok.deal(rules=rules, deck=[3, 2, 2, 2, 5, 7], seed=1))
    changes = ok.sweep(rules=rules, fairest=True, **STAND_ON_6).rows["change"]
    assert changes.str.contains("逃げ.*enabled").any()
    assert not changes.str.contains(r"逃げ[^;]*pays").any()


@pytest.mark.parametrize("lang", ["en", "ja"])
@pytest.mark.parametrize("rules", [*PRESETS, "family.toml"])
def test_the_form_explains_every_key_and_reads_back(write, rules, lang):
    write("family.toml", FAMILY)
    form = invoke("rules", rules, "--lang", lang).stdout
    assert ok.rules(write("form.toml", form)) == ok.rules(rules)
    lines = form.partition("\n[special.")[0].splitlines()
    keys = [at for at, line in enumerate(lines) if re.match(r"\w+ = ", line)]
    assert len(keys) > 35
    assert all(lines[at - 1].startswith("#") for at in keys)
    assert ("制限なし" in form) == (lang == "ja")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"set": "table.field=[5,5,5,5,5]"}, "table.field: .*4"),
        (
            {"set": {"table.min_stake": 9, "table.max_stake": 5}},
            "min_stake is above max_stake. Lower",
        ),
        ({"players": 9}, "players: .*1 to 8"),
        ({"players": 5, "rules": "yakuza"}, "shared_columns"),
        ({"players": 8, "rules": "hanafuda", "bet": "all", "set": "table.limit=0"}, "Seat fewer"),
        ({"players": 2, "seats": [{}]}, "Give one of them"),
    ],
    ids=range(6),
)
def test_a_table_that_cannot_be_names_the_fix(options, message):
    with pytest.raises(ok.InputError, match=message):
        ok.simulate(rounds=10, **STAND_ON_6, **options)


def test_a_bet_function_is_not_asked_about_more_columns_than_can_be_taken():
    def last_free(view):
        return max({1, 2, 3, 4} - {*view.taken})

    run = ok.simulate(players=4, bet=last_free, rounds=1000, seed=1)
    assert run.by("seat", "column")["column"].tolist() == [4, 3, 2, 1]
    with pytest.raises(ok.InputError, match=r"taken=\(1, 2, 3, 4\)"):
        ok.simulate(players=5, bet=last_free, rounds=1000)


def test_a_bet_function_that_backs_two_columns_is_asked_about_both():
    def two_free(view):
        return dict.fromkeys(sorted({1, 2, 3, 4} - {*view.taken})[:2], 1)

    run = ok.simulate(players=2, bet=two_free, rounds=1000, seed=1)
    assert run.by("seat", "column")["column"].tolist() == [1, 2, 3, 4]
