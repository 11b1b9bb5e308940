"""A vectorized function is a table if it fits one, and otherwise stays live."""

import numpy as np
import pytest

import oichokabu as ok
from helpers import STAND_ON_6, seating

RUN = {"rounds": 20_000, "seed": 1}
dice = np.random.default_rng(1)


def live(function):
    """The same answers, from a function that no table can hold."""
    return ok.vectorized(lambda t: (t.seen, function(t))[1])


FITTING = {
    "player": [
        (lambda t: t.total < 6, "stand-on:6"),
        (lambda t: (t.total < 5 + (t.dealer_first > 6)) * 0.5 + (t.special > 0) * 0.25, None),
        (lambda t: t.total + (t.field == 9).sum(axis=1) < 7, None),
        (lambda t: t.total < 5 + (t.field[np.arange(len(t)), t.column - 1] == 2), None),
        (lambda t: t.player_second + t.dealer_second < t.field_card + t.place, None),
    ],
    "dealer": [
        (lambda t: t.total + t.field_card + t.column + t.place < 6, "stand-on:6"),
        (
            lambda t: t.total < np.where(t.thirds.any(axis=(1, 2)), 5, 7),
            lambda view: view.total < (7 if view.player_third is None else 5),
        ),
        (lambda t: t.total + (t.field == 9).any(axis=1) < t.dealer_first, None),
    ],
    "bet": [
        (
            lambda t: np.eye(3)[(t.field == 1).argmax(axis=1)],
            lambda view: {view.field.index(1) + 1 if 1 in view.field else 1: 1},
        ),
        (lambda t: (t.field > t.dealer_first[:, None]) * t.field + t.stakes[:, 0], None),
    ],
}


@pytest.mark.parametrize(
    "rules",
    [{"dealer.first_card": "open"}, {"table.field": [9, 2, 9]}],
    ids=["an open card", "a fixed field"],
)
@pytest.mark.parametrize(
    ("role", "function", "twin"), [(role, *each) for role, own in FITTING.items() for each in own]
)
def test_a_function_that_fits_a_table_plays_as_it_would_live(role, function, twin, rules):
    table = STAND_ON_6 | {"set": rules | {"table.columns": 3}, "bet": "column:2"}
    tabled = table | {role: ok.vectorized(function)}
    assert not seating(**tabled).functions
    own, asked = ok.simulate(**tabled, **RUN), ok.simulate(**table | {role: live(function)}, **RUN)
    assert asked._seating.functions
    assert (own.ev, own.staked, own.win) == (asked.ev, asked.staked, asked.win)
    if twin:
        assert ok.edge(**tabled).ev == pytest.approx(ok.edge(**table | {role: twin}).ev, abs=1e-14)


@pytest.mark.parametrize(
    ("options", "why"),
    [
        ({"player": lambda t: t.seen[:, 0] > 1}, "it reads seen"),
        ({"player": lambda t: t.total < 4 + t.column}, "more than a view"),
        ({"player": lambda t: t.total < t.field[:, 0]}, "more than a view"),
        ({"player": lambda t: dice.random(len(t)) < 0.999}, "more than a view"),
        ({"player": lambda t: np.arange(len(t)) % 2}, "more than a view"),
        ({"player": lambda t: t.total < 4 + t.place, "players": 2}, "more than a view"),
        ({"dealer": lambda t: t.thirds.any(axis=(1, 2)), "bet": "all"}, "it reads thirds"),
        ({"dealer": lambda t: t.stakes.sum(axis=(1, 2)) > 3}, "it reads stakes"),
        ({"bet": lambda t: t.stakes[:, 0] == 0, "players": 2}, "it reads stakes"),
        ({"bet": lambda t: dice.integers(2, size=t.field.shape)}, "more than a view"),
    ],
)
def test_any_other_stays_live_and_edge_says_why(options, why):
    marked = {k: ok.vectorized(each) if callable(each) else each for k, each in options.items()}
    with pytest.raises(ok.InputError, match=f"fits no table, since .*{why}.*It works in simulate"):
        ok.edge(**STAND_ON_6 | marked)


def test_a_function_cannot_hide_what_it_reads():
    def guarded(t):
        try:
            return t.seen[:, 0] > 1
        except Exception:
            return t.total < 6

    assert seating(player=ok.vectorized(guarded)).functions
    assert seating(player=ok.vectorized(lambda t: t.total < 6, memory=0)).functions
