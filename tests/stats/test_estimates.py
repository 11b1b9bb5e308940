"""Tables and errors, against pandas on the log of the same rounds and against repeated runs."""

import math

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import oichokabu as ok
from helpers import Z_LIMIT, seating
from oichokabu.engine.runner import Runner
from oichokabu.execution.executor import ChunkExecutor
from oichokabu.game.hands import HandValue, payoff
from oichokabu.stats.groups import KEYS, results_by
from oichokabu.stats.summary import Summary

SEATS = [
    {
        "name": "picky",
        "bet": lambda view: view.field.index(1) + 1 if 1 in view.field else None,
        "stake": 20,
    },
    {"name": "wide", "bet": "column:1,3", "stake": 7, "player": lambda view: 0.5},
]
RULES = {"dealer.showdown": "per-hand", "special.shippin.holder": "both", "player.pays": 0.95}


@pytest.fixture(scope="module")
def run_and_log(tmp_path_factory):
    path = tmp_path_factory.mktemp("log") / "log.csv"
    policies = {
        "player": "stand-on:6",
        "dealer": lambda view: view.total < 5 + (view.player_third is None),
    }
    run = ok.simulate(
        rounds=40_000, rules="hanafuda", set=RULES, seats=SEATS, seed=1, log=path, **policies
    )
    return run, pd.read_csv(path)


def test_the_log_holds_every_round_and_the_nets_that_its_hands_earn(run_and_log):
    run, log = run_and_log

    def value(total, special):
        return HandValue(total, None if special == "plain" else special)

    hands = log[["final_total", "special", "dealer_final_total", "dealer_special"]].to_numpy()
    earned = log["stake"] * [
        payoff(run.rules, value(*each[:2]), value(*each[2:])) / 100 for each in hands
    ]
    assert np.allclose(log["net"], earned)
    assert np.allclose(log["dealer_net"], -earned.groupby(log["round"]).transform("sum"))
    stakes = log.groupby("round")["stake"].sum()
    assert stakes.index.tolist() == list(range(1, run.rounds + 1))
    assert set(stakes) == {14, 30}


def test_the_logs_cards_make_its_totals(run_and_log):
    _, log = run_and_log
    dealer = log[["dealer_first", "dealer_second", "dealer_third"]].sum(axis=1) % 10
    player = log[["field_card", "player_second", "player_third"]].sum(axis=1) % 10
    assert (dealer == log["dealer_final_total"]).all()
    assert (player == log["final_total"]).all()
    field = log.filter(regex=r"field_\d").to_numpy()
    assert (field[log.index, log["column"] - 1] == log["field_card"]).all()


def test_the_headline_error_takes_rounds_as_the_unit(run_and_log):
    run, log = run_and_log
    rounds = log.groupby("round")[["net", "stake"]].sum()
    ev = rounds["net"].sum() / rounds["stake"].sum()
    se = stats.sem(rounds["net"] - ev * rounds["stake"]) / rounds["stake"].mean()
    assert (run.ev, run.se) == pytest.approx((ev, se))
    assert (run.ev_per_round, run.ev_per_round_se) == pytest.approx(
        (rounds["net"].mean(), stats.sem(rounds["net"]))
    )
    assert run.interval(0.99) == pytest.approx(stats.norm.interval(0.99, ev, se))


@pytest.mark.parametrize("keys", [*([key] for key in KEYS), list(KEYS)], ids=[*KEYS, "all"])
def test_by_matches_pandas_on_the_log(run_and_log, keys):
    run, log = run_and_log
    log = log.assign(win=log["net"] > 0, push=log["net"] == 0, loss=log["net"] < 0)
    by = log.fillna({"player_third": 0}).assign(net=(log["net"] / log["stake"]).round(2))
    sums = log.groupby([by[key] for key in keys])[["net", "stake", "win", "push", "loss"]].sum()
    table = run.by(*keys).fillna({"player_third": 0}).set_index(keys)
    assert len(table) == len(sums)
    sums = sums.loc[table.index.tolist()]
    assert np.allclose(table["ev"], sums["net"] / sums["stake"])
    assert np.allclose(table["staked"], sums["stake"])
    for share in ("win", "push", "loss"):
        assert np.allclose(table[share] * table["bets"], sums[share])


def test_a_lone_bets_errors_are_those_of_a_mean(tmp_path):
    run = ok.simulate(rounds=5000, seed=2, player="goke", dealer="goke", log=tmp_path / "log.csv")
    log = pd.read_csv(tmp_path / "log.csv")
    assert run.se == pytest.approx(log["net"].sem())
    assert np.allclose(run.by("total")["se"], log.groupby("total")["net"].sem())


@pytest.mark.slow
def test_errors_of_correlated_bets_match_the_scatter_of_repeated_runs():
    """Two seats share two columns, so errors from counts alone would be far too small."""
    table, exact, runs = (
        seating("plain", seats=[{"bet": "column:1,2"}] * 2, dealer="goke"),
        0.0096157696,
        200,
    )
    headline, covered = [], []
    for seed in range(runs):
        runner = Runner(table, seed)
        tally = ChunkExecutor(1).tally(runner, 3000, lambda _: None)
        figures, row = Summary(tally), results_by(tally, table.names, []).iloc[0]
        headline.append((figures.ev.value - exact) / figures.ev.se)
        covered.append(row["ev_low"] < exact < row["ev_high"])
    assert abs(np.std(headline) - 1) < Z_LIMIT / math.sqrt(2 * runs)
    assert stats.binomtest(sum(covered), runs, 0.95).pvalue > 0.001


def test_too_few_bets_give_no_interval():
    run = ok.simulate(rounds=29, seed=1, player="goke", dealer="goke")
    assert np.isnan(run.interval()).all()
    assert run.by("field_card")["ev_low"].isna().all()


def test_bets_that_all_ended_alike_give_no_interval():
    table = ok.simulate(rounds=1e4, seed=1, player="goke", dealer="goke").by(
        "final_total", "dealer_special"
    )
    sure = table[(table["dealer_special"] == "kuppin") & (table["loss"] == 1)]
    assert sure["bets"].max() >= 30
    assert sure["ev_low"].isna().all()


def test_an_unknown_key_is_refused(run_and_log):
    with pytest.raises(ok.InputError, match="Did you mean field_card"):
        run_and_log[0].by("fieldcard")
