import json
import math
import re
import warnings

import numpy as np
import pytest
from hypothesis import given, settings

import oichokabu as ok
from generated import rule_sets
from helpers import SILENT, Z_LIMIT
from oichokabu.commands.proverbs import betting
from oichokabu.commands.proverbs.catalogue import CATALOGUE, find, find_each
from oichokabu.commands.proverbs.entry import SIMULATED_TESTS, above_zero
from oichokabu.commands.proverbs.evidence import Quantity
from oichokabu.commands.proverbs.trial import exact_evidence, judged
from oichokabu.output.text import LANGUAGES, Text
from oichokabu.stats.ratio import Ratio
from oichokabu.table.options import Options
from oichokabu.table.resolving import resolve_table

VERDICTS = "holds", "fails", "depends", "no-effect", "inconclusive", "not-a-claim", "not-applicable"
# Enumerated elsewhere: kabufuda, a player who stands on 6, a dealer who stands on 5.
EXPECTED = {
    "shian-roppo": (0.1622470116, "depends"),
    "goke-shobu": (-0.1038756802, "fails"),
    "happa-roppo": (0.0045609519, "holds"),
    "sansan-roppo": (0.0245117298, "depends"),
    "sanpin-yotsuya": (-0.2836562126, "fails"),
    "nibuchi-goke": (0.2084377497, "holds"),
    "kata-pin": (0.0452670137, "holds"),
    "kuppin-no-ato": (0.0, "no-effect"),
    "hifumi-kome": (0.3828399828, "holds"),
    "chinke-buta": (0.0465092859, "holds"),
    "santa-edo": (0.1416031726, "holds"),
    "nanabuchi-obake": (0.5128205128, "holds"),
    "happi-kurumaya": (0.0195590327, "holds"),
    "mise-kabu": (0.0101009837, "holds"),
    "shichiken-hikinashi": (0.4877974215, "holds"),
    "yamagoshi-kabu": (0.0789473684, "not-a-claim"),
    "sancho-girai": (0.0, "no-effect"),
    "name-bottom": (0.0, "no-effect"),
}


@pytest.fixture(scope="module")
def study():
    return ok.proverbs(player="stand-on:6", dealer="stand-on:5", rounds="5M", seed=1)


def table_for(rules="kabufuda", set=(), **policies):
    return exact_evidence(resolve_table(Options(rules=rules, set=set, **policies)), 0.005, SILENT)[
        1
    ]


@pytest.mark.parametrize("proverb", CATALOGUE, ids=lambda proverb: proverb.id)
def test_the_contract(study, proverb):
    row = study.proverbs.set_index("id").loc[proverb.id]
    exact, verdict = EXPECTED[proverb.id]
    assert (row["exact"], row["verdict"]) == (pytest.approx(exact, abs=1e-9), verdict)
    assert 0 < abs(row["estimate"] - exact) < Z_LIMIT * row["se"] < 0.05
    assert row["low"] < row["estimate"] < row["high"]
    assert all(row[name] for name in ("meaning", "claim", "finding", "advice"))
    assert (row["verdict"] == "depends") == isinstance(row["depends_on"], str)
    assert (study.details["id"] == proverb.id).any()
    assert (study.elsewhere["id"] == proverb.id).sum() == 10
    assert find(proverb.text, CATALOGUE) is find(proverb.id.upper(), CATALOGUE) is proverb


def test_every_side_figure_agrees_with_its_exact_value(study):
    both = study.details.dropna(subset=["exact", "estimate"])
    certain = both["se"] < 1e-12
    assert np.allclose(both["estimate"][certain], both["exact"][certain])
    z = ((both["estimate"] - both["exact"]) / both["se"])[~certain]
    assert len(z) > 130
    assert z.abs().max() < Z_LIMIT
    assert 0.7 < z.std() < 1.4


def test_verdicts_turn_over(study):
    other = study.elsewhere.set_index(["id", "name"])
    assert other["verdict"]["kata-pin"][["kabufuda", "hanafuda"]].tolist() == ["holds", "fails"]
    assert (
        other["exact"]["sansan-roppo", "stand-on:5"]
        > 0
        > other["exact"]["sansan-roppo", "stand-on:6"]
    )
    advice = study.proverbs.set_index("id")["advice"]
    assert "stand on 3-3" in advice["sansan-roppo"]
    assert "stand on 6, but draw on 8-8." in advice["shian-roppo"]
    against_six = judged(find("sansan-roppo", CATALOGUE), table_for(dealer="stand-on:6"))[1]
    assert "draw on 3-3" in Text("en").spoken(against_six.advice)
    assert study.proverbs.set_index("id")["narrow"][["happa-roppo", "kata-pin"]].tolist() == [
        True,
        False,
    ]


def test_goke_is_judged_against_each_dealer_by_his_own_effect(study):
    rows = study.elsewhere.query("id == 'goke-shobu'").set_index("name")
    dealers = [f"stand-on:{total}" for total in (5, 6, 7, 8)]
    assert rows["verdict"][[*dealers, "four"]].tolist() == ["fails"] * 3 + ["holds", "fails"]
    assert abs(rows["estimate"]["four"] + 0.056) < Z_LIMIT * rows["se"]["four"] + 0.0005
    assert "draws on 7" in study.proverbs.set_index("id")["finding"]["goke-shobu"]


def test_effects_that_would_mislead_alone_have_a_figure_beside_them(study):
    rows = study.proverbs.set_index("id")
    assert rows["finding"]["sansan-roppo"].startswith("As an omen it is wrong: standing")
    assert "other plain sixes pass it too" in rows["finding"]["hifumi-kome"]
    assert rows["beside_value"]["mise-kabu"] > 50 * rows["exact"]["mise-kabu"]
    assert "a real 9" in repr(study)


@pytest.mark.slow
def test_the_round_after_a_kuppin_is_settled_where_the_deck_is_kept():
    study = ok.proverbs("kuppin-no-ato", seed=1)
    (row,), decks = study.proverbs.to_dict("records"), study.details.set_index("label")
    assert (row["verdict"], row["exact"]) == ("no-effect", 0)
    assert row["beside_value"] == decks["estimate"]["a deck played on"]
    for deck, known, error in (
        ("a deck played on", 0.0034, 0.0006),
        ("Hindu shuffle \N{MULTIPLICATION SIGN} 1", 0.0056, 0.0005),
    ):
        assert decks["low"][deck] > 0
        assert abs(decks["estimate"][deck] - known) < Z_LIMIT * math.hypot(decks["se"][deck], error)
    assert "does show with a deck played on" in row["reason"]


@pytest.mark.slow
@pytest.mark.parametrize("rounds", [1e5, 2e7])
def test_the_three_shuffle_claims_have_one_verdict_whatever_the_rounds(rounds):
    study = ok.proverbs(["kuppin-no-ato", "sancho-girai", "name-bottom"], rounds=rounds, seed=1)
    assert (
        set(study.proverbs["verdict"])
        == set(study.elsewhere["verdict"]) - {"not-applicable"}
        == {"no-effect"}
    )
    assert repr(study).count("no effect with this shuffle") == 3
    assert ("does show with no shuffle" in study.proverbs["reason"][2]) == (rounds > 1e6)


def test_advice_on_a_total_names_the_pairs_that_go_the_other_way():
    rules = {"ties": "dealer", "special.shippin.holder": "dealer"}
    values = ok.solve(set=rules).player_values.query("total == 5")
    stands = values[values["stand_ev"] > values["draw_ev"] + 1e-9]
    advice = judged(find("goke-shobu", CATALOGUE), table_for(set=rules))[1].advice
    pairs = [
        f"{first}-{second}" for first, second in stands[["field_card", "player_second"]].to_numpy()
    ]
    assert re.findall(r"\d+-\d+", Text("en").spoken(advice)) == pairs != []


def test_side_figures_agree_with_other_commands(study):
    exact = study.details.set_index(["id", "table", "label"])["exact"].sort_index()
    policies = {"player": "stand-on:6", "dealer": "stand-on:5"}
    ones = ok.edge(**policies).by_field_card["ev"][0]
    assert exact["kata-pin", "by_card", "1"] == pytest.approx(ones)
    assert "when it is 1 or 9," in study.proverbs.set_index("id")["finding"]["name-bottom"]
    without = judged(
        find("happa-roppo", CATALOGUE), table_for(set=["special.arashi.holder=dealer"], **policies)
    )[0]
    assert exact["happa-roppo", "parts", "If 8-8-8 were a plain 4"] == pytest.approx(without.exact)


def test_a_limit_that_binds_costs_what_a_freed_best_response_gains():
    rules, dealer = {"player.must_stand_from": 5}, "stand-on:5"
    costs = find("七賢", CATALOGUE).panels(table_for(set=rules, dealer=dealer))[1].rows
    bound, freed = (
        ok.edge(set=each, player="best-response", dealer=dealer).ev
        for each in (rules, {"player.must_stand_from": 10})
    )
    assert next(iter(costs.values())).exact == pytest.approx(freed - bound)
    assert freed > bound + 0.005


def test_advice_names_the_open_cards_that_reverse_it():
    table = table_for("yakuza")
    advice = Text("en", "kata-pin").spoken(judged(find("kata", CATALOGUE), table)[1].advice)
    values = ok.solve(rules="yakuza").by_dealer_card.query("field_card == 1 and ev < 0")
    assert values["dealer_first"].tolist() == [1, 9]
    assert advice.endswith("not when the dealer shows 1 or 9.")


def test_only_rare_situations_get_more_rounds(study):
    cases = study.proverbs.set_index("id")["cases"]
    assert cases["nibuchi-goke"] > study.rounds / 150
    assert cases["kata-pin"] == pytest.approx(study.rounds / 10, rel=0.01)


@pytest.mark.parametrize("lang", LANGUAGES)
def test_the_article_has_no_gaps(study, lang):
    article = str(study._retold(lang))
    assert all(proverb.text in article for proverb in CATALOGUE)
    assert "nan%" not in article
    assert "{" not in article


@pytest.mark.slow
def test_out_writes_tables_and_a_figure_for_each(study, tmp_path):
    with warnings.catch_warnings():
        warnings.simplefilter("error")  # matplotlib warns of a missing glyph
        study.save(tmp_path, lang="ja")
    assert {path.stem for path in tmp_path.glob("*.png")} == {"summary", *EXPECTED}
    assert "質入れ" in (tmp_path / "proverbs.csv").read_text("utf-8-sig")


@pytest.mark.parametrize(
    ("rules", "changes", "absent"),
    [
        ("plain", [], "kuppin-no-ato"),
        ("two-card-dealer", [], "nibuchi-goke"),
        ("kabufuda", ["player.must_stand_from=6"], "shian-roppo happa-roppo sansan-roppo"),
        ("kabufuda", ["player.must_draw_below=6"], "goke-shobu sanpin-yotsuya"),
        (
            "plain",
            ["player.must_stand_from=0"],
            "shian-roppo goke-shobu happa-roppo sansan-roppo sanpin-yotsuya nibuchi-goke "
            "kuppin-no-ato hifumi-kome nanabuchi-obake mise-kabu shichiken-hikinashi "
            "yamagoshi-kabu",
        ),
    ],
)
def test_what_cannot_arise_is_not_applicable(rules, changes, absent):
    table = table_for(rules, changes)
    found = [each.id for each in CATALOGUE if judged(each, table)[1].verdict == "not-applicable"]
    assert found == absent.split()


def test_not_applicable_has_nulls_and_a_figure():
    study = ok.proverbs("クッピン", rules="plain", rounds=1e4)
    (row,) = json.loads(json.dumps(study.to_dict(), allow_nan=False))["proverbs"]
    assert [row[key] for key in ("verdict", "exact", "estimate", "se")] == [
        "not-applicable",
        *[None] * 3,
    ]
    assert "not applicable" in study.plot("kuppin-no-ato").get_suptitle()


@settings(max_examples=12)
@given(rule_sets(most_columns=2))
@pytest.mark.slow
def test_generated_rules_get_verdicts_in_whole_sentences(rules):
    table = table_for(rules)
    for proverb in CATALOGUE:
        effect, ruling = judged(proverb, table)
        assert ruling.verdict in VERDICTS
        assert math.isnan(effect.exact) == (ruling.verdict == "not-applicable")
        words = Text("ja", proverb.wording).joined([*ruling.findings, ruling.advice])
        assert "nan" not in words


def test_a_real_shuffle_is_judged_by_simulation_with_a_wider_interval():
    study = ok.proverbs(["なめ", "kata-pin"], shuffle="none", rounds="4M", seed=1)
    custom, other = study.proverbs.to_dict("records")
    assert math.isnan(custom["exact"])
    assert custom["verdict"] in ("no-effect", "inconclusive")
    assert (custom["high"] - custom["estimate"]) / custom["se"] > 3
    assert (other["high"] - other["estimate"]) / other["se"] < 2.1
    assert "the effect does show with no shuffle" in custom["finding"]
    of_decks = 3 + len(betting.DECKS_AFTER_KUPPIN) + 2 * len(betting.DECKS_FOR_CUSTOMS)
    claims = sum(each.by_cards for each in CATALOGUE) - 1  # one is only a name
    assert of_decks + 2 * claims == SIMULATED_TESTS


@pytest.mark.parametrize(
    ("value", "se", "verdict"),
    [
        (0.02, 0.001, "holds"),
        (-0.02, 0.001, "fails"),
        (0.001, 0.001, "no-effect"),
        (0.0025, 0.001, "inconclusive"),  # it would pass as an effect, uncorrected
        (0.0, 0.01, "inconclusive"),
    ],
)
def test_verdicts_from_simulation_alone(value, se, verdict):
    residuals = np.resize([1.0, -1.0], 32) * se * math.sqrt(31) / 32
    sampled = Ratio(value, residuals, np.full(32, 1 / 32), 31, 32_000, 32_000)
    assert sampled.estimate().se == pytest.approx(se)
    assert above_zero(Quantity(sampled=sampled), 0.005) == verdict


@pytest.mark.parametrize(
    ("name", "found"),
    [
        ("肩ぴん", "kata-pin"),
        ("ゴケ勝負", "goke-shobu"),
        ("表カブに目なし", "mise-kabu"),
        ("ナメ", "name-bottom"),
    ],
)
def test_finding_by_text(name, found):
    assert find(name, CATALOGUE).id == found


@pytest.mark.parametrize(
    ("name", "message"), [("六方", "fits several"), ("kata-pon", "mean kata-pin")]
)
def test_a_name_that_finds_none_or_several(name, message):
    with pytest.raises(ok.InputError, match=message):
        ok.proverbs(name)


@pytest.mark.parametrize("comma", ",，、､")
def test_any_comma_parts_two_names(comma):
    found = find_each(f"kata-pin{comma}八八六方", CATALOGUE)
    assert [each.id for each in found] == ["kata-pin", "happa-roppo"]
    assert [each.id for each in find_each(f"八八六方{comma}見ずに引け", CATALOGUE)] == [
        "happa-roppo"
    ]


@pytest.mark.slow
def test_an_open_second_card_leaves_the_dealer_nothing_to_guess():
    ids = ["nanabuchi-obake", "mise-kabu", "nibuchi-goke"]
    found = ok.proverbs(ids, set="player.second_card=open", rounds=1e4, seed=1).proverbs
    assert {*found["verdict"]} == {"not-applicable"}
    assert found["finding"].str.contains("face up").all()


def test_in_english_a_proverb_is_never_named_in_japanese_alone(study):
    told = str(study)
    for proverb in CATALOGUE:
        lines = [each for each in told.splitlines() if f"({proverb.text})" in each]
        assert any(proverb.english in each for each in lines)
        assert not re.search(rf"(?<![(\w]){re.escape(proverb.text)}", told)


def test_elsewhere_has_the_figure_that_decides_the_verdict(study):
    rows = study.elsewhere.query("id == 'shian-roppo' and name == 'plain'")
    assert rows["beside"].item().startswith("the closest other total is 5")


def test_nobody_is_told_to_draw_on_a_nine_one_that_should_flee():
    hand = {"holder": "player", "cards": "total:0", "pays": 0, "strength": 9}
    study = ok.proverbs("yamagoshi-kabu", set={"special.逃げ": hand}, rounds=1e4, seed=1)
    assert study.proverbs["advice"].item().startswith("Flee (逃げ) on 9-1")
