"""Where each of a round's cards lies in the deck."""

from typing import NamedTuple

import numpy as np

from oichokabu.engine.lanes import U8
from oichokabu.game.cards import DECK_SIZE
from oichokabu.game.table import burn_count
from oichokabu.strategy.seating import Seating


class Positions(NamedTuple):
    """Where each card lies in the deck. The draw position is no more than this order."""

    field: U8  # [column]
    dealer_first: int
    second: U8  # [column]
    third: U8  # [third cards dealt so far]
    dealer_second: U8  # [third cards dealt]
    dealer_third: U8  # [third cards dealt]
    fixed_field: U8  # its ranks. It lies past the end of the deck that is dealt
    # Whether only backed columns get a second card. Then `second` is by the second cards dealt so
    # far, and they count among the third cards too.
    packed: bool
    burnt: int  # how many, from the top

    def looked_at(self, last_column: int, *, whole_field: bool = True) -> set[int]:
        """The positions that can matter, when no column past this one can have a bet."""
        field = self.field if whole_field else self.field[: last_column + 1]
        rows = field, self.second[: last_column + 1], self.third
        return {self.dealer_first, *np.concatenate([*rows, self.dealer_second, self.dealer_third])}

    def dealt(self, *, burnt: bool) -> set[int]:
        """All that a round can deal, with or without its burnt cards."""
        return self.looked_at(len(self.field) - 1) | {*range(self.burnt * burnt)}


def make_positions(seating: Seating) -> Positions:
    rules, fixed = seating.rules, seating.rules.table.field
    columns, packed = range(rules.table.columns), rules.table.vacant == "none"
    burnt = burn_count(rules, len(seating.players))
    undealt = list(range(burnt, DECK_SIZE - len(fixed)))
    field = [DECK_SIZE - len(fixed) + each if fixed else undealt.pop(0) for each in columns]
    dealer_first = undealt.pop(rules.deck.draw_index)
    second = [
        undealt[min(each, len(undealt) - 1)] if packed else undealt.pop(0) for each in columns
    ]
    most = seating.most_column_cards - (0 if packed else len(columns))
    dealer_second, dealer_third = [], []
    for dealt in range(most + 1):
        left = undealt[dealt:]
        from_position = rules.dealer.second_card == "position"
        dealer_second.append(left.pop(rules.deck.draw_index if from_position else 0))
        # The deck can run out only for a dealer who never draws; then any card will do.
        dealer_third.append(left[0] if left else dealer_first)
    rows = (
        second,
        undealt[: max(most, 1)],
        dealer_second,
        dealer_third,
        [card - 1 for card in fixed],
    )
    second_row, third, seconds, thirds, ranks = (np.array(each, np.uint8) for each in rows)
    return Positions(
        np.array(field, np.uint8),
        dealer_first,
        second_row,
        third,
        seconds,
        thirds,
        ranks,
        packed,
        burnt,
    )
