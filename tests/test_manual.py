"""The manual's examples run and print what it shows, and its links and made pages are current."""

import re
from importlib import import_module

import pytest

import oichokabu as ok
from helpers import ROOT
from manual import blocks, is_excerpt, shown_and_printed

PAGES = [*sorted(ROOT.glob("README*.md")), *sorted((ROOT / "docs").glob("*.md"))]


@pytest.mark.slow
@pytest.mark.usefixtures("write")
@pytest.mark.parametrize(
    "page", [page for page in PAGES if blocks(page)], ids=lambda page: page.name
)
def test_examples_run_and_print_what_is_shown(page):
    for shown, printed in shown_and_printed(page):
        assert is_excerpt(shown, printed), f"{page.name} shows\n{shown}but this came:\n{printed}"


def test_an_excerpt_leaves_out_only_what_it_says():
    printed = "one 1\ntwo 2\nthree 3\n"
    assert is_excerpt("one 1\n...\n", printed)
    assert is_excerpt("...\ntwo ...\nthree 3\n", printed)
    assert not any(
        is_excerpt(each, printed) for each in ("one 1\n", "one 2\n...\n", "two 2\n...\n")
    )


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
            assert anchor in [
                re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings
            ]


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


def test_the_readmes_lead_to_every_page():
    for readme in PAGES[:2]:
        linked = set(re.findall(r"\(docs/([^)#]*)", readme.read_text("utf-8")))
        assert {page.name for page in PAGES[2:]} - linked <= {"tutorial.md", "tutorial.ja.md"}


@pytest.mark.parametrize(
    "name", ["commands", "rule-keys", "what-works", pytest.param("fields", marks=pytest.mark.slow)]
)
def test_the_pages_made_from_the_code_are_current(name, monkeypatch):
    """If this fails, run `uv run python docs/make`."""
    monkeypatch.syspath_prepend(ROOT / "docs" / "make")
    page = import_module(name.replace("-", "_")).page()
    assert (ROOT / "docs" / f"{name}.md").read_text("utf-8") == page
