import json
import math
import warnings
from collections import Counter
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import oichokabu as ok
from helpers import STAND_ON_6, Z_LIMIT, seating
from oichokabu.commands.risk.study import Risk
from oichokabu.engine.chunks import Chunk
from oichokabu.engine.kernel.ledger import Account
from oichokabu.engine.kernel.rows import coins_in
from oichokabu.engine.loops.bankroll import Bankroll
from oichokabu.game.round import play_round
from oichokabu.game.rulebook import changed
from oichokabu.solvers.exact.ruin import ruin_and_goal


def chain(payoffs, start, rounds, stake_of, goal=math.inf):
    """Ruin and goal, over every (hundredths, losses in a row), written apart from the product's."""
    states = {(100 * start, 0): 1.0}
    for _ in range(rounds):
        following = Counter()
        for (money, losses), chance in states.items():
            stake = min(stake_of(money / 100, losses), money // 100) * (money < 100 * goal)
            for net, its_chance in payoffs:
                run = 0 if net > 0 or not stake else losses + (net < 0)
                following[max(money + stake * round(100 * net), 0), min(run, 4)] += (
                    chance * its_chance
                )
        states = following
    return [
        sum(p for (money, _), p in states.items() if test(money))
        for test in (lambda m: m < 100, lambda m: m >= 100 * goal)
    ]


@pytest.mark.parametrize(
    ("side", "changes", "staking", "stake_of"),
    [
        ("player", {}, "flat", lambda money, losses: 1),
        ("dealer", {"player.pays": 0.95}, "flat:4", lambda money, losses: 4),
        ("player", {"table.limit": 2}, "flat:9", lambda money, losses: 2),
        ("player", {}, "fraction:30%", lambda money, losses: max(3 * round(money) // 10, 1)),
        ("player", {"table.limit": 5}, "double", lambda money, losses: min(2**losses, 5)),
    ],
)
def test_ruin_agrees_with_a_markov_chain(side, changes, staking, stake_of):
    payoffs = ok.edge(set=changes, **STAND_ON_6).payoffs.to_numpy() * [
        1 if side == "player" else -1,
        1,
    ]
    ruin, reached = chain(payoffs.tolist(), 8, 30, stake_of, goal=15)
    found = ok.risk(
        bankroll=8, rounds=30, goal=15, staking=staking, as_=side, set=changes, seed=1, **STAND_ON_6
    )
    assert abs(found.ruin - ruin) < Z_LIMIT * found.se < 0.01
    assert abs(found.reached - reached) < Z_LIMIT * found.reached_se
    if staking.startswith("flat"):
        assert [found.ruin_exact, found.reached_exact] == pytest.approx([ruin, reached], abs=1e-12)
    else:
        assert math.isnan(found.ruin_exact)


def test_the_chain_gives_the_classical_gamblers_ruin():
    ruin, reached = ruin_and_goal([100, -100], np.array([0.55, 0.45]), 1, 500, 1200, 3000)
    odds = 0.45 / 0.55
    assert (reached, ruin + reached) == pytest.approx(((1 - odds**5) / (1 - odds**12), 1))
    assert ruin_and_goal(
        [100, -100], np.array([0.6, 0.4]), 1, 300, math.inf, 2000
    ) == pytest.approx(((2 / 3) ** 3, 0))


@pytest.mark.slow
def test_dealt_cards_meet_the_same_chain():
    # That reshuffles after every round too, but is dealt card by card.
    options = {"bankroll": 6, "rounds": 60, "bet": "prefer:1,4", "seed": 1} | STAND_ON_6
    sampled, dealt = ok.risk(**options), ok.risk(reshuffle_below=39, trials="50k", **options)
    assert abs(dealt.ruin - sampled.ruin_exact) < Z_LIMIT * dealt.se
    assert abs(dealt.ev - sampled.ev) < Z_LIMIT * dealt.ev_se
    assert dealt.kelly == pytest.approx(sampled.kelly, rel=0.05)


@pytest.mark.parametrize("dealer", [False, True])
def test_the_kernel_keeps_a_bankroll_as_the_readable_round_does(dealer):
    seats = [{"bet": "column:1,3", "stake": 2}, {"bet": "column:2,4", "stake": 3}]
    table = seating(set={"table.limit": 0}, seats=seats)
    rules, sign = changed(table.rules, {"table.limit": 14}), -1 if dealer else 1
    account = Account(1500.0, sized=True, bounded=True, doubles=True)
    money, multiple = [1500] * 40, [1] * 40
    for rounds in range(1, 9):
        bankroll = Bankroll([table], rules, int(not dealer), account, np.array([rounds]))
        worker = bankroll.job(1).new_worker()
        found, given = worker.deal(Chunk(0, 0, 40)), worker.sitting.rows.given
        for lane in range(40):
            left, players = money[lane] // 100, []
            for seat, player in enumerate(table.players):
                for column in player.bet.blind_columns:
                    stake = player.stake
                    if dealer or seat == 0:
                        stake = min(stake * multiple[lane], left)
                        left -= stake
                    columns = {column: stake} if stake else {}
                    players.append(replace(player, stake=stake, bet=lambda _, own=columns: own))
            coins = coins_in(given, np.arange(4), worker.sitting.plan.slots.coin, lane)
            played = play_round(
                rules, players, table.dealer, (given.cards[:, lane] + 1).tolist(), coins
            )
            gain = sign * sum(each.net for each in played.showdowns if dealer or each.bet.seat < 2)
            money[lane] = max(money[lane] + gain, 0)
            multiple[lane] = 1 if gain > 0 else multiple[lane] * (2 if gain < 0 else 1)
        assert found.money[-1].tolist() == money
    assert 0 < money.count(0) < 40


def test_a_fraction_takes_a_seat_files_stakes_as_proportions():
    seats = [{"bet": "column:1", "stake": 20}, {"bet": "column:2", "stake": 5}]
    found = ok.risk(
        as_="dealer",
        seats=seats,
        bankroll=50,
        staking="fraction:10%",
        rounds=1,
        rules="plain",
        **STAND_ON_6,
    )
    assert found.fan[["p5", "p95"]].iloc[-1].tolist() == [45, 55]


def test_kelly_is_given_only_with_an_edge():
    blind = ok.risk(trials=1, rounds=1)
    assert (blind.ev < 0, math.isnan(blind.kelly)) == (True, True)
    with pytest.raises(ok.InputError, match="no Kelly stake"):
        ok.risk(staking="kelly")
    dealer = ok.risk(trials=1, rounds=1, as_="dealer", staking="kelly")
    net, chance = ok.edge().payoffs.to_numpy().T
    growth = [chance @ np.log1p(-net * dealer.kelly * times) for times in (0.99, 1, 1.01)]
    assert growth[0] < growth[1] > growth[2]


def test_a_certain_loser_has_a_known_history():
    loses = {
        "ties": "dealer",
        "special.all": {
            "holder": "dealer",
            "cards": [[a, b] for a in range(1, 11) for b in range(1, 11)],
        },
    }
    found = ok.risk(
        bankroll=10, rounds=5, staking="double", rules="plain", set=loses, trials=2000, **STAND_ON_6
    )
    assert found.fan["p5"].tolist() == found.fan["p95"].tolist() == [10, 9, 7, 3, 0, 0]
    assert found.fan["ruined"].tolist() == [0, 0, 0, 0, 1, 1]
    assert (found.drawdowns["drawdown"] == 10).all()
    assert found.gain == -10
    assert 0.998 < found.ruin_low < found.ruin == found.ruin_high == 1


def test_threads_change_nothing_and_out_writes_every_file(tmp_path):
    options = {"bankroll": 20, "goal": 30, "rounds": 100, "trials": 5000, "seed": 1} | STAND_ON_6
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        found = ok.risk(threads=3, out=tmp_path, lang="ja", **options)
    assert found.to_dict() == ok.risk(threads=1, lang="ja", **options).to_dict()
    for_company = {"by_place.csv", "by_others.csv"}
    assert {path.name for path in tmp_path.iterdir()} == {*Risk._files()} - for_company
    assert "nan" not in str(found) + json.dumps(found.to_dict(), allow_nan=False)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"goal": 50}, "goal: .* more than 100"),
        ({"bankroll": 0}, "bankroll: 0 is not a count"),
        ({"staking": "fraction:5"}, "staking: .* as in fraction:0.05"),
        ({"staking": "martingale"}, "staking: 'martingale' is not known"),
        ({"rounds": "1e8"}, "rounds: .* past the limit"),
        ({"bet": lambda view: None}, "never staked"),
    ],
)
def test_bad_input(options, message):
    with pytest.raises(ok.InputError, match=message):
        ok.risk(**options | STAND_ON_6)


def test_a_dealt_kelly_stake_meets_the_exact_one_with_a_rare_large_payout():
    table = {"rules": "two-card-dealer", "set": "special.arashi.pays=20", "rounds": 1, "trials": 1}
    exact = ok.risk(**table).kelly
    # No round leaves 39 cards, so this is dealt card by card from the same uniform decks.
    dealt = ok.risk(reshuffle_below=39, seed=1, **table)
    assert exact == pytest.approx(0.245, abs=0.001)
    assert abs(dealt.kelly - exact) < Z_LIMIT * dealt.kelly_se < 0.002


@pytest.mark.parametrize(("side", "rules"), [("player", "two-card-dealer"), ("dealer", "yakuza")])
@pytest.mark.slow
def test_the_kelly_stake_of_several_bets_is_best_for_the_logs_rounds(tmp_path, side, rules):
    """The dealer risks 12 times a bet on a triple, where ev over mean square would ruin him."""
    seats = [{"bet": "column:1,2", "stake": 3}, {"bet": "column:2"}]
    table = {"rules": rules, "set": "special.arashi.pays=12", "seats": seats, **STAND_ON_6}
    found = ok.risk(as_=side, rounds=1, trials=1, seed=1, **table)
    ok.simulate(rounds=2e5, seed=5, log=tmp_path / "log.csv", **table)
    log = pd.read_csv(tmp_path / "log.csv")
    own = log if side == "dealer" else log[log["seat"] == "A"]
    nets = own.groupby("round")["net"].sum().to_numpy() / (-7 if side == "dealer" else 6)
    assert 1 + found.kelly * nets.min() > 0
    slopes = nets / (1 + found.kelly * nets)  # of the log growth, which is flat at its peak
    assert abs(slopes.mean()) < Z_LIMIT * slopes.std() / math.sqrt(len(slopes))


def test_the_cap_that_binds_is_the_one_that_is_named():
    told = str(ok.risk(bet="best", staking="kelly", set="table.max_stake=10", trials=100, seed=1))
    assert "A stake is at most 10." in told
    assert "held to the limit" not in told


def test_a_plan_is_not_judged_by_the_edge_of_flat_stakes():
    table = {"rules": "yakuza", "players": 1, "bankroll": 9, "goal": 20, "rounds": 5, "trials": 99}
    told = str(ok.risk(staking="to-goal", **table))
    assert "and not by the plan" in told
    assert "no edge" not in told
    assert "No way of staking" in ok.risk(bankroll=10, goal=1000, rounds=2, trials=99).advice


@pytest.mark.parametrize("bankroll", [10**4, 10**6])
def test_a_mean_gain_that_hangs_on_rare_ruin_has_no_interval_and_says_why(bankroll):
    table = {"set": "table.limit=0", "rounds": 100, "trials": 2000, "seed": 1} | STAND_ON_6
    found = ok.risk(staking="double", bankroll=bankroll, **table)
    assert math.isnan(found.gain_low)
    assert "No interval is given, because" in str(found)
    assert ok.risk(staking="flat", bankroll=bankroll, **table).gain_low < 1


@pytest.mark.slow
def test_the_intervals_of_a_martingales_gain_cover_where_they_are_given():
    """With no special hands and the same play on both sides, the game is fair."""
    table = {"rules": "plain", "set": "table.limit=0", "rounds": 60, "trials": 1000} | STAND_ON_6
    assert ok.edge(rules="plain", **STAND_ON_6).ev == pytest.approx(0, abs=1e-12)
    found = [
        ok.risk(staking="double", bankroll=bankroll, seed=seed, threads=1, **table)
        for bankroll in (100, 500, 3000)
        for seed in range(50)
    ]
    given = [
        each.gain_low <= 0 <= each.gain_high for each in found if not math.isnan(each.gain_low)
    ]
    assert 50 <= len(given) < len(found)
    assert np.mean(given) > 0.95 - 3 * math.sqrt(0.95 * 0.05 / len(given))
