import warnings

import pandas as pd
import pytest

import oichokabu as ok
from helpers import STAND_ON_6, Z_LIMIT, invoke
from oichokabu.commands.compare.study import Comparison


def test_paired_differences_meet_the_exact_ones_and_beat_separate_runs(tmp_path):
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        found = ok.compare(
            player=["goke", "stand-on:6"], dealer="goke", seed=1, out=tmp_path, lang="ja"
        )
    difference = found.differences.iloc[0]
    assert difference["exact"] == pytest.approx(0.009939772 - 0.0014166393, abs=1e-9)
    assert abs(difference["ev"] - difference["exact"]) < Z_LIMIT * difference["se"]
    assert difference["se"] < found.variants["se"].min() / 2
    assert sorted(path.name for path in tmp_path.iterdir()) == sorted(Comparison._files())


def test_the_paired_error_is_that_of_the_rounds_differences(tmp_path):
    options = {"rounds": 32_768, "seed": 2, "player": "goke", "bet": "all"}
    found = ok.compare(dealer=["goke", "stand-on:7"], **options).differences.iloc[0]
    nets = []
    for dealer in ("goke", "stand-on:7"):
        ok.simulate(dealer=dealer, log=tmp_path / "log.csv", **options)
        nets.append(pd.read_csv(tmp_path / "log.csv").groupby("round")["net"].mean())
    assert found["ev"] == pytest.approx((nets[1] - nets[0]).mean())
    # An error from 32 batches is itself uncertain by 1 / sqrt(62).
    assert found["se"] == pytest.approx((nets[1] - nets[0]).sem(), rel=3 / 62**0.5)
    assert pd.isna(found["exact"])


def test_a_best_response_is_worked_out_again_for_each():
    found = ok.compare(player=["goke", "equilibrium"], dealer="best-response", rounds=100)
    assert found.variants["exact"].tolist() == pytest.approx(
        [-0.0264801875, -0.0201508137], abs=1e-9
    )


def test_draw_positions_differ_by_exactly_nothing():
    found = ok.compare(draw_from=["top", "三丁ぎらい", "なめ"], rounds=1e6, seed=3).differences
    assert found["variant"].tolist() == ["draw-from fourth", "draw-from bottom"]
    assert found["exact"].tolist() == [0, 0]
    assert (found["ev"].abs() < Z_LIMIT * found["se"]).all()


def test_lists_are_taken_side_by_side():
    found = ok.compare(
        bet=["column:1", "best"], player=["goke", "stand-on:6"], dealer="goke", rounds=100
    )
    assert found.variants["edge_kind"].tolist() == ["blind", "picked"]
    assert found.variants["exact"].tolist() == pytest.approx([0.0014166393, 0.0701562198], abs=1e-9)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "give 2 to"),
        ({"player": ["goke"] * 2, "dealer": ["goke"] * 3}, "different numbers"),
        ({"player": ["goke", "stand-on:6"], "seats": [{"player": "goke"}]}, "nothing to compare"),
    ],
)
def test_a_comparison_that_makes_no_sense_is_refused(options, message):
    with pytest.raises(ok.InputError, match=message):
        ok.compare(**options)


def test_six_large_bets_give_no_interval():
    def rarely(view):
        return 1 if view.field[:3] == (1, 2, 3) else None

    found = ok.compare(
        seats=[{"stake": 30}], bet=["column:1", rarely], rounds=5000, seed=1, **STAND_ON_6
    )
    assert 1 < found.variants["bets"][1] < 30
    assert found.differences[["ev_low", "ev_per_round_low"]].isna().all(axis=None)


@pytest.mark.parametrize(
    ("key", "values"),
    [
        ("ties", ["push", "dealer"]),
        ("rules", ["plain", "hanafuda"]),
        ("player", ["goke", "stand-on:7"]),
        ("dealer", ["goke", ok.vectorized(lambda t: t.total + t.seen[:, 8] < 7)]),
        ("bet", ["column:1", "prefer:1"]),
        ("staking", ["flat", "spread:1-9"]),
        ("players", [1, 2]),
    ],
)
def test_compare_and_sweep_vary_the_same_things(key, values):
    options = {"vary": {key: values}, "rounds": 50_000, "seed": 1, "player": "goke"}
    variants, rows = ok.compare(**options).variants, ok.sweep(**options).rows
    assert variants["variant"].tolist() == [f"{key} {each}" for each in rows[key]]
    assert (rows["se"] == 0).tolist() == variants["exact"].notna().tolist()
    assert rows["ev"].to_numpy() == pytest.approx(variants["exact"].fillna(variants["ev"]))
    assert rows["ev"].nunique() == 2


def test_a_change_of_rule_is_measured_on_the_same_decks():
    found = ok.compare(vary="special.kuppin.pays=[1, 2]", rounds=100_000, seed=1, **STAND_ON_6)
    (difference,) = found.differences.to_dict("records")
    assert abs(difference["ev"] - difference["exact"]) < Z_LIMIT * difference["se"]
    assert difference["se"] < found.variants["se"].min() / 5
    told = invoke("compare", "--rules", "plain", "--rules", "hanafuda", "--rounds", "1000")
    assert "rules hanafuda" in told.stdout
