"""The card, the report and the article at the widths of phones, in three browser engines."""

import re

import pytest

import oichokabu as ok
from other_browsers import PROGRAMS, served, started

pytestmark = pytest.mark.slow
WIDTHS = 320, 360, 390
PAGES = [
    f"{kind}-{lang}/index.html" for kind in ("card", "report", "article") for lang in ("en", "ja")
]
FLEEING = {"special.逃げ": {"holder": "player", "cards": "total:0", "pays": 0, "strength": 9}}
# A phone's scroll bar takes no room from the page, and a desktop's does.
UNFOLD = """document.documentElement.style.scrollbarWidth = "none";
document.querySelectorAll("details").forEach(each => each.open = true)"""
# Only the solver's full charts, which are folded away, may have to be scrolled sideways.
FAULTS = """
const all = (selector) => [...document.querySelectorAll(selector)].filter(e => e.offsetParent);
const said = (found) => found.map(each => each.textContent.slice(0, 60));
const inked = (cell) => {
  const range = document.createRange();
  range.selectNodeContents(cell);
  return range.getBoundingClientRect().width;
};
const whole = all(".scroll, button").filter(e => !e.matches("details .scroll:has(.grid)"));
const overflows = (each) => each.scrollWidth > each.clientWidth + 1;
return {
  too_wide: said([document.documentElement, ...whole].filter(overflows)),
  run_together: said(all(".grid td + td").filter(each => inked(each) > each.offsetWidth - 2)),
  broken_hands: said(all(".hand").filter(each => each.getClientRects().length > 1)),
};"""
NO_FAULTS = {"too_wide": [], "run_together": [], "broken_hands": []}


@pytest.fixture(scope="module")
def show(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pages")
    # Like a Dragon's rules have the widest grids, of the gain against each open card.
    for lang, rules in (("en", ok.rules("yakuza")), ("ja", ok.rules("yakuza", set=FLEEING))):
        table = {"rules": rules, "lang": lang, "seed": 1}
        ok.card(out=folder / f"card-{lang}", **table)
        ok.report(out=folder / f"report-{lang}", rounds=1e5, **table)
        ok.proverbs(out=folder / f"article-{lang}", rounds=1e5, **table)
    with served(folder) as show:
        yield show


@pytest.fixture(scope="module", params=PROGRAMS)
def browser(request):
    with started(request.param) as browser:
        yield browser


def tap(browser, selector):
    browser.execute_script("arguments[0].click()", browser.find_element("css selector", selector))


def words(browser, selector):
    return browser.find_element("css selector", selector).text


@pytest.mark.parametrize("page", PAGES)
def test_nothing_overflows_runs_together_or_breaks(show, browser, page):
    for width in WIDTHS:
        show(browser, page, width)
        browser.execute_script(UNFOLD)
        tabs = ["sheet", "adviser", "record", "drill"] if page.startswith("card") else [None]
        for tab in tabs:
            if tab:
                tap(browser, f"#tabs:not([hidden]) [data-tab={tab}]")
            assert browser.execute_script(FAULTS) == NO_FAULTS, (width, tab)


def test_a_round_is_advised_and_recorded_through_a_reload(show, browser):
    show(browser, PAGES[0], 320)
    tap(browser, "#tabs:not([hidden]) [data-tab=adviser]")
    for card in (8, 2, 4, 4, 3):
        tap(browser, f"[data-card='{card}']")
    tap(browser, "#advice [data-action='column:2']")
    show(browser, PAGES[0], 320)
    tap(browser, "#tabs:not([hidden]) ~ #adviser [data-card='3']")
    advice = ok.advise(rules="yakuza", field=[8, 2, 4, 4], dealer_card=3, hand=[2, 3])
    assert words(browser, "#advice .verdict").lower() == advice.advice
    for card in (0, 5, 0):
        tap(browser, f"[data-card='{card}']")
    assert "Round 1 is recorded" in words(browser, "#finish")
    tap(browser, "[data-tab=drill]")
    tap(browser, "#question button")
    assert re.match(r"[01] right of 1\.", words(browser, "#score"))
