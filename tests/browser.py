"""A real browser, offline, that notes what a page asks for and complains of."""

import os
import re
import shutil
from contextlib import contextmanager

import pytest

CHROMIUM = os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("google-chrome")
needs_browser = pytest.mark.skipif(
    not CHROMIUM, reason="no Chromium on PATH, and CHROMIUM names none"
)
# What is typed, and so has no place in a page's sentences.
TYPED = r"--[a-z]|\b[a-z]+:\d|\b[a-z]+_[a-z]+|\b(deck|table|dealer|player|special)\.[a-z]"


@contextmanager
def opened(path):
    """At a phone's width."""
    from playwright.sync_api import sync_playwright

    asked, complaints = set(), []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM)
        page = browser.new_context(offline=True, viewport={"width": 390, "height": 740}).new_page()
        page.on("request", lambda request: asked.add(request.url))
        page.on("console", lambda message: complaints.append(message.text))
        page.on("pageerror", complaints.append)
        page.goto(path.absolute().as_uri())
        yield page
        browser.close()
    assert {url for url in asked if not url.startswith("data:")} == {path.absolute().as_uri()}
    assert not complaints


def printed_pages(page):
    return len(re.findall(rb"/Type\s*/Page\b", page.pdf(format="A4")))


def unfold(page):
    page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")


def too_wide(page):
    """The captions of tables that must be scrolled, and the page itself if it must."""
    return page.evaluate(
        """[document.documentElement, ...document.querySelectorAll('.scroll')]
        .filter(each => each.scrollWidth > each.clientWidth)
        .map(each => each.previousElementSibling?.textContent ?? 'the page')"""
    )


def prose(page):
    parts = page.locator("h1, h2, h3, p, li, td, th, summary").all_text_contents()
    return "\n".join(parts)
