import pytest

import oichokabu as ok
from helpers import Z_LIMIT


@pytest.fixture(scope="module")
def table():
    run = ok.simulate(rounds=6e7, player="stand-on:6", dealer="stand-on:5", bet="all", seed=1)
    return run.stand_or_draw().set_index("total")


@pytest.mark.parametrize(
    ("total", "exact"), [(5, -0.1038756802), (6, 0.1622470116), (7, 0.4877974215)]
)
def test_stand_minus_draw_meets_the_exact_value(table, total, exact):
    row = table.loc[total]
    assert row["stand_minus_draw_se"] < 0.001
    assert abs(row["stand_minus_draw"] - exact) < Z_LIMIT * row["stand_minus_draw_se"]


def test_choices_against_the_rules_are_marked(table):
    assert table.index[table["may_stand"]].tolist() == [4, 5, 6, 7, 8, 9]
    assert table.index[table["may_draw"]].tolist() == [0, 1, 2, 3, 4, 5, 6]


def test_a_choice_that_the_dealer_has_no_answer_to_has_no_value():
    run = ok.simulate(
        rounds=1e4, rules="plain", set="player.must_stand_from=0", player="goke", dealer="goke"
    )
    table = run.stand_or_draw()
    assert table["draw"].isna().all()
    assert table["stand"].notna().all()
