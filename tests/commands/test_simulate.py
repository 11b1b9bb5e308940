import math

import pandas as pd
import pytest

import oichokabu as ok
from helpers import Z_LIMIT

# Exact values, enumerated elsewhere, against a dealer who stands on 5.
EXACT = [
    ("plain", "stand-on:5", "column:1", 0.0),
    ("plain", "stand-on:6", "column:1", 0.0096157696),
    ("kabufuda", "stand-on:5", "column:1", 0.0014166393),
    ("kabufuda", "stand-on:6", "column:1", 0.009939772),
    ("hanafuda", "stand-on:5", "column:1", -0.0268252868),
    ("hanafuda", "stand-on:6", "column:1", -0.016921919),
    ("two-card-dealer", "stand-on:5", "column:1", 0.2221979064),
    ("two-card-dealer", "stand-on:6", "column:1", 0.2122170754),
    ("yakuza", "stand-on:5", "column:1", -0.1186238639),
    ("yakuza", "stand-on:6", "column:1", -0.1058126721),
    ("kabufuda", "stand-on:6", "prefer:1,4,10", 0.0643681607),
    # Cards that no policy looks at change no value.
    ("kabufuda", "stand-on:6", "column:4", 0.009939772),
    ("yakuza", "stand-on:6", "all", -0.1058126721),
]
STAND_ON = {"player": "stand-on:6", "dealer": "stand-on:5"}


@pytest.mark.parametrize(("rules", "player", "bet", "exact"), EXACT)
def test_simulation_meets_the_exact_value(rules, player, bet, exact):
    run = ok.simulate(rounds="50M", rules=rules, player=player, dealer="goke", bet=bet, seed=1)
    assert run.se < 0.0002
    assert abs(run.ev - exact) < Z_LIMIT * run.se
    assert run.house_edge == -run.ev
    assert math.isnan(run.exact) if bet == "all" else run.exact == pytest.approx(exact, abs=1e-9)


@pytest.mark.parametrize("draw_from", ["top", "三丁ぎらい", "なめ"])
def test_shares_meet_the_exact_ones_from_any_draw_position(draw_from):
    run = ok.simulate(rounds=5e7, player="goke", dealer="goke", draw_from=draw_from, seed=2)
    for share, exact in (
        (run.win, 0.4408631419),
        (run.push, 0.1196903555),
        (run.loss, 0.4394465026),
    ):
        assert abs(share - exact) < Z_LIMIT * math.sqrt(exact * (1 - exact) / run.rounds)


@pytest.mark.parametrize("rounds", [1, 2, 1023, 1025, 70_001, 3_000_003])
def test_rounds_are_dealt_exactly(rounds):
    run = ok.simulate(rounds=rounds, bet="all", seed=1, **STAND_ON)
    assert (run.rounds, run.bets, run.by("column")["bets"].tolist()) == (
        rounds,
        4 * rounds,
        [rounds] * 4,
    )


def test_threads_change_nothing():
    options = {"rounds": 3e6, "seed": 3, "bet": "all", "player": lambda view: 0.4, "dealer": "goke"}
    first, *others = (ok.simulate(threads=threads, **options) for threads in (1, 2, 5))
    for other in others:
        assert (other.ev, other.se) == (first.ev, first.se)
        pd.testing.assert_frame_equal(other.by("total"), first.by("total"), check_exact=True)


def test_a_seed_gives_the_same_decks_whatever_is_played(tmp_path):
    def log(**options):
        ok.simulate(rounds=5000, seed=4, log=tmp_path / "log.csv", **STAND_ON | options)
        return pd.read_csv(tmp_path / "log.csv")

    usual, fields = log(), ["field_1", "field_2", "field_3", "field_4"]
    other = log(rules="yakuza", player=lambda view: 0.5, dealer="stand-on:9", draw_from="なめ")
    assert other[fields].equals(usual[fields])
    assert other["player_second"].equals(usual["dealer_first"])
    assert log(rules="hanafuda")["field_1"].equals(usual["field_2"])


def test_without_a_seed_one_is_chosen_and_repeats_the_run():
    run, other = (ok.simulate(rounds=10_000, **STAND_ON) for _ in range(2))
    assert run.seed != other.seed
    assert ok.simulate(rounds=10_000, seed=run.seed, **STAND_ON).by("total").equals(run.by("total"))


def test_rounds_without_a_bet_count_per_round_only():
    run = ok.simulate(
        rounds=1e5, seed=5, bet=lambda view: 1 if view.field[0] == 1 else None, **STAND_ON
    )
    assert run.by("field_card")["bets"].tolist() == [run.bets]
    assert run.ev_per_round == pytest.approx(run.ev * run.bets / run.rounds)


def test_with_nothing_staked_there_is_no_ev(tmp_path):
    run = ok.simulate(
        rounds=100, bet=lambda view: None, out=tmp_path, log=tmp_path / "log.csv", **STAND_ON
    )
    told = run.to_dict()
    assert [told[key] for key in ("ev", "se", "house_edge", "win", "ev_per_round")] == [
        None
    ] * 4 + [0]
    assert run.by("seat").empty
    assert pd.read_csv(tmp_path / "log.csv")["stake"].tolist() == [0] * 100


@pytest.mark.slow
def test_the_largest_stakes_and_payouts_do_not_overflow():
    def run(stake):
        changes = {"table.limit": 0, "special.arashi.pays": 1000}
        return ok.simulate(
            rounds=3e6, seed=6, set=changes, seats=[{"bet": "all", "stake": stake}] * 8, **STAND_ON
        )

    small, large = run(1), run(10**6)
    assert (large.ev, large.se) == pytest.approx((small.ev, small.se), rel=1e-9)


@pytest.mark.parametrize(
    ("bets", "kind"),
    [(["all"], "blind"), (["prefer:1"], "picked"), (["column:2", "prefer:1"], "mixed")],
)
def test_the_edge_says_which_it_is(bets, kind):
    assert (
        ok.simulate(rounds=10, seats=[{"bet": bet} for bet in bets], **STAND_ON).edge_kind == kind
    )


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"rounds": 10**13 + 1}, "rounds: .* limit"),
        ({"rounds": 10**9, "log": "log.csv"}, "with a log: .* limit"),
        ({"threads": 0}, "threads"),
        ({"seed": -1}, "seed"),
        ({"lang": "fr"}, "lang"),
        ({"shuffle": "hindu:600,riffle:600"}, "deck.shuffle: .* 1,000 passes"),
        ({"reshuffle_below": 41}, "deck.reshuffle_below"),
        ({"player": "chart.csv", "log": "./chart.csv"}, "this run reads that file"),
        ({"out": "chart.csv"}, "is a file, not a folder"),
        ({"log": "."}, "folder"),
        ({"out": "out", "log": "out/summary.csv"}, "another use"),
        ({"out": "out", "log": "chart.csv", "player": "nope"}, "unknown policy"),
    ],
)
def test_bad_input_is_refused_before_anything_is_written(write, tmp_path, options, message):
    write("chart.csv", "draw\n1\n")
    with pytest.raises(ok.InputError, match=message):
        ok.simulate(**STAND_ON | options)
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [
        ("chart.csv", "draw\n1\n")
    ]


@pytest.mark.parametrize("chance", [0.003, 0.997])
def test_a_chance_finer_than_the_coarse_coins_is_kept(chance):
    run = ok.simulate(rounds=5e6, player=lambda view: chance, dealer="goke", rules="plain", seed=1)
    free = run.by("total", "player_third").query("4 <= total <= 6")
    hands, drew = free["bets"].sum(), free.dropna(subset="player_third")["bets"].sum()
    assert abs(drew / hands - chance) < Z_LIMIT * (chance * (1 - chance) / hands) ** 0.5


@pytest.mark.parametrize(
    ("deck", "counts", "models"),
    [({}, False, False), ({"reshuffle_below": 15}, True, False), ({"shuffle": "cut"}, False, True)],
)
def test_each_kind_of_deck_gets_its_own_caveat(deck, counts, models):
    for told in (ok.simulate(rounds=500, **deck), ok.sweep(vary="ties=[push]", rounds=1e4, **deck)):
        assert ("nobody here counts cards" in str(told)) == counts
        assert ("hand shuffles" in str(told)) == models
