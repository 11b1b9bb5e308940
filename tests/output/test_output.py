import re
import string
import warnings
from concurrent.futures import ThreadPoolExecutor

import matplotlib as mpl
import matplotlib.pyplot as plt
import pandas as pd
import pytest
from IPython.core.formatters import DisplayFormatter

import oichokabu as ok
from helpers import WORKED_ROUNDS, contents
from oichokabu.output.folders import rendered, write_folder
from oichokabu.output.numbers import plus_minus
from oichokabu.output.text import phrases

GOKE = {"player": "goke", "dealer": "goke", "seed": 1}


def test_both_languages_have_the_same_phrases_and_blanks():
    def blanks(lang):
        parse = string.Formatter().parse
        return {
            key: {part[1] for part in parse(text)} - {None, "reading"}
            for key, text in phrases(lang).items()
            if key != "policy_name"  # English has it as it is typed, and Japanese in words
        }

    assert blanks("en") == blanks("ja")


@pytest.mark.parametrize(
    ("value", "half_width", "shown"),
    [
        (0.0123456, 0.00019, "+1.235% ± 0.019%"),
        (-0.00001, 0.031, "+0.0% ± 3.1%"),
        (0.5, float("nan"), "+50%"),
    ],
)
def test_a_figure_is_rounded_to_its_error(value, half_width, shown):
    assert plus_minus(value, half_width) == shown


@pytest.mark.parametrize(("lang", "rounds"), [("en", 1), ("ja", 50_000)])
def test_out_writes_every_file_with_every_glyph(tmp_path, lang, rounds):
    fonts = list(mpl.rcParams["font.family"])
    with warnings.catch_warnings():
        warnings.simplefilter("error")  # matplotlib warns of a missing glyph
        run = ok.simulate(
            rounds=rounds, out=tmp_path, lang=lang, set={"name": r"株 $\oops$"}, **GOKE
        )
    assert sorted(path.name for path in tmp_path.iterdir()) == sorted(
        {*ok.Run._files()} - {"by_previous_round.csv", "by_round_of_deck.csv"}
    )
    assert pd.read_csv(tmp_path / "summary.csv")["ev"].item() == pytest.approx(run.ev)
    assert pd.read_csv(tmp_path / "by_cards.csv")["bets"].sum() == rounds
    assert mpl.rcParams["font.family"] == fonts
    assert not plt.get_fignums()


@pytest.mark.parametrize("kind", ["field_card", "stand_or_draw"])
def test_a_plot_on_the_users_axes_keeps_its_fonts(kind):
    figure, ax = plt.subplots()
    assert ok.simulate(rounds=5000, **GOKE).plot(kind, ax=ax, lang="ja") is ax
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        figure.canvas.draw()
    plt.close(figure)


def test_the_field_card_plot_shows_the_table():
    run = ok.simulate(rounds=5000, **GOKE)
    ax = run.plot()
    assert [bar.get_height() for bar in ax.patches] == pytest.approx(
        100 * run.by("field_card")["ev"]
    )
    plt.close(ax.figure)


def test_names_stay_text_in_a_spreadsheet(tmp_path):
    seats = [{"name": name} for name in ("=1+1", "'=1+1", '花子, "B"')]
    ok.simulate(
        rounds=50, seats=seats, set="name=@x", out=tmp_path, log=tmp_path / "log.csv", **GOKE
    )
    for file in ("log.csv", "by_seat_and_column.csv"):
        assert (tmp_path / file).read_bytes().startswith(b"\xef\xbb\xbf")
        assert pd.read_csv(tmp_path / file)["seat"][:3].tolist() == ["'=1+1", "''=1+1", '花子, "B"']
    assert pd.read_csv(tmp_path / "summary.csv")["rules"].item() == "'@x (kabufuda)"


def test_text_that_looks_like_a_date_stays_text_in_a_spreadsheet(tmp_path):
    dates, others = ["3-3", "1/2", "1:30", "1-2-3", "'3-3"], ["3-3 or 8-8", "column:1", "0.1.0"]
    write_folder(tmp_path, rendered({"labels": pd.DataFrame({"label": dates + others})}, {}))
    written = pd.read_csv(tmp_path / "labels.csv")["label"].tolist()
    assert written == [f"'{label}" for label in dates] + others


@pytest.mark.parametrize(
    ("number", "lang", "line"),
    [
        (0, "en", "D stakes 5 on column 4 (引き), cut from 10 by the limit (胴前)"),
        (0, "ja", "Dが引き（4列目）に5点（胴前のため10点から減額）"),
        (3, "en", "Dealer's first card, from the bottom (なめ), face down: 4"),
        (4, "en", "4-1 = シッピン shippin against 1-9 = クッピン kuppin: loses 1"),
        (5, "en", "against 9-1 = 0 ブタ buta (クッピン kuppin is void): wins 1"),
        (6, "en", "column 1 (肩), vacant: A must draw, and gets 5: 1-2-5 = 8 オイチョ oicho"),
    ],
)
def test_a_round_is_told_with_the_traditional_names(number, lang, line):
    worked = WORKED_ROUNDS[number]
    options = {key: worked[key] for key in ("rules", "seats", "deck", "draw_from")}
    assert line in str(ok.deal(dealer=worked["dealer_policy"], lang=lang, **options))


def test_a_result_as_a_string_is_never_styled(monkeypatch):
    monkeypatch.setenv("FORCE_COLOR", "1")
    assert "\x1b" not in str(ok.simulate(rounds=100, **GOKE))


def test_saved_figures_ignore_the_users_style_and_leave_it_alone(tmp_path):
    comparison = ok.compare(rounds=1000, bet=["column:1", "all"], **GOKE)
    comparison.save(tmp_path / "plain")
    styles = ["dark_background", {"axes.formatter.use_mathtext": True, "savefig.bbox": "tight"}]
    with plt.style.context(styles), ThreadPoolExecutor(4) as pool:
        before = dict(mpl.rcParams)
        list(pool.map(comparison.save, (tmp_path / str(each) for each in range(4))))
        assert dict(mpl.rcParams) == before
        own = comparison.plot(ax=plt.subplots()[1])
        own.figure.canvas.draw()
        assert not [label for label in own.get_xticklabels() if "$" in label.get_text()]
    assert len({path.read_bytes() for path in tmp_path.rglob("*.png")}) == 1


@pytest.mark.parametrize(
    ("study", "options"),
    [
        (ok.edge, {"set": "table.columns=1"}),
        (ok.solve, {"rules": "two-card-dealer"}),
        (ok.sweep, {"fairest": True, "rules": "plain", "set": "table.columns=1", **GOKE}),
        (ok.shuffles, {"rounds": 6400, "passes": "1", "gather": "columns", **GOKE}),
        (ok.compare, {"rounds": 99, "bet": ["column:1", "all"], **GOKE}),
    ],
)
@pytest.mark.slow
def test_a_result_is_saved_in_any_language_as_if_made_in_it(tmp_path, study, options):
    english = study(out=tmp_path / "en", **options)
    english.save(tmp_path / "retold", lang="ja")
    study(out=tmp_path / "ja", lang="ja", **options)
    assert contents(tmp_path / "retold") == contents(tmp_path / "ja") != contents(tmp_path / "en")
    if study is not ok.edge:  # it has no figures
        texts = english.plot(lang="ja").figure.findobj(mpl.text.Text)
        assert not [each for each in texts if re.search(r"\b(the|to|of) ", each.get_text())]


def test_a_notebook_tells_a_round_in_words():
    dealt = ok.deal(**GOKE)
    assert DisplayFormatter().format(dealt)[0]["text/plain"] == dealt.story


@pytest.mark.parametrize(
    ("lang", "retired"),
    [
        (
            "en",
            "advantage|best (reply|answer)|uniform(ly)? shuffle|well shuffled|banker|real shuffle",
        ),
        ("ja", "最も有利な列|早見カード|手持ち|最適反応|ハウスエッジ|ディーラー"),
    ],
)
def test_each_thing_has_one_name(lang, retired):
    assert not [each for each in phrases(lang).values() if re.search(retired, each)]
