"""The math sheet's kinds of player, its worst case, and tuning the rules to each."""

import re

import pytest

import oichokabu as ok
from helpers import CASINO, Z_LIMIT
from oichokabu.commands.report.answer import answer
from oichokabu.commands.report.attachments import Attachments
from oichokabu.commands.report.findings import Findings
from oichokabu.commands.report.sections.math_sheet import math_sheet
from oichokabu.commands.sweep.rule_changes import small_changes
from oichokabu.output.document import as_text
from oichokabu.table.options import Options

LIMITS = {"table.min_stake": 10, "table.max_stake": 500}


def findings(rules="kabufuda", rounds=100_000, set=(), **options):
    return Findings(ok.rules(rules, set=set), Options(seed=1, **options), rounds)


@pytest.mark.parametrize(
    ("rules", "changes", "stakes"),
    [
        ("kabufuda", {}, {"bet": "best-or-pass"}),
        ("kabufuda", {"table.field": [5, 6, 7, 8], "table.min_stake": 2}, None),
        ("yakuza", {"table.min_stake": 3, "table.limit": 20}, {"staking": "spread:3-20"}),
        (CASINO, LIMITS, {"staking": "spread:10-500"}),
        (CASINO, {"table.min_stake": 5, "table.max_stake": 5}, None),
    ],
)
def test_each_exact_column_is_that_of_edge(rules, changes, stakes):
    found = findings(rules, set=changes)
    kinds, best = found.kinds, ok.edge(rules=found.rules, bet="best")
    exact = {"best": best}
    if stakes:
        exact["stakes"] = ok.edge(rules=found.rules, **{"bet": "best"} | stakes)
    assert [*kinds] == [*reversed(exact), "blind"]
    assert kinds["blind"].ev.value == pytest.approx(best.ev_blind, abs=1e-12)
    for name, edge in exact.items():
        assert [*kinds[name].figures().values()][:6] == pytest.approx(
            [1 + edge.ev, -edge.ev, edge.sd, edge.win, edge.push, edge.bet_share]
        )


def test_a_table_is_the_worst_case_only_where_it_is_clearly_worse_than_a_lone_player():
    name, ev = findings().worst_case
    assert (name, *ev[:2]) == ("stakes", pytest.approx(ok.edge(bet="best-or-pass").ev), 0)
    # This dealer makes one choice for all, so several bets can do better than any one.
    found = findings(set={"table.field": [5, 6, 7, 8], "table.min_stake": 2})
    name, ev = found.worst_case
    assert name == "apart"
    assert ev.low > found.kinds["best"].ev.value


def test_the_sheet_opens_with_the_worst_case_and_its_pay_table_adds_up():
    found, files = findings(CASINO, 2_000_000, LIMITS, players=3), Attachments()
    told = as_text(math_sheet(found, files))
    assert told.startswith(
        "The worst case for the house is a player who picks the best column, and"
    )
    assert "stakes 500 on a bet worth more than 0 and 10 on any other" in as_text(answer(found))
    by_player = dict(list(files.tables["pay_table"].groupby("player")))
    for name, kind in found.kinds.items():
        assert by_player[name]["chance"].sum() == pytest.approx(1)
        assert by_player[name]["contribution"].sum() == pytest.approx(kind.ev.value)
    assert re.search(rf"House edge +{re.escape(f'{-found.worst_case[1].value:+.3%}')}", told)
    specials = ok.edge(rules=found.rules).specials.set_index("special")["probability"]
    blind = by_player["blind"].set_index("special")["chance"]
    assert blind["oarashi"] == pytest.approx(specials["oarashi"])

    shared = ok.simulate(rules=found.rules, players=3, bet="best", rounds=2e6, seed=1)
    assert abs(shared.ev - found.table_evs["shared"].value) < Z_LIMIT * shared.se
    assert shared.ev_low > found.table_evs["apart"].high
    dealt = ok.simulate(rules=found.rules, bet="best", staking="spread:10-500", rounds=2e6, seed=1)
    stakes = found.kinds["stakes"]
    assert [stakes.mean_stake, stakes.sd_per_round] == pytest.approx(
        [dealt.staked / dealt.bets, dealt.sd_per_round], rel=0.02
    )


def test_bettors_with_third_cards_of_their_own_are_dealt_as_a_table():
    assert findings(set={"table.third_card": "per-bettor"}).table_evs["shared"].se > 0


def test_a_push_that_is_fleeing_has_a_row_of_its_own():
    hand = {"holder": "player", "cards": [[4, 6]], "pays": 0, "strength": 9}
    found, files = findings("plain", set={"special.shiroku": hand}), Attachments()
    assert "The bet is withdrawn: シロク shiroku (逃げ, to flee)" in as_text(
        math_sheet(found, files)
    )
    pushes = files.tables["pay_table"].query("player == 'blind' and net == 0").set_index("special")
    assert pushes["chance"].sum() == pytest.approx(found.edge.push)
    assert pushes["chance"]["shiroku"] == pytest.approx(found.edge.specials["probability"].sum())


def test_nobody_shares_a_column_where_the_rules_forbid_it():
    found = findings("yakuza")
    assert [*found.tables] == ["apart"]
    assert found.players == 3


@pytest.mark.slow
def test_a_counter_has_a_column_where_the_deck_is_played_on():
    found = findings(CASINO, 8_000_000, LIMITS | {"deck.reshuffle_below": 20})
    name, ev = found.worst_case
    assert (name, next(iter(found.kinds))) == ("counter", "counter")
    assert ev.low > max(found.kinds["stakes"].ev.value, found.counter.ev_high)
    results = found.kinds["counter"].results.reset_index()
    assert results["staked"] @ results["net"] == pytest.approx(ev.value)


def test_a_weak_dealer_is_shown_beside_the_best_reply_to_him():
    reply = ok.edge(dealer="stand-on:4", player="best-response").ev_best_column
    told = as_text(math_sheet(findings(dealer="stand-on:4"), Attachments()))
    assert f"against this dealer, meets a house edge of {-reply:+.2%}" in told


@pytest.mark.slow
@pytest.mark.parametrize(
    ("against", "playing"),
    [("blind", {}), ("column", {"bet": "best"}), ("stakes", {"bet": "best"})],
)
def test_the_rules_are_tuned_to_the_kind_of_player_that_is_named(against, playing):
    rules = ok.rules(CASINO, set=LIMITS)
    found = ok.sweep(rules=rules, fairest=True, against=against, target="3%")
    tuned = ok.rules(rules, set=found.rows["change"][0].split("; "))
    if against == "stakes":
        playing |= {"staking": f"spread:{tuned.table.min_stake}-{tuned.table.max_stake}"}
    assert ok.edge(rules=tuned, **playing).house_edge == pytest.approx(0.03, abs=0.0025)
    assert found.to_dict()["against"] == against


@pytest.mark.parametrize(
    ("changes", "steps"),
    [
        ({}, ["min_stake=3", "min_stake=30; table.max_stake=30"]),
        ({"table.limit": 0}, ["min_stake=1; table.max_stake=1"]),
        (
            LIMITS | {"table.limit": 600},
            ["min_stake=5", "min_stake=20", "max_stake=250", "min_stake=10; table.max_stake=10"],
        ),
    ],
)
def test_the_limits_on_stakes_are_changed_only_against_one_who_varies_them(changes, steps):
    rules = ok.rules(set=changes)
    usual, more = ([*map(str, small_changes(rules, of_stakes=each))] for each in (False, True))
    assert more == usual + [f"table.{each}" for each in steps]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"fairest": True, "against": "counter"}, "against: .*blind, column, stakes"),
        ({"vary": {"ties": ["push"]}, "against": "blind"}, "against: this goes with --fairest"),
    ],
)
def test_bad_input(options, message):
    with pytest.raises(ok.InputError, match=message):
        ok.sweep(**options)


@pytest.mark.slow
def test_a_limit_below_the_greatest_stake_is_pointed_out():
    with pytest.warns(UserWarning, match="table.limit cuts every stake to 30"):
        ok.sweep(set=LIMITS, fairest=True, against="stakes")
