import random
import sys
from collections import Counter
from dataclasses import astuple
from functools import cache

import numpy as np
import pytest

import oichokabu as ok
from helpers import STAND_ON_6, seating
from oichokabu.strategy.draw import draw_policy
from oichokabu.strategy.space import Space


def scrambled(values):
    return hash(tuple(0 if isinstance(each, str) else each or 0 for each in values)) % 5 / 4


@pytest.mark.parametrize("side", ["player", "dealer"])
@pytest.mark.parametrize(
    "policy",
    [
        lambda view: scrambled([view.total, view.field_card, view.dealer_first]),
        lambda view: view.total == 5 and 7 in view.other_field,
        lambda view: scrambled(astuple(view)),
        lambda view: scrambled(vars(view).values()),
        cache(lambda view: view.other_field[0] / 10),
    ],
)
def test_a_table_gives_what_the_function_gives(side, policy):
    space = Space(ok.rules("yakuza", set="table.columns=2"), side)
    table = draw_policy(policy, space, "utf-8")
    for index in np.argwhere(space.free & ~space.special)[::13].tolist():
        assert table(space.view(index)) == policy(space.view(index))


def test_a_policy_is_handed_only_what_its_side_may_see():
    seen = {"player": set(), "dealer": set(), "bet": set()}

    def spy(side):
        return lambda view: seen[side].add(tuple(vars(view).items())) or 1

    seating(set="table.columns=2", player=spy("player"), dealer=spy("dealer"), bet=spy("bet"))
    player, dealer, bet = ([dict(view) for view in views] for views in seen.values())
    own = {"field_card", "player_second", "total", "special"}
    assert {*player[0]} == own | {"dealer_first", "other_field"}
    assert {view["special"] for view in dealer} == {None, "kuppin"}
    assert {*dealer[0]} - {*player[0]} == {"dealer_second", "player_third"}
    assert {view["player_second"] for view in dealer} == {None}
    assert {view["dealer_first"] for view in player + bet} == {None}
    assert {view["total"] for view in player} == {4, 5, 6, 8}
    for view in dealer:
        cards = [
            view[key]
            for key in view
            if key not in ("total", "other_field", "special") and view[key]
        ]
        assert max(Counter([*cards, *view["other_field"]]).values()) <= 4


def test_a_function_that_ignores_the_other_field_gets_a_small_table():
    table = seating(dealer=lambda view: view.total < 6 and view.player_third is None).dealer
    assert table.chances.shape == (1, 1, 1, 11, 10, 10)


def test_functions_come_from_files(write):
    write("mine.py", "def low(view):\n    return view.total < 5\n\ndef last(view):\n    return 4\n")
    (player,) = seating("plain", player="mine.py:low", bet="mine.py:last").players
    assert np.array_equal(
        player.draw.chances, seating("plain", player="goke").players[0].draw.chances
    )
    assert player.bet(ok.BetView((1, 2, 3, 4), None)).keys() == {4}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"player": lambda view: None}, "gave None for PlayerView"),
        ({"player": lambda view: 50}, "chance from 0 to 1"),
        ({"player": lambda view: float("nan")}, "gave nan"),
        ({"player": lambda view: random.random() < 0.5}, "two answers"),
        ({"dealer": lambda view: view.player_first}, "dealer: .*AttributeError"),
        ({"bet": lambda view: 0}, "column from 1 to 4"),
        ({"bet": lambda view: True}, "column from 1 to 4"),
        ({"bet": lambda view: random.randint(1, 4)}, "two answers"),
        ({"player": "mine.py:lwo"}, "mine.py: .* Did you mean low"),
        ({"player": "mine.py:low"}, "mine.py: .* line 2: ZeroDivisionError"),
        ({"player": "broken.py:f"}, "broken.py: .*SyntaxError"),
        ({"player": "absent.py:f"}, "absent.py: there is no such file"),
        ({"player": "gokke"}, "player: unknown policy 'gokke'. Did you mean goke"),
        ({"dealer": "stand-on:11"}, "dealer: .* 0 to 10"),
        ({"bet": "column:5"}, "bet: .* 1 to 4"),
        ({"bet": "column:1,1"}, "twice"),
        ({"bet": "al"}, "Did you mean all"),
    ],
)
def test_a_bad_policy_is_explained(write, options, message):
    write("mine.py", "def low(view):\n    return 1 / 0\n")
    write("broken.py", "def f(:\n")
    with pytest.raises(ok.InputError, match=message):
        seating(**options)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"player": "stand-on:9"}, "override the player's stand-on:9 on a total of 7 or 8"),
        ({"dealer": "goke", "rules": "two-card-dealer"}, "override the dealer's goke"),
        ({"dealer": lambda view: 0.5, "rules": "two-card-dealer"}, "no choice on a plain hand"),
    ],
)
def test_a_policy_that_does_not_play_as_it_reads_gets_a_warning(options, message):
    with pytest.warns(UserWarning, match=message) as caught:
        ok.deal(**STAND_ON_6 | options)
    assert {each.filename for each in caught} == {__file__}


def test_a_solution_of_other_rules_warns_of_the_special_hands_that_it_throws_away():
    with pytest.warns(UserWarning, match="draws on クッピン.*solve these rules"):
        ok.deal(player="goke", dealer=ok.solve(rules="plain"))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("side", ["player", "dealer"])
@pytest.mark.parametrize(
    "function",
    [
        lambda view: view.total < 6,
        cache(lambda view: view.total < 6),
        lambda view: str(view) and view.total < 6,
        lambda view: view.total < 6 and not view.special,
    ],
)
def test_the_obvious_function_is_stand_on_6(side, function):
    table = {"set": "table.columns=2"} | STAND_ON_6
    assert ok.edge(**table | {side: function}).ev == ok.edge(**table).ev


def test_a_function_that_reads_special_anywhere_decides_on_those_hands():
    @cache
    def throws(view):
        return view.total < 6 or view.special is not None  # never reads it on 9-1

    for _ in range(2):
        dealer = seating(dealer=throws, set="table.columns=2").dealer
        assert dealer(ok.DealerView(9, 1, 0, 5, None, (2,))) == 1


def test_each_file_imports_its_own_neighbours(write):
    mine = (
        "import helper\ndef draw(view):\n    from more import parts\n"
        "    return view.total < helper.N + parts.N\n"
    )
    for folder, total in (("a", 2), ("b", 3)):
        write(f"{folder}/mine.py", mine)
        write(f"{folder}/helper.py", f"N = {total}")
        write(f"{folder}/more/__init__.py", "")
        write(f"{folder}/more/parts.py", f"N = {total}")
    path = list(sys.path)
    for folder, total in (("a", 4), ("b", 6)):
        own, named = (
            seating("plain", player=each).players[0].draw
            for each in (f"{folder}/mine.py:draw", f"stand-on:{total}")
        )
        assert np.array_equal(own.chances, named.chances)
    assert sys.path == path
