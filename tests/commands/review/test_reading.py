"""A record as people keep it gives the clean record's review, and a wrong row is named."""

import datetime
import warnings

import pandas as pd
import pytest
from openpyxl import Workbook

import oichokabu as ok
from helpers import invoke
from oichokabu.recorded import entries

TABLE = {"rules": "yakuza", "dealer": "stand-on:6"}
CLEAN = """\
round,field,hand,dealer,stake,net
1,1 4 7 7,4 1,6 2,100,200
2,2 5 8 9,8 1,9 1,1000,-2000
3,3 6 6 10,10 5 3,2 5,100,100
4,1 2 5 8,1 6,3 4,50,-50
"""
SAME = {
    "title, words and signs": "Friday night,,,,,\nRound,Field,My cards,Dealer's cards,Bet,Paid\n"
    '1,A 4 7 7,4-A,6-2,100,+200\n\n2,2 5 8 9,8-1,9-1,"1,000","-2,000"\n'
    "3,3-6-6-10,10-5-3,2-5,100,100\n4,1 2 5 8,A 6,3 4,50,-50\n",
    "japanese": "局、場札、手札、親の札、賭け金、収支\n"
    "第１局、１・４・７・７、４・１、６・２、１００円、＋２００\n"
    "2、2・5・8・9、8・1、9・1、1000点、▲2000\n3、3・6・6・十、十・五・三、2・5、100、100\n"
    "4、1・2・5・8、1・6、3・4、50、ー50\n",
    "semicolons and accounts": "No.;Field;Player;Banker;Wager ($);Win/loss;Notes\n"
    "#1;1,4,7,7;4,1;6,2;$100;$200;lucky\n#2;2,5,8,9;8,1;9,1;1 000;(2000);\n"
    "#3;3,6,6,10;10,5,3;2,5;100,0;100;\n#4;1,2,5,8;1,6;3,4;50;50-;\n5;;;;;;\n",
    "a card to a cell": "Field 1,Field 2,Field 3,Field 4,Card 1,Card 2,Card 3,Dealer 1,Dealer 2,"
    "Dealer 3,Stake\n1,4,7,7,4,1,,6,2,-,100\n2,5,8,9,8,1,,9,1,,1000\n3,6,6,10,10,5,3,2,5,,100\n"
    "1,2,5,8,1,6,,3,4,,50\n",
    "zeros for no card, dittos, and his own names": "seat,field,hand,dealer,stake\n"
    "me,1 4 7 7,4 1 0,6 2 0,100\n,2 5 8 9,8 1 0,9 1 0,1000\n私,3 6 6 10,10 5 3,2 5 0,100\n"
    "〃,1 2 5 8,1 6 0,3 4 0,50\n",
    "zeros for tens": CLEAN.replace("10,10 5", "0,0 5"),
    "run together, with totals": "field\thand\tdealer\tstake\tcolumn\n1477\t41\t6 2 = 8\t100\t2\n"
    "2589\t8+1\t91\t1000\t三番\n36610\t1053\t2 5 (7)\t100\tcolumn 4\n1258\t'1-6\t34\t50\t肩\n",
}


def figures(source, **options):
    found = ok.review(source, **TABLE | options)
    return found.rounds, found.net, found.expected, found.mistakes, len(found.errors)


@pytest.fixture
def clean(write):
    return figures(write("clean.csv", CLEAN))


@pytest.mark.parametrize("name", SAME)
def test_a_record_as_people_type_it_reads_as_the_clean_one(name, clean, write):
    assert clean[:2] == (4, -1750)
    assert figures(write("typed.csv", SAME[name])) == clean


def test_a_workbook_and_a_dataframe_read_as_the_file_does(clean, write):
    frame = pd.read_csv("clean.csv")
    frame.to_excel("book.xlsx", index=False)
    listed = frame.assign(hand=frame["hand"].str.split()).set_index("round")
    assert figures("book.xlsx") == figures(frame) == figures(listed) == clean


@pytest.mark.parametrize(
    ("change", "warning"),
    [
        (lambda f: f.assign(balance=1), "the column 'balance' is not read"),
        (lambda f: f.drop(columns="stake"), "line 2 and 3 more has no stake"),
        (lambda f: f.assign(net=f["net"] + f["stake"]), "the stake included"),
        (lambda f: f.assign(net=500 + f["net"].cumsum()), "running totals"),
        (lambda f: f.assign(**{"": [None, "good one", None, None]}), "line 3 has text"),
        (lambda f: f.assign(net=["win", "L", "勝ち", "lost"]), "has a word for its net"),
        (lambda f: pd.concat([f, pd.DataFrame([{"round": "Total", "net": 1}])]), "line 6 has text"),
    ],
)
def test_what_is_not_read_as_written_gets_a_warning(change, warning, clean):
    with pytest.warns(UserWarning, match=warning):
        assert figures(change(pd.read_csv("clean.csv"))) == clean


@pytest.mark.parametrize(
    ("row", "kind", "what"),
    [
        ("5,7 7 7 2,7 7 3,7 1,100,-100", "impossible", "The 7 is there 5 times"),
        ("5,1 2 3 4,5 1,6 2,100,-100", "impossible", "5, which is not on the field"),
        ("5,1 2 3,3 4,6 2,100,-100", "impossible", "The field has 3 cards"),
        ("5,1 2 3 4,7,6 2,100,-100", "impossible", "and not their total"),
        ("5,1 2 3 4,3 4,,100,-100", "impossible", "dealer: a hand has two or three"),
        ("5,1 2 3 4,3 11,6 2,100,-100", "unreadable", "'3 11' is not a list of cards"),
        ("5,1 2 3 4,3 4 = 8,6 2,100,-100", "unreadable", "make 7"),
        ("5,1 2 3 4,3 4,6 2,1.000,-100", "unreadable", "thousands or decimals"),
        ("5,1 2 3 4,3 4,6 2,-100,-100", "unreadable", "a minus only for a loss"),
        ("5,1 2 3 4,3 4,6 2,1,000,-1,000", "unreadable", "under no heading"),
        *(
            (f"5,1 2 3 4,{cell},6 2,100,-100", "unreadable", "is a date")
            for cell in ("04-Mar", "Mar-04", "3月4日", "3/4/2026", "2009-03-04", "46085", "3/4")
        ),
    ],
)
def test_a_round_that_cannot_be_right_is_named_and_the_rest_reviewed(row, kind, what, clean, write):
    found = ok.review(write("bad.csv", f"{CLEAN}{row}\n"), **TABLE)
    assert (found.rounds, found.net, found.expected, found.mistakes) == clean[:4]
    (error,) = found.errors.to_dict("records")
    assert (error["round"], error["line"], error["kind"]) == (5, 6, kind)
    assert what in error["what"]
    assert error["what"] in str(found)


def test_a_third_card_of_0_is_not_guessed_at(write):
    found = ok.review(write("r.csv", "hand,dealer\n2 3 0,3 1\n"))
    assert "could be a ten or no card" in found.errors["what"].item()


def test_a_workbooks_date_is_called_a_date(write):
    book = Workbook()
    for row in (["hand", "dealer"], ["4 2", "3 3"], [datetime.date(2026, 4, 2), "3 3"]):
        book.active.append(row)
    book.save(write("book.xlsx", ""))
    found = ok.review("book.xlsx")
    assert found.rounds == 1
    assert "is a date" in found.errors["what"].item()


def test_a_wrong_payout_or_draw_is_named_and_stays_in(write):
    rows = "5,4 7 9 10,4 3,3 4,100,0\n6,4 7 9 10,4 8,3 3,100,-100\n7,4 7 9 10,4 4 1,3 3,10,10\n"
    found = ok.review(write("bad.csv", CLEAN.replace("50,-50", "50,0") + rows), **TABLE)
    assert found.errors[["round", "kind"]].to_numpy().tolist() == [
        [4, "payout"],
        [5, "payout"],
        [6, "limit"],
        [7, "limit"],
    ]
    assert "was paid 0, and the rules say -100" in found.errors["what"][1]
    assert (found.rounds, found.net, found.of_which_mispaid) == (7, -1790, 150)
    assert found.rule_change == "--set ties=push"


@pytest.mark.parametrize(
    ("played", "named"),
    [
        ({"set": "player.pays=0.95"}, "--set player.pays=0.95"),
        ({"set": "special.arashi.pays=4"}, "--set special.arashi.pays=4"),
        ({"set": "special.arashi.holder=player"}, "--set special.arashi.holder=player"),
        ({"rules": "yakuza"}, "--rules yakuza"),
        ({"set": ["ties=player", "player.pays=2"]}, None),
    ],
)
@pytest.mark.slow
def test_the_one_rule_change_that_explains_the_payouts_is_named(played, named):
    found = ok.review(ok.simulate(rounds=1500, log=True, seed=1, **played).log)
    assert set(found.errors["kind"]) == {"payout"}
    assert found.rule_change == named


SEVERAL = """\
round,seat,field,hand,dealer,stake,net
1,Hana,1 4 7 7,7 1,6 3,10,-10
1,me,,7 2,,20,0
2,dealer,2 5 8 9,8 1,5 2,10,-10
,dealer,,2 4,,30,30
3,Hana,3 3 6 9,3 3,2 6,10,-10
1,me,1 2 5 8,1 7,2 5,5,5
"""


def test_rows_of_a_round_share_a_deck_and_a_seat_is_singled_out(write):
    own, hanas = (ok.review(write("r.csv", SEVERAL), seat=each) for each in (None, "hana"))
    assert (own.seat, own.rounds, own.bets, own.net, len(own.errors)) == ("me", 4, 4, 25, 0)
    assert (hanas.seat, hanas.bets, hanas.net) == ("Hana", 2, -20)
    assert ok.review("r.csv", seat="親").net == 20
    # Either row alone has room for its 7s.
    fifth = ok.review(write("r.csv", SEVERAL.replace("7 1,6 3", "7 7,6 7").replace("7 2", "7 7")))
    assert fifth.rounds == 4  # they can share a column
    fifth = ok.review(write("r.csv", SEVERAL.replace("7 1,6 3", "7 7,6 7").replace("7 2", "1 7")))
    assert "The 7 is there 5 times" in fifth.errors["what"].item()
    with pytest.raises(ok.InputError, match=r"no seat 'Taro'\. Write Hana, me or dealer"):
        ok.review("r.csv", seat="Taro")


def test_a_sheet_sorted_by_seat_keeps_its_rounds():
    log = ok.simulate(rounds=200, players=3, log=True, seed=1).log
    dealt, by_seat = (
        ok.review(each, seat="B") for each in (log, log.sort_values(["seat", "round"]))
    )
    assert (by_seat.rounds, by_seat.net, by_seat.mistakes) == (200, dealt.net, dealt.mistakes)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "there is no header"),
        ("round,hand,dealer\n", "no rounds under the header"),
        ("round,hand,stake\n1,4 2,10\n", "there is no dealer column"),
        ("hand,cards,dealer\n4 2,4 2,3 3\n", "the column hand is there twice"),
    ],
)
def test_a_file_that_is_no_record_is_refused(content, message, write):
    told = invoke("review", write("r.csv", content))
    assert (told.exit_code, told.stdout) == (2, "")
    assert message in told.stderr


def test_a_record_past_the_limit_is_refused_before_any_row_is_read(write, monkeypatch):
    monkeypatch.setattr(entries, "MAX_ROWS", 4)
    assert ok.review(write("r.csv", CLEAN + ",,,,,\n" * 9), **TABLE).rounds == 4
    monkeypatch.setattr(entries, "entry_of", None)
    for source in (write("r.csv", CLEAN + "5,x,x,x,1,1\n"), pd.read_csv("r.csv")):
        with pytest.raises(ok.InputError, match="more than the limit of 4 rows"):
            ok.review(source)


def test_results_are_never_written_over_the_record(write):
    with warnings.catch_warnings(), pytest.raises(ok.InputError, match="this run reads that file"):
        ok.review(write("decisions.csv", CLEAN), out=".")


def test_a_deck_that_is_played_on_needs_the_cards_that_were_out(clean):
    with pytest.warns(UserWarning, match="which cards were out"):
        assert figures("clean.csv", reshuffle_below=12) == clean
