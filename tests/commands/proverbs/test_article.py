"""The article that `proverbs --out` writes, in a browser."""

import re

import pytest

import oichokabu as ok
from browser import TYPED, needs_browser, opened, prose, too_wide, unfold

OWN = {"id": "ours", "text": "<script>1</script>", "when": {"total": 5}, "action": "draw"}


@needs_browser
@pytest.mark.parametrize("lang", ["en", "ja"])
@pytest.mark.slow
def test_plain_words_come_first_and_chances_have_their_own_axis(tmp_path, lang):
    study = ok.proverbs(
        ["shian-roppo", "chinke"], sayings=[OWN], rounds=1e5, seed=1, lang=lang, out=tmp_path
    )
    with opened(tmp_path / "index.html") as page:
        assert page.locator("script").count() == 0
        assert page.locator("h2").last.get_attribute("id") == "statistics"
        before, _, _ = page.inner_text("main").rpartition(page.locator("h2").last.inner_text())
        assert "3-3" in page.locator(".chart").nth(1).inner_text()  # the pairs that make 6
        assert page.locator("#on-shian-roppo ~ details + .link a[href='#contents']").count() == 3
        for row in study.proverbs.to_dict("records"):
            assert all(row[part] in before for part in ("proverb", "reason", "advice"))
        overviews = page.locator("#statistics ~ .table table")
        assert [each.locator("tbody tr").count() for each in overviews.all()] == [2, 1]
        unfold(page)
        assert too_wide(page) == []
        assert not re.findall(TYPED, prose(page))
