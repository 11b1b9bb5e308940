"""One report on a family's rules, read as a file and in a browser."""

import os
import re
import shlex
import shutil
import warnings

import pandas as pd
import pytest

import oichokabu as ok
from helpers import CASINO, contents, full_disk
from oichokabu.commands.report import sections
from oichokabu.commands.report.answer import answer
from oichokabu.commands.report.attachments import FILES, Attachments
from oichokabu.commands.report.findings import Findings
from oichokabu.output.document import as_text
from oichokabu.running.options import Options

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
BROWSER = os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("google-chrome")


def below_five(view):
    return view.total < 5


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    folder = tmp_path_factory.mktemp("family")
    (folder / "house.toml").write_text(RULES, "utf-8")
    with warnings.catch_warnings():
        warnings.simplefilter("error")  # matplotlib warns of a missing glyph
        warnings.filterwarnings("ignore", ".* throws away a special hand")
        return ok.report(
            rules=folder / "house.toml",
            player=below_five,
            out=folder / "report",
            rounds=1e5,
            seed=1,
            lang="ja",
        )


def test_it_opens_with_both_edges(made):
    edge = ok.edge(rules=made.rules, shuffle="uniform", player=below_five)
    opening = made.path.read_text("utf-8").partition("<nav")[0]
    assert re.findall(r"<b>([-+][\d.]+%)</b>", opening) == [
        f"{-edge.ev_blind:+.2%}",
        f"{-edge.ev_best_column:+.2%}",
    ]
    assert made.to_dict()["path"] == str(made.path)


def test_its_files_are_beside_it(made):
    page, files = made.path.read_text("utf-8"), {path.name for path in made.path.parent.iterdir()}
    assert files - {"index.html"} <= set(FILES)
    linked = set(re.findall(r'href="([^#:"]+)"', page))
    assert len(linked) > 8
    assert linked <= files
    assert page.count("data:image/png") == sum(name.endswith(".png") for name in files)
    assert not re.search(r"\bnan\b|None", re.sub(r"base64,[^\"]+", "", page))


def test_its_command_has_the_same_rules_and_policies(made, monkeypatch):
    monkeypatch.chdir(made.path.parent)
    words = shlex.split(made.command)[2:]
    given = dict(zip((word[2:] for word in words[::2]), words[1::2], strict=True))
    assert ok.rules(given["rules"]) == made.rules
    again = ok.simulate(
        **{key: given[key] for key in ("rules", "player", "rounds", "seed")}, shuffle="uniform"
    )
    assert again.house_edge == pytest.approx(pd.read_csv("edges.csv")["estimate"][0], abs=1e-15)
    assert made.command in made.path.read_text("utf-8")


def test_names_stay_text_in_spreadsheets(made):
    for path in made.path.parent.glob("*.csv"):
        cells = pd.read_csv(path).select_dtypes(exclude="number").to_numpy().flat
        assert not [cell for cell in cells if isinstance(cell, str) and cell.startswith(("=", "@"))]
    assert pd.read_csv(made.path.with_name("specials.csv"))["special"].tolist() == ["'@<img src=x>"]


def test_a_report_is_not_written_over_its_own_rules(made):
    with pytest.raises(ok.InputError, match="this run reads that file"):
        ok.report(rules=made.path.with_name("report_rules.toml"), out=made.path.parent)


@pytest.mark.skipif(not BROWSER, reason="no Chromium on PATH, and CHROMIUM names none")
def test_in_a_browser_offline_on_a_desk_a_phone_and_paper(made, tmp_path):
    from playwright.sync_api import sync_playwright

    alone, asked, complaints = shutil.copy(made.path, tmp_path), [], []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=BROWSER)
        page = browser.new_context(offline=True).new_page()
        page.on("request", lambda request: asked.append(request.url))
        page.on("console", lambda message: complaints.append(message.text))
        page.goto(f"file://{alone}")
        assert NAME in page.title()
        assert NAME in page.inner_text("h1")
        assert page.locator("script, img[src=x], h1 b").count() == 0
        assert page.evaluate("[...document.images].every(image => image.naturalWidth > 0)")
        assert page.evaluate(
            "[...document.querySelectorAll('nav a')].every(a => document.querySelector(a.hash))"
        )
        for width, media in ((1280, "screen"), (360, "screen"), (680, "print")):
            page.set_viewport_size({"width": width, "height": 740})
            page.emulate_media(media=media)
            assert page.evaluate("document.documentElement.scrollWidth") <= width
            assert page.locator(".headlines").bounding_box()["y"] < 500
        browser.close()
    assert [url for url in asked if not url.startswith("data:")] == [f"file://{alone}"]
    assert not complaints


@pytest.mark.slow
def test_a_full_disk_leaves_the_last_report_whole(made):
    before = contents(made.path.parent)
    with full_disk(500_000), pytest.raises(ok.InputError, match=r"index\.html") as failure:
        ok.report(rules=made.rules, out=made.path.parent, rounds=1e5, player=below_five)
    assert contents(made.path.parent) == before
    assert "House edge for a blind bet" in str(failure.value.result)
    assert "The report is" not in str(failure.value.result)


def test_what_cannot_be_chosen_is_given_no_cost():
    found = Findings(ok.rules(CASINO), Options(seed=1), 100_000)
    assert set(found.policy_costs["side"]) == {"player"}
    told = as_text([*answer(found), *sections.strategy(found, Attachments())])
    assert "leave the dealer no choice" in told
    assert "As the dealer" not in told
    assert not re.search(r"^ *Dealer", told + str(found.solution), re.MULTILINE)


def test_the_list_of_cards_comes_with_what_it_earns():
    found = Findings(ok.rules(), Options(seed=1), 100_000)
    opening = as_text(answer(found))
    cards = re.search(r"first in this list: ([\d, ]+)", opening)[1]
    assert f"{ok.edge(bet=f'prefer:{cards}').house_edge:+.2%}" == "-3.38%"
    for told in (opening, str(found.solution)):
        assert "that order gives a house edge of -3.38%. The best column's -3.76%" in told
