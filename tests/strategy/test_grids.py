"""Charts laid out as grids, in the words that people use, and as workbooks."""

import re

import numpy as np
import pytest
from openpyxl import Workbook

import oichokabu as ok
from helpers import seating
from oichokabu.strategy.draw import draw_policy
from oichokabu.strategy.space import Space

CARDS = list(range(1, 11))
ON_SIX = [card in (7, 8, 9) for card in CARDS]
# By the dealer's total, and the third card with 0 for a ten. He draws up to 5 if the player stood.
BACCARAT = {3: "012345679", 4: "234567", 5: "4567", 6: "67"}


def player_grid(corner="total", draw="H", stand="S", heads=CARDS):
    rows = [[total, *[draw] * 10] for total in (4, 5)]
    return [[corner, *heads], *rows, [6, *(draw if each else stand for each in ON_SIX)]]


def dealer_grid(corner="Banker"):
    def marks(total):
        drawn = BACCARAT.get(total, "0123456789" * (total < 3))
        return ["SH"[total < 6], *("SH"[str(card) in drawn] for card in range(10))]

    return [[corner, "N", *range(10)], *([total, *marks(total)] for total in range(10))]


def joined(rows, between=","):
    return "".join(between.join(map(str, row)) + "\n" for row in rows)


def player_ev(chart):
    return ok.edge(rules="yakuza", dealer="stand-on:6", player=chart).ev


@pytest.fixture
def chances(write):
    def chances(content, side="player", rules="yakuza"):
        return draw_policy(
            write("chart.csv", content), Space(ok.rules(rules), side), "utf-8"
        ).chances

    return chances


def test_grids_have_the_values_enumerated_elsewhere(write):
    assert player_ev(write("p.csv", joined(player_grid()))) == pytest.approx(-0.120537727, abs=1e-9)
    dealt = ok.edge(
        rules="plain", player="stand-on:6", dealer=write("d.csv", joined(dealer_grid()))
    )
    assert dealt.ev == pytest.approx(-0.013141794, abs=1e-9)


ENGLISH = ["Ace", "Two", "Three", "Four", "Five", "Six", "Seven", "Eight", "Nine", "Ten"]


@pytest.mark.parametrize(
    "written",
    [
        joined(player_grid("合計＼親", "引", "止")),
        joined(player_grid("合計", "引く", "引かない")),
        joined(player_grid("total\\dealer", "○", "×", ["A", *range(2, 10), 0])),
        joined(player_grid("Hand", "yes", "no", ENGLISH), ";"),
        joined(player_grid("Total", "D", "S"), "  "),
        joined([["My chart"], [], *player_grid(draw="hit", stand="stand"), ["H = hit"]], "\t"),
        "total,1-6,7-9,10\n0-5,H,H,H\n6,S,H,S\n7+,S,S,S\n",
        "合計,dealer_first,action\n5以下,,引\n6,1~6,止\n6,7~9,引\n6,0,止\n",
        joined(player_grid("自分の合計＼親の札", "ヒット", "勝負")),
        joined(player_grid("Your total")),
        joined([*player_grid(), [], ["H", "hit"], ["S", "stand"]]),
        joined([["Key: H = hit", "S = stand"], *player_grid(), ["H", "hit", "S", "stand"]]),
        joined([*player_grid("合計", "○", "×"), ["○：引く、×：止める"]]),
        "total,1-6,7-9,10,note\n<6,H,H,H,\n6,S,H,S,close: 1、5 or 7\n>6,S,S,S,\n",
        "note,total,1-6,7-9,10\nlow,6未満,H,H,H\n,6,S,H,S\n",
        "total,dealer_first,draw\nunder 6,,H\n6,,S\n6,7、8、9,H\n\nH,hit\n",
        "total、dealer_first、draw\n<6、、H\n6、、S\n6、7 8 9、H\n",
        "total,dealer_first,draw\n<6，，H\n6、、S\n6,7~9,H\n",
    ],
    ids=range(18),
)
def test_one_chart_in_other_words(chances, written):
    assert np.array_equal(chances(written), chances(joined(player_grid())))


def test_a_workbook_reads_as_its_csv_does(write):
    book = Workbook()
    for row in [["When to draw"], [], *player_grid()]:
        book.active.append(row)
    book.active.merge_cells("B4:K5")
    book.save("chart.xlsx")
    assert player_ev("chart.xlsx") == player_ev(write("chart.csv", joined(player_grid())))
    with pytest.raises(ok.InputError, match="not an Excel workbook"):
        player_ev(write("text.xlsx", "total,draw\n,1\n"))


@pytest.mark.parametrize(
    ("rows", "side", "message"),
    [
        (
            player_grid(""),
            "player",
            r"more than one way.* total\\dealer_first or field_card\\player",
        ),
        (player_grid(), "dealer", r"more than one way.* total\\player_third or total\\field_card"),
        (player_grid("totl\\dealer"), "player", "corner cell: 'totl' .* Did you mean total"),
        (player_grid(heads=[*range(1, 10), 9]), "player", "dealer_first 9 is there twice"),
        ([*player_grid(), player_grid()[1]], "player", "line 5: '4' is there twice"),
        (player_grid()[:-1], "player", "no row covers .* total 6"),
        (
            player_grid(heads=["06-Jan", "2026-07-09", 10])[:1],
            "player",
            "line 1: .*'06-jan' is a date",
        ),
        (player_grid(heads=[*CARDS, "why"]), "player", "line 1: dealer_first: 'why' will not do"),
        ([*player_grid(), ["H", "stand"]], "player", "line 5: the key says that 'h' is 'stand'"),
        ([[3, "H", "H"], *player_grid()], "player", "line 1: this row is above the header"),
        ([*player_grid(), ["", "H", "H"]], "player", "line 5: this row has no heading"),
        ([*player_grid(), ["sixes", "H"]], "player", "line 5: total: 'sixes' will not do"),
        *(
            ([*player_grid(), [date, *"HHHH"]], "player", "line 5: total: .* is a date")
            for date in ("3月3日", "03-Mar", "3/3")
        ),
    ],
    ids=range(15),
)
def test_a_doubtful_grid_says_what_to_write(chances, rows, side, message):
    with pytest.raises(ok.InputError, match=message):
        chances(joined(rows), side)


@pytest.mark.parametrize("lang", ["en", "ja"])
@pytest.mark.parametrize(
    "rules", ["kabufuda", "yakuza", "kyo-kabu", {"player": {"second_card": "open"}}], ids=str
)
@pytest.mark.slow
def test_the_grids_that_solve_prints_read_back(chances, write, rules, lang):
    """With a star they are refused. Without their stars they play as they read."""
    solution = ok.solve(rules=rules, lang=lang)
    tables = re.findall(r"^.*\n─+\n(?:.+\n)+", str(solution) + "\n", re.MULTILINE)
    player = next(each for each in tables if re.search(r"\s(S|止)\s", each))
    dealer = next(
        each for each in tables if re.search(r"\s[3-7]\*?\s+[3-7]\*?\s", each.split("─\n")[1])
    )
    space = Space(solution.rules, "player")
    solved = seating(rules, player=solution).players[0].draw.chances
    for side, grid in (("player", player), ("dealer", dealer)):
        if "*" in grid:
            with pytest.raises(ok.InputError, match=rf"has a star.*{side}\.csv"):
                chances(grid, side, rules)
    lost = np.abs((chances(player.replace("*", ""), rules=rules) - solved) * space.free).max()
    assert lost <= (0.01 if "*" in player else 1e-9)
    dealer = dealer.replace("*", "")
    read = draw_policy(write("d.txt", dealer), Space(solution.rules, "dealer"), "utf-8")
    others = read.space.axes["other_field"][0]
    is_open = solution.rules.player.second_card == "open"
    for down, *cells in map(str.split, dealer.split("─\n")[1].splitlines()):
        first, second = (10, int(down) or 10) if is_open else (int(down), None)
        for third, cell in zip([None, *CARDS], cells, strict=True):
            if cell != "·":
                views = (
                    ok.DealerView(2, card, (2 + card) % 10, first, third, others, second)
                    for card in CARDS
                )
                assert sum(map(read, views)) == int(cell)


def test_a_doubtful_grid_is_offered_the_corners_that_its_rules_can_use(write):
    by_total = write("a.csv", "total,0,1,2,3,4,5,6,7,8,9\n0-9" + ",S" * 10)
    with pytest.raises(ok.InputError, match=r"total\\player_total"):
        ok.edge(dealer=by_total, set={"player.second_card": "open"})
    with pytest.raises(ok.InputError, match=r"These rules hide dealer_first"):
        ok.edge(player=by_total)


@pytest.mark.parametrize(("label", "pair"), [("A-5 = 6", "1,5"), ("8-8 (6)", "8,8")])
def test_a_short_row_is_read(chances, label, pair):
    rows = [f"{cards},1~4,H" for cards in {pair, pair[::-1]}]
    listed = ["total,field_card,player_second,dealer_first,draw", "<6,,,,H", "6,,,,S", "6,,,7~9,H"]
    short = chances(joined([*player_grid(), [label, *"HHHH"]]))
    assert np.array_equal(short, chances("\n".join([*listed, *(f",{row}" for row in rows)])))
    assert not np.array_equal(short, chances(joined(player_grid())))


@pytest.mark.parametrize(
    ("written", "named"),
    [
        (joined([*player_grid(), ["Always draw on 3-3"]]), "line 5 .*always draw on 3-3"),
        (joined([["", *player_grid()[0]], *(["new", *row] for row in player_grid()[1:])]), "'new'"),
        ("total,dealer_first,draw\n<6,,H\n6,,S\n6,7~9,H\nfrom my notebook\n", "line 5 .*notebook"),
    ],
    ids=range(3),
)
def test_text_that_is_not_read_is_named(chances, written, named):
    with pytest.warns(UserWarning, match=f"chart.csv: .*{named}"):
        assert np.array_equal(chances(written), chances(joined(player_grid())))


BY_MARKS = "total,draw,note\n<6,×,\n6+,○,\n"


@pytest.mark.parametrize(
    "written",
    [
        *(
            f"{key}\n{BY_MARKS}"
            for key in (
                "※○印は引かない",
                "○→止める",
                "○（止める）",
                "○ = keep",
                "stand = ○",
                "○ = don't draw",
            )
        ),
        "# ○=止める ×=引く\n" + BY_MARKS,
        BY_MARKS.replace("×,", "×,×=引く"),
        "1 = stand; 0 = draw\ntotal,draw\n<6,0\n6+,1\n",
        "凡例：○…止める、×…引く\n" + joined(player_grid("合計", "×", "○")),
        joined([*player_grid("合計", "×", "○"), ["○は勝負、×はもう一枚"]]),
    ],
)
def test_text_that_gives_a_mark_the_opposite_meaning_is_refused(chances, written):
    with pytest.raises(ok.InputError, match="the key says that"):
        chances(written)


@pytest.mark.parametrize(
    "between", ["7以上 9以下", "7以上9以下", ">=7 <=9", ">6 <10", "7以上、10未満"]
)
def test_two_bounds_in_a_cell_both_hold(chances, between):
    written = f"#,total,dealer_first,draw\n1,<6,,H\n2,6,,S\n3,6,{between},H\n"
    assert np.array_equal(chances(written), chances(joined(player_grid())))


@pytest.mark.parametrize(
    ("written", "said"),
    [
        (joined([["", "My first card"], *player_grid()]), "'my first card' above them is not read"),
        (joined([["Field card across"], *player_grid()]), "the columns are read as dealer_first"),
        ("total,draw\n<6,H\n,S\n", "line 2 can never apply, because later rows win and line 3"),
        ("note,total,draw\n,,S\n#1 rule,<6,H\n", "line 3 starts with #"),
        ("total,draw,note\n,S,\n5,0,5\n", "line 3 is read as 0, with the note 5"),
    ],
    ids=range(5),
)
@pytest.mark.filterwarnings("ignore:.*does not apply")
def test_a_chart_that_may_not_play_as_it_was_meant_says_so(chances, written, said):
    with pytest.warns(UserWarning, match=said):
        chances(written)


@pytest.mark.parametrize(("heads", "named"), [("7~9,その他", "その他"), ("2~6,7~9,10~A", "10~a")])
def test_a_grids_one_bad_heading_is_named(chances, heads, named):
    with pytest.raises(ok.InputError, match=f"line 1: dealer_first: '{named}' will not do"):
        chances(f"total,{heads}\n4,H,H\n")
