import pytest

import oichokabu as ok
from helpers import seating
from oichokabu.game.cards import DECK
from oichokabu.game.match import TurnedCard, draw_for_dealer, play_match
from oichokabu.game.round import Coins, play_round

# One column: field, dealer's first, player's second, dealer's second. Nobody draws.
DEALER_WINS, DEALER_LOSES, PUSH = (3, 4, 4, 5), (4, 3, 5, 4), (3, 3, 4, 4)
LOW, KUPPIN = (3, 2, 4, 3), (3, 9, 4, 1)
NEVER = {"pass_on_loss": 0, "pass_on_gain": 0, "pass_below_total": 0, "pass_after": 0}


def told(decks, limit=30, **match):
    """Three seats that each want 20, of whom the last deals first."""
    changes = {
        "table.columns": 1,
        "table.limit": limit,
        "match": NEVER | match | {"rounds": len(decks)},
    }
    table = seating("kabufuda", changes, seats=[{"stake": 20}] * 2, dealer="stand-on:0")
    upcoming = iter(decks)

    def next_round(_dealer, chips):
        deck = (*next(upcoming), *DECK)
        coins = Coins(lambda *_: 0, 0)
        return play_round(table.rules, table.players, table.dealer, deck, coins, chips)

    return list(play_match(table.rules, 3, 2, next_round))


@pytest.mark.parametrize(
    ("match", "decks", "dealers", "reasons"),
    [
        (
            {"pass_on_loss": 1},
            [DEALER_WINS, DEALER_LOSES, DEALER_LOSES, PUSH],
            "2220",
            "- - loss end",
        ),
        ({"pass_on_gain": 2}, [DEALER_WINS] * 5, "22001", "- gain - gain end"),
        ({"pass_on_gain": 1.01}, [DEALER_WINS, PUSH], "22", "- end"),
        ({"pass_below_total": 6}, [KUPPIN, LOW, PUSH], "220", "- low-total end"),
        ({"pass_below_total": 5}, [LOW, PUSH], "22", "- end"),
        ({"pass_after": 2}, [PUSH] * 6, "220011", "- count - count - count"),
        ({"pass_on_loss": 1, "pass_below_total": 6, "pass_after": 1}, [LOW], "2", "loss"),
        (
            {"pass_on_loss": 1, "pass_on_gain": 1, "limit": 0},
            [DEALER_LOSES, *[DEALER_WINS] * 2],
            "222",
            "- - end",
        ),
        ({"pass_on_sweep": True}, [DEALER_WINS, PUSH, DEALER_LOSES, PUSH], "2220", "- - sweep end"),
        ({"chips": 30}, [DEALER_LOSES, PUSH], "20", "broke end"),
        ({"chips": 30, "ends_on_broke": True}, [DEALER_LOSES, PUSH], "2", "broke"),
        ({"chips": 10}, [DEALER_WINS, PUSH], "2", "end"),
    ],
)
def test_each_way_that_the_deal_passes(match, decks, dealers, reasons):
    rounds = told(decks, **match)
    assert "".join(str(each.dealer) for each in rounds) == dealers
    assert " ".join(each.reason or "-" for each in rounds) == reasons


def test_the_limit_is_shared_from_the_seat_after_the_dealer():
    rounds = told([DEALER_LOSES, DEALER_WINS], pass_after=1)
    assert [each.scores for each in rounds] == [(2000, 1000, -3000), (5000, -1000, -4000)]


def test_a_seat_stakes_no_more_than_its_chips_and_debts_count_in_full():
    rounds = told([DEALER_WINS, KUPPIN, DEALER_WINS], chips=25)
    stakes = [[each.bet.stake for each in one.played.showdowns] for one in rounds]
    assert stakes == [[20, 10], [5, 15]]
    assert told([DEALER_LOSES], chips=20)[0].scores == (2000, 1000, -3000)


@pytest.mark.parametrize(
    ("rule", "cards", "winner", "turns"),
    [
        ("lowest", [(2, 0), (10, 0), (2, 1), (5, 0), (4, 0)], 2, 2),
        ("highest", [(10, 0), (8, 0), (10, 1), (1, 0), (2, 0)], 2, 2),
        ("nearest-nine", [(10, 0), (8, 0), (1, 0)], 1, 1),
        ("lowest-month", [(2, 1), (2, 0), (3, 0)], 1, 1),
        ("lowest-month", [(2, 2), (2, 3), (3, 0), (9, 0), (8, 3)], 1, 2),
    ],
)
def test_the_draw_for_dealer(rule, cards, winner, turns):
    rules = ok.rules(set={"match.first_dealer": rule})
    found, turned = draw_for_dealer(rules, 3, (TurnedCard(*card) for card in cards))
    assert (found, len(turned)) == (winner, turns)
