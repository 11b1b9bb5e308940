import re
import warnings
from itertools import chain

import numpy as np
import pytest

import oichokabu as ok
from helpers import CASINO, STAND_ON_6, Z_LIMIT
from oichokabu.commands.sweep.rule_changes import small_changes
from oichokabu.game.rulebook import PRESETS
from oichokabu.output.rule_words import change_words, rule_sentences
from oichokabu.output.text import LANGUAGES, Text
from oichokabu.table.vary import grid_axes


def test_a_grid_of_thresholds_has_the_edges_enumerated_elsewhere(tmp_path):
    vary = ["player=[goke, stand-on:6]", "dealer=stand-on:5..7"]
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        found = ok.sweep(vary=vary, bet="prefer:1,4,10", out=tmp_path, lang="ja")
    row = found.rows.set_index(["player", "dealer"]).loc["stand-on:6", "stand-on:5"]
    expected = [0.009939772, 0.0701562198, 0.0643681607]
    assert row[["ev_blind", "ev_best_column", "ev"]].tolist() == pytest.approx(expected, abs=1e-9)
    assert (len(found.rows), found.seed) == (6, None)
    assert str(found).splitlines()[4].split()[:2] == ["stand-on:6", "-0.99%"]
    blind = found.plot().axes[0]
    assert [each.get_text() for each in blind.texts][3] == "−0.99"
    assert {path.name for path in tmp_path.iterdir()} == {"rows.csv", "rankings.csv", "edges.png"}


def test_rules_are_solved_afresh_in_each_cell():
    found = ok.sweep(
        vary={"rules": ["plain", "hanafuda"], "ties": ["push"], "table.columns": [1, 4]}
    )
    assert found.rows["ev_blind"].tolist() == pytest.approx(
        np.repeat([-0.0190742179, -0.0442803238], 2)
    )
    assert (
        found.rows["ev_best_column"][0]
        == found.rows["ev_blind"][0]
        < found.rows["ev_best_column"][1]
    )
    assert [each.get_text() for each in found.plot().axes[0].get_yticklabels()] == [
        "plain, push",
        "hanafuda, push",
    ]


def test_what_has_no_exact_value_is_dealt():
    found = ok.sweep(
        vary="deck.reshuffle_below=[40, 39]", bet="all", rounds="1M", seed=1, **STAND_ON_6
    )
    exact, dealt = found.rows.to_dict("records")
    assert exact["se_blind"] == exact["se_best_column"] == 0 < exact["se"]
    for name in ("blind", "best_column"):
        assert 0 < abs(dealt[f"ev_{name}"] - exact[f"ev_{name}"]) < Z_LIMIT * dealt[f"se_{name}"]
    assert "±" in found._repr_html_()


@pytest.mark.slow
def test_the_fairest_changes_give_what_edge_says():
    rules = ok.rules("plain", set=["table.columns=2"])
    rows = ok.sweep(fairest=True, rules=rules).rows
    assert rows["ev_best_column"].abs().round(9).is_monotonic_increasing
    assert set(rows["changes"]) == {0, 1, 2}
    for row in rows.drop_duplicates("changes").to_dict("records"):
        edge = ok.edge(rules=rules, set=[each for each in row["change"].split("; ") if each])
        assert row["ev_best_column"] == pytest.approx(edge.ev_best_column, abs=1e-12)


@pytest.mark.parametrize("lang", LANGUAGES)
@pytest.mark.parametrize("name", PRESETS)
def test_every_small_change_has_words_of_its_own(name, lang):
    rules, text = ok.rules(name), Text(lang)
    words = [
        text.spoken(change_words(each.applied_to(rules), each.path))
        for each in small_changes(rules)
    ]
    assert len(set(words)) == len(words) > 12
    assert all("{" not in each for each in (*words, *rule_sentences(rules, text)))


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("ties=[push, 'dealer']", ["push", "dealer"]),
        ("player.pays ＝ 「０．９５、１」", [0.95, 1]),
        ('bet=["prefer:1,4", best,]', ["prefer:1,4", "best"]),
        ("player.may_draw_on=[[], [[9, 9], [8, 9]]]", [[], [[9, 9], [8, 9]]]),
        ("table.columns=[1, 3..5]", [1, 3, 4, 5]),
        ("table.limit=9..11", [9, 10, 11]),
    ],
)
def test_lists_as_people_type_them(text, values):
    assert list(grid_axes(text).values()) == [values]


@pytest.mark.parametrize(
    ("vary", "message"),
    [
        ([], "give either --vary"),
        ("ties", "has no values"),
        ("tie=[push]", "Did you mean ties"),
        ("ties=[push, house]", "vary ties='house': ties: 'house' is not known"),
        ("deck.shuffle=[hindu:4,cut]", "one value or two"),
        ("ties=[push", "brackets"),
        (["ties=[push]", "ties=[dealer]"], "varied twice"),
        ("table.limit=[0..9999999]", "more than 2,500 cells"),
        ({"ties": "push"}, "not a list"),
    ],
)
def test_a_bad_grid_is_explained(vary, message):
    with pytest.raises(ok.InputError, match=message):
        ok.sweep(vary=vary)


def test_a_function_named_best_is_not_taken_for_the_solved_rule(tmp_path):
    def best(view):
        return 1 + view.field.index(max(view.field))

    (row,) = ok.sweep(vary="ties=[push]", bet=best, **STAND_ON_6).rows.to_dict("records")
    assert row["ev"] == pytest.approx(ok.edge(bet=best, **STAND_ON_6).ev)
    run = {"rounds": 100, "checkpoint": tmp_path / "run.npz"} | STAND_ON_6
    ok.simulate(bet="best", **run)
    with pytest.raises(ok.InputError, match="its bets and yours differ"):
        ok.simulate(bet=best, **run)


@pytest.mark.slow
def test_rule_files_of_one_name_keep_their_own_rows(write):
    write("old.toml", 'name = "Our house"\nties = "dealer"\n')
    write("new.toml", 'name = "Our house"\n')
    rules, players = ["old.toml", "new.toml", "plain", "yakuza"], ["goke", "stand-on:6"]
    found = ok.sweep(vary={"rules": rules, "player": players})
    labels = ["Our house (old.toml)", "Our house (new.toml)", "plain", "yakuza"]
    blind = [[f"{-ok.edge(rules=each, player=p).ev:+.2%}" for p in players] for each in rules]
    printed = [re.split(r"\s{2,}|\s(?=[+-]\d)", line.strip()) for line in str(found).splitlines()]
    assert all([label, *edges] in printed for label, edges in zip(labels, blind, strict=True))
    drawn = found.plot().axes[0]
    assert [each.get_text() for each in drawn.get_yticklabels()] == labels
    assert [each.get_text().replace("−", "-") + "%" for each in drawn.texts] == [*chain(*blind)]


def test_policies_of_one_label_are_told_apart(write):
    charts = [write(f"{k}/player.csv", f"draw\n{each}\n") for k, each in (("a", 0), ("b", 1))]
    players = [*charts, lambda view: 0.3, lambda view: 0.6, "goke"]
    labels = ["a/player.csv", "b/player.csv", "<lambda> #1", "<lambda> #2", "goke"]
    found = ok.sweep(vary={"player": players, "table.columns": [1, 2]}, dealer="goke")
    assert found.rows["player"][::2].tolist() == labels
    assert all(label in str(found) for label in labels)
    compared = ok.compare(player=players, dealer="goke", rounds=100).variants
    assert compared["variant"].tolist() == [f"player {each}" for each in labels]
    assert compared["exact"].tolist() == pytest.approx(found.rows["ev"][::2].tolist())


def test_no_changed_rules_go_by_a_presets_bare_name():
    changed = ok.rules("plain", set="ties=dealer")
    found = ok.sweep(vary={"rules": [changed, "yakuza"]}, set="table.columns=2", **STAND_ON_6)
    assert found.rows["rules"].tolist() == ["plain with ties=dealer", "yakuza"]
    assert "In every rule set: table.columns=2." in str(found)


def test_the_options_need_only_suit_the_cells():
    found = ok.sweep(vary="table.columns=[5]", bet="column:5", **STAND_ON_6)
    assert found.rows["ev"].item() == pytest.approx(ok.edge(**STAND_ON_6).ev)


def test_a_dealer_with_no_choice_stands_on_another_total_in_one_change():
    rules = ok.rules(CASINO)
    changes = {str(each): each for each in small_changes(rules)}
    assert not {"dealer.must_draw_below=7", "dealer.must_stand_from=5"} & changes.keys()
    on_seven = changes["dealer.must_draw_below=7; dealer.must_stand_from=7"].applied_to(rules)
    edges = [-ok.edge(rules=each).ev_best_column for each in (rules, on_seven)]
    assert edges == pytest.approx([0.0220, 0.0119], abs=5e-5)


@pytest.mark.slow
def test_the_changes_that_come_nearest_to_a_target():
    found = ok.sweep(fairest=True, target="2.5%", rules="plain")
    misses = (found.rows["house_edge_best_column"] - 0.025).abs()
    assert misses.round(9).is_monotonic_increasing
    assert found.to_dict()["target"] == 0.025
    tuned = found.rows[found.rows["change"].str.fullmatch(r"player\.pays=[\d.]+")].iloc[0]
    pays = float(tuned["change"].partition("=")[2])
    near = [
        abs(ok.edge(rules="plain", set={"player.pays": pays + step}).ev_best_column + 0.025)
        for step in (-0.01, 0, 0.01)
    ]
    assert min(near) == near[1] == pytest.approx(misses[tuned.name])
    assert "nearest to +2.50%" in str(found)


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"fairest": True, "target": 2.5}, "as in 2.5% or 0.025"),
        ({"fairest": True, "target": "low"}, "will not do"),
        ({"vary": {"ties": ["push", "dealer"]}, "target": "1%"}, "goes with --fairest"),
    ],
)
def test_a_target_that_will_not_do(given, cause):
    with pytest.raises(ok.InputError, match=cause):
        ok.sweep(**given)


def test_players_against_dealers_are_ranked_by_their_mean_and_their_worst_case(tmp_path):
    players, dealers = ["goke", "stand-on:6", "equilibrium"], ["stand-on:4", "best-response"]
    found = ok.sweep(vary={"player": players, "dealer": dealers})
    evs = np.array([[ok.edge(player=p, dealer=d).ev for d in dealers] for p in players])
    for side, names, others, gains in (
        ("player", players, dealers, evs),
        ("dealer", dealers, players, -evs.T),
    ):
        own = found.rankings[found.rankings["side"] == side].set_index("policy").loc[names]
        assert own["mean"].tolist() == pytest.approx(gains.mean(axis=1))
        assert own["worst"].tolist() == pytest.approx(gains.min(axis=1))
        assert own["worst_against"].tolist() == [others[each] for each in gains.argmin(axis=1)]
        assert own["mean_rank"].tolist() == (1 + (-gains.mean(axis=1)).argsort().argsort()).tolist()
    assert (
        found.rankings.query("side == 'player' and worst_rank == 1")["policy"].item()
        == "equilibrium"
    )
    assert "The dealers ranked" in str(found)
    assert ok.sweep(vary={"player": players}).to_dict()["rankings"] is None
