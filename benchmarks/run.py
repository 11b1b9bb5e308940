"""Speed beside `baseline.c`, start-up time and memory: `uv run python benchmarks/run.py`.

Every figure but the ceilings comes from the ordinary command. The contenders take turns and each
keeps its best of three, so a noisy machine slows them alike. It needs a C compiler, and Linux or
macOS, and takes about ten minutes. Name some parts to run only those. `--against COMMIT` installs
an earlier commit, and adds the part `beside`, which takes as long again.
"""

import argparse
import json
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from beside import report_beside

from commands import OICHOKABU, POLICIES, finish

TURNS = 3
GOKE = ["--player", "goke", "--dealer", "goke"]
# They share nothing, so this is the most that the machine gives to two threads.
TWO_COMMANDS = "two one-thread commands at once"


def simulate(rounds: str, *options: str) -> list[str]:
    return [*OICHOKABU, "simulate", "--rounds", rounds, "--seed", "1", *options]


def seconds_per_round(name: str, command: list[str]) -> float:
    copies = 2 if name == TWO_COMMANDS else 1
    with ThreadPoolExecutor(copies) as pool:
        told = [json.loads(each.output) for each in pool.map(finish, [command] * copies)]
    return 1 / sum(each["rounds"] / each["seconds"] for each in told)


def seconds_in_all(_name: str, command: list[str]) -> float:
    return finish(command).seconds


def best_in_turn(
    measure: Callable[[str, list[str]], float], commands: dict[str, list[str]]
) -> dict[str, float]:
    turns = [{name: measure(name, each) for name, each in commands.items()} for _ in range(TURNS)]
    return {name: min(turn[name] for turn in turns) for name in commands}


def report_speed(folder: Path) -> None:
    baseline = str(folder / "baseline")
    for title, bets, rounds, options in (
        ("One bet", "1", "5e8", []),
        ("Four bets", "4", "1.5e8", ["--bet", "all"]),
        ("Three players, yakuza", "4", "8e7", ["--rules", "yakuza", "--players", "3"]),
        ("The best column", "1", "2e8", ["--bet", "best"]),
        ("The same, played on", "4", "6e7", ["--bet", "best", "--reshuffle-below", "14"]),
        ("Four bets, hindu:4,cut", "4", "3e7", ["--bet", "all", "--shuffle", "hindu:4,cut"]),
        ("Four bets, riffle:3,cut", "4", "4e7", ["--bet", "all", "--shuffle", "riffle:3,cut"]),
    ):
        sampler = partial(simulate, rounds, "--json", *options)
        commands = {
            "baseline.c": [baseline, "10000000", bets],
            "one thread": sampler("--threads", "1", *GOKE),
            "one thread, equilibrium": sampler("--threads", "1"),
            "two threads": sampler("--threads", "2", *GOKE),
        }
        if in_depth := title in ("One bet", "Four bets"):
            commands[TWO_COMMANDS] = commands["one thread"]
        best = best_in_turn(seconds_per_round, commands)
        print(f"{title}, million rounds a second")
        for name, seconds in best.items():
            against = "baseline.c" if name == "one thread" else "one thread"
            ratio = "" if name == "baseline.c" else f"{best[against] / seconds:6.2f} x {against}"
            print(f"  {name:44}{1e-6 / seconds:7.1f}{ratio}")
        if in_depth:
            ceilings = [sys.executable, str(Path(__file__).with_name("ceilings.py"))]
            found = finish([*ceilings, "all" if options else "column:1"]).output
            for name, seconds in json.loads(found).items():
                print(f"  {name:44}{1e-6 / seconds:7.1f}")


def report_strategy_speed(folder: Path) -> None:
    tables = {
        "--staking cards:1=30,4=20": "2e8",
        "--bet best --staking spread:1-30": "1e8",
        "--staking double": "5e7",
        f"--player {POLICIES.name}:one_line": "4e7",
        f"--player {POLICIES.name}:wary": "1e7",
        f"--bet {POLICIES.name}:chase": "1e7",
    }
    commands = {"baseline.c, one bet": [str(folder / "baseline"), "20000000", "1"]}
    for options, rounds in tables.items():
        words = (each.replace(POLICIES.name, str(POLICIES)) for each in options.split())
        commands[options] = simulate(rounds, "--json", "--threads", "1", *words)
    for options in ("--bet best", "--bet counting --player counting"):
        played_on = f"{options} --reshuffle-below 0"
        commands[played_on] = simulate("4e7", "--json", "--threads", "1", *played_on.split())
    best = best_in_turn(seconds_per_round, commands)
    print("Stakes and strategies on one thread, million rounds a second")
    for name, seconds in best.items():
        print(f"  {name:64}{1e-6 / seconds:7.1f}{best['baseline.c, one bet'] / seconds:6.2f} x C")


def report_match_speed(folder: Path) -> None:
    match = [*OICHOKABU, "match", "--matches", "2e6", "--seed", "1", "--json"]
    best = best_in_turn(
        seconds_per_round,
        {
            "baseline.c, four bets": [str(folder / "baseline"), "20000000", "4"],
            "one thread": [*match, "--threads", "1"],
            "one thread, --bet best": [*match, "--threads", "1", "--bet", "best"],
            "two threads": [*match, "--threads", "2"],
        },
    )
    print("A four-seat match, million rounds a second")
    for name, seconds in best.items():
        print(f"  {name:44}{1e-6 / seconds:7.1f}{best['baseline.c, four bets'] / seconds:6.2f} x C")


def report_whole_commands(folder: Path) -> None:
    commands = {
        "simulate, 1e6 rounds, goke": simulate("1e6", *GOKE),
        "simulate, 1e6 rounds": simulate("1e6"),
        "simulate, 1e6 rounds, with tables and figures": simulate("1e6", "--out", str(folder)),
    }
    for exact in (
        "advise --hand 4,2",
        "edge",
        "solve",
        "solve --field-aware",
        "solve --field-aware --rules yakuza",
    ):
        commands[exact] = [*OICHOKABU, *exact.split()]
    print("Whole command, seconds")
    for name, seconds in best_in_turn(seconds_in_all, commands).items():
        print(f"  {name:46}{seconds:5.2f}")
    print("One run each: seconds, and peak MB")
    for study in (
        "card --out",
        "solve --players 4",
        "shuffles",
        "count",
        "proverbs",
        "proverbs --atlas",
        "match --staking to-win --players 1",
        "match --staking to-win --players 3",
        "risk --rules yakuza --bet best --bankroll 3000 --goal 13000",
        "report --out",
    ):
        command = [*OICHOKABU, *study.split(), *[str(folder / study[0])] * study.endswith("--out")]
        _, seconds, peak, _ = finish(command)
        print(f"  {study:62}{seconds:5.1f}{peak:6.0f}")
    print(f"  {'from Ctrl-C to exit (the slowest)':46}{max(map(stop, range(TURNS))):5.2f}")


def stop(turn: int) -> float:
    with subprocess.Popen(
        simulate("1e13"),
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        time.sleep(1 + turn)
        pressed = time.perf_counter()
        process.send_signal(signal.SIGINT)
    return time.perf_counter() - pressed


def report_memory(_folder: Path) -> None:
    print("Whole command on all cores (one run): seconds, and peak MB")
    for options, sizes in (
        ("", ("1e7", "1e8", "1e9")),
        ("--bet all", ("1e7", "1e8", "1e9")),
        ("--bet all --shuffle hindu:4,cut", ("1e7", "1e8")),
    ):
        for rounds in sizes:
            _, seconds, peak, _ = finish(simulate(rounds, *options.split()))
            print(f"  {f'{rounds} rounds {options}':46}{seconds:5.1f}{peak:6.0f}")
    for rounds in ("1e7", "1e8"):
        _, seconds, peak, _ = finish(simulate(rounds, "--bet", f"{POLICIES}:chase"))
        print(f"  {f'{rounds} rounds, a vectorized bet with a memory':46}{seconds:5.1f}{peak:6.0f}")
    for matches in ("1e6", "3e7"):
        _, seconds, peak, _ = finish([*OICHOKABU, "match", "--matches", matches])
        print(f"  {f'{matches} matches':46}{seconds:5.1f}{peak:6.0f}")


def fill_cache(folder: Path) -> None:
    """Or a command that is run only once would be timed with its compiling."""
    finish([*OICHOKABU, "report", "--rounds", "1e5", "--out", str(folder / "first")])
    for rules in ("kabufuda", "yakuza"):
        finish([*OICHOKABU, "match", "--matches", "1", "--rules", rules])


if __name__ == "__main__":
    parts = {
        "speed": report_speed,
        "strategies": report_strategy_speed,
        "matches": report_match_speed,
        "commands": report_whole_commands,
        "memory": report_memory,
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"some of {', '.join(parts)} and beside")
    parser.add_argument("--against", metavar="COMMIT")
    asked = parser.parse_args()
    if asked.against:
        parts = {"beside": partial(report_beside, asked.against)} | parts
    if unknown := set(asked.parts) - set(parts):
        parser.error(f"there is no part {unknown.pop()}. Name some of: {', '.join(parts)}.")
    with tempfile.TemporaryDirectory() as scratch:
        source = str(Path(__file__).with_name("baseline.c"))
        subprocess.run(
            ["cc", "-O3", "-march=native", source, "-o", f"{scratch}/baseline"], check=True
        )
        fill_cache(Path(scratch))
        for name in asked.parts or parts:
            parts[name](Path(scratch))
