"""A best response to a live policy, against those whose exact reply is known."""

import numpy as np
import pytest

import oichokabu as ok
from helpers import SILENT, Z_LIMIT
from oichokabu.solvers.solver import Solver
from oichokabu.table.options import Options
from oichokabu.table.resolving import resolve_table


def live(function):
    """It reads `seen`, to no purpose but that no table can hold it."""
    return ok.vectorized(lambda t: function(t) * (t.seen[:, 0] >= 0))


def seated(**table):
    request = resolve_table(Options(**table))
    return (solver := Solver(request.rules, SILENT)), solver.seat(request)


OPPONENTS = {
    "a timid player": ("player", "kabufuda", lambda t: t.total < 4),
    "a mixing player": ("player", "yakuza", lambda t: np.clip((7.5 - t.total) / 5, 0, 1)),
    "a player who heeds the field": (
        "player",
        "plain",
        lambda t: t.total < 4 + t.field.max(axis=1) // 10 * 3,
    ),
    "a dealer who stands on 8": ("dealer", "kabufuda", lambda t: t.total < 8),
    "a dealer who reads the draw": (
        "dealer",
        "hanafuda",
        lambda t: t.total < 8 - 4 * t.thirds.any(axis=(1, 2)),
    ),
}


@pytest.mark.parametrize(
    "name",
    [pytest.param(each, marks=[pytest.mark.slow] * (at > 0)) for at, each in enumerate(OPPONENTS)],
)
def test_the_learnt_reply_gets_nine_tenths_of_the_exact_replys_gain(name):
    side, rules, function = OPPONENTS[name]
    other = "dealer" if side == "player" else "player"
    known = {"rules": rules, side: ok.vectorized(function)}
    best, usual = (
        ok.edge(**known, **{other: each}).ev for each in ("best-response", "equilibrium")
    )
    solver, table = seated(rules=rules, **{side: live(function), other: "best-response"})
    exact = seated(**known)[1]
    player, dealer = (
        (exact.players[0].draw, table.dealer)
        if side == "player"
        else (table.players[0].draw, exact.dealer)
    )
    learnt = solver.game.bet_values(player.chances, dealer.chances).ev
    print(f"{name}: {(learnt - usual) / (best - usual):.2%} of {abs(best - usual):.3%}")
    assert (learnt - usual) / (best - usual) >= 0.9
    (measured,) = table.learnt.values()
    assert abs(measured.gain - abs(learnt - usual)) < Z_LIMIT * measured.se


@pytest.mark.slow
@pytest.mark.parametrize("side", ["player", "dealer"])
def test_the_reply_goes_by_the_stake_where_the_opponent_does(side):
    """The stake is set by a card that the exact engine can be told of, and no table can see."""
    other, limits = "dealer" if side == "player" else "player", {1: 4, 3: 8}
    bet = ok.vectorized(lambda t: np.outer(1 + 2 * (t.round % 2), [1, 0, 0, 0]), memory=0)
    by_stake = ok.vectorized(lambda t: t.total < np.where(t.stakes.sum(axis=(1, 2)) > 1, 8, 4))
    gains = [
        abs(
            np.diff(
                [
                    ok.edge(**{side: ok.vectorized(lambda t, n=n: t.total < n), other: e}).ev
                    for e in ("equilibrium", "best-response")
                ]
            )
        )
        for n in limits.values()
    ]
    best = np.average(np.ravel(gains), weights=list(limits))
    run = ok.simulate(rounds=1000, seed=1, bet=bet, **{side: by_stake, other: "best-response"})
    (found,) = run.to_dict()["learnt_replies"]
    print(f"{side}: {found['gain']:.3%} ± {found['se']:.3%} of {best:.3%}")
    assert found["side"] == other
    assert abs(found["gain"] - best) < Z_LIMIT * found["se"]
    assert "lower bound" in str(run)


@pytest.mark.slow
def test_it_answers_a_counter_and_a_score_watcher_and_resumes(write):
    table = {
        "player": "counting",
        "bet": "counting",
        "staking": "spread:1-9",
        "reshuffle_below": 12,
    }
    table |= {"dealer": "best-response", "seed": 1}
    whole = ok.simulate(rounds=900_000, **table)
    ok.simulate(rounds=850_000, checkpoint="run.npz", **table)
    assert ok.simulate(rounds=900_000, checkpoint="run.npz", **table).ev == whole.ev
    assert "lower bound" in str(whole)
    watcher = {"player": ok.vectorized(lambda t: t.total < 4 + (t.score < 0))}
    matches = ok.match(matches=100, seats=[watcher, {"dealer": "best-response"}], seed=1)
    assert "lower bound" in str(matches)
