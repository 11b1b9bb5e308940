"""A match in the terminal, answered by a script."""

import json
import re
import signal
import subprocess
from itertools import cycle, pairwise
from pathlib import Path
from random import Random

import pandas as pd
import pytest
from hypothesis import reject
from hypothesis import strategies as st

import oichokabu as ok
from generated import rule_sets
from helpers import STAND_ON_6, examples, program
from oichokabu.game.cards import DECK
from oichokabu.game.carrying import Stock, shuffled
from oichokabu.inputs.errors import quietly
from oichokabu.strategy import stepped_table

ANSWERS = ["1", "2", "3", "4", "5", "", "d", "s", "引く", "p", "2 3", "banana"]


def answering(patch, seed=1):
    """Most of these answers are wrong for any one question, and so are asked again."""
    chance = Random(seed)
    patch.setattr("builtins.input", lambda: chance.choice(ANSWERS))


def figures(found):
    return found.rounds, found.net, found.expected, found.mistakes, found.fairness_p


@pytest.mark.parametrize(
    "table",
    [
        {"rules": "kabufuda", "lang": "ja"},
        {"rules": "yakuza", "dealer": "stand-on:6"},
        {"rules": "hanafuda", "players": 2, "shuffle": "hindu:2,cut", "reshuffle_below": 12},
    ],
    ids=lambda each: each["rules"],
)
def test_hints_the_closing_review_and_the_log_agree(table, write, monkeypatch, capsys):
    answering(monkeypatch)
    played = ok.play(rounds=30, hints=True, log="log.csv", seed=1, **table)
    told = capsys.readouterr().out
    assert (played.finished, played.rounds, len(played.errors)) == (True, 30, 0)
    assert played.net == played.scores["A"]
    assert sum(played.scores.values()) == 0
    assert set(played.decisions["kind"]) == {"column", "player", "dealer"}
    hints = re.findall(r"(?:Hint|ヒント): (?:.*?([\d,]+\.\d\d)(?: points|点))?", told)
    costs = [float(each.replace(",", "") or 0) for each in hints]
    assert costs == pytest.approx(played.decisions["cost"].tolist(), abs=0.00501)
    again = ok.review("log.csv", rules=table["rules"], dealer=table.get("dealer", "equilibrium"))
    assert figures(again) == pytest.approx(figures(played))
    assert pd.read_csv("log.csv")["seen"].notna().any() == (table["rules"] == "hanafuda")


@examples(40, rule_sets(most_columns=4), st.integers(1, 3), st.sampled_from([0, 25]))
def test_any_table_is_played_to_its_end_by_the_rules(rules, players, chips):
    table = {"players": players, "set": {"match.chips": chips}, "reshuffle_below": 10}
    with pytest.MonkeyPatch.context() as patch, quietly():
        answering(patch)
        try:
            played = ok.play(rounds=8, hints=True, rules=rules, seed=1, **STAND_ON_6 | table)
        except ok.InputError:
            reject()
    assert played.finished
    assert played.errors.to_dict("records") == []
    assert played.net == pytest.approx(played.scores["A"])


@pytest.mark.parametrize("as_dealer", [False, True])
def test_no_hidden_card_is_shown_before_the_showdown(as_dealer, monkeypatch, capsys):
    """Top first: the field, the dealer's first card, the second cards, and the dealer's second."""
    monkeypatch.setattr(stepped_table, "draw_for_dealer", lambda *_: (int(not as_dealer), []))
    decks = {
        False: ["5,6,7,8,2,1,2,3,4,3", "5,6,7,8,9,1,10,9,2,10"],
        True: ["5,6,7,8,2,2,2,3,4,3", "5,6,7,8,2,4,10,9,2,3"],
    }[as_dealer]
    told = []
    for deck in decks:
        cards = (*map(int, deck.split(",")), 1)
        monkeypatch.setattr(stepped_table, "Stock", lambda _, cards=cards: Stock(cards))
        answers = cycle(["1 5", "s"])
        monkeypatch.setattr("builtins.input", answers.__next__)
        ok.play(
            rounds=1, rules="plain", players=1, bet="column:1", hints=True, seed=1, **STAND_ON_6
        )
        told.append(capsys.readouterr().out.split("Showdown"))
    assert "Draw (d) or stand (s)?" in told[0][0]
    assert told[0][0] == told[1][0]
    assert told[0][1] != told[1][1]


def test_a_log_is_added_to_and_another_file_is_left_alone(write, monkeypatch):
    answering(monkeypatch)
    nets = [ok.play(rounds=3, log="log.csv", seed=seed).net for seed in (1, 2)]
    assert pd.read_csv("log.csv")["round"].unique().tolist() == [1, 2, 3, 4, 5, 6]
    assert ok.review("log.csv").net == sum(nets)
    with pytest.raises(ok.InputError, match="no log of play's"):
        ok.play(log=write("notes.csv", "hand,dealer\n4 2,3 3\n"))
    assert Path("notes.csv").read_text() == "hand,dealer\n4 2,3 3\n"


def test_he_takes_the_seat_that_he_names_among_any_computers(write, monkeypatch, capsys):
    answering(monkeypatch)
    counter = ok.vectorized(lambda t: t.total < 5 + (t.seen[:, 0] > 1))
    seats = [{"name": "=Aki", "staking": "double", "dealer": counter}, {"name": "Ben"}, {}]
    played = ok.play(seats=seats, seat="ben", log="log.csv", seed=1)
    assert "Your seat is Ben (you)" in capsys.readouterr().out
    assert played.net == played.scores["Ben"] == ok.review("log.csv").net
    assert "'=Aki" in Path("log.csv").read_text()
    with pytest.raises(ok.InputError, match="a record keeps that name for you"):
        ok.play(seats=[{"name": "Aki"}, {"name": "me"}])


@pytest.fixture
def _hearing_ctrl_c():
    """A shell starts a background job deaf to Ctrl-C, and the job's children inherit that."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


@pytest.mark.usefixtures("_hearing_ctrl_c")
@pytest.mark.parametrize("leaving", ["end of input", "quit", "Ctrl-C"])
@pytest.mark.slow
def test_leaving_early_keeps_the_rounds_played(leaving, write):
    arguments = "play", "--rounds", 50, "--log", "log.csv", "--seed", 1, "--json"
    with program(*arguments, stdin=subprocess.PIPE) as process:
        for line in process.stderr:
            if line.startswith("Round 4"):
                break
            if "?" in line and not line.startswith(" "):
                print("s" if "hold" in line else "1 1", file=process.stdin, flush=True)
        assert pd.read_csv("log.csv")["round"].max() >= 3
        if leaving == "Ctrl-C":
            next(line for line in process.stderr if "?" in line and not line.startswith(" "))
            process.send_signal(signal.SIGINT)
            process.wait(timeout=120)
        result = json.loads(process.communicate("quit\n1 1\n" * (leaving == "quit"))[0])
    assert (process.returncode, result["finished"]) == (0, False)
    assert 3 <= result["rounds"] == pd.read_csv("log.csv")["round"].max() < 50


def test_leaving_at_once_is_no_error():
    with program("play", "--seed", 1, stdin=subprocess.DEVNULL) as process:
        told, complaints = process.communicate()
    assert (process.returncode, complaints) == (0, "")
    assert "Round 1: " in told
    assert "no bet of yours" in told


def test_a_hindu_pass_breaks_the_deck_as_often_as_the_rules_say():
    rules, chance = ok.rules(shuffle="hindu:1"), Random(1)
    decks = [shuffled(rules, tuple(range(len(DECK))), chance) for _ in range(2000)]
    breaks = [sum(a + 1 != b for a, b in pairwise(deck)) for deck in decks]
    assert sum(breaks) / len(decks) == pytest.approx(39 / 6, abs=0.21)  # 4 standard errors
