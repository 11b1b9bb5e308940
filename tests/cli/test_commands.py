import json
import signal
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

import oichokabu as ok
from helpers import GOKE_FLAGS, invoke, program
from oichokabu.game.rulebook import PRESETS


def test_simulate_prints_the_edge_its_kind_and_a_table():
    result = invoke("simulate", "--rounds", "1e5", "--seed", "1", "--rules", "yakuza", *GOKE_FLAGS)
    run = ok.simulate(rounds=1e5, seed=1, rules="yakuza", player="goke", dealer="goke")
    low, high = run.interval()
    assert (
        f"blind bet: {run.house_edge:+.2%} (95% interval {-high:+.2%} to {-low:+.2%})"
        in result.stdout
    )
    assert "The dealer has the edge" in result.stdout
    assert f"{run.by('field_card')['ev'][9]:+.1%}" in result.stdout.splitlines()[-1]
    assert "exact +11.8624%" in result.stdout
    assert "100%" in result.stderr


@pytest.mark.parametrize("rounds", ["1", "40", "5000"])
@pytest.mark.parametrize("lang", ["en", "ja"])
def test_a_table_of_seats_prints_names_as_they_are(write, rounds, lang):
    write(
        "seats.toml", '[[seat]]\nname = "[/red]:smile:"\nbet = "all"\n[[seat]]\nbet = "prefer:1"\n'
    )
    result = invoke(
        "simulate", "--rounds", rounds, "--seats", "seats.toml", "--lang", lang, *GOKE_FLAGS
    )
    assert result.stdout.count("[/red]:smile:") == 3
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
        ("simulate --set tie=push", "set: tie: unknown key"),
        ("simulate --rounds many --json", "rounds: 'many'"),
        ("simulate --player chart.csv --encoding klingon", "'klingon' is not known"),
        ("deal --deck 1,1,1,1,1", "deck: 1 is there 5 times"),
        ("deal --deck 1,,2", "deck: ''"),
        ("deal --lang fr", "lang: 'fr'"),
        (
            "edge --bet all --set ties=dealer",
            "oichokabu simulate --rounds 1e8 --set ties=dealer --bet all",
        ),
        ("edge --shuffle hindu:4,cut", "oichokabu simulate --rounds 1e8 --shuffle hindu:4,cut"),
        ("edge --player best-response --dealer best-response", "both sides"),
        ("compare --player goke", "give 2 to"),
        ("advise", "--field 1,4,7,7"),
        ("sweep --rules plain --rules yakuza", "--rules is given 2 times"),
        ("edge --glimpse --removal", "one at a time"),
        ("rules plain --rules plain", "named twice"),
        ("edge --player ~$chart.csv", "~$chart.csv: cannot read"),
        ("edge --bet ~$mine.py:f", "no such file"),
        ("edge --seats ~$seats.toml", "cannot read"),
        ("proverbs --file ~$sayings.toml", "cannot read"),
        ("rules ~house.toml", "~house.toml: cannot read"),
    ],
)
def test_bad_input_gets_one_message_and_status_2(write, arguments, message):
    write("chart.csv", "draw\n1\n")
    result = invoke(*arguments.split())
    assert (result.exit_code, result.stdout, len(result.stderr.splitlines())) == (2, "", 1)
    assert message in result.stderr


@pytest.mark.parametrize("lang", ["en", "ja"])
@pytest.mark.parametrize(
    ("command", "figure"),
    [
        ("edge --removal", "+2.0151%"),
        ("edge --rules plain --bet best-or-pass", "+1.9074%"),
        ("solve --rules yakuza", "+13.5874%"),
        ("solve --rules two-card-dealer", "-22.2198%"),
        (
            "solve --set player.must_stand_from=0 --set player.may_draw_on=[] --rules plain",
            "+24.8630%",
        ),
        ("compare --player goke --player stand-on:6 --dealer goke --rounds 1e4", "+0.8523%"),
        ("advise --hand 4,2", "-12.98%"),
        ("advise --hand 8,8 --seen 8 --seen 8", "100%"),
        ("compare --bet column:1 --bet best-or-pass --rounds 1e4", "±"),
        ("edge --glimpse --set table.columns=1", "+4.0627%"),
        ("simulate --shuffle hindu:2 --rounds 1e5", "クッピン"),
        ("simulate --reshuffle-below 15 --rounds 3 --seed 3 --player goke --dealer goke", "+33%"),
        ("shuffles --rounds 6400 --passes 1 --bet column:2", "+2.0151%"),
        ("advise --field 1,4,7,7 --taken 1", "+5.42%"),
    ],
)
def test_commands_print_in_both_languages(command, figure, lang):
    result = invoke(*command.split(), "--lang", lang)
    assert result.exit_code == 0
    assert figure in result.stdout
    assert "nan" not in result.stdout


@pytest.mark.parametrize(
    ("command", "keys"),
    [
        ("edge", "ev house_edge ev_per_round sd win push loss ev_best_column"),
        ("solve", "ev ev_best_column exploitability by_field_card"),
        ("advise --field 1,4,7,7", "advice options"),
        ("shuffles --rounds 6400 --passes 1", "rows"),
        ("proverbs 思案六方 --rounds 1e4", "proverbs"),
        ("match --matches 1", "seats"),
        ("risk --bankroll 5 --rounds 10 --trials 1", "ruin se"),
        ("sweep --vary ties=[push]", "rows"),
        ("compare --draw-from top --draw-from なめ --rounds 100", "differences"),
    ],
)
def test_json_keys(command, keys):
    assert set(keys.split()) <= json.loads(invoke(*command.split(), "--json").stdout).keys()


def test_several_bets_are_not_said_to_be_in_equilibrium():
    assert "solved policies are for one bet" in invoke("simulate", "--bet", "all").stdout
    assert "for one bet" not in invoke("simulate", "--bet", "all", *GOKE_FLAGS).stdout


def test_a_run_says_where_the_limit_cuts_a_seat(write):
    write("seats.toml", "[[seat]]\nstake = 10\n[[seat]]\nstake = 50\n[[seat]]\n")
    lines = invoke(
        "simulate", "--rounds", "99", "--seats", "seats.toml", *GOKE_FLAGS
    ).stdout.splitlines()
    notes = [line.partition("(")[2] for line in lines if line.startswith("Player ")]
    assert notes == ["", "the limit cuts his stakes)", "the limit always shuts him out)"]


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
from oichokabu.engine.tally import Tally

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
    arguments = ["simulate", "--rounds", "1e13", "--seed", "1", "--json", *GOKE_FLAGS]
    result = subprocess.run(
        [sys.executable, "-c", PRESS_CTRL_C, *arguments], capture_output=True, encoding="utf-8"
    )
    told = json.loads(result.stdout)
    assert (result.returncode, told["interrupted"]) == (128 + signal.SIGINT, True)
    assert f"Stopped after {told['rounds']:,} rounds" in result.stderr
    assert told["ev"] == ok.simulate(rounds=told["rounds"], seed=1, player="goke", dealer="goke").ev


@pytest.mark.parametrize("arguments", ["--help", "simulate --help", "rules", "rules yakuza --json"])
def test_help_and_rules_load_no_numerical_library(arguments):
    command = [sys.executable, "-X", "importtime", "-m", "oichokabu", *arguments.split()]
    loaded = subprocess.run(
        command, capture_output=True, encoding="utf-8", check=True
    ).stderr.split()
    assert "typer" in loaded
    assert not {"numpy", "numba", "pandas", "matplotlib", "scipy"} & set(loaded)


# The first press is ignored by work that never ends, as a call to a frozen machine would.
PRESS_TWICE = """
import signal, time
from oichokabu.cli.app import main
from oichokabu.engine.tally import Tally

def never_ends(*_):
    while True:
        try:
            signal.raise_signal(signal.SIGINT)
            time.sleep(0.1)
        except BaseException:
            pass

Tally.add = never_ends
signal.signal(signal.SIGINT, signal.default_int_handler)
main()
"""


def test_a_second_ctrl_c_ends_the_program_whatever_it_is_doing():
    command = [sys.executable, "-c", PRESS_TWICE, "simulate", *GOKE_FLAGS]
    assert subprocess.run(command, capture_output=True, timeout=240).returncode == 130


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="no /dev/full here")
@pytest.mark.parametrize("arguments", ["rules yakuza", "--help", "rules --json"])
def test_a_full_standard_output_gets_one_message(arguments):
    with Path("/dev/full").open("w") as full, program(*arguments.split(), stdout=full) as process:
        (message,) = process.stderr.read().splitlines()
    assert (process.returncode, message[:32]) == (2, "error: cannot print the results ")


def test_help_gives_every_command_a_job_and_groups_the_options():
    told = invoke("--help").stdout
    assert "Commands:" not in told
    assert told.index("Find the house edge") < told.index("simulate") < told.index("Learn the game")
    options = invoke("simulate", "--help").stdout
    places = [options.index(each) for each in ("--rounds", "The rules:", "--set", "Output:")]
    assert places == sorted(places)


@pytest.mark.parametrize(
    ("command", "answer"),
    [
        ("simulate --rounds 1e4", "House edge for a blind bet"),
        ("edge --bet prefer:1", "This way of picking the column: house edge"),
        ("solve", "House edge for a blind bet"),
        ("advise --field 1,2,3,5", "Back the 1"),
        ("compare --player goke --player stand-on:6 --rounds 1e4", "The player does better with"),
        ("match --matches 100", "The share of matches that each seat wins"),
        ("risk --trials 100 --rounds 10", "Chance of ruin"),
        ("proverbs kata-pin --rounds 1e4", "Always back a 1"),
    ],
)
def test_the_answer_comes_first_and_then_the_table_that_it_is_for(command, answer):
    first, table, *_ = invoke(*command.split()).stdout.split("\n\n")
    assert first.startswith(answer)
    assert "Rules: kabufuda" in table
