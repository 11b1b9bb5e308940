"""The manual's examples run, and its links lead somewhere."""

import re
import runpy
import shlex

import pytest
from typer.testing import CliRunner

import oichokabu as ok
from helpers import ROOT
from oichokabu.cli.app import app

PAGES = [*sorted(ROOT.glob("README*.md")), *sorted((ROOT / "docs").glob("*.md"))]

# A whole report takes a minute, so .ci/run makes one, from the wheel.
ALREADY_RUN = ["report --out report", "report --lang ja --out report"]


def blocks(page):
    return re.findall(r"^```(\w+)\n(.*?)^```", page.read_text("utf-8"), re.DOTALL | re.MULTILINE)


@pytest.mark.slow
@pytest.mark.parametrize(
    "page", [page for page in PAGES if blocks(page)], ids=lambda page: page.name
)
def test_examples_run(page, write):
    """A block that starts with a file name in a comment is saved under that name."""
    names = {}
    for language, code in blocks(page):
        if named := re.match(r"# (\S+\.\w+)\n", code):
            write(named[1], code)
        elif language == "python":
            exec(code, names)
        elif language == "sh":
            for command in re.findall(r"\boichokabu (.*)", code):
                if command in ALREADY_RUN:
                    continue
                result = CliRunner().invoke(app, shlex.split(command), catch_exceptions=False)
                assert result.exit_code == 0, result.stderr


@pytest.mark.parametrize(
    "page",
    [*PAGES, *sorted((ROOT / "results").rglob("*.md"))],
    ids=lambda page: str(page.relative_to(ROOT)),
)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / file if file else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in [each.lower().replace(" ", "-") for each in headings]


@pytest.mark.parametrize("page", PAGES[:2], ids=lambda page: page.name)
def test_the_headline_edges_are_current(page):
    edge, words = ok.edge(), page.read_text("utf-8").replace("−", "-")
    assert f"{-edge.ev_blind:+.1%}" in words
    assert f"{-edge.ev_best_column:+.1%}" in words
    assert f"{-ok.solve()._ev_of_ranking:+.1%}" in words


def test_every_public_name_exists_and_is_in_the_manual():
    manual = (ROOT / "docs" / "python.md").read_text("utf-8")
    for name in ok.__all__:
        assert getattr(ok, name).__name__ == name
        assert f"`{name}" in manual


def test_the_pages_made_from_the_code_are_current():
    """If this fails, run `uv run python docs/make.py`."""
    for name, page in runpy.run_path(str(ROOT / "docs" / "make.py"))["PAGES"].items():
        assert (ROOT / "docs" / name).read_text("utf-8") == page()
