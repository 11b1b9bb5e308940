"""The compiled kernel in other surroundings. Each test runs a copy of the package."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import oichokabu as ok

OPTIONS = {"rounds": 300_000, "seed": 1, "bet": "all"}


@pytest.fixture
def package(tmp_path):
    ignored = shutil.ignore_patterns("__pycache__")
    return shutil.copytree(Path(ok.__file__).parent, tmp_path / "oichokabu", ignore=ignored)


def start(package, *arguments, **environment):
    own = {key: each for key, each in os.environ.items() if not key.startswith("NUMBA")}
    own |= {"PYTHONPATH": str(package.parent)} | environment
    return subprocess.Popen([sys.executable, *arguments], env=own, stdout=subprocess.PIPE)


def simulation(package, **environment):
    words = [word for key, each in OPTIONS.items() for word in (f"--{key}", str(each))]
    return start(package, "-m", "oichokabu", "simulate", "--json", *words, **environment)


def assert_same_as_here(*processes):
    here = ok.simulate(**OPTIONS)
    for process in processes:
        there = json.loads(process.communicate()[0])
        assert [there[key] for key in ("ev", "se", "win")] == [here.ev, here.se, here.win]


@pytest.mark.slow
def test_an_edit_or_another_processor_gets_another_cache(package):
    def cache_name(**environment):
        code = "import oichokabu.engine.loops.uniform as u; print(u._deal_and_count.__qualname__)"
        return start(package, "-c", code, **environment).communicate()[0]

    names = [cache_name(), cache_name(NUMBA_CPU_NAME="generic")]
    for callee in ("game/round.py", "engine/kernel/play.py"):
        with (package / callee).open("a") as source:
            source.write("TIE = 1e-8\n")
        names.append(cache_name())
    assert len(set(names)) == 4


@pytest.mark.slow
def test_two_first_runs_at_once_without_avx2_leave_a_good_cache(package):
    assert_same_as_here(*(simulation(package, NUMBA_CPU_NAME="generic") for _ in range(2)))
    cached = {path: path.stat().st_mtime_ns for path in package.rglob("*.nbc")}
    assert_same_as_here(simulation(package, NUMBA_CPU_NAME="generic"))
    assert cached
    assert cached == {path: path.stat().st_mtime_ns for path in package.rglob("*.nbc")}


@pytest.mark.slow
def test_with_nowhere_to_keep_a_cache(package):
    # A file in a folder's place stops root too, as permissions would not.
    for folder in ("compile", "random", "kernel", "loops"):
        (blocked := package / "engine" / folder / "__pycache__").touch()
    assert_same_as_here(simulation(package, HOME=str(blocked), XDG_CACHE_HOME=str(blocked)))
    assert not list(package.rglob("*.nbc"))


EVERY_LOOP = """
import json
import oichokabu as ok
from oichokabu.engine.compile.keys import TUNED

table = {"seed": 1, "players": 2, "dealer": ok.vectorized(lambda t: t.total + t.seen[:, 8] < 7)}
kept = table | {"shuffle": "hindu:2,cut", "reshuffle_below": 20, "player": "counting"}
results = [
    ok.simulate(rounds=200_000, **table),
    ok.simulate(rounds=100_000, staking="double", **kept),
    ok.match(matches=3000, set="match.chips=40", **table),
    ok.risk(trials=3000, rounds=50, staking="double", **table),
    ok.risk(trials=3000, rounds=50, seed=1),
    ok.solve(players=2, rounds=100_000, rules="plain", set="table.columns=2"),
]
print(json.dumps([TUNED, [each.to_dict() | {"seconds": 0} for each in results]]))
"""


@pytest.mark.slow
def test_a_numba_that_was_never_tried_gives_the_same_tallies(package):
    """The private parts are taken away, as a later numba might take them."""
    for name in ("tuned", "bundles", "cache"):
        (package / "engine" / "compile" / f"{name}.py").unlink()
    there = start(package, "-c", EVERY_LOOP, OICHOKABU_PLAIN_NUMBA="1")
    here = subprocess.run([sys.executable, "-c", EVERY_LOOP], stdout=subprocess.PIPE, check=True)
    assert json.loads(there.communicate()[0]) == [False, json.loads(here.stdout)[1]]
    assert json.loads(here.stdout)[0], "the numba that CI pins must be among those tried"
