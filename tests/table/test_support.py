"""Every option and feature, with every command: it has an effect, or is refused with its reason."""

import inspect
import re
import warnings
from concurrent.futures import ThreadPoolExecutor
from dataclasses import fields
from functools import cache
from itertools import cycle
from pathlib import Path
from unittest.mock import patch

import pytest

import oichokabu as ok
from helpers import invoke
from oichokabu.table.options import Options
from oichokabu.table.support import FEATURES, SUPPORT, Partly, Refused, Warned

SMALL = {"table.columns": 2, "match.rounds": 3}
# The least that each needs. Only those that choose a seed at random are given one.
BASE = {
    "simulate": {"rounds": 3000, "seed": 1},
    "compare": {"rounds": 3000, "seed": 1, "vary": {"ties": ["push", "dealer"]}},
    "sweep": {"rounds": 10_000, "seed": 1, "vary": {"deck.packet": [3]}, "shuffle": "cut"},
    "sweep --fairest": {"fairest": True, "rounds": 10_000, "seed": 1, "rules": "plain"},
    "deal": {"seed": 1, "deck": "9,5,2,7,9,5,1"},  # he stands on 9-7, the dealer on 2-5
    "edge": {},
    "solve": {},
    "solve --players": {"players": 2, "rounds": 100_000},
    "advise": {"field": "1,4"},
    "advise --scores": {"scores": "5,-5", "deals": "A", "rounds_left": 1, "seat": "B"}
    | {"field": "1,4"},
    "proverbs": {"ids": ["goke-shobu", "sancho-girai"], "rounds": 10_000, "seed": 1},
    "shuffles": {"rounds": 6400, "seed": 1, "passes": "1", "gather": "columns"},
    "count": {"rounds": 100_000, "seed": 1},
    "match": {"matches": 300, "seed": 1, "players": 1},
    "risk": {"trials": 300, "rounds": 20, "bankroll": 20, "goal": 40, "seed": 1},
    "risk --as turns": {"trials": 300, "rounds": 20, "bankroll": 20, "goal": 40, "seed": 1}
    | {"as_": "turns"},
    "report": {"rounds": 100_000, "seed": 1, "rules": "plain"},
    "card": {},
    # From a fresh deck a counter nearly always backs the best column, so that would hide him.
    "play": {"seed": 1, "rounds": 12, "players": 1, "bet": "column:1"},
    "review": {"file": "rounds.csv"},
}
SLOW = {"sweep --fairest", "solve --players", "advise --scores", "proverbs", "shuffles", "count"}
SLOW |= {"solve", "match", "risk", "risk --as turns", "report", "card", "play"}
EXACT = {"sweep --fairest", "edge", "solve", "advise", "risk", "card", "review"}
OPTIONS = {
    "rules": "hanafuda",
    "set": SMALL | {"player.must_draw_below": 7},
    "player": "stand-on:7",
    "dealer": "stand-on:8",
    "bet": "prefer:5",
    "staking": "spread:2-4",
    "players": 3,
    "seats": [{"bet": "column:2", "stake": 4}, {"bet": "column:1", "stake": 9}],
    "draw_from": "bottom",
    "shuffle": "riffle:1",
    "reshuffle_below": 25,
    "margin": "4%",
    "seed": 2,
}
HAVING = {
    "live": {"bet": ok.vectorized(lambda t: 1 + t.seen[:, :2])},
    "counting": {"bet": "counting"},
    "kept-deck": {"shuffle": "riffle:1"},
    "flat": {"staking": "flat:3"},
    "cards": {"staking": "cards:1=9,2=9,3=9,4=9,5=9,6=9,9=9"},
    "spread": {"staking": "spread:2-4"},
    "double": {"staking": "double:2"},
    "fraction": {"staking": "fraction:20%"},
    "kelly": {"staking": "kelly", "bet": "best-or-pass"},
    "chart": {"staking": "stakes.csv"},
    "to-win": {"staking": "to-win"},
    "to-goal": {"staking": "to-goal"},
}
# These say how the work is done or shown, and have a test each below.
HOW = ("threads", "cluster", "out", "lang", "encoding", "progress")

each_command = pytest.mark.parametrize(
    "support",
    [pytest.param(e, marks=[pytest.mark.slow] * (e.name in SLOW), id=e.name) for e in SUPPORT],
)


@pytest.fixture(autouse=True)
def _files(write):
    rounds = "seat,field,hand,dealer\nme,4 9,4 1,3 3\nme,2 9,2 3,3 4\ndealer,5 6,5 1,3 2\n"
    write("rounds.csv", rounds)
    write("stakes.csv", "stake\n3\n")
    write("sjis.csv", "合計,draw\n,止める\n5以下,引く\n".encode("cp932"))


def function_of(support):
    return getattr(ok, support.name.split()[0])


def takes(support, option):
    return option in inspect.signature(function_of(support)).parameters


def run(support, **options):
    """The result, and what it warned of."""
    options = {"set": SMALL} | BASE[support.name] | options
    if "seats" in options:
        options.pop("players", None)
    if support.name == "solve" and options.keys() & {"players", "seats", "bet", "staking"}:
        options["rounds"] = 100_000  # these make it the other mode
    answers = patch("builtins.input", cycle(["1", "2", "s"]).__next__)
    with warnings.catch_warnings(record=True) as caught, answers:
        warnings.simplefilter("always")
        return function_of(support)(**options), " ".join(str(each.message) for each in caught)


def figures(result):
    """Every number that it prints, but for those that only repeat what was asked or timed."""

    def numbers(value):
        if isinstance(value, dict):
            asked = "seconds", "threads", "seed"
            return [numbers(each) for key, each in value.items() if key not in asked]
        if isinstance(value, list):
            return list(map(numbers, value))
        return value if isinstance(value, int | float) else None

    page = result.path.read_text("utf-8") if hasattr(result, "path") else str(result)
    packed = re.findall(r"[A-Za-z0-9+/=]{1000,}", page)
    return numbers(result.to_dict()), re.findall(r"[\d.]+%", page), packed


@cache
def usual_figures(name):
    return figures(run(next(each for each in SUPPORT if each.name == name))[0])


def check(support, key, options):
    limit = support.limits.get(key)
    if isinstance(limit, Refused):
        with pytest.raises(ok.InputError, match=re.escape(limit)):
            run(support, **options)
        return
    try:
        result, warned = run(support, **options)
    except ok.InputError as error:
        result, warned = None, str(error)
    if result is None:
        assert isinstance(limit, Partly), warned
        assert limit in warned
    elif isinstance(limit, Warned):
        assert limit in warned
    else:
        assert limit or figures(result) != usual_figures(support.name), options


def test_the_lists_here_are_whole():
    assert {*OPTIONS, *HOW} == {each.name for each in fields(Options)}
    assert [*HAVING] == [*FEATURES]
    assert [*BASE] == [each.name for each in SUPPORT]
    assert {each.name.split()[0] for each in SUPPORT} == {
        name
        for name in ok.__all__
        if name.islower() and name not in ("agent", "rules", "table_env", "vectorized")
    }


@pytest.mark.parametrize("support", SUPPORT, ids=lambda each: each.name)
def test_an_option_that_a_command_lacks_is_refused_with_its_reason(support):
    for option in (*OPTIONS, *HOW[:-1]):
        if not takes(support, option):
            assert support.refuses(option), option
            flag = f"--{option.replace('_', '-')}"
            told = invoke(support.name.split()[0], flag, "1")
            assert told.exit_code == 2
            assert told.stderr.startswith(f"error: {flag}: ")
            assert "It works in " in told.stderr


@each_command
def test_each_option_has_an_effect_or_is_refused(support):
    for option, value in OPTIONS.items():
        if not takes(support, option):
            continue
        if option == "draw_from" and support.name in EXACT:  # where it is shown to change nothing
            assert run(support, draw_from=value)[0].rules.deck.draw_from == value
        elif option == "seed" and support.name == "sweep --fairest":
            dealt = (figures(run(support, seed=each, players=2)[0]) for each in (1, 2))
            assert next(dealt) != next(dealt)
        elif option == "bet" and support.name == "play":  # so few rounds may hold no 5 to prefer
            check(support, option, {option: "column:2"})
        else:
            key = "kept-deck" if option in ("shuffle", "reshuffle_below") else option
            check(support, key, {option: value})


@each_command
def test_each_feature_has_an_effect_or_is_refused(support):
    for feature, options in HAVING.items():
        if all(takes(support, each) for each in options):
            check(support, feature, options)
        elif support.name == "advise --scores":
            check(support, feature, {"seats": [options, {}]})
        elif feature in ("live", "counting"):
            live = ok.vectorized(lambda t: t.seen[:, 0] > 1)
            check(support, feature, {"dealer": live if feature == "live" else feature})
        else:
            assert support.refuses(feature), feature


@each_command
def test_the_options_that_say_how_the_work_is_done(support):
    for option in ("threads", "encoding", "lang"):
        if takes(support, option):
            with pytest.raises(ok.InputError, match=f"{option}: .*banana"):
                run(support, **{option: "banana"})
    options = {"lang": "ja", "encoding": "cp932"}
    options |= {"out": "out"} if takes(support, "out") else {}
    options |= {"player": "sjis.csv"} if takes(support, "player") else {}
    result, _ = run(support, **options)
    assert re.search("[ぁ-ん]", str(result))
    assert not takes(support, "out") or any(Path("out").iterdir())


@each_command
def test_a_cluster_deals_the_same_rounds(support):
    if not takes(support, "cluster"):
        return
    dealt = {"players": 2} if support.name == "sweep --fairest" else {}
    with ThreadPoolExecutor(1) as pool:
        if support.refuses("cluster"):
            check(support, "cluster", {"cluster": pool})
            return
        there = figures(run(support, cluster=pool, **dealt)[0])
        assert pool._threads
    assert there == (figures(run(support, **dealt)[0]) if dealt else usual_figures(support.name))
