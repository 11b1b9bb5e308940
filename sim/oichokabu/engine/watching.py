"""The consumer that keeps what each bet of a run came to, as far as a view tells bets apart."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from oichokabu.engine.chunks import chunks
from oichokabu.engine.runner import Runner
from oichokabu.strategy.bet_space import BetSpace
from oichokabu.strategy.outcomes import RANKS


class BetsSeen(NamedTuple):
    """An item for each bet. Pairs are numbered as in `strategy.outcomes`."""

    seat: NDArray[np.uint8]
    stake: NDArray[np.int32]
    other_field: NDArray[np.uint16]
    pair: NDArray[np.uint8]
    third: NDArray[np.uint8]
    dealer_pair: NDArray[np.uint8]
    dealer_drew: NDArray[np.uint8]


def bets_seen(runner: Runner, rounds: int) -> BetsSeen:
    worker, positions = runner.worker(every_card=True), runner.plan.positions
    (given, played, _), beside = worker.rows, BetSpace(runner.seating.rules).other_field
    digits, found = RANKS ** np.arange(len(positions.field))[::-1], []
    for chunk in chunks(rounds, carried=worker.cells.carried):
        for numbers in worker.replay(chunk):
            slot, lane = at = np.nonzero(given.stake[:, : len(numbers)])
            field = (digits @ given.cards[positions.field])[lane] % beside.shape[1]
            own = runner.plan.slots.seat[slot, 0], given.stake[at], beside[given.column[at], field]
            hands = played.pair[at], played.third[at], played.dealer_pair[lane]
            found.append((*own, *hands, played.met_third[at]))
    return BetsSeen._make(map(np.concatenate, zip(*found, strict=True)))
