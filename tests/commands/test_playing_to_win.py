"""Stakes that play to the score: a match's and an endgame's."""

import re
from functools import cache

import numpy as np
import pandas as pd
import pytest

import oichokabu as ok
from helpers import STAND_ON_6, Z_LIMIT
from oichokabu.engine.loops.match import MatchSetup
from oichokabu.game.hands import HUNDREDTHS
from oichokabu.game.match import Start
from oichokabu.strategy.charts.stakes import COLUMNS, chart_records, read_stake_chart
from oichokabu.strategy.stake_chart import StakeChart

# Two seats that deal in turn, so that the lead and the dealer are all there is to know.
IN_TURN = {
    "match.pass_after": 1,
    "match.pass_on_loss": 0,
    "match.pass_on_gain": 0,
    "match.pass_below_total": 0,
}
RIVAL = 4
DUEL = [{"name": "me", "stake": 2, "staking": "to-win"}, {"name": "him", "stake": RIVAL}]


def exact_duel(limit):
    """The best chance, by rounds left, my score, and whether I deal."""
    payoffs = ok.edge(**STAND_ON_6).payoffs[["net", "probability"]].to_numpy()

    def after(left, score, stake, deals):
        return sum(
            chance * best(left - 1, score + stake * net, not deals) for net, chance in payoffs
        )

    @cache
    def best(left, score, deals):
        if not left:
            return (score > 0) + (score == 0) / 2
        return max(
            after(left, score, each, deals) for each in ([-RIVAL] if deals else range(limit + 1))
        )

    return best


@pytest.mark.parametrize("limit", [10, 30])
@pytest.mark.slow
def test_two_seats_come_within_half_a_point_of_backward_induction(limit, tmp_path):
    table = {"set": IN_TURN | {"table.limit": limit, "match.rounds": 4}, "seed": 1, **STAND_ON_6}
    study, best = ok.match(seats=DUEL, out=tmp_path, **table), exact_duel(limit)
    exact, found = (best(4, 0, True) + best(4, 0, False)) / 2, study.seats.iloc[0]
    assert exact - 0.005 < found["win_share"] < exact + Z_LIMIT * found["win_share_se"]
    plans = study.plans.set_index("plan")["win_share"]
    assert plans["to-win"] >= plans["sentences"] - 0.002 > plans[["flat", "most"]].max()

    charted = {"name": "me", "staking": tmp_path / "stakes_me.csv"}
    again = ok.match(seats=[charted, DUEL[1]], **table)
    assert again.seats["win_share"].tolist() == study.seats["win_share"].tolist()
    assert "In the last round" in study.advice["me"][-1]


@pytest.mark.slow
def test_a_seed_repeats_it_on_any_threads():
    table = {"seats": DUEL, "rounds_left": 2, "seed": 1, "matches": 1e5, **STAND_ON_6}
    one, two = (ok.match(threads=each, **table) for each in (1, 2))
    assert one.seats.equals(two.seats)
    assert one.usual_stakes.equals(two.usual_stakes)


@pytest.mark.slow
def test_three_flat_bettors_are_beaten_as_they_were_elsewhere():
    seats = [{"stake": 10}] * 3 + [{"stake": 10, "staking": "to-win"}]
    study = ok.match(seats=seats, bet="prefer:1,4,10,7,2,6,5,8,3,9", seed=1, **STAND_ON_6)
    plans = study.plans.set_index("plan")
    assert study.seats["win_share"].iloc[3] > 0.41
    for plan, known in (("flat", 0.25), ("most", 0.342)):
        assert (
            abs(plans["win_share"][plan] - known) < Z_LIMIT * plans["win_share_se"][plan] + 0.0005
        )


@pytest.mark.slow
@pytest.mark.parametrize(
    "changes", [{"match.chips": 25}, {"table.min_stake": 3, "dealer.first_card": "open"}]
)
def test_when_everyone_plays_to_win_one_seat_learns_again(changes):
    study = ok.match(players=2, staking="to-win", rounds_left=3, set=changes, seed=1)
    shares = study.plans.pivot(index="name", columns="plan", values="win_share")
    assert (shares["to-win"] > shares[["flat", "most"]].max(axis=1) - 0.004).all()
    # Charts that never mix need not settle, so there is no bound above.
    assert shares["again"]["A"] > shares["to-win"]["A"] - 0.004
    assert "By learning again" in str(study)


def random_chart(seed, seats, stakes):
    rng, levels = np.random.default_rng(seed), HUNDREDTHS * np.arange(-40.0, 40, 3)
    choices = rng.integers(0, len(stakes), (5, seats - 1, 3, len(levels) + 1, 2), np.uint16)
    return StakeChart(np.array(stakes, np.int32), choices, levels, np.zeros(1))


@pytest.mark.parametrize(
    "changes",
    [
        {},
        {"match.chips": 40, "table.shared_columns": False},
        {"table.min_stake": 2, "dealer.first_card": "open"},
    ],
)
def test_both_rounds_read_a_chart_alike(changes, write):
    seats = [
        {"bet": bet, "staking": write("any.csv", "stake\n1")}
        for bet in ("best", "best-free", "column:2,3")
    ]
    seats += [{"bet": "best-or-pass", "staking": "any.csv"}, {"stake": 5}]
    seatings = ok.match(seats=seats, set=changes, matches=1, **STAND_ON_6)._seatings
    charts = {seat: random_chart(seat, len(seats), [0, 1, 4, 9, 17]) for seat in range(4)}
    setup = MatchSetup(seatings, 1, Start((6, -3, 0, 0, -3), 2)).playing(charts)
    for match in range(12):
        worker = setup.worker()
        scores = worker.retell(match)[1][-1].scores
        assert worker.sitting.ledger.net[:, match].tolist() == list(scores)


def test_a_chart_reads_back(tmp_path):
    chart, path = random_chart(1, 4, [0, 5, 30]), tmp_path / "stakes.csv"
    pd.DataFrame(chart_records(chart), columns=COLUMNS).to_csv(path, index=False)
    read, rng = read_stake_chart(path, "utf-8"), np.random.default_rng(2)
    for _ in range(500):
        case = (
            rng.integers(1, 9),
            rng.integers(1, 4),
            (100 * rng.integers(-30, 30, 4)).tolist(),
            rng.normal(),
        )
        assert read.stake(*case) == chart.stake(*case)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("rounds_left,stake\n1,30", "no row gives a stake for rounds_left 2"),
        ("lead,stake\n1,30", "line 1: unknown column 'lead'"),
        ("stake\nlots", "line 2: stake"),
        ("lead_from,lead_below,stake\n5,5,1", "can never apply"),
        ("stake\n1,2", "is under no heading"),
        ("place;stake\n;1.000", "line 2: stake: '1.000' can be read two ways"),
        ("place;stake\n;1,000", "line 2: stake: '1,000' can be read two ways"),
        ("lead_from;stake\n;1\n1,500;2", "line 3: lead_from: '1,500' can be read two ways"),
        ("place,stake\n,1\n1月3日,2", "line 3: place: .* is a date"),
        ("1,5\nplace,stake\n,2", "above the header"),
        ("1,2,3", "must name the columns"),
    ],
)
def test_a_bad_chart_is_explained(content, message, write):
    with pytest.raises(ok.InputError, match=message):
        ok.match(staking=write("stakes.csv", content))


def test_an_endgame_starts_from_its_scores_and_dealer():
    seats, best = [{"name": "me", "stake": 3}, DUEL[1]], exact_duel(0)
    study = ok.match(
        seats=seats,
        scores="2,-2",
        deals="me",
        rounds_left=1,
        matches=2e5,
        seed=1,
        show=True,
        **STAND_ON_6,
    )
    found = study.seats.iloc[0]
    assert abs(found["win_share"] - best(1, 2, True)) < Z_LIMIT * found["win_share_se"]
    assert study.story.strip().startswith("Round 1: me deals")


@pytest.mark.slow
def test_advice_in_the_last_round_has_the_exact_chances():
    table = {"field": "1,9,5,5", "set": "table.limit=6", **STAND_ON_6}
    advice = ok.advise(scores="-2,2", deals="B", rounds_left=1, seat="A", **table)
    chances = advice.chances.set_index(["action", "stake"])
    assert (advice.advice, advice.stake > 2) == ("column:1", True)
    assert chances["win_share"]["pass", 0] == 0
    for column in (1, 2):
        fixed = ["table.field=[1,9,5,5]"]
        exact, found = (
            ok.edge(set=fixed, bet=f"column:{column}", **STAND_ON_6).win,
            chances.loc[f"column:{column}", 3],
        )
        assert abs(found["win_share"] - exact) < Z_LIMIT * found["se"]


@pytest.mark.parametrize(
    ("command", "options", "message"),
    [
        (ok.match, {"staking": "to-win", "rounds_left": 51}, "50 rounds at most"),
        (ok.match, {"staking": "to-goal"}, "It works in risk"),
        (ok.simulate, {"staking": "to-win"}, "It works in .*match"),
        (ok.match, {"scores": "1,2"}, "--deals A"),
        (ok.match, {"scores": "1,2", "deals": "Z"}, "no seat 'Z'"),
        (ok.match, {"scores": "1,2", "deals": "A", "players": 3}, "one for each seat"),
        (ok.match, {"scores": "-10,10", "deals": "A", "set": "match.chips=10"}, "want of chips"),
        (ok.advise, {"scores": "1,2", "deals": "A", "rounds_left": 1, "seat": "A"}, "the dealer"),
        (ok.advise, {"scores": "1,2", "field": "1,2,3,4"}, "an endgame needs"),
        (ok.risk, {"staking": "to-goal"}, "with a --goal"),
        (ok.risk, {"staking": "to-goal", "goal": 200, "bet": "all"}, "one bet a round"),
        (ok.risk, {"staking": "to-goal", "goal": 200, "rounds": 20_000}, "10,000 rounds"),
    ],
)
def test_what_cannot_be_played_is_refused(command, options, message):
    with pytest.raises(ok.InputError, match=message):
        command(**options)


def test_an_endgame_may_start_with_a_debt_past_the_chips():
    found = ok.match(
        scores="12,12,-24", deals="A", rounds_left=2, set="match.chips=20", matches=500, seed=1
    )
    assert found.seats["win_share"].tolist()[2] == 0


@pytest.mark.slow
def test_a_seat_that_deals_all_that_is_left_is_given_no_stakes():
    found = ok.match(scores="5,-5", deals="A", rounds_left=1, staking="to-win", matches=100, seed=1)
    assert list(found.advice) == ["B"]
    # Only one lead can come up, so there is nothing to switch on. Any stake over 5 wins it back.
    stake = re.fullmatch(r"In the last round, stake (\d+)\.", *found.advice["B"])
    assert int(stake[1]) > 5


@pytest.mark.slow
def test_where_no_stake_is_the_greatest_an_endgame_tries_enough_to_catch_up():
    table = {"field": "1,4,7,7", "dealer_card": 6, "deals": "A", "rounds_left": 1}
    found = ok.advise(rules="yakuza", scores="500,-500", seat="B", **table)
    assert found.stake > 500
    assert found.chances["win_share"].max() > 0.4
    assert "held to 1,100" in str(found)
    told = str(
        ok.advise(rules="yakuza", set="table.min_stake=100", scores="0,0,0", seat="C", **table)
    )
    assert ", stake 100" in told
    assert "taken to have backed these columns: 2." in told
