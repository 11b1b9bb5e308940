import inspect
import json
import signal
import subprocess
import sys
import tomllib

import pytest
from typer.main import get_command
from typer.testing import CliRunner

import oichokabu as ok
from oichokabu.cli.app import app
from oichokabu.game.rulebook import PRESETS

GOKE = ["--player", "goke", "--dealer", "goke"]


def invoke(*arguments):
    return CliRunner().invoke(app, arguments, catch_exceptions=False)


def test_simulate_prints_the_edge_its_kind_and_a_table():
    result = invoke("simulate", "--rounds", "1e5", "--seed", "1", "--rules", "yakuza", *GOKE)
    run = ok.simulate(rounds=1e5, seed=1, rules="yakuza", player="goke", dealer="goke")
    low, high = run.interval()
    assert (
        f"blind bet: {run.house_edge:+.2%} (95% interval {-high:+.2%} to {-low:+.2%})"
        in result.stdout
    )
    assert "The dealer has the advantage" in result.stdout
    assert f"{run.by('field_card')['ev'][9]:+.1%}" in result.stdout.splitlines()[-1]
    assert "100%" in result.stderr


@pytest.mark.parametrize("rounds", ["1", "40", "5000"])
@pytest.mark.parametrize("lang", ["en", "ja"])
def test_a_table_of_seats_prints_names_as_they_are(write, rounds, lang):
    write(
        "seats.toml", '[[seat]]\nname = "[/red]:smile:"\nbet = "all"\n[[seat]]\nbet = "prefer:1"\n'
    )
    result = invoke("simulate", "--rounds", rounds, "--seats", "seats.toml", "--lang", lang, *GOKE)
    assert result.stdout.count("[/red]:smile:") == 2
    assert "nan" not in result.stdout


def test_json_is_alone_on_standard_output(write):
    write("loud.py", "print('hello')\ndef draw(view):\n    return view.total < 5\n")
    result = invoke(
        "simulate",
        "--rounds",
        "１０００",
        "--seed",
        "７",
        "--player",
        "loud.py:draw",
        "--dealer",
        "goke",
        "--json",
    )
    told = json.loads(result.stdout)
    assert {
        "ev",
        "se",
        "house_edge",
        "ev_per_round",
        "win",
        "push",
        "loss",
        "seconds",
    } < told.keys()
    assert (told["rounds"], told["seed"]) == (1000, 7)


def test_deal_shuffles_the_rest_below_a_short_deck():
    first, again, other = (
        json.loads(invoke("deal", "--deck", "７、8, 3", "--seed", seed, "--json").stdout)
        for seed in "112"
    )
    assert first == again != other
    assert first["deck"][:3] == other["deck"][:3] == [7, 8, 3]
    assert sorted(first["deck"]) == sorted([*range(1, 11)] * 4)


def test_rules_lists_and_prints():
    assert [line.split()[0] for line in invoke("rules").stdout.splitlines()] == list(PRESETS)
    assert len(json.loads(invoke("rules", "--json").stdout)["presets"]) == len(PRESETS)
    printed = tomllib.loads(
        invoke("rules", "yakuza", "--set", "table.limit=9", "--draw-from", "なめ").stdout
    )
    assert (printed["table"]["limit"], printed["deck"]["draw_from"]) == (9, "bottom")
    assert json.loads(invoke("rules", "--rules", "yakuza", "--json").stdout)["ties"] == "dealer"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("simulate --rules kabufda", "Did you mean kabufuda"),
        ("simulate --rules absent.toml", "absent.toml: cannot read"),
        ("simulate --set tie=push", "--set: tie: unknown key"),
        ("simulate --rounds many --json", "rounds: 'many'"),
        ("simulate --player chart.csv --encoding klingon", "'klingon' is not known"),
        ("deal --deck 1,1,1,1,1", "deck: 1 is there 5 times"),
        ("deal --deck 1,,2", "deck: ''"),
        ("deal --lang fr", "lang: 'fr'"),
        ("rules plain --rules plain", "named twice"),
    ],
)
def test_bad_input_gets_one_message_and_status_2(write, arguments, message):
    write("chart.csv", "draw\n1\n")
    result = invoke(*arguments.split())
    assert (result.exit_code, result.stdout, len(result.stderr.splitlines())) == (2, "", 1)
    assert message in result.stderr


def test_options_have_the_names_of_the_functions_arguments():
    for name, command in get_command(app).commands.items():
        options = {each.name for each in command.params} - {"as_json"}
        extra = options ^ set(inspect.signature(getattr(ok, name)).parameters)
        assert extra <= ({"rules", "lang"} if name == "rules" else {"progress"})


def test_light_commands_do_not_load_heavy_libraries():
    code = (
        "import sys, oichokabu.cli.app, oichokabu as ok\n"
        "ok.deal(dealer='goke', player='goke')\n"
        "print(*sys.modules)"
    )
    loaded = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    )
    assert not {"numba", "pandas", "matplotlib"} & set(loaded.stdout.split())


# Presses Ctrl-C from inside, once some rounds are done, so that the test waits on no clock.
PRESS_CTRL_C = """
import signal
from oichokabu.cli.app import main
from oichokabu.montecarlo.tally import Tally

add = Tally.add
def add_then_interrupt(tally, counted):
    add(tally, counted)
    if counted.chunk.number == 100:
        signal.raise_signal(signal.SIGINT)

Tally.add = add_then_interrupt
signal.signal(signal.SIGINT, signal.default_int_handler)
main()
"""


def test_ctrl_c_reports_the_rounds_finished():
    arguments = ["simulate", "--rounds", "1e13", "--seed", "1", "--json", *GOKE]
    result = subprocess.run(
        [sys.executable, "-c", PRESS_CTRL_C, *arguments], capture_output=True, encoding="utf-8"
    )
    told = json.loads(result.stdout)
    assert (result.returncode, told["interrupted"]) == (128 + signal.SIGINT, True)
    assert f"Stopped after {told['rounds']:,} rounds" in result.stderr
    assert told["ev"] == ok.simulate(rounds=told["rounds"], seed=1, player="goke", dealer="goke").ev
