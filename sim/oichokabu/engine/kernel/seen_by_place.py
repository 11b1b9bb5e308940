"""The `seen` of a vectorized policy: `game.observation.cards_seen`, for many lanes at once.

The counters' rows hold only the present. This can also look back at an earlier step of the round.
"""

import numpy as np
from numpy import uint8, uint32, uint64

from oichokabu.engine.compile.jit import bound, compiled, kernel
from oichokabu.engine.kernel.counts import RANK_BITS, Counts
from oichokabu.engine.kernel.hook import BET, DEALER, ROUND_OVER
from oichokabu.engine.kernel.plan import Plan
from oichokabu.engine.kernel.positions import Positions
from oichokabu.engine.kernel.rows import Rows
from oichokabu.engine.kernel.seen_cards import add_seconds, as_set, see, see_where
from oichokabu.engine.kernel.slots import NO_COLUMN
from oichokabu.engine.lanes import I64, LANES, U8, U32, aligned, choose, fill
from oichokabu.strategy.outcomes import RANKS


class SeenCards:
    """One worker's. A set of cards is one number, as in `counts.py`."""

    def __init__(self, plan: Plan, rows: Rows) -> None:
        self._now, self._dealt = aligned(np.uint32, LANES), rows.played.thirds_before[-1]
        self._fixed = sum(1 << RANK_BITS * int(rank) for rank in plan.positions.fixed_field)
        self._find = bound(_find_seen, self._now, plan.counts, plan.positions, rows)
        self._tell_apart = bound(_tell_apart, aligned(np.uint32, LANES))
        # Compile now, and not in the middle of a timed run.
        self.by_card(self.in_round(0, BET), np.zeros(0, np.int64))

    def in_round(self, place: int, step: int, thirds_dealt: U8 | None = None) -> U32:
        """In every lane, but for a fixed field. The next call writes over it."""
        self._find(place, step, self._dealt if thirds_dealt is None else thirds_dealt)
        return self._now

    def by_card(self, seen: U32, lanes: I64) -> U8:
        """As [row, card - 1], with any fixed field."""
        copies = np.empty((RANKS, len(lanes)), np.uint8)
        self._tell_apart(copies, seen, lanes, self._fixed)
        return copies.T


@kernel
def _find_seen(
    seen: U32, counts: Counts, positions: Positions, rows: Rows, place: int, step: int, dealt: U8
) -> None:
    _see_table(seen, counts, positions, rows.given.cards, place, step >= DEALER)
    if step != BET:
        _see_hands(seen, counts, positions, rows, place, step, dealt)


@compiled
def _see_table(
    seen: U32, counts: Counts, positions: Positions, cards: U8, place: int, turned_up: bool
) -> None:
    fill(seen, 0)
    for position in range(positions.burnt):
        if not counts.private_rows or 1 + position % (counts.seats - 1) == place:
            see(seen, cards[position])
    for position in positions.field[len(positions.fixed_field) :]:
        see(seen, cards[position])
    if turned_up or counts.shown.dealer_first:
        see(seen, cards[positions.dealer_first])


@compiled
def _see_hands(
    seen: U32, counts: Counts, positions: Positions, rows: Rows, place: int, step: int, dealt: U8
) -> None:
    given, played, scratch = rows
    face_up, shown = counts.shown.backed_seconds or step == ROUND_OVER, scratch.doubt
    add_seconds(seen, positions, rows, face_up, counts.shown.vacant_seconds)
    for slot in range(0 if face_up else len(given.column)):
        column, pair = given.column[slot], played.pair[slot]
        choose(shown, counts.place[slot], given.dealer)
        for lane in range(LANES):
            own = (shown[lane] == uint8(place)) & (column[lane] != uint8(NO_COLUMN))
            seen[lane] += uint32(as_set(uint8(pair[lane] % uint8(RANKS))) * uint32(own))
    first = played.thirds_before[0]
    for number, position in enumerate(positions.third):
        for lane in range(LANES):
            shown[lane] = (first[lane] <= uint8(number)) & (uint8(number) < dealt[lane])
        see_where(seen, given.cards[position], shown)
    for lane in range(LANES if step >= DEALER else 0):
        seen[lane] += as_set(uint8(played.dealer_pair[lane] % uint8(RANKS)))
    for lane in range(LANES if step == ROUND_OVER else 0):
        seen[lane] += uint32(as_set(played.dealer_third[lane]) >> uint32(RANK_BITS))  # a value


@kernel
def _tell_apart(asked: U32, copies: U8, seen: U32, lanes: I64, fixed: int) -> None:
    for row in range(len(lanes)):
        asked[row] = seen[uint64(lanes[row])] + fixed
    for rank in range(RANKS):
        _take_copies(copies[rank], asked, rank)


@compiled
def _take_copies(copies: U8, seen: U32, rank: int) -> None:
    for row in range(len(copies)):
        copies[row] = uint32(seen[row] >> uint32(RANK_BITS * rank)) & uint32((1 << RANK_BITS) - 1)
