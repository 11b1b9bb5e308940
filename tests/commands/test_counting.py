"""Counting cards: the policies, `edge --seen` and `count`."""

import json
import re

import numpy as np
import pandas as pd
import pytest

import oichokabu as ok
from helpers import CASINO, STAND_ON_6, Z_LIMIT, invoke, seating
from oichokabu.game.rulebook import PRESETS

COUNTER = {"player": "counting", "bet": "counting"}
PLAYED_ON = {"reshuffle_below": 0, "seed": 1}
# A vectorized bet may back every column, so it needs 16 cards to start a round.
STUDIED = {"rules": "hanafuda", **STAND_ON_6, "reshuffle_below": 16, "seed": 1}


def overall(study):
    return study.rows[study.rows["round_of_deck"].isna()].set_index("skill")


def test_edge_with_cards_out_has_the_value_enumerated_elsewhere():
    edge = ok.edge(seen="9,9,1,5,5,5,10", **STAND_ON_6)
    assert edge.ev == pytest.approx(0.0126028078, abs=1e-9)


def test_solved_policies_are_worked_out_for_the_cards_that_are_out():
    out = [4, 4, 4, 4, 3, 3, 3, 3, 2, 2, 2]
    edge = ok.edge(seen=out)
    assert edge.exploitability == 0
    assert ok.edge(seen=out, player="stand-on:6").player_exploitability > 0.001


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"seen": "5,5,5,5,5"}, "seen: .*5"),
        ({"seen": "11"}, "seen: .*1 to 10"),
        ({"seen": [*range(1, 9)] * 4}, "too few cards"),
        ({"seen": "5,5,5,5", "rules": "kyo-kabu"}, "with the fixed field"),
        ({"player": "counting"}, "It works in simulate"),
    ],
)
def test_edge_refuses_what_cannot_be(options, message):
    with pytest.raises(ok.InputError, match=message):
        ok.edge(**options)


def as_functions(table):
    """The counters of a seating, from nothing but their weights and a `TableView`."""
    player, dealer = table.players[0], table.dealer

    def worth(weights, t):
        return np.einsum("n...r,nr->n...", weights, np.c_[4 - t.seen, np.ones(len(t), int)])

    @ok.vectorized
    def bet(t):
        weights = player.bet.count.weights[np.maximum(t.dealer_first - 1, 0)[:, None], t.field - 1]
        return np.arange(t.field.shape[1]) == worth(weights, t).argmax(axis=1)[:, None]

    @ok.vectorized
    def draw(t):
        view = np.maximum(t.dealer_first - 1, 0), t.field_card - 1, t.player_second - 1
        return worth(player.draw.weights[(0, *view)], t) > 0

    @ok.vectorized
    def deal(t):
        rows, column = np.arange(len(t)), t.stakes[:, 0].argmax(axis=1)
        hand = t.field[rows, column] - 1, t.thirds[rows, 0, column]
        return worth(dealer.weights[(0, 0, *hand, t.dealer_first - 1, t.dealer_second - 1)], t) > 0

    return {"bet": bet, "player": draw, "dealer": deal}


@pytest.mark.parametrize(
    "table",
    [
        {"rules": "hanafuda", "reshuffle_below": 16},
        {"rules": "yakuza", "reshuffle_below": 16, "shuffle": "hindu:1"},
        {"set": {"table.burn": "open", "table.vacant": "played"}},
    ],
)
def test_counting_decides_from_a_table_view_alone(table):
    everyone = COUNTER | {"dealer": "counting"}
    functions = as_functions(seating(**table | everyone))
    compiled, asked = (
        ok.simulate(rounds=60_000, seed=1, **table | each) for each in (everyone, functions)
    )
    keys = "column", "field_card", "player_second", "player_third", "dealer_final_total"
    pd.testing.assert_series_equal(compiled.by(*keys)["bets"], asked.by(*keys)["bets"])
    assert compiled.ev == asked.ev


@pytest.mark.slow
def test_a_counter_turns_hanafuda_and_a_counting_dealer_takes_it_back():
    table = {"rules": "hanafuda", "dealer": "stand-on:6", "rounds": 2e6, **PLAYED_ON}
    plain, counter = ok.simulate(bet="best", **table), ok.simulate(**COUNTER, **table)
    assert plain.ev_high < 0
    assert abs(counter.ev - 0.021) < Z_LIMIT * counter.se
    assert ok.simulate(**COUNTER, **table | {"dealer": "counting"}).ev_high < counter.ev_low - 0.01
    assert counter.by("round_of_deck")["ev"].is_monotonic_increasing
    assert ok.simulate(**COUNTER, **table, staking="spread:1-30").ev_low > counter.ev_high
    assert "nobody here counts" in str(plain)
    assert "cards are counted by player A" in str(counter)
    assert [each.to_dict()["anyone_counts"] for each in (plain, counter)] == [False, True]


@pytest.mark.slow
def test_a_counter_gains_in_every_command_that_deals():
    table = {"rules": "plain", "dealer": "stand-on:6", **PLAYED_ON}
    seats = [{"name": "Ken", **COUNTER}, {"bet": "best"}, {"bet": "best"}]
    match = ok.match(seats=seats, matches=20_000, **table)
    assert match.seats["win_share"].idxmax() == 0
    assert "counted by player Ken." in str(match)
    comparison = ok.compare(bet=["best", "counting"], player="goke", rounds=1e6, **table)
    assert comparison.variants["ev_low"][1] > comparison.variants["ev_high"][0]
    assert "nobody" not in str(comparison)
    sweep = ok.sweep(vary={"bet": ["best", "counting"]}, rounds=1e6, **table)
    assert sweep.rows["ev"].diff()[1] > 0.01
    risks = [
        ok.risk(bankroll=20, trials=4000, rounds=400, **table | each)
        for each in (COUNTER, {"bet": "best"})
    ]
    assert risks[0].ruin < risks[1].ruin


def test_a_counters_checkpoint_resumes_and_refuses_another_dealer(tmp_path):
    table = {**COUNTER, **PLAYED_ON, "dealer": "goke"}
    saved = {"checkpoint": tmp_path / "run.npz"}
    ok.simulate(rounds=900_000, **table, **saved)
    assert ok.simulate(rounds=1e6, **table, **saved).ev == ok.simulate(rounds=1e6, **table).ev
    with pytest.raises(ok.InputError):
        ok.simulate(rounds=1e6, **table | {"dealer": "counting"}, **saved)


@pytest.fixture(scope="module")
def study():
    return ok.count(rounds=2e6, **STUDIED)


def test_count_gives_what_simulate_gives_and_says_so(study, tmp_path):
    table = {"rounds": 2e6, **STUDIED}
    for skill, policies in (("none", {"bet": "best"}), ("counting", COUNTER)):
        run, rows = ok.simulate(**table | policies), study.rows.query(f"skill == {skill!r}")
        assert rows["ev"].tolist() == pytest.approx([run.ev, *run.by("round_of_deck")["ev"]])
    assert len(study.answers) == 5
    assert study.answers[0].startswith("Can this table be beaten? Yes: with flat")
    assert json.loads(json.dumps(study.to_dict()))["rows"][0]["round_of_deck"] is None
    one_out = ok.edge(rules="hanafuda", dealer="stand-on:6", player="stand-on:6", seen=[8])
    removal = study.removal.query("card == 8")
    assert (removal["full_deck_ev"] + removal["effect"]).tolist() == pytest.approx(
        one_out.by_field_card["ev"].tolist()
    )
    study.save(tmp_path, lang="ja")
    assert "この卓には" in (tmp_path / "summary.csv").read_text("utf-8")
    assert (tmp_path / "removal.png").stat().st_size > 10_000


@pytest.mark.slow
def test_the_simple_rule_as_it_is_worded_gets_its_figure(study):
    start, count, draw = study.rule
    starts = np.zeros(11, int)
    for points, card in re.findall(r"(-?\d+) if its card is (\d+)", start):
        starts[int(card)] = int(points)
    moves = {what: int(each) for each, what in re.findall(r"([-+]\d) for (\d|a pair)", count)}
    points = np.array(
        [
            [
                moves.get(str((a + b) % 10), 0) + (a == b) * moves.get("a pair", 0)
                for b in range(1, 11)
            ]
            for a in range(11)
        ]
    )
    most, pairs = int(re.search(r"on (\d) or less", draw)[1]), re.findall(r"(\d+)-\d", draw)

    @ok.vectorized
    def bet(t):
        scores = starts[t.field] + np.einsum("ncr,nr->nc", points[t.field], t.seen)
        return np.arange(4) == scores.argmax(axis=1)[:, None]

    def player(view):
        return view.total <= most or (
            view.field_card == view.player_second and str(view.player_second) in pairs
        )

    run = ok.simulate(bet=bet, rounds=2e6, **STUDIED | {"player": player})
    assert run.ev == pytest.approx(overall(study)["ev"]["simple"], abs=1e-12)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"staking": "double"}, "Give a spread"),
        ({"dealer": "counting"}, "tries counting itself"),
        ({"dealer": "field-aware", "set": "table.columns=2"}, "other field cards"),
        ({"dealer": ok.vectorized(lambda t: t.seen[:, 0] < 2)}, "needs lookup tables"),
        ({"rounds": 10}, "rounds"),
    ],
)
def test_count_refuses_what_it_cannot_study(options, message):
    with pytest.raises(ok.InputError, match=message):
        ok.count(**options)


@pytest.mark.parametrize(
    "flags",
    [
        ["--set", "table.columns=1", "--reshuffle-below", "20", "--lang", "ja"],
        ["--rules", "kyo-kabu", "--reshuffle-below", "40", "--staking", "spread:0-5"],
    ],
)
@pytest.mark.slow
def test_count_studies_odd_tables(flags):
    found = json.loads(invoke("count", "--rounds", "1e5", "--json", *flags).stdout)
    assert {row["skill"] for row in found["rows"]} == {"none", "simple", "counting", "perfect"}
    assert "nan" not in " ".join(found["answers"] + found["rule"])


@pytest.mark.slow
@pytest.mark.parametrize(("below", "ev", "se"), [(40, 0.0596, 0.00015), (14, 0.0807, 0.00011)])
def test_the_perfect_counter_meets_one_simulated_elsewhere(below, ev, se):
    table = {"set": "table.vacant=open", "dealer": "stand-on:6", "reshuffle_below": below}
    found = overall(ok.count(seed=1, **table)).loc["perfect"]
    assert abs(found["ev"] - ev) < Z_LIMIT * np.hypot(found["se"], se)


@pytest.mark.slow
@pytest.mark.parametrize("preset", PRESETS)
def test_counting_gets_most_of_the_perfect_gain_and_no_more(preset):
    study = ok.count(rules=preset, seed=1)
    assert 0.85 < study.counting_share < 1 + Z_LIMIT * study.counting_share_se
    assert study.simple_share > 0.6


@pytest.mark.slow
def test_the_report_of_a_deck_played_on_gives_the_counters_edge(tmp_path):
    table = {"rules": "hanafuda", "dealer": "stand-on:6", "rounds": 1e6, **PLAYED_ON}
    report = ok.report(out=tmp_path, **table)
    assert report.ev_best_column < 0 < report.to_dict()["ev_counting"]
    assert "a player who counts cards has the edge" in report.path.read_text("utf-8")


@pytest.mark.slow
def test_count_asks_no_question_that_the_rules_rule_out():
    one_stake = {"table.min_stake": 10, "table.max_stake": 10}
    _, spread, _, dealer, reshuffling = ok.count(
        rules=CASINO, set=one_stake, rounds=1e5, seed=1
    ).answers
    assert "every stake is 10" in spread
    assert "no choice" in dealer
    assert "spread" not in reshuffling


@pytest.mark.slow
def test_a_fresh_deck_is_given_its_exact_value_however_few_the_rounds():
    table = {"rules": CASINO, "dealer": "stand-on:6"}
    study = ok.count(staking="spread:1-10", rounds=1e5, seed=1, **table)
    flat, spread = (
        ok.edge(bet="best", staking=each, **table).ev for each in ("flat", "spread:1-10")
    )
    first = study.rows[study.rows["round_of_deck"] == 1].set_index("skill")
    assert first["exact"]["none"] == pytest.approx(flat)
    assert f"get exactly {spread:+.2%}" in study.answers[1]
    assert spread < -0.005
    assert "not shown to be ahead" not in study.answers[-1]


@pytest.mark.slow
def test_a_report_gives_each_figure_once(tmp_path):
    made = ok.report(reshuffle_below=20, rounds=1e6, seed=1, out=tmp_path)
    rows = pd.read_csv(tmp_path / "tables/counting.csv")
    whole = rows[rows["round_of_deck"].isna()].set_index("skill")
    assert tuple(whole.loc["counting", ["ev", "se"]]) == pytest.approx(
        [made.to_dict()[each] for each in ("ev_counting", "se_counting")]
    )
    edges = pd.read_csv(tmp_path / "tables/edges.csv").set_index(["deck", "bet"])
    assert whole["ev"]["none"] == pytest.approx(-edges["estimate"]["own", "best"])
    customs = (
        pd.read_csv(tmp_path / "proverbs.csv").set_index("id").loc[["sancho-girai", "name-bottom"]]
    )
    positions = pd.read_csv(tmp_path / "tables/draw_positions.csv")
    assert positions["shift_low"].tolist() == pytest.approx((-customs["high"]).tolist())
    assert positions["verdict"].tolist() == customs["verdict"].tolist()
