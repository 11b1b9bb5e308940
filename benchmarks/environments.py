"""The vector environment beside Gymnasium's Blackjack: `python benchmarks/environments.py`.

Both take random actions that were drawn beforehand, and both count the step that resets.
"""

import time
from statistics import median
from typing import Any

import gymnasium
import numpy as np

OURS, TURNS, SECONDS = "oichokabu:OichoKabu-v0", 5, 0.6
CASES: dict[str, tuple[int, dict[str, Any]]] = {
    "A player, 64 tables": (64, {}),
    "A player, 2,048 tables": (2048, {}),
    "A player, 16,384 tables": (16_384, {}),
    "A dealer, 2,048 tables": (2048, {"as_": "dealer"}),
    "The last of three `yakuza` players, 2,048 tables": (
        2048,
        {"rules": "yakuza", "players": 3, "place": 3},
    ),
    "A player at a deck that is played on, 2,048 tables": (2048, {"reshuffle_below": 12}),
}


def rate(env: gymnasium.vector.VectorEnv) -> float:
    env.reset(seed=1)
    actions = np.random.default_rng(1).integers(env.single_action_space.n, size=(61, env.num_envs))
    steps, started = 0, time.perf_counter()
    while (seconds := time.perf_counter() - started) < SECONDS:
        env.step(actions[steps % len(actions)])
        steps += 1
    return steps * env.num_envs / seconds


if __name__ == "__main__":
    blackjack, usual = gymnasium.make_vec("Blackjack-v1", 64), []
    for name, (tables, options) in CASES.items():
        env = gymnasium.make_vec(OURS, tables, **options)
        pairs = [(rate(env), rate(blackjack)) for _ in range(TURNS)]
        usual += [theirs for _, theirs in pairs]
        times = median(ours / theirs for ours, theirs in pairs)
        print(f"| {name} | {median(ours for ours, _ in pairs) / 1e6:.2f} | {times:.0f} |")
    print(f"Blackjack: {median(usual):,.0f} steps a second")
