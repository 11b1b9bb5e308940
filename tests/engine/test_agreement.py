"""The kernel against the readable round, on the same decks and coins."""

import numpy as np
import pytest
from hypothesis import reject
from hypothesis import strategies as st

import oichokabu as ok
from generated import seatings
from helpers import WORKED_ROUNDS, examples, seating
from kernel_rounds import coins_of, deck_of, everything_drawn, kernel_round
from oichokabu.engine.chunks import Chunk
from oichokabu.engine.compile.jit import kernel
from oichokabu.engine.kernel.betting import place_bets
from oichokabu.engine.kernel.play import play
from oichokabu.engine.kernel.rows import DEALER_COIN
from oichokabu.engine.lanes import LANES
from oichokabu.engine.runner import Runner
from oichokabu.engine.tally import Tally
from oichokabu.game.round import play_round

ROUNDS = 160


def check_agreement(table, seed):
    runner, chunk = Runner(table, seed), Chunk(3, 0, ROUNDS)
    worker, source = runner.worker(), everything_drawn(runner)
    counted = worker.deal(chunk)
    source.deal(chunk)
    rounds = []
    for lane in range(ROUNDS):
        deck = deck_of(source, lane)
        played = play_round(table.rules, table.players, table.dealer, deck, coins_of(source, lane))
        readable = list(played.showdowns)
        bets, dealer_cards = kernel_round(worker, lane)
        assert (bets, dealer_cards) == (readable, played.dealer_cards)
        rounds.append((-played.nets[0], sum(each.bet.stake for each in played.showdowns)))

    cells, tally = runner.cells, Tally.empty(runner.cells)
    tally.add(counted)
    stakes = tally.stakes("counts", lambda each: each).sum(axis=(0, 1))
    net, staked = np.array(rounds).T
    assert stakes.sum() == staked.sum()
    assert stakes @ cells.outcomes.payoffs[cells.reachable] == net.sum()
    if cells.slots > 1 or cells.weighted:
        assert counted.sums[:3] == (net @ net, net @ staked, staked @ staked)


@examples(150, seatings(), st.integers(0, 2**32))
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
def play_given(plan, rows, purses):
    place_bets(plan, rows, purses)
    play(plan, rows)


@pytest.mark.parametrize("worked", WORKED_ROUNDS, ids=lambda each: each["about"][:30])
def test_worked_rounds_replay_in_the_kernel(worked):
    changes = {"deck.draw_from": worked["draw_from"]}
    policies = {"player": "equilibrium", "dealer": worked["dealer_policy"]}
    table = seating(worked["rules"], changes, seats=worked["seats"], **policies)
    worker = Runner(table, 0).worker()
    worker.rows.given.cards[:] = np.array(worked["deck"])[:, None] - 1
    play_given(worker.plan, worker.rows, worker.purses)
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


def wavering(view):
    return (view.field_card + 3 * (view.player_third or 0) + view.total) % 7 / 6


@pytest.mark.parametrize("dealer", ["equilibrium", wavering])
@pytest.mark.parametrize("stakes", [[1], [999_983, 3, 250_007, 1, 77_777, 500_000, 12, 31_416]])
def test_the_closest_calls_against_several_bets_are_the_readable_rounds(dealer, stakes):
    """Only about one round in a thousand is close, so the tests above meet few."""
    seats = [{"bet": "all", "stake": stake} for stake in stakes]
    table = seating(set={"table.limit": 0}, dealer=dealer, seats=seats)
    worker = everything_drawn(Runner(table, 1))
    given_rows, played, _ = worker.rows
    for _ in worker.replay(Chunk(0, 0, 10 * LANES)):
        view = 0, 0, played.field_card, played.third, *np.divmod(played.dealer_pair, 10)
        if table.dealer.gains is None:
            leans = table.dealer.chances[view] - given_rows.coins.coarse[DEALER_COIN] / 128
        else:
            leans = table.dealer.gains[view]
        closeness = np.abs((given_rows.stake * leans).sum(axis=0))
        for lane in np.argsort(closeness)[:8]:
            deck = (given_rows.cards[:, lane] + 1).tolist()
            readable = play_round(
                table.rules, table.players, table.dealer, deck, coins_of(worker, lane)
            )
            assert kernel_round(worker, lane)[1] == readable.dealer_cards
