"""The kernel against the readable round, on the same decks and coins."""

import numpy as np
import pytest
from hypothesis import given, reject, settings
from hypothesis import strategies as st

import oichokabu as ok
from generated import seatings
from helpers import WORKED_ROUNDS, seating
from oichokabu.game.round import Coins, play_round
from oichokabu.montecarlo.betting import place_bets
from oichokabu.montecarlo.chunks import Chunk
from oichokabu.montecarlo.decks import uniform_decks
from oichokabu.montecarlo.jit import kernel
from oichokabu.montecarlo.lanes import aligned
from oichokabu.montecarlo.play import play
from oichokabu.montecarlo.rows import DEALER_COIN, FIRST_SLOT_COIN, FIRST_VACANT_COIN
from oichokabu.montecarlo.runner import Runner
from oichokabu.montecarlo.streams import STATE_WORDS
from oichokabu.policy.outcomes import HAND_COUNT, HANDS

ROUNDS = 160


def everything_drawn(runner):
    """A worker that works out all 40 cards and every coin, where an ordinary one skips most."""
    worker = runner.worker()
    rows = len(worker.rows.given.coins)
    worker.chance = worker.chance._replace(
        decks=uniform_decks(range(40)),
        mixed=np.arange(rows),
        coin_streams=aligned(np.uint64, rows, STATE_WORDS),
    )
    return worker


def coins_of(worker, lane):
    given_rows, seats = worker.rows.given, worker.plan.slots.seat
    own = {
        (seat, column + 1): FIRST_SLOT_COIN + slot
        for slot, (seat, column) in enumerate(
            zip(seats, given_rows.column[:, lane].tolist(), strict=True)
        )
    }
    coins = given_rows.coins[:, lane].tolist()
    return Coins(
        lambda seat, column: coins[own.get((seat, column), FIRST_VACANT_COIN + column - 1)],
        coins[DEALER_COIN],
    )


def kernel_round(worker, lane):
    (given_rows, played, _), outcomes = worker.rows, worker.cells.outcomes
    dealer = HANDS[100 * int(played.dealer_third[lane]) + int(played.dealer_pair[lane])]
    bets = []
    for slot, seat in enumerate(worker.plan.slots.seat):
        if stake := int(given_rows.stake[slot, lane]):
            outcome = int(played.outcome[slot, lane])
            dealer_value, hand = divmod(outcome, outcomes.player_hands)
            bets.append(
                (
                    (seat, given_rows.column[slot, lane] + 1, stake),
                    HANDS[hand % HAND_COUNT],
                    outcomes.player.values[outcomes.counts_as[hand]],
                    dealer if played.met_third[slot, lane] else dealer[:2],
                    outcomes.dealer.values[dealer_value],
                    stake * int(outcomes.payoffs[outcome]),
                )
            )
    return bets, dealer


def check_agreement(table, seed):
    runner, chunk = Runner(table, seed), Chunk(3, 0, ROUNDS)
    worker, source = runner.worker(), everything_drawn(runner)
    counted = worker.deal(chunk)
    source.deal(chunk)
    rounds = []
    for lane in range(ROUNDS):
        deck = (source.rows.given.cards[:, lane] + 1).tolist()
        played = play_round(table.rules, table.players, table.dealer, deck, coins_of(source, lane))
        readable = [tuple(vars(each).values()) for each in played.showdowns]
        bets, dealer_cards = kernel_round(worker, lane)
        assert (bets, dealer_cards) == (readable, played.dealer_cards)
        assert sum(bet[-1] for bet in bets) + played.dealer_net == 0
        rounds.append((-played.dealer_net, sum(each.bet.stake for each in played.showdowns)))

    cells = runner.cells
    stakes = np.array([bet.stake for bet in cells.kinds], np.int64)
    net, staked = np.array(rounds).T
    assert stakes @ counted.counts.sum(axis=1, dtype=np.int64) == staked.sum()
    assert stakes @ counted.counts @ cells.outcomes.payoffs[cells.reachable] == net.sum()
    if cells.slots > 1:
        assert counted.sums == (net @ net, net @ staked, staked @ staked)


@settings(max_examples=200)
@given(seatings(), st.integers(0, 2**32))
def test_generated_tables_play_alike(table, seed):
    try:
        Runner(table, seed)
    except ok.InputError:  # too many cells
        reject()
    check_agreement(table, seed)


@pytest.mark.parametrize("draw_from", ["top", "fourth", "bottom"])
@pytest.mark.parametrize(
    ("rules", "changes", "seats"),
    [
        ("hanafuda", {"table.burn_count": 9}, 5),
        ("two-card-dealer", {"table.burn_count": 23}, 2),
    ],
)
def test_tables_that_need_nearly_the_whole_deck_play_alike(rules, changes, seats, draw_from):
    always = {"player.must_draw_below": 10, "player.must_stand_from": 10}
    changes = changes | always | {"deck.draw_from": draw_from}
    check_agreement(
        seating(rules, changes, seats=[{"bet": "all"}] * seats, dealer="stand-on:10"), 1
    )


@pytest.mark.parametrize("policy", ["equilibrium", "field-aware"])
@pytest.mark.parametrize("bets", [["all"], ["best", "best-or-pass", "column:4"]])
def test_solved_policies_play_alike(policy, bets):
    seats = [{"bet": bet, "stake": stake} for stake, bet in enumerate(bets, 1)]
    check_agreement(seating(player=policy, dealer=policy, seats=seats), 1)


@kernel
def play_given(plan, rows):
    place_bets(plan.slots, plan.positions, rows.given, rows.scratch)
    play(plan, rows)


@pytest.mark.parametrize("worked", WORKED_ROUNDS, ids=lambda each: each["about"][:30])
def test_worked_rounds_replay_in_the_kernel(worked):
    changes = {"deck.draw_from": worked["draw_from"]}
    table = seating(worked["rules"], changes, seats=worked["seats"], dealer=worked["dealer_policy"])
    worker = Runner(table, 0).worker()
    worker.rows.given.cards[:] = np.array(worked["deck"])[:, None] - 1
    play_given(worker.plan, worker.rows)
    bets, dealer_cards = kernel_round(worker, 0)
    assert list(dealer_cards) == worked["result"]["dealer"]["cards"]
    assert [
        {
            "seat": table.names[seat],
            "column": column,
            "stake": stake,
            "cards": list(cards),
            "net": net / 100,
        }
        for (seat, column, stake), cards, *_, net in bets
    ] == worked["result"]["bets"]
