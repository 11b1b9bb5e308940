"""The proverbs as a strategy, and the sayings that the search finds."""

import tomllib
from functools import cache
from itertools import permutations

import pytest

import oichokabu as ok
from helpers import CASINO, Z_LIMIT
from oichokabu.commands.proverbs.playbook import playbook
from oichokabu.commands.proverbs.trial import exact_evidence
from oichokabu.output.progress import SILENT
from oichokabu.output.text import Text
from oichokabu.solvers.sayings.playbook import both_plays
from oichokabu.solvers.sayings.search import LEAST_GAIN
from oichokabu.strategy.sayings.entries import parse_sayings
from oichokabu.strategy.sayings.policies import proverbs
from oichokabu.table.options import Options
from oichokabu.table.resolving import resolve_table

# Against a dealer who stands on 6, from programs that share no code with this one: a beginner, the
# proverbs, five sayings that each back a card, and the best play.
FOUND_ELSEWHERE = {
    "kabufuda": (-1.871e-05, 0.01753698, 0.0556757, 0.05968357),
    "hanafuda": (-0.0259066, -0.04108423, -0.01324993, -0.00577002),
}
TWO_COLUMNS = {"table.columns": 2}


def enumerated(**options):
    return exact_evidence(resolve_table(Options(**options)), 0.005, SILENT)[1].enumerated


@cache
def against_six(rules):
    return playbook(enumerated(rules=rules, dealer="stand-on:6"), [], 5)


def evs(book, side, column="ev"):
    return book.strategies.set_index(["side", "strategy"]).loc[side, column]


@pytest.mark.parametrize("rules", FOUND_ELSEWHERE)
def test_the_playbook_is_the_one_found_elsewhere(rules):
    (beginner, folk, greedy, best), found = (
        FOUND_ELSEWHERE[rules],
        evs(against_six(rules), "player"),
    )
    assert found[["beginner", "proverbs", "best"]].tolist() == pytest.approx(
        [beginner, folk, best], abs=1e-8
    )
    assert greedy - 1e-8 <= found["discovered"] <= best
    share = evs(against_six(rules), "player", "share")["proverbs"]
    assert share == pytest.approx((folk - beginner) / (best - beginner), abs=1e-5)


def test_each_part_is_what_a_proverb_adds_over_every_order_and_they_add_up():
    table = enumerated(set=TWO_COLUMNS, dealer="stand-on:7")
    book, (play, _) = playbook(table, [], 0), both_plays(table.solver, table.player, table.dealer)
    own = [each for each in proverbs() if each.side == "player"]
    ev = cache(lambda some: play.ev([own[at] for at in sorted(some)]))
    orders = list(permutations(range(len(own))))
    parts = [
        sum(ev(frozenset(o[: o.index(at) + 1])) - ev(frozenset(o[: o.index(at)])) for o in orders)
        for at in range(len(own))
    ]
    worth = book.worth.set_index("side")
    assert worth.loc["player", "gain"].tolist() == pytest.approx([p / len(orders) for p in parts])
    for side, sign in (("player", 1), ("dealer", -1)):
        whole = sign * (evs(book, side)["proverbs"] - evs(book, side)["beginner"])
        assert worth.loc[[side], "gain"].sum() == pytest.approx(whole, abs=1e-14)
    assert book.worth.query("not applies")["id"].tolist() == ["shichiken-hikinashi"]


@pytest.mark.parametrize(
    "table",
    [
        {"set": TWO_COLUMNS},
        {"rules": "yakuza", "set": TWO_COLUMNS, "player": "goke", "dealer": "stand-on:8"},
        {"rules": "kyo-kabu", "set": {"table.field": [9, 3, 1, 4]}},
        {
            "rules": "plain",
            "set": TWO_COLUMNS | {"player.second_card": "open", "table.min_stake": 2},
        },
        {
            "set": {
                "table.columns": 1,
                "special.flee": {"cards": "total:0", "pays": 0, "holder": "both"},
            }
        },
    ],
)
def test_the_file_of_sayings_gives_the_playbooks_figures(table, write):
    book = playbook(enumerated(**table), [], 6)
    file = write("discovered.toml", book.file(Text("ja")))
    sides = {each.saying.side for each in book.found}
    as_player = {"player": file, "bet": file} if "player" in sides else {"player": "stand-on:6"}
    for side, own, other in (
        ("player", as_player, "dealer"),
        ("dealer", {"dealer": file}, "player"),
    ):
        ev, answered = (
            ok.edge(**table | own | reply).ev for reply in ({}, {other: "best-response"})
        )
        assert evs(book, side)["discovered"] == pytest.approx(ev, abs=1e-12)
        assert evs(book, side, "opponent_gain")["discovered"] == pytest.approx(abs(ev - answered))
        found = book.discovered(Text("en")).query("side == @side")
        assert found["gain"].sum() == pytest.approx(abs(ev - evs(book, side)["beginner"]))
        assert (found["gain"] >= LEAST_GAIN).all()
        assert found["share"].is_monotonic_increasing
        assert (found["share"] <= 1 + 1e-9).all()
    for saying in tomllib.loads(book.file(Text("ja")))["saying"]:
        assert 1 <= len(saying["when"]) <= 2
        assert "探索で見つけた" in saying["meaning"]


def test_the_sayings_are_dealt_to_the_same_figure_and_are_worded(write):
    book = against_six("kabufuda")
    file = write("discovered.toml", book.file(Text("en")))
    run = ok.simulate(player=file, bet=file, dealer="stand-on:6", rounds=4e6, seed=1)
    assert abs(run.ev - evs(book, "player")["discovered"]) < Z_LIMIT * run.se
    found = book.discovered(Text("en")).set_index("id")
    assert found.loc["found-player-1", ["text", "known", "proverb"]].tolist() == [
        "Back a field 1.",
        True,
        "kata-pin",
    ]
    assert found.loc["found-dealer-1", ["text", "known", "proverb"]].tolist() == [
        "Stand on 5 when the player drew 1 to 3 or 8 to 10.",
        False,
        "nibuchi-goke",
    ]
    assert found["known"].sum() == 1
    assert book.discovered(Text("ja"))["text"][1] == "それがなければ場札の4に張る。"


def test_a_dealer_with_no_choice_has_no_way_to_go():
    book = playbook(enumerated(rules=CASINO, set=TWO_COLUMNS), [], 5)
    assert evs(book, "dealer", "share").isna().all()
    assert {each.saying.side for each in book.found} == {"player"}


def test_your_own_sayings_get_a_row():
    own = parse_sayings([{"when": lambda view: view.total == 5, "action": "stand"}], ())
    book = playbook(enumerated(set=TWO_COLUMNS), own, 0)
    assert evs(book, "player")["own"] == pytest.approx(ok.edge(player="goke").ev)
    assert "own" not in evs(book, "dealer")


def test_too_many_to_discover_are_refused():
    with pytest.raises(ok.InputError, match=r"discover: 26 .* 25"):
        ok.proverbs(discover=26)
