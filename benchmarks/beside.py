"""This checkout beside an earlier commit, for `run.py --against COMMIT`.

The commit is installed in a folder of its own, and uses the same dependencies. The two take turns,
and the median of the pairs' ratios counts, so a noisy machine slows both alike.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path
from statistics import median

from commands import OICHOKABU, POLICIES, finish

TURNS = 11
ROOT = Path(__file__).parents[1]
GOKE = {"player": "goke", "dealer": "goke"}
BEST, BANKROLL = {"bet": "best"}, {"bankroll": 10_000, "rounds": 500, "rules": "plain"}
ROWS = {
    "One blind bet": ("simulate", GOKE | {"rounds": 6e7}),
    "Four bets": ("simulate", GOKE | {"rounds": 2e7, "bet": "all"}),
    "Three players, yakuza": ("simulate", {"rounds": 4e7, "rules": "yakuza", "players": 3}),
    "The best column": ("simulate", BEST | {"rounds": 4e7}),
    "The same, played on": ("simulate", BEST | {"rounds": 6e6, "reshuffle_below": 14}),
    "Four bets, Hindu": ("simulate", {"rounds": 3e6, "bet": "all", "shuffle": "hindu:4,cut"}),
    "A spread": ("simulate", BEST | {"rounds": 2e7, "staking": "spread:1-30"}),
    "A martingale": ("simulate", {"rounds": 6e6, "staking": "double"}),
    "Counting": (
        "simulate",
        {"rounds": 3e6, "bet": "counting", "player": "counting", "reshuffle_below": 0},
    ),
    "stand-on:6": ("simulate", {"rounds": 2e7, "player": "stand-on:6"}),
    "A vectorized player": ("simulate", {"rounds": 2e7, "player": f"{POLICIES}:one_line"}),
    "One that reads seen": ("simulate", {"rounds": 3e6, "player": f"{POLICIES}:wary"}),
    "A bet with a memory": ("simulate", {"rounds": 2.5e6, "bet": f"{POLICIES}:chase"}),
    "A match": ("match", {"matches": 6e5}),
    "A match with chips": ("match", {"matches": 4e5, "set": "match.chips=60"}),
    "A lone bankroll": ("risk", BANKROLL | GOKE | {"trials": 7.5e4}),
    "A dealt bankroll": ("risk", BANKROLL | GOKE | {"trials": 3e4, "bet": "all"}),
}
# `risk` does not time its own dealing, so there the whole call counts.
SERVER = """
import json, sys, time
import oichokabu as ok

for line in sys.stdin:
    command, options = json.loads(line)
    started = time.perf_counter()
    result = getattr(ok, command)(seed=1, threads=1, **options)
    print(getattr(result, "seconds", time.perf_counter() - started), flush=True)
"""


def installed(commit: str, scratch: Path) -> Path:
    """The folder that holds its package."""
    (source := scratch / "source").mkdir()
    packed = subprocess.run(["git", "archive", commit], cwd=ROOT, capture_output=True, check=True)
    subprocess.run(["tar", "-x", "-C", source], input=packed.stdout, check=True)
    # uv's environments have no pip.
    pip = ["uv", "pip"] if shutil.which("uv") else [sys.executable, "-m", "pip"]
    target = ["--python", sys.executable] * (pip[0] == "uv") + ["--target", scratch / "earlier"]
    subprocess.run([*pip, "install", "--quiet", "--no-deps", *target, source], check=True)
    return scratch / "earlier"


def report_waits(earlier: Path, scratch: Path) -> list[dict[str, str]]:
    """Gives each version's settings, which name a cache that is now filled."""
    report = ["report", "--seed", "1", "--out", str(scratch / "report")]
    print(f"{'Seconds':28}{'before':>8}{'now':>8}{'share':>7}  peak MB: before, now, with helpers")
    for name, command, turns, empty_cache in (
        ("First simulate", ["simulate"], 3, True),
        ("First report", report, 3, True),
        ("report, compiled", report, 3, False),
    ):
        pairs = []
        for _ in range(turns):
            if empty_cache:
                settings = [
                    {"PYTHONPATH": str(each), "NUMBA_CACHE_DIR": tempfile.mkdtemp(dir=scratch)}
                    for each in (earlier, ROOT / "sim")
                ]
            pairs.append(
                [finish([*OICHOKABU, *command], watched=True, **each) for each in settings]
            )
        before, now = (median(each.seconds for each in own) for own in zip(*pairs, strict=True))
        share = median(new.seconds / old.seconds for old, new in pairs)
        peaks = [(old.megabytes, new.megabytes, new.with_helpers) for old, new in pairs]
        most = "".join(f"{max(each):6.0f}" for each in zip(*peaks, strict=True))
        print(f"{name:28}{before:8.1f}{now:8.1f}{share:7.2f}{most}", flush=True)
    return settings


def server(settings: dict[str, str]) -> subprocess.Popen[str]:
    environment = os.environ | settings | {"OPENBLAS_NUM_THREADS": "1"}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "bufsize": 1}
    return subprocess.Popen([sys.executable, "-Wignore", "-c", SERVER], env=environment, **pipes)


def seconds(processes: list[subprocess.Popen[str]], row: object) -> list[float]:
    """They run at once, which is only for compiling."""
    for each in processes:
        print(json.dumps(row), file=each.stdin)
    return [float(each.stdout.readline()) for each in processes]


def report_beside(commit: str, scratch: Path) -> None:
    print(f"Beside {commit}")
    settings = report_waits(installed(commit, scratch), scratch)
    with ExitStack() as running:
        # Each stays loaded in a process of its own, and deals on one thread.
        versions = [running.enter_context(server(each)) for each in settings]
        print(f"{'Seconds':28}{'before':>8}{'now':>8}  times as fast")
        for name, row in ROWS.items():
            seconds(versions, row)
            turns = [[seconds([each], row)[0] for each in versions] for _ in range(TURNS)]
            before, now = map(median, zip(*turns, strict=True))
            ratio = median(old / new for old, new in turns)
            print(f"{name:28}{before:8.3f}{now:8.3f}{ratio:7.2f}", flush=True)
