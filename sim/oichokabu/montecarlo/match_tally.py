"""What is kept of many matches. Its size does not depend on their number."""

from collections.abc import Sequence
from math import ceil, gcd, sqrt
from typing import NamedTuple

import numpy as np

from oichokabu.game.hands import HUNDREDTHS
from oichokabu.montecarlo.lanes import F64, I64
from oichokabu.montecarlo.scoring import NET_BY_PLACE, NET_BY_SEAT, STAKED_BY_PLACE, STAYS, Scorer
from oichokabu.policy.seating import Seating

BINS_EACH_WAY = 80


class MatchTally(NamedTuple):
    """Where the first axis is `power`, it holds sums over the matches, then sums of squares."""

    matches: I64  # [first dealer]
    net: F64  # [power, first dealer, seat], in hundredths
    wins: F64  # [power, first dealer, seat]; a tie is split
    place_net: F64  # [power, place]
    place_staked: F64  # [place]
    terms: I64  # [batch, seat, reason, terms or their rounds]
    lengths: I64  # [reason, rounds]
    scores: I64  # [seat, bin]; the outer bins take all that lies beyond

    @classmethod
    def of(cls, scorer: Scorer, matches: int, bin_width: int) -> "MatchTally":
        lines = np.ascontiguousarray(scorer.ledger[:matches].transpose(1, 2, 0), np.float64)
        net, first = lines[NET_BY_SEAT], scorer.first_dealer[:matches].astype(np.intp)
        best, seats = net == net.max(axis=0), len(net)
        bins = np.clip(np.rint(net / (bin_width * HUNDREDTHS)), -BINS_EACH_WAY, BINS_EACH_WAY)
        bins = bins.astype(np.intp) + BINS_EACH_WAY

        def by_first_dealer(values: F64) -> F64:
            sums = [
                [np.bincount(first, row, seats) for row in each] for each in (values, values**2)
            ]
            return np.array(sums, np.float64).transpose(0, 2, 1)

        return cls(
            np.bincount(first, minlength=seats),
            by_first_dealer(net),
            by_first_dealer(best / best.sum(axis=0)),
            np.array([lines[NET_BY_PLACE].sum(axis=1), (lines[NET_BY_PLACE] ** 2).sum(axis=1)]),
            lines[STAKED_BY_PLACE].sum(axis=1),
            scorer.terms[:, :, :STAYS].copy(),
            scorer.lengths[:STAYS].copy(),
            np.array([np.bincount(row, minlength=2 * BINS_EACH_WAY + 1) for row in bins]),
        )

    def plus(self, other: "MatchTally") -> "MatchTally":
        return MatchTally._make(map(np.add, self, other))


def bin_width(seatings: Sequence[Seating]) -> int:
    """In points: a multiple of the stakes' common step, and wide enough for nearly any score."""
    books = [[bet.stake for bet in book] for seating in seatings for book in seating.books]
    step = gcd(*(stake for book in books for stake in book)) or 1
    reach = 4 * max(map(sum, books)) * sqrt(seatings[0].rules.match.rounds)
    return step * max(ceil(reach / BINS_EACH_WAY / step), 1)
