"""This checkout's dealing beside an earlier commit's: `uv run python benchmarks/beside.py COMMIT`.

Each version stays loaded in a process of its own. They take many short turns on one thread, and
the median of the pairs' ratios counts, so a noisy machine slows both alike. COMMIT may also be a
folder with a checkout. Words after it pick the rows whose names hold one of them.
"""

import json
import os
import subprocess
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path
from statistics import median

TURNS = 11
ROOT = Path(__file__).parents[1]
POLICIES = Path(__file__).with_name("policies.py")
GOKE = {"player": "goke", "dealer": "goke"}
BEST, BANKROLL = {"bet": "best"}, {"bankroll": 10_000, "rounds": 500, "rules": "plain"}
ROWS = {
    "One blind bet": ("simulate", GOKE | {"rounds": 6e7}),
    "Four bets": ("simulate", GOKE | {"rounds": 2e7, "bet": "all"}),
    "Three players, yakuza": ("simulate", {"rounds": 2e7, "rules": "yakuza", "players": 3}),
    "The best column": ("simulate", BEST | {"rounds": 3e7}),
    "The same, played on": ("simulate", BEST | {"rounds": 6e6, "reshuffle_below": 14}),
    "Four bets, Hindu": ("simulate", {"rounds": 3e6, "bet": "all", "shuffle": "hindu:4,cut"}),
    "A spread": ("simulate", BEST | {"rounds": 5e6, "staking": "spread:1-30"}),
    "A martingale": ("simulate", {"rounds": 2e6, "staking": "double"}),
    "Counting": (
        "simulate",
        {"rounds": 7.5e5, "bet": "counting", "player": "counting", "reshuffle_below": 0},
    ),
    "A vectorized player": ("simulate", {"rounds": 1.5e6, "player": f"{POLICIES}:one_line"}),
    "One that reads seen": ("simulate", {"rounds": 3e6, "player": f"{POLICIES}:wary"}),
    "A bet with a memory": ("simulate", {"rounds": 2.5e6, "bet": f"{POLICIES}:chase"}),
    "A match": ("match", {"matches": 1.5e5}),
    "A match with chips": ("match", {"matches": 1e5, "set": "match.chips=60"}),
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


def checked_out(commit: str, scratch: Path) -> Path:
    if Path(commit).is_dir():
        return Path(commit)
    packed = subprocess.run(["git", "archive", commit], cwd=ROOT, capture_output=True, check=True)
    subprocess.run(["tar", "-x", "-C", scratch], input=packed.stdout, check=True)
    return scratch


def server(checkout: Path) -> subprocess.Popen[str]:
    environment = os.environ | {"PYTHONPATH": str(checkout / "sim"), "OPENBLAS_NUM_THREADS": "1"}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "bufsize": 1}
    return subprocess.Popen([sys.executable, "-Wignore", "-c", SERVER], env=environment, **pipes)


def seconds(processes: list[subprocess.Popen[str]], row: object) -> list[float]:
    """They run at once, which is only for compiling."""
    for each in processes:
        print(json.dumps(row), file=each.stdin)
    return [float(each.stdout.readline()) for each in processes]


if __name__ == "__main__":
    commit, *words = sys.argv[1:]
    with tempfile.TemporaryDirectory() as scratch, ExitStack() as running:
        checkouts = checked_out(commit, Path(scratch)), ROOT
        versions = [running.enter_context(server(each)) for each in checkouts]
        print(f"{'Seconds':28}{'before':>8}{'now':>8}  times as fast")
        for name, row in ROWS.items():
            if not words or any(word in name for word in words):
                seconds(versions, row)
                turns = [[seconds([each], row)[0] for each in versions] for _ in range(TURNS)]
                before, now = map(median, zip(*turns, strict=True))
                ratio = median(old / new for old, new in turns)
                print(f"{name:28}{before:8.3f}{now:8.3f}{ratio:7.2f}", flush=True)
