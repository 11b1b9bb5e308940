"""One report on a family's rules, read as a file and in a browser."""

import re
import shlex
import shutil
import subprocess
import sys
import threading
import time
import tomllib
import warnings
from pathlib import Path

import pandas as pd
import pytest

import oichokabu as ok
from browser import TYPED, needs_browser, opened, printed_pages, prose, too_wide, unfold
from helpers import CASINO, contents, full_disk
from oichokabu.commands.report.ahead import dealing_ahead
from oichokabu.commands.report.answer import answer
from oichokabu.commands.report.attachments import FILES, Attachments
from oichokabu.commands.report.findings import Findings
from oichokabu.commands.report.sections.math_sheet import math_sheet
from oichokabu.commands.report.sections.play import how_to_play
from oichokabu.output.document import as_text
from oichokabu.table.options import Options

NAME = "=山田家 <b>$x$</b>"
RULES = f"""
base = "plain"
name = '{NAME}'
description = "<script>document.title = 'run'</script>"
table.columns = 2
deck.shuffle = "cut"

[special."@<img src=x>"]
holder = "player"
cards = [[2, 2]]
pays = 1.5
"""
SAYINGS = """
[[saying]]
id = "risk"
text = "</summary><script>1</script>七は引け"
when = { total = 6 }
action = "draw"
"""


def below_five(view):
    return view.total < 5


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    folder = tmp_path_factory.mktemp("family")
    (folder / "house.toml").write_text(RULES, "utf-8")
    (folder / "ours.toml").write_text(SAYINGS, "utf-8")
    with warnings.catch_warnings():
        warnings.simplefilter("error")  # matplotlib warns of a missing glyph
        return ok.report(
            rules=folder / "house.toml",
            player=below_five,
            file=folder / "ours.toml",
            out=folder / "report",
            rounds=1e5,
            seed=1,
            lang="ja",
        )


@pytest.mark.slow
def test_it_opens_with_both_edges(made):
    edge = ok.edge(rules=made.rules, shuffle="uniform", player=below_five)
    opening = made.path.read_text("utf-8").partition("<nav")[0]
    assert re.findall(r"<b>([-+][\d.]+%)</b>", opening) == [
        f"{-edge.ev_blind:+.2%}",
        f"{-edge.ev_best_column:+.2%}",
        f"{-made.ev_best_player:+.2%}",
    ]
    worst = ok.edge(rules=made.rules, shuffle="uniform", player=below_five, bet="best-or-pass")
    record = made.to_dict()
    assert [record["ev_best_player"], record["se_best_player"]] == pytest.approx([worst.ev, 0])
    assert record["path"] == str(made.path)


@pytest.mark.slow
def test_its_files_are_beside_it(made):
    page, files = made.path.read_text("utf-8"), set(contents(made.path.parent))
    assert files - {"index.html"} <= set(FILES)
    linked = set(re.findall(r'href="([^#:"]+)"', page))
    assert len(linked) > 8
    assert linked <= files
    assert len([name for name in files if "/" not in name]) <= 10
    assert len(page.encode()) < 2_000_000
    assert not re.search(r"\bnan\b|None", page)


@pytest.mark.slow
def test_its_command_has_the_same_rules_and_policies(made, monkeypatch):
    monkeypatch.chdir(made.path.parent)
    words = shlex.split(made.command)[2:]
    given = dict(zip((word[2:] for word in words[::2]), words[1::2], strict=True))
    assert ok.rules(given["rules"]) == made.rules
    assert tomllib.loads(Path(given["file"]).read_text("utf-8")) == tomllib.loads(SAYINGS)
    again = ok.simulate(
        **{key: given[key] for key in ("rules", "player", "rounds", "seed")}, shuffle="uniform"
    )
    assert again.house_edge == pytest.approx(
        pd.read_csv("tables/edges.csv")["estimate"][0], abs=1e-15
    )
    assert made.command in made.path.read_text("utf-8")


@pytest.mark.slow
def test_names_stay_text_in_spreadsheets(made):
    for path in made.path.parent.rglob("*.csv"):
        cells = pd.read_csv(path).select_dtypes(exclude="number").to_numpy().flat
        assert not [cell for cell in cells if isinstance(cell, str) and cell.startswith(("=", "@"))]
    assert pd.read_csv(made.path.parent / "tables/specials.csv")["special"].tolist() == [
        "'@<img src=x>"
    ]


@pytest.mark.slow
def test_a_report_is_not_written_over_its_own_rules(made):
    with pytest.raises(ok.InputError, match="this run reads that file"):
        ok.report(rules=made.path.with_name("report_rules.toml"), out=made.path.parent)


@needs_browser
@pytest.mark.slow
def test_in_a_browser_offline_on_a_desk_a_phone_and_paper(made, tmp_path):
    with opened(Path(shutil.copy(made.path, tmp_path))) as page:
        assert NAME in page.title()
        assert NAME in page.inner_text("h1")
        assert page.locator("script, img, h1 b").count() == 0
        assert page.locator("p b", has_text="</summary><script>1</script>七は引け").is_visible()
        assert page.locator("h2").evaluate_all("all => all.map(each => each.id)")[:6] == [
            "how-to-play",
            "math-sheet",
            "seats",
            "counting",
            "stakes",
            "proverbs",
        ]
        assert page.locator(".headlines").bounding_box()["y"] < 500
        assert printed_pages(page) <= 8
        unfold(page)
        for width in (320, 360, 390, 1280):
            page.set_viewport_size({"width": width, "height": 740})
            assert too_wide(page) == []
        said = prose(page).replace("below_five", "")
    assert not re.findall(rf"{TYPED}|equilibrium|(?<!の)\d未満", said)


def test_bad_sayings_are_refused_before_anything_is_dealt(tmp_path):
    (file := tmp_path / "ours.toml").write_text(SAYINGS.replace("draw", "drew"), "utf-8")
    with pytest.raises(ok.InputError, match=r"ours\.toml: saying 1: action"):
        ok.report(file=file, out=tmp_path / "report", rounds=1e11)


@pytest.mark.slow
def test_a_full_disk_leaves_the_last_report_whole(made):
    before = contents(made.path.parent)
    with full_disk(50_000), pytest.raises(ok.InputError, match="cannot write there") as failure:
        ok.report(rules=made.rules, out=made.path.parent, rounds=1e5, player=below_five)
    assert contents(made.path.parent) == before
    assert "House edge for a blind bet" in str(failure.value.result)
    assert "The report is" not in str(failure.value.result)


def test_what_cannot_be_chosen_is_given_no_cost():
    found = Findings(ok.rules(CASINO), Options(seed=1), 100_000)
    assert set(found.policy_costs["side"]) == {"player"}
    told = as_text(how_to_play(found, Attachments()))
    assert "leave the dealer no choice" in told
    assert not re.search(r"^ *Dealer", told + str(found.solution), re.MULTILINE)


def test_the_list_of_cards_comes_with_what_it_earns():
    found = Findings(ok.rules(), Options(seed=1), 100_000)
    told = as_text(how_to_play(found, Attachments()))
    cards = re.search(r"(\d+, ){9}\d+", told)[0]
    assert f"{ok.edge(bet=f'prefer:{cards}').house_edge:+.2%}" == "-3.38%"
    assert re.search(r"-3\.38%.*-3\.76%", told)
    assert "that order gives a house edge of -3.38%. The best column's -3.76%" in str(
        found.solution
    )


def test_a_fixed_field_is_ranked_and_drawn_whole():
    found = Findings(ok.rules(set={"table.field": [9, 3, 1, 4]}), Options(seed=1), 100_000)
    values = found.bet_values.set_index("bet")["ev"]
    assert values["prefer:1,4,3,9"] == pytest.approx(found.edge.ev_best_column)
    list(math_sheet(found, files := Attachments()))
    assert files.tables["field_cards"]["field_card"].tolist() == [1, 3, 4, 9]
    assert files.tables["field_cards"]["exact"].max() == pytest.approx(found.edge.ev_best_column)


def test_the_answer_says_where_the_table_or_the_rules_turn_it():
    rules = ok.rules("kyo-kabu", set={"player.second_card": "open", "table.shared_columns": False})
    told = as_text(answer(Findings(rules, Options(seed=1, players=3), 3_000_000)))
    assert re.search("The dealer has the edge over a lone .* the players have the edge", told)
    with pytest.warns(UserWarning, match="override"):
        told = as_text(
            answer(Findings(ok.rules(CASINO), Options(dealer="stand-on:7", seed=1), 10**5))
        )
    assert "On a total of 6, the rules do not allow the dealer's way" in told


def test_nobody_is_told_to_pass_where_he_may_not():
    for least, passes in ((0, True), (5, False)):
        found = Findings(ok.rules(set={"table.min_stake": least}), Options(seed=1), 100_000)
        assert ("pass, or" in as_text(how_to_play(found, Attachments()))) == passes


@pytest.mark.slow
def test_a_second_core_changes_no_file(tmp_path):
    for threads in (1, 2):
        ok.report(rules="plain", rounds=1e5, seed=1, threads=threads, out=tmp_path / str(threads))
    assert contents(tmp_path / "1") == contents(tmp_path / "2")


def test_dealing_ahead_ends_when_the_report_is_given_up():
    options, before = Options(rules="plain", seed=1), set(threading.enumerate())
    with dealing_ahead(Findings(options.read_rules(), options, 10**11), 1, object):
        # Its own thread, and then one that deals.
        while sum("ThreadPool" in each.name for each in set(threading.enumerate()) - before) < 2:
            time.sleep(0.05)
    for each in set(threading.enumerate()) - before:
        each.join(120)
        assert not each.is_alive()


@pytest.mark.slow
def test_the_helper_that_compiles_ahead_runs_to_its_end():
    helper = [sys.executable, "-m", "oichokabu.commands.report.precompiling"]
    subprocess.run(helper, check=True)
