"""The published results are current. If this fails, run `uv run python results/make.py`."""

import re

import numpy as np
import pandas as pd
import pytest

import oichokabu as ok
from helpers import ROOT, SILENT
from oichokabu.commands.proverbs.catalogue import CATALOGUE
from oichokabu.commands.proverbs.trial import exact_evidence, judged
from oichokabu.commands.report.findings import Findings
from oichokabu.commands.sweep.rule_changes import small_changes
from oichokabu.game.rulebook import PRESETS
from oichokabu.table.options import Options
from oichokabu.table.resolving import resolve_table

RESULTS = ROOT / "results"


def same(published, current):
    return np.allclose(published, current, rtol=0, atol=1e-9, equal_nan=True)


@pytest.mark.parametrize("name", PRESETS)
def test_the_exact_figures_are_current(name):
    def table(file):
        return pd.read_csv(next((RESULTS / name).rglob(f"{file}.csv")))

    found = Findings(ok.rules(name), Options(seed=1), 1)
    edge, edges = found.edge, [-found.edge.ev_blind, -found.edge.ev_best_column]
    assert ok.rules(RESULTS / name / "report_rules.toml") == found.rules
    assert same(table("edges")["exact"][:2], [edge.house_edge, edges[1]])  # it deals column 1
    assert all(
        f"**{each:+.2%}**" in (RESULTS / name / "README.md").read_text("utf-8") for each in edges
    )
    assert f"README.md) | {edges[0]:+.4%} | {edges[1]:+.4%} |" in (RESULTS / "README.md").read_text(
        "utf-8"
    )
    assert same(table("outcomes")["exact"], edge.payoffs["probability"][::-1])
    by_column = [ok.edge(rules=name, bet=f"prefer:{card}").ev for card in found.rules.table.field]
    assert same(table("field_cards")["exact"], by_column or edge.by_field_card["ev"])
    assert edge.specials.empty or same(
        table("specials")[["exact", "adds"]], edge.specials[["probability", "adds"]]
    )
    assert same(
        table("policies")[["cost", "exploitability"]],
        found.policy_costs[["cost", "exploitability"]],
    )
    assert same(table("bets")["ev"], found.bet_values["ev"])

    evidence = exact_evidence(resolve_table(Options(rules=name)), 0.005, SILENT)[1]
    effects, rulings = zip(*(judged(each, evidence) for each in CATALOGUE), strict=True)
    assert same(table("proverbs")["exact"], [each.exact for each in effects])
    assert table("proverbs")["verdict"].tolist() == [each.verdict for each in rulings]

    # Solving every change again would take a minute, so the fairest stands for them.
    singles = table("rule_changes").query("changes == 1")
    assert set(singles["change"]) == set(map(str, small_changes(found.rules)))
    fairest = singles.iloc[0]
    assert same(
        fairest["ev_best_column"],
        ok.edge(rules=name, set=fairest["change"].split("; ")).ev_best_column,
    )


def test_the_atlas_is_current():
    """Judging every table again would take a minute, so one stands for them."""
    atlas = pd.read_csv(RESULTS / "atlas" / "atlas.csv.gz")
    rows = atlas.iloc[-len(CATALOGUE) :]
    keys = rows.drop(columns=["id", "exact", "verdict"]).to_dict("records")[0]
    request = resolve_table(Options(dealer=keys.pop("dealer"), set=keys))
    evidence = exact_evidence(request, 0.005, SILENT)[1]
    effects, rulings = zip(*(judged(each, evidence) for each in CATALOGUE), strict=True)
    assert len(atlas) == 1080 * len(CATALOGUE)
    assert same(rows["exact"], [each.exact for each in effects])
    assert rows["verdict"].tolist() == [each.verdict for each in rulings]

    book = pd.read_csv(RESULTS / "atlas" / "playbook.csv").set_index(["side", "strategy"])
    for strategy, policy in (
        ("proverbs", "proverbs"),
        ("discovered", RESULTS / "atlas" / "discovered.toml"),
    ):
        assert same(book.loc[("player", strategy), "ev"], ok.edge(player=policy, bet=policy).ev)
    share = book.loc[("player", "proverbs"), "share"]
    assert all(f"{share:.0%}" in each.read_text("utf-8") for each in ROOT.glob("README*.md"))


def test_the_folder_holds_only_what_its_pages_link_to():
    linked = {
        (page.parent / file).resolve()
        for page in RESULTS.rglob("*.md")
        for file in re.findall(r"\]\(([^)#]+)", page.read_text("utf-8"))
    }
    held = {each for each in RESULTS.rglob("*.*") if "__pycache__" not in each.parts}
    assert held - linked == {RESULTS / "README.md", RESULTS / "make.py"}


def test_the_folder_stays_small():
    sizes = {path: path.stat().st_size for path in RESULTS.rglob("*.*")}
    cards = [sizes.pop(path) for path in RESULTS.glob("*/card.*.html")]
    assert len(cards) == 2 * len(PRESETS)
    assert max(cards) < 1_000_000
    assert sum(sizes.values()) < 4_000_000


@pytest.mark.slow
@pytest.mark.parametrize("name", PRESETS)
@pytest.mark.parametrize("lang", ["en", "ja"])
def test_the_cards_are_current(name, lang, tmp_path):
    def words(path):
        return re.sub(r"[A-Za-z0-9+/=]{1000,}", "", path.read_text("utf-8"))  # zlibs pack apart

    made = ok.card(rules=name, lang=lang, out=tmp_path)
    assert words(RESULTS / name / f"card.{lang}.html") == words(made.path)


def test_the_draw_positions_page_quotes_its_tables():
    folder = RESULTS / "draw-position"
    page = (folder / "README.md").read_text("utf-8")
    for name in ("variants", "differences"):
        for row in pd.read_csv(folder / f"{name}.csv").itertuples():
            assert f"{-row.ev:+.4%} ± {row.ev_high - row.ev:.4%}" in page
            assert row.ev_high - row.ev < 0.00005
