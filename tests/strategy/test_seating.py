import pytest

import oichokabu as ok
from helpers import seating


@pytest.mark.parametrize(
    ("field", "column"),
    [((4, 7, 1, 1), 3), ((10, 4, 2, 4), 2), ((2, 3, 5, 10), 4), ((2, 3, 5, 6), 1)],
)
@pytest.mark.parametrize(("rules", "dealer_first"), [("kabufuda", None), ("yakuza", 1)])
def test_prefer_takes_the_first_listed_card_on_its_leftmost_column(
    rules, dealer_first, field, column
):
    (player,) = seating(rules, bet="Prefer:１、４、１０").players
    assert player.bet(ok.BetView(field, dealer_first)).keys() == {column}


def test_seats_fall_back_on_the_tables_policies_and_find_charts_beside_their_file(write):
    write("table/own.csv", "draw\nstand\n")
    content = '\ufeff[[seat]]\nname = "花子"\nstake = ５\nplayer = "own.csv"\ndealer = "goke"\n'
    content += '[[seat]]\nbet = "all"\n'
    table = seating(seats=write("table/seats.toml", content), player="ゴケ勝負", bet="column:2")
    assert [(each.name, each.stake, each.bet.label, each.draw.label) for each in table.players] == [
        ("花子", 5, "column:2", "own.csv"),
        ("B", 1, "all", "ゴケ勝負"),
    ]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "0 seats"),
        ("[[seat]]\n" * 9, "9 seats"),
        ("[seat]\nstake = 1", "double brackets"),
        ("[[seats]]", "unknown key 'seats'"),
        (
            '[[seat]]\n[[seat]]\nname = "X"\nsteak = 2',
            r"seat 2 \('X'\): steak: .* Did you mean stake",
        ),
        ("[[seat]]\nstake = 0", "seat 1: stake: 0"),
        ("[[seat]]\nstake = 1.5", "seat 1: stake: 1.5"),
        ("[[seat]]\nbet = 1", 'seat 1: bet: .*"column:1"'),
        ('[[seat]]\nplayer = "gokke"', "seat 1 .*: player: unknown policy"),
        ('[[seat]]\nname = "X"\n' * 2, "seat 2 .* taken"),
    ],
)
def test_a_bad_seat_file_names_the_seat_and_key(write, content, message):
    with pytest.raises(ok.InputError, match=f"^seats.toml: .*{message}"):
        seating(seats=write("seats.toml", content))


def test_a_table_that_40_cards_cannot_serve_is_refused(write):
    assert seating("hanafuda", seats=[{"bet": "all"}] * 5).most_column_cards == 24
    with pytest.raises(ok.InputError, match=r"^six\.toml: .* can need 41 cards"):
        seating("hanafuda", seats=write("six.toml", '[[seat]]\nbet = "all"\n' * 6))


def test_bets_that_the_limit_shuts_out_need_no_cards():
    assert seating("hanafuda", seats=[{"bet": "all", "stake": 10}] * 8).most_column_cards == 7


def test_cards_above_the_draw_position_must_be_there():
    changes = {"table.burn_count": 27, "deck.draw_from": 3}
    assert seating("two-card-dealer", changes).most_column_cards == 5
    with pytest.raises(ok.InputError, match="can need 41 cards"):
        seating("two-card-dealer", changes | {"deck.draw_from": 4})
