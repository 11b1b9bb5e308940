"""A bankroll that takes turns beside a match of the same four seats: `python benchmarks/turns.py`.

`risk` does not time its own dealing, so its rate is from the time that more trials add.
"""

import time
from statistics import median

import oichokabu as ok

TABLE = {"rules": "yakuza", "players": 3, "seed": 1, "threads": 1}
ROUNDS, TRIALS, TURNS = 1000, 60_000, 7


def risk_seconds(trials: int) -> float:
    started = time.perf_counter()
    ok.risk(bankroll=10**6, rounds=ROUNDS, trials=trials, **TABLE)
    return time.perf_counter() - started


def rates() -> tuple[float, float]:
    match = ok.match(matches=TRIALS, set={"match.rounds": ROUNDS}, **TABLE)
    return ROUNDS * TRIALS / (
        risk_seconds(TRIALS + 1) - risk_seconds(1)
    ), match.rounds / match.seconds


if __name__ == "__main__":
    rates()  # to compile
    found = [rates() for _ in range(TURNS)]
    risk, match = (median(each) / 1e6 for each in zip(*found, strict=True))
    ratio = median(risk / match for risk, match in found)
    print(f"Million rounds a second: risk {risk:.1f}, match {match:.1f}; {ratio:.2f} times as fast")
