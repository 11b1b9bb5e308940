"""Plans for a bankroll's goal."""

import math
import re
from collections import Counter
from contextlib import suppress
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import strategies as st

import oichokabu as ok
from helpers import STAND_ON_6, Z_LIMIT, examples
from oichokabu.solvers.exact.goal import best_plan
from oichokabu.solvers.exact.money_grid import Bets, money_grid

GOAL = {"bankroll": 20, "goal": 100, "rounds": 15, "seed": 1, **STAND_ON_6}
AMOUNTS = st.integers(0, 24).map(lambda quarters: round(10 ** (quarters / 4)))
TRIALS = 6000


@pytest.mark.slow
def test_the_best_chance_of_a_goal_is_the_one_found_elsewhere():
    best = ok.risk(staking="to-goal", **GOAL)
    assert best.reached_exact == pytest.approx(0.1998311606, abs=1e-9)
    assert abs(best.reached - best.reached_exact) < Z_LIMIT * best.reached_se
    for stake in range(1, 31):
        assert ok.risk(staking=f"flat:{stake}", trials=1, **GOAL).reached_exact < best.reached_exact


def test_a_goal_without_a_staking_keeps_its_figures_and_adds_the_best():
    unsaid, flat = (
        ok.risk(trials=1e4, **GOAL | each).to_dict() for each in ({}, {"staking": "flat"})
    )
    added = {key for key in flat if unsaid[key] != flat[key]}
    assert added == {"best_reached", "best_reached_exact", "plan", "advice"}
    assert unsaid["best_reached"] == pytest.approx(0.1998311606, abs=1e-9)
    assert "stake 30" in unsaid["advice"]


@pytest.mark.parametrize(
    "table",
    [
        {
            "rules": "yakuza",
            "players": 1,
            "bet": "best",
            "set": ["table.min_stake=5", "table.max_stake=20"],
        },
        {"bet": "best-or-pass"},
        {"set": "player.pays=0.95"},
    ],
)
def test_a_plan_for_picked_bets_or_odd_payoffs_does_what_it_says(table):
    best, flat = (ok.risk(staking=each, **GOAL | table) for each in ("to-goal", "flat:20"))
    assert abs(best.reached - best.reached_exact) < Z_LIMIT * best.reached_se
    assert best.reached_exact > max(
        flat.reached_exact, best._outcomes[0].simple_reached.exact - 1e-12
    )


@st.composite
def goals(draw):
    """The bankroll, its distance from the goal, and the limit, are each from 1 to a million."""
    rules, bet = draw(
        st.sampled_from(
            [
                ("yakuza", "best"),
                ("yakuza", "column:1"),
                ("kabufuda", "best"),
                ("two-card-dealer", "column:1"),
            ]
        )
    )
    table = {
        "table.limit": draw(st.just(0) | AMOUNTS),
        "player.pays": draw(st.sampled_from([1, 1, 0.95])),
    }
    start = draw(AMOUNTS)
    sizes = {"bankroll": start, "goal": start + draw(AMOUNTS), "rounds": draw(st.integers(1, 60))}
    return {"rules": rules, "bet": bet, "set": table, "trials": TRIALS, "players": 1} | sizes


def apart(one, other):
    """In errors of the difference between two chances from `TRIALS` each."""
    mean = min(max((one + other) / 2, 2 / TRIALS), 1 - 2 / TRIALS)
    return (one - other) / math.sqrt(2 * mean * (1 - mean) / TRIALS)


def played_by_its_words(risk, table):
    """The simple plan, as a policy of a user's who has read nothing but `advice`."""
    number = lambda pattern, otherwise: (  # noqa: E731
        float(found[1].replace(",", ""))
        if (found := re.search(pattern, risk.advice))
        else otherwise
    )
    most, parts = number(r"(?:[Ss]take|at most) ([\d,]+)(?:, or|\.)", 1), number(r"1/(\d+) of", 1)
    win = min(table["set"]["player.pays"], 1)

    @ok.vectorized(memory=0)
    def bet(t):
        needed = np.ceil(np.round((risk.goal - t.score) / win, 6))
        stakes = np.clip(np.minimum(needed, np.round(t.score / parts, 6) // 1), 1, most)
        return np.outer(stakes, [1, 0, 0, 0])

    return ok.risk(seed=3, **table | {"bet": bet}).reached


@examples(25, goals())
def test_a_plan_gets_the_chance_that_is_printed_and_no_staking_gets_more(table):
    best = ok.risk(staking="to-goal", seed=1, **table)
    if not math.isnan(best.reached_exact):
        assert abs(apart(best.reached, best.reached_exact)) < Z_LIMIT
    if printed := re.search(
        r"reaches it (under )?([\d.]+)%.* whole plan (under )?([\d.]+)%", best.advice
    ):
        simple, whole = (0 if printed[at] else float(printed[at + 1]) / 100 for at in (1, 3))
        assert abs(apart(whole, best.reached)) < Z_LIMIT
        if table["bet"] == "column:1":
            assert abs(apart(simple, played_by_its_words(best, table))) < Z_LIMIT
    else:
        assert best.reached == 0
    for staking in ("double", "kelly", "fraction:1"):
        with suppress(*[ok.InputError] * (staking == "kelly")):  # where there is no edge
            assert apart(ok.risk(staking=staking, seed=2, **table).reached, best.reached) < Z_LIMIT
    longer = ok.risk(staking="to-goal", seed=2, **table | {"rounds": 2 * table["rounds"]})
    assert apart(best.reached, longer.reached) < Z_LIMIT
    assert not best.reached_exact > longer.reached_exact + 1e-12


@examples(30, AMOUNTS, AMOUNTS, AMOUNTS, st.sampled_from([0.4, 0.48, 0.55]))
def test_more_rounds_never_lower_the_chance_from_any_amount(start, lacking, most, wins):
    bets = Bets(
        np.array([-200, -100, 100, 300]), np.array([[0.02, 0.97 - wins, wins, 0.01]]), 1, most
    )
    grid = money_grid([bets], start, start + lacking, 2000)
    chances = [best_plan([bets], grid, rounds, int).chances for rounds in (1, 7, 8, 150, 151, 400)]
    assert all((more >= fewer - 1e-12).all() for fewer, more in pairwise(chances))


def test_the_table_that_is_printed_gets_the_exact_chance():
    table = GOAL | {"bankroll": 4, "goal": 12, "rounds": 3}
    best, now = ok.risk(staking="to-goal", trials=1, **table), {4: 1.0}
    stakes = best.plan.set_index(["rounds_left", "bankroll"])["stake"]
    for left in (3, 2, 1):
        now, before = Counter(), now
        for money, chance in before.items():
            for net, its_chance in ok.edge(**STAND_ON_6).payoffs.to_numpy():
                now[money + round(net) * stakes.get((left, money), 0)] += chance * its_chance
    assert sum(p for money, p in now.items() if money >= 12) == pytest.approx(best.reached_exact)


def test_a_goal_just_above_a_large_bankroll_is_all_but_certain():
    best = ok.risk(
        rules="yakuza", players=1, bankroll=10_000, goal=10_010, staking="to-goal", trials=1
    )
    assert best.reached_exact > 0.995
    first = best.plan.set_index(["rounds_left", "bankroll"])["stake"][1000, 10_000]
    assert first <= 10


@pytest.mark.slow
def test_a_goal_a_thousand_times_the_bankroll_has_one_chance():
    risk = ok.risk(
        rules="yakuza", players=1, bet="best", bankroll=100, goal=100_000, trials=20_000, seed=1
    )
    assert risk.best_reached_low > 0.12
    assert f"whole plan {risk.best_reached:.2%}" in risk.advice
