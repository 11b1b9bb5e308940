import math
import warnings

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import oichokabu as ok
from helpers import Z_LIMIT, seating
from oichokabu.commands.shuffles.answers import fewest_passes
from oichokabu.commands.shuffles.study import ShuffleStudy
from oichokabu.engine.runner import Runner
from oichokabu.execution.executor import ChunkExecutor
from oichokabu.stats.estimate import Estimate
from oichokabu.stats.groups import results_by
from oichokabu.stats.summary import Summary
from oichokabu.stats.verdicts import verdict

STAND_ON = {"player": "stand-on:6", "dealer": "stand-on:5", "bet": "all"}
UNIFORM_EV = 0.009939772


@pytest.mark.parametrize("draw_from", ["top", "fourth", "bottom"])
@pytest.mark.parametrize("shuffle", ["none", "hindu:1"])
def test_gathered_by_columns_the_weakest_routines_keep_the_uniform_edge(shuffle, draw_from):
    run = ok.simulate(
        rounds=3e6,
        shuffle=shuffle,
        draw_from=draw_from,
        set="deck.gather=columns",
        seed=1,
        **STAND_ON,
    )
    assert run.se < 0.001
    assert abs(run.ev - UNIFORM_EV) < Z_LIMIT * run.se


@pytest.mark.parametrize("shuffle", ["riffle:10", "hindu:20,cut"])
def test_long_routines_reach_the_uniform_edge(shuffle):
    run = ok.simulate(rounds=2e6, shuffle=shuffle, draw_from="なめ", seed=2, **STAND_ON)
    assert abs(run.ev - UNIFORM_EV) < Z_LIMIT * run.se


def test_gathered_by_result_and_not_shuffled_the_positions_differ():
    found = ok.compare(
        rounds=1e6, shuffle="none", draw_from=["top", "なめ"], seed=3, **STAND_ON
    ).differences.iloc[0]
    assert abs(found["ev"]) > 10 * found["se"]
    assert math.isnan(found["exact"])


def test_too_few_tables_give_no_interval():
    options = {"rounds": 1000, "shuffle": "none", "seed": 1, **STAND_ON}
    assert ok.compare(draw_from=["top", "なめ"], **options).differences["ev_low"].isna().all()
    assert ok.simulate(**options).by("column")["ev_low"].isna().all()


@pytest.mark.slow
def test_intervals_from_tables_cover_95_times_in_100():
    """Unshuffled, a table's rounds are so alike that taking them as independent fails this."""
    table = seating(
        "plain", {"deck.shuffle": "none", "deck.gather": "columns"}, dealer="goke", bet="column:1,2"
    )
    exact, runs, covered = 0.0096157696, 250, []
    for seed in range(runs):
        tally = ChunkExecutor(1).tally(Runner(table, seed), 20_000, lambda _: None)
        figures, row = Summary(tally), results_by(tally, table.names, ["column"]).iloc[0]
        miss, naive_se = abs(figures.ev.value - exact), 1 / math.sqrt(tally.rounds)
        covered.append(
            (
                miss < figures.ev.estimate().half_width,
                row["ev_low"] < exact < row["ev_high"],
                miss < 1.96 * naive_se,
            )
        )
    whole, by_column, naive = (
        stats.binomtest(int(n), runs, 0.95).pvalue for n in np.sum(covered, axis=0)
    )
    assert min(whole, by_column) > 0.001 > naive


def test_threads_change_nothing():
    first, other = (
        ok.simulate(rounds=2e6, shuffle="hindu:1", seed=4, threads=threads, bet="all")
        for threads in (1, 3)
    )
    assert (first.ev, first.se) == (other.ev, other.se)
    pd.testing.assert_frame_equal(
        first.by("previous_total"), other.by("previous_total"), check_exact=True
    )


@pytest.fixture(scope="module")
def run_and_log(tmp_path_factory):
    folder = tmp_path_factory.mktemp("carried")
    seats = [{"bet": "best-or-pass", "stake": 25}, {"bet": "column:2,4", "stake": 4}]
    run = ok.simulate(
        rounds=30_077, reshuffle_below=20, seats=seats, seed=5, log=folder / "log.csv", out=folder
    )
    assert (folder / "by_previous_round.csv").exists()
    return run, pd.read_csv(folder / "log.csv")


def test_the_errors_take_tables_as_the_unit(run_and_log):
    run, log = run_and_log
    assert log["round"].is_monotonic_increasing
    tables = log.groupby("table").agg({"net": "sum", "stake": "sum", "round": "nunique"})
    assert tables["round"].tolist() == [200] * 150 + [77]
    for weight, ratio, se in (
        ("stake", run.ev, run.se),
        ("round", run.ev_per_round, run.ev_per_round_se),
    ):
        assert ratio == pytest.approx(tables["net"].sum() / tables[weight].sum())
        assert se == pytest.approx(
            stats.sem(tables["net"] - ratio * tables[weight]) / tables[weight].mean()
        )


def test_the_round_before_matches_pandas_on_the_log(run_and_log):
    run, log = run_and_log
    rounds = log.groupby("round").first()
    before = pd.DataFrame(
        {
            "previous_result": np.sign(rounds["dealer_net"].round(2)).map(
                {1: "won", 0: "even", -1: "lost"}
            ),
            "previous_special": rounds["dealer_special"],
            "previous_total": rounds["dealer_final_total"],
        }
    )
    keys = [*before, "seat"]
    sums = (
        log.join(before.groupby(rounds["table"]).shift(), "round")
        .groupby(keys)[["net", "stake"]]
        .sum()
    )
    table = run.by(*keys)
    assert table["bets"].sum() == run.bets
    table = table.dropna(subset="previous_result").set_index(keys)
    assert len(table) == len(sums)
    assert np.allclose(table["ev"], (sums["net"] / sums["stake"]).loc[table.index.tolist()])


def test_the_round_before_is_refused_where_it_is_not_kept(run_and_log):
    with pytest.raises(ok.InputError, match="seat, column and net only"):
        run_and_log[0].by("previous_result", "total")
    with pytest.raises(ok.InputError, match="uniform shuffle"):
        ok.simulate(rounds=10, **STAND_ON).by("previous_result")


@pytest.mark.slow
def test_a_glimpse_is_worth_what_choosing_between_dealt_rounds_gives(tmp_path):
    options = {"set": "table.columns=1", "player": "goke", "dealer": "goke"}
    edge = ok.edge(glimpse=True, **options)
    assert edge.glimpse.query("takes")["card"].tolist() == [1, 9]
    assert edge.ev == pytest.approx(edge.glimpse[["ev_taken", "ev_left"]].min(axis=1).mean())
    assert (edge.ev_blind, edge.ev_without_glimpse) == pytest.approx(
        (edge.ev, 0.0014166393), abs=1e-9
    )
    # The same decks, once from the bottom and once from the top.
    logs = []
    for position in ("bottom", "top"):
        ok.simulate(rounds=150_000, seed=6, draw_from=position, log=tmp_path / "log.csv", **options)
        logs.append(pd.read_csv(tmp_path / "log.csv"))
    nets = logs[0]["net"].where(logs[0]["dealer_first"].isin([1, 9]), logs[1]["net"])
    assert abs(nets.mean() - edge.ev) < Z_LIMIT * nets.sem() < edge.ev_without_glimpse - edge.ev


@pytest.mark.parametrize(
    ("value", "half_width", "said"),
    [
        (0.02, 0.001, "effect"),
        (0.002, 0.001, "small"),
        (0.001, 0.002, "no-effect"),
        (0.001, 0.01, "inconclusive"),
        (0, math.nan, "inconclusive"),
    ],
)
def test_verdicts(value, half_width, said):
    assert verdict(Estimate(value, half_width / 2, half_width), 0.005) == said


@pytest.mark.parametrize(
    ("links", "se", "found"),
    [
        ([0.03, 0.001, 0.001], 0.001, (1, True)),
        ([0.001, 0.03, 0.001], 0.001, (2, True)),
        ([0.004, 0.001, 0.001], 0.001, (1, False)),
        ([0.03, 0.03, 0.03], 0.001, (None, True)),
        ([0.0, 0.0, 0.0], 0.01, (None, False)),
    ],
)
def test_enough_needs_every_larger_count_to_pass_too(links, se, found):
    rows = pd.DataFrame(
        {"passes": [0, 1, 2], "gather": "columns", "cut": True, "link": links, "shift": 0.0}
    )
    for name in ("link", "shift"):
        rows[f"{name}_se"], rows[f"{name}_low"], rows[f"{name}_high"] = (
            se,
            rows[name] - 2 * se,
            rows[name] + 2 * se,
        )
    assert fewest_passes(rows, "columns", True, 0.005) == found
    # With gaps between the counts, one fewer was never tried.
    if found[0]:
        gaps = rows.assign(passes=2 * rows["passes"])
        assert fewest_passes(gaps, "columns", True, 0.005) == (2 * found[0], False)


@pytest.mark.parametrize("lang", ["en", "ja"])
@pytest.mark.slow
def test_the_study_finds_the_unshuffled_decks_effect(tmp_path, lang):
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        study = ok.shuffles(
            rounds=2e5,
            passes="0,2",
            margin="2%",
            shuffle="none",
            seed=7,
            out=tmp_path,
            lang=lang,
            **STAND_ON,
        )
    assert len(study.rows) == 2 * 2 * 2 * 3
    assert abs(study.uniform_ev - UNIFORM_EV) < Z_LIMIT * study.uniform_se
    assert (study.enough, study.enough_with_cut) == (2, 0)
    assert study.positions["verdict"].tolist()[1] == "effect"
    assert {"en": "It can", "ja": "影響することがあります"}[lang] in study.position_answer
    assert sorted(path.name for path in tmp_path.iterdir()) == sorted(ShuffleStudy._files())


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"rounds": 100}, "too few"),
        ({"margin": 5}, "margin"),
        ({"step": "cut"}, "step"),
        ({"passes": "1,x"}, "passes"),
        ({"shuffle": "hindu:4,cat"}, "step 'cat'"),
    ],
)
def test_a_study_that_makes_no_sense_is_refused(options, message):
    with pytest.raises(ok.InputError, match=message):
        ok.shuffles(**options)
