"""The Gymnasium environments, against Gymnasium's checks, the exact values, and each other."""

import re
import subprocess
import sys
import threading
from copy import deepcopy

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env, data_equivalence
from gymnasium.wrappers import FlattenObservation, vector
from hypothesis import reject
from hypothesis import strategies as st

import oichokabu as ok
from generated import generators, rule_sets
from helpers import STAND_ON_6, Z_LIMIT, examples
from oichokabu.environments.episode import Episode
from oichokabu.game.carrying import Stock
from oichokabu.game.table import dealt_cards
from oichokabu.inputs.errors import quietly
from oichokabu.strategy import stepped_table

ID = "oichokabu:OichoKabu-v0"
TABLES = [
    {},
    {"as_": "dealer", "rules": "yakuza", "players": 3},
    {"as_": "dealer", "rules": "two-card-dealer"},
    {"rules": "hanafuda", "players": 2, "place": 2, "stakes": [1, 5], "reshuffle_below": 15}
    | {"rounds": 5, "lang": "ja"},
]


def by_the_book(seen):
    """It backs column 1, and plays `stand-on:6`, for one table or many."""
    draws = (seen["total"] < 6) & (seen["special"] == 0)
    return np.where(seen["action_mask"][..., 2:].any(axis=-1), 2, draws)


@pytest.mark.parametrize("table", TABLES)
def test_it_passes_gymnasiums_checker_flattens_and_renders(table):
    check_env(gymnasium.make(ID, **table).unwrapped)
    flat = FlattenObservation(gymnasium.make(ID, render_mode="ansi", **table))
    assert flat.reset(seed=1)[0] in flat.observation_space
    assert "4" in flat.render()


@pytest.mark.parametrize("table", TABLES)
def test_the_vector_environment_keeps_to_its_spaces_and_its_seed(table):
    before, runs = threading.active_count(), []
    env = gymnasium.make_vec(ID, 2050, render_mode="ansi", **table)
    for seed in (1, 1, 2):
        env.action_space.seed(1)
        steps = [env.reset(seed=seed), *(env.step(env.action_space.sample()) for _ in range(12))]
        assert all(each[0] in env.observation_space for each in steps)
        assert any(each[2].all() for each in steps[1:])
        runs.append(steps)
    assert data_equivalence(runs[0], runs[1], exact=True)
    assert not data_equivalence(runs[0], runs[2])
    assert (steps[0][0]["field"][:2] != steps[0][0]["field"][2048:]).any()
    env.close()
    few = vector.FlattenObservation(gymnasium.make_vec(ID, 3, render_mode="ansi", **table))
    assert few.reset(seed=1)[0] in few.observation_space
    assert len(few.render()) == 3
    assert threading.active_count() == before


def mean_reward(env, policy, steps):
    seen, totals, now = env.reset(seed=1)[0], [], 0
    for _ in range(steps):
        seen, rewards, ended, _, _ = env.step(policy(seen))
        now = now + rewards
        if np.all(ended):
            totals, now = [*totals, now], 0
            seen = seen if np.ndim(ended) else env.reset()[0]
    return np.mean(totals), np.std(totals) / np.sqrt(np.size(totals))


@pytest.mark.parametrize(
    ("table", "own"),
    [
        ({"rules": "kabufuda", "dealer": "equilibrium"}, {}),
        ({"rules": "yakuza", "player": "goke", "bet": "best"}, {"as_": "dealer"}),
        ({"rules": "hanafuda", "dealer": "stand-on:8"}, {"stakes": [7], "rounds": 10}),
    ],
)
@pytest.mark.parametrize("tables", [4096, pytest.param(None, marks=pytest.mark.slow)])
def test_a_fixed_policys_mean_reward_is_its_exact_value(table, own, tables):
    exact = ok.edge(**STAND_ON_6 | table).ev * (-1 if "as_" in own else 1)
    exact *= own.get("stakes", [1])[0] * own.get("rounds", 1)
    env = (
        gymnasium.make_vec(ID, tables, **table | own)
        if tables
        else gymnasium.make(ID, **table | own)
    )
    mean, se = mean_reward(env, by_the_book, 420 if tables else 12_000)
    assert abs(mean - exact) < Z_LIMIT * se


def made(rules, players, place, reshuffle_below, tables=None):
    table = {"rules": rules, "players": players, "reshuffle_below": reshuffle_below, "rounds": 3}
    table |= {"as_": "dealer"} if place % (players + 1) == 0 else {"place": place % (players + 1)}
    table |= {"stakes": [2, 5], "bet": "prefer:1,4"} | STAND_ON_6
    try:
        with quietly():
            return (
                gymnasium.make_vec(ID, tables, **table) if tables else gymnasium.make(ID, **table)
            ).unwrapped
    except ok.InputError:
        reject()


def by_its_cards(seen):
    """Any action, allowed or not, that follows from the observation alone."""
    mixed = (
        seen["total"]
        + seen["column"]
        + (seen["field"] * seen["field"]).sum(-1)
        + seen["seen"][..., 3]
    )
    return np.where(
        seen["action_mask"][..., 1] > 0, mixed % 2, mixed % seen["action_mask"].shape[-1]
    )


@examples(
    60, rule_sets(most_columns=4), st.integers(1, 3), st.integers(0, 3), st.sampled_from([40, 0])
)
def test_the_kernel_shows_and_pays_what_the_stepped_round_does(rules, players, place, below):
    env, lanes = made(rules, players, place, below, 12), range(12)
    seen, (block,), rounds, ended = env.reset(seed=1)[0], env._blocks, [], [False]
    asked, paid = [[] for _ in lanes], np.zeros(len(lanes))
    while not ended[0]:
        if seen["round"][0, 0] == len(rounds):
            rounds.append(
                (block._rows.given.cards[: len(dealt_cards(rules)), lanes].T + 1).tolist()
            )
        for lane in np.flatnonzero(
            (seen["action_mask"].sum(axis=1) > 1)
            | (seen["column"] < seen["place"].clip(0, 1)) & seen["action_mask"][:, 2:].any(axis=1)
        ):
            asked[lane].append({name: each[lane] for name, each in seen.items()})
        seen, rewards, ended, _, _ = env.step(by_its_cards(seen))
        paid += rewards
    for lane in lanes:
        decks, choices = iter([tuple(each[lane]) for each in rounds]), []

        def deal(table, decks=decks, deal=stepped_table.SteppedTable.deal):
            # The kernel lays the bottom cards of a short deck where a whole deck's are.
            deck, left = next(decks), len(table.stock.undealt)
            bottom = 2 * (rules.deck.draw_from == "bottom")
            table.stock = Stock(
                deck[: left - bottom] + deck[len(deck) - bottom :], table.stock.discards
            )
            deal(table)

        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(stepped_table.SteppedTable, "deal", deal)
            episode = Episode(env._setup, [env._place], 1)
            while not episode.table.over:
                own = episode.observation(env._place)
                choices += [own] * bool(own["action_mask"][1:].any())
                episode.act(by_its_cards(own))
        np.testing.assert_equal(asked[lane], choices)
        np.testing.assert_equal(
            {k: each[lane] for k, each in seen.items()}, episode.observation(env._place)
        )
        assert paid[lane] == pytest.approx(episode.owed[env._place])


@examples(100, rule_sets(most_columns=4), st.integers(1, 3), st.integers(0, 3), generators)
def test_changing_a_hidden_card_changes_no_observation(rules, players, place, rng):
    env = made(rules, players, place, 40)
    env.reset(seed=int(rng.integers(2**32)))
    episode, own = env._episode, env._seat
    while not episode.table.over:
        seen, state, other = episode.observation(own), episode.table.state, deepcopy(episode)

        def unless(shown, card):
            return card if shown else card % 10 + 1

        backers = {
            column: [b.seat + 1 for b in state.bets if b.column == column]
            for column in state.second_cards
        }
        is_open = rules.player.second_card == "open"
        seconds = {
            column: unless(
                own in backers[column]
                or is_open
                or (not backers[column] and rules.table.vacant != "hidden"),
                card,
            )
            for column, card in state.second_cards.items()
        }
        other.table.state = type(state)(
            **{name: getattr(state, name) for name in state.__dataclass_fields__}
            | {
                "undealt": tuple(unless(False, each) for each in state.undealt),
                "burnt": tuple(
                    unless(rules.table.burn == "open" or at % players + 1 == own, each)
                    for at, each in enumerate(state.burnt)
                ),
                "dealer_cards": tuple(
                    unless(not own or (not at and rules.dealer.first_card == "open"), each)
                    for at, each in enumerate(state.dealer_cards)
                ),
                "second_cards": seconds,
                "decisions": tuple(
                    d._replace(cards=(d.cards[0], seconds[d.column], *d.cards[2:]))
                    for d in state.decisions
                ),
            }
        )
        np.testing.assert_equal(other.observation(own), seen)
        episode.act(rng.integers(env.action_space.n))


def test_a_masked_action_becomes_the_first_that_is_allowed():
    table = {"rules": "yakuza", "players": 2, "place": 2, "bet": "column:1", "stakes": [100, 300]}
    for rules, staked in (({}, 0), ({"table.min_stake": 100}, 100)):
        env = gymnasium.make_vec(ID, 4, set=rules, **table)
        mask = env.reset(seed=1)[0]["action_mask"]
        assert mask[0].tolist() == [not staked, 0, 0, 0, 1, 1, 1, 1, 1, 1]
        stakes = env.step([1, 2, 5, 8])[0]["stakes"][:, 1]
        assert stakes.tolist() == [[0, staked, 0, 0]] * 2 + [[0, 300, 0, 0], [0, 0, 0, 100]]
    with pytest.raises(ok.InputError, match="from 0 to 9"):
        env.step([0, 0, 0, 10])


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ({"rule": "yakuza"}, "Did you mean rules"),
        ({"place": 2}, "place: 2 will not do"),
        ({"as_": "banker"}, "as_: 'banker' is not known"),
        ({"stakes": [1, 1]}, "each stake once"),
        ({"stakes": [5], "set": "table.min_stake=10"}, "takes 10 to 30"),
        ({"players": 2, "staking": "to-win"}, "there is none here"),
    ],
)
def test_a_table_that_cannot_be_is_refused(table, message):
    with pytest.raises(ok.InputError, match=message):
        gymnasium.make(ID, **table)


@pytest.mark.parametrize("first", ["gymnasium", "oichokabu"])
def test_it_is_registered_whichever_is_imported_first(first):
    code = f"import {first}, oichokabu, gymnasium; gymnasium.spec('OichoKabu-v0')"
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.parametrize("missing", ["gymnasium", "pettingzoo"])
def test_without_the_extra_the_message_names_it(missing):
    code = f"import sys; sys.modules['{missing}'] = None; import oichokabu as ok; ok.table_env()"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=False)
    assert (
        f"InputError: the environments need {missing}, which comes with the extra [rl]"
        in done.stderr
    )


def test_the_last_frame_has_the_dealers_whole_hand():
    table = {"as_": "dealer", "render_mode": "ansi"}
    one, many = gymnasium.make(ID, **table), gymnasium.make_vec(ID, 2, **table)
    for env, draw in ((one, 1), (many, [1, 1])):
        env.reset(seed=1)
        assert re.search(r"holds \d+-\d+\.", str(env.render()))
        env.step(draw)
        assert re.search(r"holds \d+-\d+-\d+\.", str(env.render()))


def test_what_an_environment_cannot_do_is_said():
    with pytest.warns(UserWarning, match="answers the equilibrium, and not the agent"):
        gymnasium.make(ID, dealer="best-response")
    gymnasium.make(ID, dealer="best-response", player="goke")
    with pytest.raises(ok.InputError, match="reset together"):
        gymnasium.make_vec(ID, 2).reset(options={"reset_mask": np.array([True, False])})


def test_another_seats_memory_moves_once_a_round_though_the_round_is_replayed():
    @ok.vectorized(memory=1)
    def rising(t):
        t.memory += 1
        return np.outer(t.memory[:, 0], [1, 0, 0, 0])

    env = gymnasium.make_vec(ID, 3, players=2, place=2, bet=rising, rounds=4)
    steps = [env.reset(seed=1)[0], *(env.step([3, 3, 3])[0] for _ in range(10))]
    assert [each["stakes"][0, 0, 0] for each in steps] == [1, 1, 2, 2, 3, 3, 4, 4, 4, 1, 1]
