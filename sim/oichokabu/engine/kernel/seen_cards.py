"""The cards that counters have seen since the shuffle, as `game.observation` has them.

`Given.seen` holds them as they are now, and as the last round left them. Each has a row for what
everyone has seen, and one for each seat's private burns. Other face-down cards are seen for less
than a round, so whoever counts adds his own.
"""

from typing import Any

from numba import uint8, uint32

from oichokabu.engine.compile.jit import apart, compiled
from oichokabu.engine.kernel.counts import RANK_BITS, Counts
from oichokabu.engine.kernel.positions import Positions
from oichokabu.engine.kernel.rows import Given, Rows
from oichokabu.engine.lanes import LANES, U8, U32, fill, pick, take_card
from oichokabu.strategy.outcomes import RANKS

NOW, KEPT = range(2)
EVERYONE = 0


@compiled
def as_set(rank: Any) -> uint32:
    return uint32(uint32(1) << uint32(uint32(rank) * uint32(RANK_BITS)))


@compiled
def find_unseen(unseen: U32, counts: Counts, given: Given, place: U8) -> None:
    """To the one at this place in each lane, but for his own face-down cards."""
    seen, whole_deck = given.seen[NOW], uint32(counts.whole_deck)
    for lane in range(LANES):
        unseen[lane] = whole_deck - seen[EVERYONE, lane]
    for lane in range(LANES if counts.private_rows else 0):
        unseen[lane] -= seen[1 + _seat_at(place[lane], given.dealer[lane], counts.seats), lane]


@compiled
def _seat_at(place: int, dealer: int, seats: int) -> int:
    return int(pick(dealer + place < seats, dealer + place, dealer + place - seats))


@apart
def see_field(counts: Counts, positions: Positions, given: Given) -> None:
    """And all else that lies there when the bets are made."""
    seen, cards = given.seen[NOW], given.cards
    for row in range(1 + counts.private_rows):
        for lane in range(LANES):
            seen[row, lane] = given.seen[KEPT, row, lane]
    for position in range(positions.burnt):
        if not counts.private_rows:
            see(seen[EVERYONE], cards[position])
        place = 1 + position % (counts.seats - 1)
        for lane in range(LANES if counts.private_rows else 0):
            seat = _seat_at(place, given.dealer[lane], counts.seats)
            seen[1 + seat, lane] += as_set(cards[position, lane])
    for position in positions.field[len(positions.fixed_field) :]:
        see(seen[EVERYONE], cards[position])
    if counts.shown.dealer_first:
        see(seen[EVERYONE], cards[positions.dealer_first])


@apart
def see_seconds(positions: Positions, rows: Rows, of_backed: bool, of_vacant: bool) -> None:
    add_seconds(rows.given.seen[NOW, EVERYONE], positions, rows, of_backed, of_vacant)


@compiled
def add_seconds(
    seen: U32, positions: Positions, rows: Rows, of_backed: bool, of_vacant: bool
) -> None:
    given, played, scratch = rows
    shown, dealt = scratch.flag, played.thirds_before[0]
    for column in range(len(positions.second) if of_backed or of_vacant else 0):
        fill(shown, of_vacant)
        for slot in range(0 if positions.packed else len(given.column)):
            backed = given.column[slot]
            for lane in range(LANES):
                shown[lane] = pick(backed[lane] == uint8(column), uint8(of_backed), shown[lane])
        for lane in range(LANES if positions.packed else 0):
            shown[lane] = dealt[lane] > uint8(column)
        see_where(seen, given.cards[positions.second[column]], shown)


@apart
def see_thirds(positions: Positions, rows: Rows, so_far: U8) -> None:
    """The one that a lane may have been dealt since it had `so_far`, which is then caught up."""
    given, played, scratch = rows
    card, shown, dealt = scratch.card, scratch.doubt, played.thirds_before[-1]
    take_card(card, given.cards, positions.third, so_far, 0, len(positions.third) - 1)
    for lane in range(LANES):
        shown[lane], so_far[lane] = dealt[lane] != so_far[lane], dealt[lane]
    see_where(given.seen[NOW, EVERYONE], card, shown)


@apart
def see_showdown(counts: Counts, positions: Positions, rows: Rows, due: U8) -> None:
    """Keep all for the next round, but where the deck is due to be shuffled."""
    given, played, _ = rows
    seen, pair, third = given.seen[NOW, EVERYONE], played.dealer_pair, played.dealer_third
    see_seconds(positions, rows, not counts.shown.backed_seconds, False)
    if not counts.shown.dealer_first:
        see(seen, given.cards[positions.dealer_first])
    for lane in range(LANES):
        seen[lane] += as_set(pair[lane] % uint8(RANKS))
        seen[lane] += uint32(as_set(third[lane]) >> uint32(RANK_BITS))  # it is a value, or 0
    for row in range(1 + counts.private_rows):
        now, kept = given.seen[NOW, row], given.seen[KEPT, row]
        for lane in range(LANES):
            kept[lane] = now[lane] * uint32(due[lane] == uint8(0))


@compiled
def forget_seen(seen: U32) -> None:
    for row in range(seen.shape[1]):
        fill(seen[KEPT, row], 0)


@compiled
def see(seen: U32, cards: U8) -> None:
    for lane in range(LANES):
        seen[lane] += as_set(cards[lane])


@compiled
def see_where(seen: U32, cards: U8, shown: U8) -> None:
    for lane in range(LANES):
        seen[lane] += uint32(as_set(cards[lane]) * uint32(shown[lane]))
