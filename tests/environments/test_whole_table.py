"""The PettingZoo environment."""

from collections import Counter
from functools import partial

import numpy as np
import pytest
from pettingzoo.test import api_test, seed_test

import oichokabu as ok
from helpers import Z_LIMIT


@pytest.mark.parametrize(
    "table",
    [
        {},
        {"rules": "yakuza", "stakes": [1, 10], "render_mode": "ansi"},
        {"match": True, "rules": "hanafuda", "reshuffle_below": 12},
        {"match": True, "players": 2, "rounds": 30, "set": "match.chips=3"},
    ],
)
def test_it_passes_pettingzoos_tests(table):
    api_test(ok.table_env(**table), num_cycles=200)
    seed_test(partial(ok.table_env, **table), num_cycles=200)


def played(env, seed):
    """Every seat backs the first free column, and stands on 6."""
    env.reset(seed=seed)
    nets, places = Counter(), set()
    for agent in env.agent_iter():
        seen, reward, ended, _, _ = env.last()
        nets[agent] += reward
        places.add((agent, int(seen["place"])))
        free = np.flatnonzero(seen["action_mask"][2:])
        draws = seen["total"] < 6 and not seen["special"]
        env.step(None if ended else 2 + free[0] if len(free) else int(draws))
    return nets, places, seen


def test_in_a_match_every_seat_bets_and_deals_and_the_rewards_are_the_scores():
    env = ok.table_env(match=True, rules="yakuza", players=2, render_mode="ansi")
    nets, places, last = played(env, 1)
    assert places == {(f"seat_{seat}", place) for seat in range(3) for place in range(3)}
    assert sum(nets.values()) == 0
    assert sorted(nets.values()) == sorted(last["scores"])
    assert last["round"] == 12


@pytest.mark.slow
def test_a_rounds_mean_reward_is_its_exact_value():
    env = ok.table_env(set={"ties": "dealer"})
    nets = [played(env, seed)[0]["player_1"] for seed in range(6000)]
    exact = ok.edge(set={"ties": "dealer"}, player="stand-on:6", dealer="stand-on:6").ev
    assert abs(np.mean(nets) - exact) < Z_LIMIT * np.std(nets) / np.sqrt(len(nets))
