"""`review` beside `edge`, and on longer records: `python benchmarks/review.py`."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

import oichokabu as ok


def measured(*arguments: object, turns: int) -> str:
    """The whole command, as a user waits for it."""
    command, seconds = [sys.executable, "-m", "oichokabu", *map(str, arguments)], []
    for _ in range(turns):
        started = time.perf_counter()
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
        peak = os.wait4(process.pid, 0)[2].ru_maxrss
        seconds.append(time.perf_counter() - started)
    return f"{median(seconds):.2f} s | {peak / 1024:.0f} MB"


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        print(f"| `edge` | {measured('edge', turns=7)} |")
        for rounds, turns in ((1000, 7), (10_000, 3), (100_000, 1)):
            log = Path(folder, "rounds.csv")
            command = ["simulate", "--rounds", str(rounds), "--seed", "1", "--log", str(log)]
            subprocess.run([sys.executable, "-m", ok.__name__, *command], capture_output=True)
            print(f"| `review`, {rounds:,} rounds | {measured('review', log, turns=turns)} |")
