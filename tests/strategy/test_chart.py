import numpy as np
import pytest

import oichokabu as ok
from helpers import seating
from oichokabu.strategy.draw import draw_policy
from oichokabu.strategy.space import Space

CLEAN = "total,field_card,player_second,draw\n4,,,draw\n5,,,0.5\n6,,,stand\n8,,,stand\n,8,8,draw\n"


@pytest.fixture
def chart(write):
    def chart(content, side="player", rules="kabufuda", encoding="utf-8"):
        return draw_policy(write("chart.csv", content), Space(ok.rules(rules), side), encoding)

    return chart


def chance(table, first, second, dealer_first=None, others=(5, 6, 7)):
    return table(ok.PlayerView(first, second, (first + second) % 10, dealer_first, others))


def test_later_rows_win_and_limits_come_first(chart):
    with pytest.warns(UserWarning, match="line 7 and 1 more can never apply"):
        table = chart(CLEAN + "7,,,draw\n2,,,stand\n")
    pairs = [(2, 2), (2, 3), (3, 3), (8, 8), (9, 9), (3, 4), (1, 1)]
    assert [chance(table, *pair) for pair in pairs] == [1, 0.5, 0, 1, 0, 0, 1]


def test_a_range_that_is_partly_overruled_is_not_called_dead(chart):
    with pytest.warns(UserWarning, match="line 3 does not apply on a total of 7 or 8: the rules"):
        table = chart("total,draw\n,stand\n0-8,draw\n", rules="plain")
    assert [chance(table, 1, second) for second in (4, 5, 6)] == [1, 1, 0]


def test_a_special_hand_is_kept_unless_a_row_names_both_its_cards(chart):
    table = chart("field_card,player_second,draw\n1,4,25%\n,,draw\n4,,draw\n")
    assert (chance(table, 4, 1), chance(table, 1, 4)) == (0, 0.25)


def test_a_dealers_chart_sees_the_third_card_and_the_other_field(chart):
    table = chart("total,player_third,other_field,draw\n,,,0\n6,none,,0.3\n6,2,7 2 7,1\n", "dealer")
    views = [(None, (1, 2, 3)), (2, (1, 2, 3)), (2, (2, 7, 7)), (3, (2, 7, 7))]
    assert [table(ok.DealerView(1, 5, 6, 4, *view)) for view in views] == [0.3, 0, 1, 0]


def test_a_row_about_the_dealers_card_applies_only_where_it_is_open(chart):
    content = "dealer_first,draw\n,stand\n9,draw\n"
    table = chart(content, rules="yakuza")
    assert (chance(table, 2, 3, 9), chance(table, 2, 3, 8)) == (1, 0)
    with pytest.warns(UserWarning, match="chart.csv: line 3 can never apply"):
        assert chance(chart(content), 2, 3) == 0


@pytest.mark.parametrize(
    "saved",
    [
        "\ufeff" + CLEAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.upper(),
        CLEAN.replace("stand", "止める").replace(",draw\n5", ",TRUE\n5"),
        CLEAN.replace("_", " ").title(),
        CLEAN.replace(",", " , "),
        CLEAN.replace("\n", "\n\n,,,\n"),
        CLEAN.replace("\n", ",,\n"),
        "When to draw,,,\n,,,\n" + CLEAN,
        "draw\nMy chart, total rewrite\n" + CLEAN,
        CLEAN.replace("0.5", "50%"),
        CLEAN.replace("0.5", '"0,5"'),
        "sep=;\n" + CLEAN.replace(",", ";").replace("0.5", "0,5"),
        CLEAN.replace(",", ";").replace("0.5", "50,0\u00a0%"),
        CLEAN.replace(",", "\t"),
        CLEAN.translate(str.maketrans("04568.,", "０４５６８．，")),
        CLEAN.replace("8", "8.0"),
        CLEAN.replace("draw\n4,,,draw", 'draw,note\n4,,,draw,"always,\nreally"') + "# the end\n",
        "".join(f",{line}\n" for line in CLEAN.splitlines()),
    ],
    ids=range(20),
)
def test_a_chart_as_spreadsheets_save_it(chart, saved):
    assert np.array_equal(chart(saved).chances, chart(CLEAN).chances)


@pytest.mark.parametrize("encoding", ["cp932", "utf-16", "utf-16-le"])
def test_another_encoding_must_be_named(chart, encoding):
    saved = (CLEAN if encoding == "utf-16-le" else "引き方\n" + CLEAN).encode(encoding)
    with pytest.raises(ok.InputError, match=r"chart\.csv: .*--encoding"):
        chart(saved)
    assert np.array_equal(chart(saved, encoding=encoding).chances, chart(CLEAN).chances)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (
            CLEAN.replace("8,,,stand\n", ""),
            "no row covers .* total 8, field_card 9, player_second 9",
        ),
        (CLEAN.replace("0.5", "50"), "line 3: draw: '50' .* 50%"),
        (CLEAN.replace("0.5", "0,5"), "line 3: '5' is under no heading"),
        (CLEAN.replace("0.5", ""), "line 3: draw: an empty cell"),
        (CLEAN.replace("6,", "10,"), "line 4: total: '10' .* 0 to 9"),
        (CLEAN.replace("6,", "#REF!,"), "line 4: total: '#ref!'"),
        (CLEAN + "5,8,8,draw\n", "line 7: total: these two cards make 6"),
        (CLEAN.replace("total", "totl"), "line 1: unknown column 'totl'. Did you mean total"),
        (CLEAN.replace("field_card", "total"), "line 1: .* twice"),
        (CLEAN.replace("field_card", "dealer_second"), "dealer_second: the player cannot see"),
        ("4,,,draw\n" + CLEAN, "line 1: this row is above the header"),
        ('draw,note\n1,"oops\n0,\n', "line 2: a quote is never closed"),
        ("other_field,draw\n2 7,1\n", "line 2: other_field: write the 3"),
        ("total\n4\n", "no draw column"),
        ("", "no header"),
    ],
    ids=range(15),
)
def test_a_bad_chart_names_the_file_and_the_place(chart, content, message):
    with pytest.raises(ok.InputError, match=f"^chart.csv: .*{message}"):
        chart(content)


def test_a_dealers_chart_need_not_cover_what_the_rules_rule_out(write):
    never_draws = Space(ok.rules("plain", set="player.must_stand_from=0"), "dealer")
    name = write("dealer.csv", "player_third,draw\nnone,0.5\n")
    assert set(draw_policy(name, never_draws, "utf-8").chances.ravel()) == {0.5}
    with pytest.raises(ok.InputError, match=r"no row covers .* player_third \d"):
        draw_policy(name, Space(ok.rules("plain"), "dealer"), "utf-8")


def test_many_notes_of_several_lines_are_read(write):
    rows = '5,stand,"one\ntwo"\n' * 10_000
    chart = write("chart.csv", f"total,draw,note\n,stand,\n4,draw,\n{rows}")
    own, goke = (seating(player=each).players[0].draw.chances for each in (chart, "goke"))
    assert np.array_equal(own, goke)
