"""Stakes and vectorized policies, through the commands."""

import json
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
import pandas as pd
import pytest

import oichokabu as ok
from helpers import STAND_ON_6, Z_LIMIT, invoke

RUN = {"rounds": 60_000, "seed": 1}
FROM_A_FILE = """
import limits
import oichokabu as ok

@ok.vectorized(memory=0)
def low(t):
    return t.total < limits.LOW - t.round % 2
"""


# These two read `seen`, which keeps them from becoming tables.
@ok.vectorized
def stand_on_6(t):
    return (t.total < 6) & t.seen.any(axis=1)


@ok.vectorized
def prefer_ones(t):
    return np.arange(4) == (t.field == 1).argmax(axis=1)[:, None] * (t.seen[:, :1] > 0)


@ok.vectorized(memory=2)
def martingale(t):
    last, stake = t.memory.T
    stake[:] = np.where((t.score > last) | (t.round == 0), 1, stake * (1 + (t.score < last)))
    last[:] = t.score
    return np.outer(stake, [1, 0, 0, 0])


def figures(result):
    return {
        key: each
        for key, each in result.to_dict().items()
        if key in ("ev", "win", "bets", "staked", "sd", "sd_per_round")
    }


@pytest.mark.parametrize(
    "table",
    [
        {},
        {"rules": "yakuza", "seats": [{}, {"bet": "all"}]},
        {"bet": "prefer:4", "shuffle": "hindu:2", "reshuffle_below": 0},
    ],
    ids=["lone", "seats", "carried"],
)
def test_a_function_that_draws_as_a_table_does_gives_its_tallies(table):
    own = ok.simulate(player=stand_on_6, dealer=stand_on_6, **table, **RUN)
    tabled = ok.simulate(**STAND_ON_6, **table, **RUN)
    keys = ["seat", "column", "field_card", "player_second", "player_third", "dealer_final_total"]
    assert (own.ev, own.se) == (tabled.ev, tabled.se)
    assert own.by(keys)["bets"].equals(tabled.by(keys)["bets"])


def test_a_function_that_bets_as_a_table_does_gives_its_figures_under_mixed_play():
    own, tabled = (
        ok.simulate(seats=[{"bet": bet}, {"bet": "column:2"}], **RUN)
        for bet in (prefer_ones, "prefer:1")
    )
    assert figures(own) == figures(tabled)
    assert own.se == pytest.approx(tabled.se)


def test_a_martingale_with_a_memory_is_the_staking_double():
    assert figures(ok.simulate(bet=martingale, **RUN)) == figures(
        ok.simulate(staking="double", **RUN)
    )
    own, tabled = (
        ok.match(matches=3000, seed=1, **each).seats
        for each in ({"bet": martingale}, {"bet": "column:1", "staking": "double:1"})
    )
    assert own["mean"].abs().sum() > 0
    assert own["sd"].to_numpy() == pytest.approx(tabled["sd"], rel=0.2)
    plan = {
        "bankroll": 20,
        "rounds": 40,
        "trials": 3000,
        "seed": 1,
        "reshuffle_below": 39,
    } | STAND_ON_6
    own, tabled = ok.risk(bet=martingale, **plan), ok.risk(staking="double", **plan)
    assert own.fan.equals(tabled.fan)
    assert abs(own.ev - ok.edge(**STAND_ON_6).ev) < Z_LIMIT * own.ev_se


def test_a_function_plays_a_match_and_a_bankroll_as_its_table_does():
    both = {"player": stand_on_6, "dealer": stand_on_6}
    own, tabled = (ok.match(matches=3000, seed=1, **each) for each in (both, STAND_ON_6))
    assert own.by_place.equals(tabled.by_place)
    plan = {"bankroll": 9, "rounds": 30, "trials": 2000, "seed": 1, "bet": "all", "as_": "dealer"}
    assert ok.risk(**both, **plan).fan.equals(ok.risk(**STAND_ON_6, **plan).fan)
    assert ok.deal(seed=3, bet="all", **both).bets == ok.deal(seed=3, bet="all", **STAND_ON_6).bets


def test_threads_and_a_cluster_give_the_same(write):
    write("limits.py", "LOW = 6\n")
    write("mine.py", FROM_A_FILE)
    run = partial(
        ok.simulate, rounds=1_700_000, seed=1, rules="plain", player="mine.py:low", dealer="goke"
    )
    with ThreadPoolExecutor(2) as pool:
        assert figures(run(threads=1)) == figures(run(threads=3)) == figures(run(cluster=pool))


def test_stakes_by_card_have_the_value_enumerated_elsewhere():
    options = STAND_ON_6 | {"staking": "cards:1=30,4=20"}
    assert ok.edge(**options).ev == pytest.approx(0.0836753468, abs=1e-9)
    stakes = {1: 30, 4: 20}
    by_function = ok.edge(bet=lambda view: {1: stakes.get(view.field[0], 1)}, **STAND_ON_6)
    assert by_function.ev == pytest.approx(0.0836753468, abs=1e-9)
    assert by_function.ev_per_round == pytest.approx(5.8 * by_function.ev)
    assert by_function.edge_kind == "picked"


@pytest.mark.parametrize(
    "table",
    [
        {"staking": "cards:1=99,9=0", "bet": "column:2"},
        {"staking": "spread:1-30", "bet": "best", "rules": "yakuza"},
        {"staking": "spread:0-8", "set": "table.min_stake=2"},
        {"staking": "cards:5=3,7=0", "bet": "all", "rules": "kyo-kabu", "set": "table.limit=3"},
        {
            "bet": lambda view: {view.field.index(max(view.field)) + 1: min(view.field)},
            "staking": "flat:5",
        },
    ],
    ids=range(5),
)
def test_varied_stakes_meet_their_exact_value(table):
    run, exact = ok.simulate(rounds="2M", seed=1, **table), ok.edge(**table)
    assert run.exact == exact.ev
    assert abs(run.ev - exact.ev) < Z_LIMIT * run.se
    assert abs(run.ev_per_round - exact.ev_per_round) < Z_LIMIT * run.ev_per_round_se
    assert run.sd == pytest.approx(exact.sd, rel=0.01)


def test_a_spread_from_nothing_is_best_or_pass():
    assert ok.edge(bet="best", staking="spread:0-1").ev == pytest.approx(
        ok.edge(bet="best-or-pass").ev
    )


@pytest.mark.parametrize(
    "table",
    [
        {"rules": "hanafuda", "seats": [{"staking": "cards:1=9,3=0"}, {"bet": "all", "stake": 4}]},
        {"bet": "prefer:1", "staking": "double", "reshuffle_below": 0},
        {"bet": "column:3", "set": "table.vacant=none"},
    ],
    ids=["stakes", "history", "lone"],
)
def test_results_are_those_of_pandas_on_the_log(table):
    run = ok.simulate(rounds=9000, seed=1, log=True, **STAND_ON_6, **table)
    rounds, bets = run.log.groupby("round")["net"].sum(), run.log.query("stake > 0")
    assert run.sd == pytest.approx((bets["net"] / bets["stake"]).std())
    assert run.sd_per_round == pytest.approx(rounds.std())
    found = run.round_payoffs().set_index("net")
    assert found["rounds"].to_dict() == rounds.value_counts().to_dict()
    assert found["probability"].sum() == pytest.approx(1)
    by_net = run.by("net").set_index("net")
    assert by_net["bets"].to_dict() == (bets["net"] / bets["stake"]).value_counts().to_dict()
    for key in ("round_of_deck", "column", "field_card"):
        sums = bets.groupby(key)[["net", "stake"]].sum()
        assert run.by(key)["ev"].tolist() == pytest.approx((sums["net"] / sums["stake"]).tolist())


def test_the_log_has_every_card_that_was_dealt(tmp_path):
    """A deck that is played to its end shows each card four times at most."""
    table = {
        "set": "table.burn=open",
        "bet": "column:3",
        "reshuffle_below": 0,
        "rounds": 3000,
        "seed": 1,
    }
    log = ok.simulate(log=True, **table, **STAND_ON_6).log
    cards = log.filter(regex=r"^(burnt|field|second|third)_\d|^dealer_(first|second|third)")
    decks = (log["round_of_deck"] == 1).cumsum()
    dealt = cards.stack().dropna().droplevel(1).groupby(decks)
    assert dealt.value_counts().max() == 4
    whole = log.groupby(decks)["table"].first().duplicated(keep="last")
    assert (dealt.size()[whole] > 40 - 15).all()
    assert log["third_3"].equals(log["player_third"])
    assert log["second_3"].tolist() == log["player_second"].tolist()
    assert ok.simulate(log=tmp_path / "log.csv", **table, **STAND_ON_6).log is None
    assert pd.read_csv(tmp_path / "log.csv")["net"].equals(log["net"])


@pytest.mark.slow
@pytest.mark.parametrize("limit", [30, 0])
def test_no_progression_changes_the_edge_and_its_intervals_cover_it(limit):
    table = STAND_ON_6 | {"set": {"table.limit": limit}}
    exact = ok.edge(**table).ev
    runs = [
        ok.simulate(rounds=40_000, seed=seed, staking="double", threads=1, **table)
        for seed in range(200)
    ]
    by_tables = [each.interval() for each in runs]
    by_batches = [each.by().iloc[0][["ev_low", "ev_high"]] for each in runs]
    for intervals in (by_tables, by_batches):
        assert 0.9 < np.mean([low < exact < high for low, high in intervals]) < 0.995


def test_errors_under_a_martingale_allow_for_the_loss_that_has_not_come():
    """With no limit every table ends a little ahead, which must not pass for an edge."""
    table = STAND_ON_6 | {"set": "table.limit=0", "seed": 1}
    run = ok.simulate(staking="double", rounds=40_000, log=True, **table)
    by_rounds = np.sqrt(((run.log["net"] - run.ev * run.log["stake"]) ** 2).sum()) / run.staked
    assert run.se == pytest.approx(by_rounds, rel=0.01)
    paired = ok.compare(staking=["flat", "double"], rounds=40_000, **table).differences
    assert paired["se"][0] > by_rounds / 2
    played = ok.risk(bet=martingale, bankroll=10**9, rounds=200, trials=200, **table)
    assert abs(played.ev - ok.edge(**STAND_ON_6).ev) < Z_LIMIT * played.ev_se


@pytest.mark.parametrize("key", ["field_card", "special"])
@pytest.mark.slow
def test_a_martingales_rows_have_intervals_that_cover(key):
    table = STAND_ON_6 | {"set": "table.limit=0", "rounds": 20_000, "threads": 1}
    exact, covered = ok.simulate(seed=0, **table).by(key).set_index(key)["exact"], []
    for seed in range(60):
        rows = ok.simulate(staking="double", seed=seed, **table).by(key).set_index(key)
        rows = rows.assign(exact=exact).dropna(subset=["ev_low", "exact"])
        covered += rows["exact"].between(rows["ev_low"], rows["ev_high"]).tolist()
    assert np.mean(covered) > 0.95 - 2 * np.sqrt(0.95 * 0.05 / len(covered))


def test_compare_takes_names_and_pairs_a_history_with_none():
    found = ok.compare(
        staking={"level": "flat", "chasing": "double"}, rounds="300k", seed=1, **STAND_ON_6
    )
    assert found.variants["variant"].tolist() == ["level", "chasing"]
    assert found.variants["bets"].nunique() == 1
    assert abs(found.differences["ev"][0]) < Z_LIMIT * found.differences["se"][0]
    assert "points per round" in str(found)

    remembering = ok.vectorized(stand_on_6.function, memory=0)
    same = ok.compare(player={"table": "stand-on:6", "function": remembering}, dealer="goke", **RUN)
    assert same.differences["ev"][0] == 0


def test_a_checkpoint_keeps_stakes_and_refuses_others(tmp_path):
    run = partial(ok.simulate, seed=1, bet="best", checkpoint=tmp_path / "run.npz")
    run(rounds=10_000, staking="spread:1-9")
    assert figures(run(rounds=50_000, staking="spread:1-9")) == figures(
        run(rounds=50_000, staking="spread:1-9", checkpoint=None)
    )
    with pytest.raises(ok.InputError, match=r"its stakings \(\['spread:1-9'\]\) and yours differ"):
        run(rounds=50_000, staking="spread:1-8")


def test_staking_on_the_command_line_and_in_a_seat_file(write):
    write("seats.toml", '[[seat]]\nstaking = "cards:1=7"\n[[seat]]\nbet = "column:2"\n')
    told = invoke(
        "simulate", "--seats", "seats.toml", "--staking", "flat:3", "--rounds", "9k", "--json"
    )
    seats = json.loads(told.stdout)["seats"]
    assert [(each["staking"], each["stake"]) for each in seats] == [("cards:1=7", 1), ("flat:3", 3)]
    assert set(ok.match(matches=1, staking="flat:5").seats["stake"]) == {5}


def raises(t):
    return 1 / 0


def writes(t):
    t.total[:] = 0


def assigns(t):
    t.total = 0


def answering(answer):
    def answers(t):
        if len(t):
            return answer(t)
        return None

    return answers


@pytest.mark.parametrize(
    ("role", "function", "line", "message"),
    [
        ("player", raises, 1, "ZeroDivisionError"),
        ("dealer", writes, 1, "read-only. Only memory can be written"),
        ("dealer", assigns, 1, "read-only. Only memory can be written"),
        ("player", answering(lambda t: t.field > 3), 2, r"the shape \(\d+, 4\). Return a chance"),
        ("player", answering(lambda t: True), 2, "it gave true. Return a chance"),
        ("player", answering(lambda t: t.total * np.nan), 2, "it gave nan"),
        ("dealer", answering(lambda t: t.total + 2), 2, "chances from 0 to 1"),
        ("bet", answering(lambda t: t.total), 2, r"stakes as \[row, column\]"),
        ("bet", answering(lambda t: -t.field), 2, r"it gave -\d+. Return whole stakes"),
        ("bet", answering(lambda t: t.field + 0.5), 2, r"it gave \d+\.5. Return whole stakes"),
        ("bet", answering(lambda t: t.field * np.inf), 2, "it gave inf"),
        ("bet", answering(lambda t: t.score), None, r"score needs a history.*memory=0"),
        ("bet", answering(lambda t: t.feild), None, "no field 'feild'. Did you mean field"),
    ],
    ids=range(13),
)
def test_a_bad_function_gets_one_message_with_its_name_and_line(role, function, line, message):
    at = r"\d+" if line is None else function.__code__.co_firstlineno + line
    with pytest.raises(
        ok.InputError,
        match=f"^({role}: )?test_strategies.py:{function.__name__}: line {at}: .*{message}",
    ):
        ok.simulate(**STAND_ON_6 | {role: ok.vectorized(function)}, **RUN)


def test_a_function_that_fails_late_ends_a_long_play_at_once():
    late = ok.vectorized(lambda t: t.total < 1 // (3 - int(t.round[0])))
    with pytest.raises(ok.InputError, match="ZeroDivisionError"):
        ok.risk(rules="plain", player=late, bankroll=10**9, rounds=10**7, trials=1)


@pytest.mark.parametrize(
    ("command", "options", "message"),
    [
        (ok.edge, {"player": stand_on_6}, "stand_on_6 fits no table.*It works in simulate"),
        (ok.edge, {"player": stand_on_6, "dealer": "best-response"}, "fits no table"),
        (ok.simulate, {"player": lambda view: view.seen}, "mark it @ok.vectorized"),
        (ok.edge, {"staking": "double"}, "earlier rounds.*simulate .*--staking double"),
        (ok.simulate, {"staking": "kelly"}, "share of a bankroll.*It works in risk"),
        (ok.match, {"staking": "fraction:5%"}, "match.chips"),
        (ok.simulate, {"staking": "cards:1=30", "bet": prefer_ones}, "both set the stakes"),
        (ok.simulate, {"staking": "cards:11=3"}, "a card: .*1 to 10"),
        (ok.simulate, {"staking": "cards:1=3,1=4"}, "twice"),
        (ok.simulate, {"staking": "spread:30-1"}, "the low stake and then the high"),
        (ok.simulate, {"bet": lambda view: {1: 1.5}}, r"gave \{1: 1.5\}.*whole stakes"),
        (ok.simulate, {"bet": lambda view: {5: 1}}, "column from 1 to 4"),
    ],
    ids=range(12),
)
def test_what_cannot_work_says_why(write, command, options, message):
    with pytest.raises(ok.InputError, match=message):
        command(**options)


@pytest.mark.parametrize("side", ["player", "dealer"])
@pytest.mark.parametrize("rules", ["kabufuda", "yakuza"])
def test_a_function_keeps_a_special_hand_unless_it_reads_it(side, rules):
    def ev(policy):
        return ok.simulate(rules=rules, **RUN | STAND_ON_6 | {side: policy}).ev

    kept = ev("stand-on:6")
    assert ev(stand_on_6) == kept
    assert ev(ok.vectorized(lambda t: (t.total < 6) & (t.special == 0))) == kept
    thrown = ev(ok.vectorized(lambda t: (t.total < 6) | (t.special > 0)))
    assert thrown == ev(lambda view: view.total < 6 or view.special is not None) != kept


def test_a_log_of_a_function_that_rolls_its_own_dice_is_refused():
    dice = np.random.default_rng(1)
    rolls = ok.vectorized(lambda t: dice.random(len(t)) < 0.5)
    with pytest.raises(ok.InputError, match=r"log: .*played otherwise") as failure:
        ok.simulate(rules="plain", player=rolls, log=True, threads=1, **RUN)
    assert failure.value.result.rounds == RUN["rounds"]


def test_a_view_that_is_kept_cannot_show_a_later_round():
    kept = []

    def keeps(t):
        kept.append(t)
        return t.total < 0

    ok.simulate(player=ok.vectorized(keeps), **RUN)
    assert set(kept[-1].total) <= {4, 5, 6, 8}
    with pytest.raises(ok.InputError, match="not read during the call"):
        _ = kept[-1].field


def test_a_function_gets_one_thread_unless_more_are_asked_for():
    threads = [ok.simulate(player=stand_on_6, rounds=9, threads=each).threads for each in (None, 3)]
    assert threads == [1, 3]
