"""What is kept of many matches. Its size does not depend on their number."""

from collections.abc import Sequence
from math import ceil, gcd, sqrt
from typing import NamedTuple

import numpy as np

from oichokabu.engine.compile.jit import compiled
from oichokabu.engine.kernel.ledger import Ledger
from oichokabu.engine.kernel.stake_charts import note_outcome
from oichokabu.engine.lanes import F64, I64
from oichokabu.engine.loops.match_scoring import Scorer
from oichokabu.game.hands import HUNDREDTHS
from oichokabu.strategy.seating import Seating

BINS_EACH_WAY = 80
# A guess at how far stakes grow, where they cannot be known and there is no limit.
_GROWTH = 8


class MatchTally(NamedTuple):
    """Where the first axis is `power`, it holds sums over the matches, then sums of squares."""

    matches: I64  # [first dealer]
    net: F64  # [power, first dealer, seat], in hundredths
    wins: F64  # [power, first dealer, seat]; a tie is split
    gaps: F64  # [net or wins, seat, earlier seat]: the sums of their squared differences
    place_net: F64  # [power, place]
    place_staked: F64  # [place]
    rounds: F64  # [power]
    net_by_rounds: F64  # [place]: a match's net times its rounds
    by_staked: F64  # [net or stakes, place]: those times its stakes; the dealer's are everyone's
    terms: I64  # [batch, seat, reason, terms or their rounds]
    lengths: I64  # [reason, rounds]
    scores: I64  # [seat, bin]; the outer bins take all that lies beyond

    @classmethod
    def empty(cls, scorer: Scorer) -> "MatchTally":
        """It shares the scorer's counts of terms."""
        seats = len(scorer.place_net)
        return cls(
            np.zeros(seats, np.int64),
            np.zeros((2, seats, seats)),
            np.zeros((2, seats, seats)),
            np.zeros((2, seats, seats)),
            np.zeros((2, seats)),
            np.zeros(seats),
            np.zeros(2),
            np.zeros(seats),
            np.zeros((2, seats)),
            scorer.terms,
            scorer.lengths,
            np.zeros((seats, 2 * BINS_EACH_WAY + 1), np.int64),
        )

    def plus(self, other: "MatchTally") -> "MatchTally":
        return MatchTally._make(map(np.add, self, other))


@compiled
def count_matches(
    tally: MatchTally, scorer: Scorer, ledger: Ledger, bin_width: int, turns: int, lanes: int
) -> None:
    seats, per_bin = len(scorer.place_net), 1 / (bin_width * HUNDREDTHS)
    charted = ledger.purses.charted
    for lane in range(lanes):
        first, best, winners = scorer.first_dealer[lane], -np.inf, 0
        all_staked = 0.0
        for seat in range(seats):
            all_staked += ledger.staked[seat, lane]
            best = max(best, ledger.net[seat, lane])
        for seat in range(seats):
            winners += int(ledger.net[seat, lane] == best)
        tally.matches[first] += 1
        rounds = float(scorer.rounds[lane] or turns)
        tally.rounds[0] += rounds
        tally.rounds[1] += rounds * rounds
        for seat in range(seats):
            net, place_net = ledger.net[seat, lane], scorer.place_net[seat, lane]
            won = (net == best) / winners
            if len(charted.q_table.choices):
                note_outcome(charted.q_table.sums, charted.last[seat], lane, won)
            tally.net[0, first, seat] += net
            tally.net[1, first, seat] += net * net
            tally.wins[0, first, seat] += won
            tally.wins[1, first, seat] += won * won
            for earlier in range(seat):
                other = ledger.net[earlier, lane]
                tally.gaps[0, seat, earlier] += (net - other) ** 2
                tally.gaps[1, seat, earlier] += (won - (other == best) / winners) ** 2
            tally.place_net[0, seat] += place_net
            tally.place_net[1, seat] += place_net * place_net
            tally.net_by_rounds[seat] += place_net * rounds
            staked = ledger.staked[seat, lane] if seat else all_staked
            tally.place_staked[seat] += staked
            tally.by_staked[0, seat] += place_net * staked
            tally.by_staked[1, seat] += staked * staked
            away = min(max(np.rint(net * per_bin), -BINS_EACH_WAY), BINS_EACH_WAY)
            tally.scores[seat, int(away) + BINS_EACH_WAY] += 1


def bin_width(seatings: Sequence[Seating], scores: Sequence[int] = ()) -> int:
    """In points: a multiple of the stakes' common step, and wide enough for nearly any score."""
    books = [[bet.stake for bet in book] for seating in seatings for book in seating.books]
    step = gcd(*(stake for book in books for stake in book), *scores) or 1
    most = max(map(sum, books))
    if not all(each.stakes_known for each in seatings):
        step, most = 1, seatings[0].rules.table.limit or _GROWTH * most
    reach = 4 * most * sqrt(seatings[0].rules.match.rounds) + max(map(abs, scores), default=0)
    return step * max(ceil(reach / BINS_EACH_WAY / step), 1)
