import json
import warnings
from collections import Counter
from copy import deepcopy
from itertools import pairwise

import numpy as np
import pandas as pd
import pytest
from hypothesis import reject
from hypothesis import strategies as st

import oichokabu as ok
from generated import draw_tables, either, rule_sets, seated_players
from helpers import STAND_ON_6, Z_LIMIT, examples
from oichokabu.commands.match.study import Matches
from oichokabu.engine.chunks import Chunk
from oichokabu.engine.loops.match import MatchSetup
from oichokabu.game.carrying import gathered
from oichokabu.game.match import REASONS, players_round
from oichokabu.game.rulebook import changed
from oichokabu.strategy.bet_space import BetSpace
from oichokabu.strategy.seating import Seating
from oichokabu.strategy.space import Space


@st.composite
def match_tables(draw):
    keys = {
        "match.rounds": 8,
        "match.first_dealer": draw(either("lowest", "highest", "nearest-nine", "lowest-month")),
        "match.chips": draw(either(0, 3, 12)),
        "match.ends_on_broke": draw(either(False, False, True)),
        "match.pass_on_sweep": draw(st.booleans()),
        "match.pass_on_loss": draw(either(1, 0, 0.5)),
        "match.pass_on_gain": draw(either(1, 0, 1.25)),
        "match.pass_below_total": draw(either(6, 0, 3)),
        "match.pass_after": draw(either(0, 1, 3)),
        "deck.shuffle": draw(either("uniform", "uniform", "hindu:2,cut")),
        "deck.reshuffle_below": draw(either(40, 40, 0)),
    }
    rules = changed(draw(rule_sets(most_columns=3)), keys)
    spaces, seats = (
        (BetSpace(rules, several_seats=True), Space(rules, "player")),
        draw(either(3, 2, 4, 8)),
    )
    stakings = ["flat", "flat", "cards", "double:2", *["fraction:0.3"] * bool(rules.match.chips)]
    players = [draw(seated_players(spaces, stakings)) for _ in range(seats)]
    try:
        return [
            Seating(
                rules,
                tuple(players[seat] for seat in players_round(dealer, seats)),
                draw(draw_tables(Space(rules, "dealer"))),
                short_of_chips=bool(rules.match.chips),
            )
            for dealer in range(seats)
        ]
    except ok.InputError:
        reject()


@examples(40, match_tables())
def test_the_kernel_scores_as_the_readable_match_does(seatings):
    table, matches, seats = MatchSetup(seatings, 1), 4, len(seatings)
    worker, reasons = table.worker(), Counter()
    tally = worker.deal(Chunk(0, 0, matches))
    kernel, history, wins = (
        deepcopy(worker.scorer),
        deepcopy(worker.sitting.ledger),
        np.zeros(seats),
    )
    for match in range(matches):
        rounds, net, staked = list(worker.retell(match)[1]), np.zeros(seats), np.zeros(seats)
        for each in rounds:
            net[0] += each.played.nets[0]
            reasons[each.dealer, each.reason] += 1
            for showdown in each.played.showdowns:
                net[showdown.bet.seat + 1] += showdown.net
                staked[showdown.bet.seat + 1] += showdown.bet.stake
        assert rounds[0].dealer == kernel.first_dealer[match]
        assert tuple(history.net[:, match]) == rounds[-1].scores
        assert sum(rounds[-1].scores) == 0
        assert (kernel.place_net[:, match] == net).all()
        assert (history.staked[:, match] == staked).all()
        best = np.equal(rounds[-1].scores, max(rounds[-1].scores))
        wins += best / best.sum()
    assert np.allclose(tally.wins[0].sum(axis=0), wins)
    expected = [[reasons[seat, reason] for reason in REASONS] for seat in range(seats)]
    assert tally.terms[..., 0].sum(axis=0).tolist() == expected
    assert tally.terms[..., 1].sum() == tally.rounds[0] == reasons.total()


def test_a_match_keeps_its_deck():
    seats = [{"bet": "all"}, {"bet": "prefer:1", "stake": 30}, {"bet": "column:2"}]
    study = ok.match(matches=1, seats=seats, shuffle="none", **STAND_ON_6)
    rounds = [each.played for each in MatchSetup(study._seatings, 1).worker().retell(5)[1]]
    for earlier, later in pairwise(rounds):
        assert later.field == gathered(study.rules, earlier)[:4]


@pytest.fixture(scope="module")
def usual():
    return ok.match(matches="300k", seed=1, threads=2)


def test_equal_seats_come_out_equal(usual):
    seats = usual.seats
    assert seats["mean"].sum() == pytest.approx(0, abs=1e-9)
    assert seats["win_share"].sum() == pytest.approx(1)
    assert (seats["mean"].abs() < Z_LIMIT * seats["se"]).all()
    assert ((seats["win_share"] - 0.25).abs() < Z_LIMIT * seats["win_share_se"]).all()
    firsts = usual.by_seat_and_start.query("place == 0")["matches"] / usual.matches
    assert np.allclose(firsts, 0.25, atol=Z_LIMIT * (0.25 * 0.75 / usual.matches) ** 0.5)
    assert usual.by_place["staked"].tolist() == [30, 12, 12, 6]


def test_the_tables_agree_with_each_other(usual):
    lengths, terms = usual.term_lengths, usual.terms.set_index("reason")
    assert lengths["rounds"] @ lengths["terms"] == usual.rounds
    assert terms["rounds"]["any"] == pytest.approx(usual.rounds / terms["terms"]["any"])
    own = usual.scores.query("name == 'B'")
    assert own["score"] @ own["share"] == pytest.approx(usual.seats["mean"][1], abs=1e-3)
    assert (own["score"] ** 2 @ own["share"]) ** 0.5 == pytest.approx(
        usual.seats["sd"][1], rel=1e-3
    )


def test_threads_change_nothing(usual):
    again = ok.match(matches="300k", seed=1, threads=1)
    for name in ("seats", "by_start", "by_place", "terms", "scores"):
        pd.testing.assert_frame_equal(getattr(again, name), getattr(usual, name), check_exact=True)


def test_two_seats_get_what_the_exact_engine_says():
    seats = [
        {
            "name": "sharp",
            "bet": "prefer:1,4",
            "stake": 3,
            "player": "best-response",
            "dealer": "goke",
        },
        {"name": "rash", "stake": 2, "player": "stand-on:7", "dealer": "stand-on:8"},
    ]
    study = ok.match(matches="1M", seats=seats, set={"match.rounds": 3}, rules="plain", seed=1)
    sharp = (
        3 * ok.edge(rules="plain", bet="prefer:1,4", player="best-response", dealer="stand-on:8").ev
    )
    rash = 2 * ok.edge(rules="plain", player="stand-on:7", dealer="goke").ev
    starts = study.by_seat_and_start.query("name == 'sharp'")
    assert (
        abs(starts["mean"] - [sharp - 2 * rash, 2 * sharp - rash]) < Z_LIMIT * starts["se"]
    ).all()
    first = study.by_start.iloc[0]
    assert abs(first["mean"] + (sharp + rash) / 2) < Z_LIMIT * first["se"] < abs(sharp + rash) / 4


@pytest.mark.parametrize("lang", ["en", "ja"])
def test_the_story_is_of_the_match_that_is_counted(lang):
    study = ok.match(show=True, rules="hanafuda", bet="all", seed=3, lang=lang, **STAND_ON_6)
    last_scores = [line for line in study.story.splitlines() if "A " in line and "D " in line][-1]
    assert all(
        f"{name} {mean:+.0f}".replace("+0", "0") in last_scores
        for name, mean in study.seats[["name", "mean"]].to_numpy()
    )
    assert json.loads(json.dumps(study.to_dict(), allow_nan=False))["seats"][0]["se"] is None


def test_out_writes_every_file(usual, tmp_path):
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        usual.save(tmp_path, lang="ja")
    of_learners = {"plans.csv", "usual_stakes.csv", "stakes.png"}
    assert {path.name for path in tmp_path.iterdir()} == {*Matches._files()} - of_learners
    assert "nan" not in str(usual)


@pytest.mark.parametrize(
    ("seats", "message"),
    [
        ("[[seat]]\n", "seats.toml: a match needs 2 to 8 seats"),
        (
            '[[seat]]\n[[seat]]\nname = "花"\ndealer = "stand-at:5"\n',
            r"seat 2 \('花'\): dealer: unknown policy",
        ),
        (
            '[[seat]]\nplayer = "best-response"\n[[seat]]\ndealer = "best-response"\n',
            r"when seat 2 \('B'\) deals: both",
        ),
        ('[[seat]]\nbet = "all"\n' * 7, r"when seat 1 \('A'\) deals: .*can need 41 cards"),
    ],
)
def test_a_seat_file_that_makes_no_sense(write, seats, message):
    with pytest.raises(ok.InputError, match=message):
        ok.match(seats=write("seats.toml", seats), rules="hanafuda")


def test_too_many_matches_are_refused_at_once():
    with pytest.raises(ok.InputError, match="matches, of 12 rounds each: '1e12' is past the limit"):
        ok.match(matches="1e12")


def test_the_differences_between_seats_are_paired_match_by_match():
    two = ok.match(matches=20_000, seats=[{"player": "stand-on:4"}, {}], seed=1)
    (gap,), second = two.differences.to_dict("records"), two.seats.iloc[1]
    # With two seats, what one gains the other loses.
    assert (gap["name"], gap["minus"]) == ("B", "A")
    assert (gap["mean"], gap["se"]) == pytest.approx((2 * second["mean"], 2 * second["se"]))
    assert gap["win_share"] == pytest.approx(2 * second["win_share"] - 1)
    assert gap["win_share_se"] == pytest.approx(2 * second["win_share_se"])
    assert "B − A" in str(two)
    four = ok.match(matches=20_000, seed=1)
    # The scores add up to 0, so the pairs' variances add up to four times the seats'.
    assert (four.differences["sd"] ** 2).sum() == pytest.approx(4 * (four.seats["sd"] ** 2).sum())
    assert "B − A" not in str(four)
