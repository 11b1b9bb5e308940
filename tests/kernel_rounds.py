"""Reading single rounds out of a worker's rows."""

import numpy as np

from oichokabu.engine.kernel.rows import coins_in
from oichokabu.engine.lanes import aligned
from oichokabu.engine.random.decks import uniform_decks
from oichokabu.engine.random.streams import STATE_WORDS
from oichokabu.strategy.outcomes import HAND_COUNT, HANDS


def everything_drawn(runner):
    """A worker that works out all 40 cards and every coin, where an ordinary one skips most."""
    worker = runner.worker()
    rows = len(worker.rows.given.coins.keys)
    worker.chance = worker.chance._replace(
        decks=uniform_decks(range(40), worker.plan.positions.fixed_field.tolist()),
        mixed=np.arange(rows),
        coin_streams=aligned(np.uint64, rows, STATE_WORDS),
    )
    return worker


def coins_of(worker, lane):
    return coins_in(worker.rows.given, worker.plan.slots.seat[:, 0], worker.plan.slots.coin, lane)


def kernel_round(worker, lane):
    (given_rows, played, _), outcomes = worker.rows, worker.cells.outcomes
    dealer = HANDS[100 * int(played.dealer_third[lane]) + int(played.dealer_pair[lane])]
    bets = []
    for slot, seat in enumerate(worker.plan.slots.seat[:, 0]):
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


def deck_of(worker, lane):
    """Less a fixed field."""
    return (
        worker.rows.given.cards[: 40 - len(worker.plan.positions.fixed_field), lane] + 1
    ).tolist()
