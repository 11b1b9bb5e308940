"""A trained agent as a policy."""

from copy import deepcopy
from functools import partial

import gymnasium
import numpy as np
import pytest
from gymnasium.spaces import flatten

import oichokabu as ok
from helpers import STAND_ON_6, Z_LIMIT, invoke

ID = "oichokabu:OichoKabu-v0"


def simple(seen, stands_on=6):
    draws = (seen["total"] < stands_on) & (seen["special"] == 0)
    return np.where(seen["action_mask"][:, 2:].any(axis=1), 2 + seen["field"].argmin(axis=1), draws)


def network(seen):
    """As a library's does, it copies and reads everything, and goes by the field's order."""
    seen = deepcopy(seen)
    inputs = np.column_stack([each.reshape(len(each), -1) for each in seen.values()])
    weights = np.random.default_rng(1).integers(0, 9, inputs.shape[1])
    noise, mask = inputs @ weights, seen["action_mask"]
    return np.where(mask[:, 1] > 0, seen["total"] < 4 + noise % 4, noise % mask.shape[1])


def test_an_agent_that_fits_a_table_is_that_table_in_every_role():
    agent = ok.agent(simple)
    found = ok.edge(player=agent, dealer=partial(agent, stands_on=7), bet=agent)
    same = ok.edge(player="stand-on:6", dealer="stand-on:7", bet="prefer:1,2,3,4,5,6,7,8,9")
    assert found.ev == pytest.approx(same.ev, abs=1e-12)
    assert found.to_dict() | {"seats": 0, "dealer": 0} == same.to_dict() | {"seats": 0, "dealer": 0}


def test_an_agent_decides_on_special_hands_as_it_does_in_the_environment():
    thrown = ok.edge(player=ok.agent(lambda seen: seen["total"] < 6))
    assert thrown.ev == ok.edge(player=lambda view: view.total < 6 and view.special != "none").ev
    assert thrown.ev < ok.edge(player="stand-on:6").ev - 0.01


def recorded(calls):
    def function(seen):
        calls.append(deepcopy(seen))
        return network(seen)

    return function


def distinct(batches):
    rows = [
        np.column_stack([each.reshape(len(each), -1) for each in seen.values()]) for seen in batches
    ]
    choosing = [seen["action_mask"].sum(axis=1) > 1 for seen in batches]
    return set(map(tuple, np.concatenate(rows)[np.concatenate(choosing)].tolist()))


@pytest.mark.parametrize(
    ("changes", "as_"),
    [
        ({}, "player"),
        ({"dealer.first_card": "open", "table.limit": 0}, "player"),
        ({"dealer.showdown": "per-hand"}, "dealer"),
        ({"player.second_card": "open", "table.vacant": "none"}, "dealer"),
    ],
)
@pytest.mark.slow
def test_an_agent_that_reads_everything_gets_its_exact_value(changes, as_):
    table = {"set": {"table.columns": 2, "table.vacant": "hidden"} | changes}
    other = {"dealer": "stand-on:6"} if as_ == "player" else {"player": "goke", "bet": "prefer:4"}
    own = {"stakes": [1, 3]} if as_ == "player" else {}
    env = gymnasium.make_vec(ID, 2048, as_=as_, **table | other | own)
    seen, in_env, nets = env.reset(seed=1)[0], [], []
    for step in range(600):
        in_env += [seen] * (step < 6)
        seen, rewards, ended, _, _ = env.step(network(seen))
        nets += [rewards * (1 if as_ == "player" else -1)] * int(ended[0])
    agent = ok.agent(recorded(asked := []), **own)
    roles = {"player": agent, "bet": agent} if as_ == "player" else {"dealer": agent}
    exact = ok.edge(**table | other | roles)
    assert distinct(in_env) <= distinct(asked)
    agent = ok.agent(network, **own)
    run = ok.simulate(rounds=400_000, seed=1, **table | other | dict.fromkeys(roles, agent))
    assert abs(run.ev - exact.ev) < Z_LIMIT * run.se
    se = np.hypot(np.std(nets) / np.sqrt(np.size(nets)), run.ev_per_round_se)
    assert abs(np.mean(nets) - run.ev_per_round) < Z_LIMIT * se


def test_a_batch_lines_up_with_gymnasiums_flattening():
    space, calls = gymnasium.make(ID, rounds=3).observation_space, []
    ok.deal(bet=ok.agent(recorded(calls), history=True), seed=1)
    assert list(calls[0]) == list(space)
    assert len(flatten(space, {name: each[0] for name, each in calls[0].items()})) > 100


def test_a_dealer_who_settles_each_hand_apart_is_asked_about_each():
    agent = ok.agent(lambda seen: (seen["total"] < seen["field_card"]) & (seen["special"] == 0))
    table = {"rules": "yakuza", "players": 3, "player": "goke", "bet": "prefer:1,4", "seed": 1}
    live, tabled = (
        ok.simulate(rounds=20_000, dealer=each, **table).ev
        for each in (agent, lambda view: view.total < view.field_card)
    )
    assert live == tabled


@pytest.mark.parametrize(
    ("function", "table", "message"),
    [
        (network, {}, "Train and judge it with table.vacant=hidden"),
        (network, {"rules": "hanafuda"}, "table.burn=none"),
        (network, {"rules": "plain", "bet": "best"}, "a rule that is not solved"),
        (lambda seen: seen["score"], {}, "history=True"),
        (lambda seen: seen["totl"], {}, "Did you mean total"),
        (lambda seen: seen["total"] + 6, {}, "an action from 0 to 5 for each row"),
        (lambda seen: (seen["total"] < 6, None), {}, "an action from 0 to 5 for each row"),
    ],
)
def test_what_cannot_be_exact_or_is_no_action_is_refused_with_the_remedy(function, table, message):
    with pytest.raises(ok.InputError, match=message):
        ok.edge(player=ok.agent(function), **table)


@pytest.mark.slow
def test_it_plays_in_a_match_and_a_bankroll_and_from_a_file(write):
    agent = ok.agent(network, stakes=[2, 4], history=True)
    seats = [{"player": agent, "bet": agent, "dealer": agent}, {}, {}]
    assert ok.match(matches=200, seats=seats, seed=1, **STAND_ON_6).rounds == 2400
    assert ok.risk(trials=100, rounds=20, player=agent, bet=agent, seed=1).trials == 100
    write("mine.py", "import oichokabu as ok\nagent = ok.agent(lambda seen: seen['total'] < 6)\n")
    told = invoke("edge", "--rules", "plain", "--player", "mine.py:agent")
    assert f"{-ok.edge(rules='plain', player='stand-on:6').ev:+.4%}" in told.stdout


def test_a_checkpoint_knows_an_agent_by_its_stakes_too(write):
    run = partial(ok.simulate, seed=1, checkpoint="run.npz", rounds=5000)
    run(bet=ok.agent(network, stakes=[1, 2]))
    with pytest.raises(ok.InputError, match="bets"):
        run(bet=ok.agent(network, stakes=[1, 9]))
