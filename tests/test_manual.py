"""The manual's examples run, and its links lead somewhere."""

import re
import shlex

import matplotlib.pyplot as plt
import pytest
from typer.testing import CliRunner

import oichokabu as ok
from helpers import ROOT
from oichokabu.cli.app import app
from oichokabu.game.rulebook import PRESETS

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page):
    return re.findall(r"^```(\w+)\n(.*?)^```", page.read_text("utf-8"), re.DOTALL | re.MULTILINE)


@pytest.mark.parametrize(
    "page", [page for page in PAGES if blocks(page)], ids=lambda page: page.name
)
def test_examples_run(page, write):
    """A block that starts with a file name in a comment is saved under that name."""
    for language, code in blocks(page):
        if named := re.match(r"# (\S+\.\w+)\n", code):
            write(named[1], code)
        elif language == "python":
            exec(code, {})
        elif language == "sh":
            for command in re.findall(r"\boichokabu (.*)", code):
                result = CliRunner().invoke(app, shlex.split(command), catch_exceptions=False)
                assert result.exit_code == 0, result.stderr
    plt.close("all")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / file if file else page
        assert target.is_file()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in [each.lower().replace(" ", "-") for each in headings]


def test_the_table_of_house_edges_is_current():
    manual = (ROOT / "docs" / "solving.md").read_text("utf-8").replace("−", "-")
    for name in PRESETS:
        edge = ok.edge(rules=name)
        assert f"| `{name}` | {-edge.ev_blind:+.4%} | {-edge.ev_best_column:+.4%} |" in manual


def test_every_public_name_exists_and_is_in_the_manual():
    manual = (ROOT / "docs" / "python.md").read_text("utf-8")
    for name in ok.__all__:
        assert getattr(ok, name).__name__ == name
        assert f"`{name}" in manual
