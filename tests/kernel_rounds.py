"""Reading single rounds out of a worker's rows."""

import numpy as np

from oichokabu.game.round import Coins
from oichokabu.montecarlo.decks import uniform_decks
from oichokabu.montecarlo.lanes import aligned
from oichokabu.montecarlo.rows import DEALER_COIN, FIRST_SLOT_COIN, FIRST_VACANT_COIN
from oichokabu.montecarlo.streams import STATE_WORDS
from oichokabu.policy.outcomes import HAND_COUNT, HANDS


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
