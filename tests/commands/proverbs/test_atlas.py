"""The proverbs at every table of a grid."""

import json
import re

import numpy as np
import pandas as pd
import pytest

import oichokabu as ok
from oichokabu.commands.proverbs.atlas.findings import best_tables, needs
from oichokabu.commands.proverbs.atlas.grid import read_grid
from oichokabu.commands.proverbs.atlas.judging import Atlas, judged_everywhere
from oichokabu.commands.proverbs.atlas.text import atlas_blocks, needs_table
from oichokabu.commands.proverbs.catalogue import CATALOGUE
from oichokabu.commands.proverbs.trial import exact_evidence, judged
from oichokabu.output.document import as_text
from oichokabu.output.progress import SILENT
from oichokabu.output.text import Text
from oichokabu.table.options import Options
from oichokabu.table.resolving import resolve_table

ADVICE = ["kata-pin", "goke-shobu", "happa-roppo", "sansan-roppo", "sanpin-yotsuya", "nibuchi-goke"]
# For a player who stands on 6, from programs that share no code with this one.
FOUND_ELSEWHERE = {
    ("plain", "stand-on:5"): [-0.008949, -0.093754, -0.193551, 0.255508, -0.286433, 0.18003],
    ("plain", "stand-on:8"): [-0.006265, 0.042062, -0.193235, 0.255508, -0.105288, 0.18003],
    ("kabufuda", "stand-on:5"): [0.045267, -0.103876, 0.004561, 0.024512, -0.283656, 0.208438],
    ("kabufuda", "stand-on:8"): [0.040244, 0.031309, -0.009763, 0.022642, -0.102429, 0.208438],
}
# These leave 15 of the usual tables.
FEW = {"ties": ["dealer"], "special.shippin.holder": ["both"], "special.kuppin.holder": ["dealer"]}
FEW |= {"player.must_draw_below": [0], "dealer.first_card": ["open"]}


def atlas_of(vary, usual=False, **options):
    return judged_everywhere(read_grid(Options(**options), vary, usual=usual), CATALOGUE, 0.005)


def test_the_effects_are_those_found_elsewhere():
    vary = {"rules": ["plain", "kabufuda"], "dealer": ["stand-on:5", "stand-on:8"]}
    atlas = atlas_of(vary, player="stand-on:6")
    effects = atlas.table().pivot(index=[*vary], columns="id", values="exact")
    for table, expected in FOUND_ELSEWHERE.items():
        assert effects.loc[table, ADVICE].tolist() == pytest.approx(expected, abs=1e-6)
    said = needs_table(atlas, Text("en")).set_index("id")["needs"]
    assert "only where the rules are kabufuda" in said["kata-pin"]
    assert "only where dealer is stand-on:8" in said["goke-shobu"]


@pytest.mark.parametrize("rules", ["kabufuda", pytest.param("plain", marks=pytest.mark.slow)])
def test_a_rows_keys_make_the_table_at_which_a_trial_gives_its_verdict(rules):
    atlas = atlas_of(FEW, usual=True, rules=rules)
    base = ok.rules(rules, set={"special": ok.rules().model_dump()["special"]})
    base = ok.rules(base, set={"special.oarashi.enabled": rules == "kabufuda"})
    assert len(atlas.keys) == 15
    for number in (0, 8, 14):
        keys = atlas.keys.to_dict("records")[number]
        options = Options(rules=base, dealer=keys.pop("dealer"), set=keys)
        table = exact_evidence(resolve_table(options), 0.005, SILENT)[1]
        effects, rulings = zip(*(judged(each, table) for each in CATALOGUE), strict=True)
        assert atlas.verdicts[number].tolist() == [each.verdict for each in rulings]
        assert np.allclose(atlas.effects[number], [each.exact for each in effects], equal_nan=True)


def test_the_rule_that_is_named_is_the_one_that_was_planted():
    grid = read_grid(
        Options(), {"table.limit": [1, 2, 3, 4], "deck.packet": [5, 6, 7]}, usual=False
    )
    limit, packet = grid.ways.T
    holds = [np.isin(limit, [0, 2]), (packet == 1) | ((limit == 3) & (packet == 0)), limit < 9]
    verdicts = np.where(np.transpose(holds), "holds", "fails")
    atlas = Atlas(CATALOGUE[:3], grid.axes, grid.ways, grid.keys, np.zeros((12, 3)), verdicts)
    assert needs(atlas, 0)[1:] == (0.5, (0, [0, 2]), 1, 0)
    assert needs(atlas, 1)[1:] == (5 / 12, (1, [1]), 1, 1 / 8)
    assert needs(atlas, 2).rule is None
    best = best_tables(atlas)
    assert (best.holding, best.tables.tolist()) == (3, [1, 7])
    told = as_text(atlas_blocks(atlas, Text("en")))
    assert "table.limit is 1 or 3, and deck.packet is 6. That is a fit, and not history" in told


def test_a_claim_about_a_real_shuffle_is_left_open():
    table = atlas_of({"deck.shuffle": ["uniform", "hindu:1"]}).table().set_index("id")
    assert table.loc["sancho-girai", "verdict"].tolist() == ["no-effect", "inconclusive"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"atlas": True, "vary": "player.pays=[0.9, 0.95, 1]"}, "more than 2,500 cells"),
        ({"vary": ["table.limit=[1..60]", "deck.packet=[1..50]"]}, "more than 2,500 cells"),
        ({"vary": "bet=[best, all]"}, "bet would change nothing"),
        ({"atlas": True, "vary": "rules=[plain]"}, "one set of rules"),
        ({"vary": "ties=[push, nobody]"}, "vary ties='nobody'"),
    ],
)
def test_a_grid_that_cannot_be_is_refused_before_anything_is_dealt(options, message):
    with pytest.raises(ok.InputError, match=message):
        ok.proverbs(rounds=1e12, **options)


@pytest.mark.slow
@pytest.mark.parametrize("lang", ["en", "ja"])
def test_the_article_opens_with_the_findings_and_out_has_their_files(tmp_path, lang):
    own = [{"id": "five", "text": "<b>五</b>", "when": {"total": 5}, "action": "stand"}]
    study = ok.proverbs(
        "all", sayings=own, atlas=True, vary=FEW, rounds=1e4, out=tmp_path, lang=lang
    )
    page = (tmp_path / "index.html").read_text("utf-8")
    assert re.findall(r'<h2 id="(\w+)', page)[:4] == ["playbook", "discovered", "atlas", "on"]
    assert "<b>五" not in page
    assert {*re.findall(r'href="([^#:"]+)"', page)} <= {path.name for path in tmp_path.iterdir()}
    assert len(pd.read_csv(tmp_path / "atlas.csv")) == len(study.atlas) == 15 * 19
    assert "nan" not in json.dumps(study.to_dict(), allow_nan=False).replace("nanabuchi", "")
    again = ok.proverbs(file=tmp_path / "discovered.toml", rounds=1e4).playbook
    by_strategy = again.set_index(["strategy", "side"])["ev"]
    assert by_strategy["own"].tolist() == pytest.approx(by_strategy["discovered"].tolist())
