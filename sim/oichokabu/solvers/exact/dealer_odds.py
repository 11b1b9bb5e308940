"""What the dealer's choices are worth against several bets, given every card that he can see.

He must sum over the hidden second cards and his own third, drawn without replacement. Listing
them takes 10 ** (columns + 1) terms. Inclusion and exclusion over the cards that coincide takes
a few dozen arrays of 10 x 10.
"""

from collections.abc import Sequence
from functools import cache
from itertools import combinations
from math import factorial, prod
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from oichokabu.game.hands import HUNDREDTHS
from oichokabu.solvers.exact.game import OneBetGame
from oichokabu.strategy.outcomes import PAIR_COUNT, RANKS, Outcomes
from oichokabu.strategy.space import Floats, Mask

Wholes = NDArray[np.int64]


class Facing(NamedTuple):
    """The backed columns at many tables. Cards are 1 to 10, or 0 if hidden or not dealt."""

    unseen: Wholes  # [row, rank]
    dealer: Wholes  # [row, his first or second]
    field: Wholes  # [row, column]
    seconds: Wholes  # [row, column]
    stakes: Wholes  # [row, seat, column]
    thirds: Wholes  # [row, seat, column]

    def only(self, rows: Wholes, columns: Mask) -> "Facing":
        unseen, dealer, *by_column = (each[rows] for each in self)
        return Facing(unseen, dealer, *(each[..., columns] for each in by_column))


def dealer_odds(game: OneBetGame, table: Facing, draws: Floats) -> Floats:
    """His gain on a point of each bet, as [stand or draw, row, seat, column].

    `draws` is each seat's chance of drawing, as [row, seat, column, second card]. A row that
    those chances cannot lead to is NaN.
    """
    outcomes, ranks, bets = game.showdowns.outcomes, np.arange(RANKS), table.stakes > 0
    shown = table.seconds[..., None] == ranks + 1
    # A second card that is shown goes back into the stock, as the only one that fits its column.
    stock, fits = table.unseen + shown.sum(axis=1), shown | (table.seconds == 0)[..., None]
    chose = bets if game.rules.table.third_card == "per-bettor" else bets & (bets.cumsum(1) == 1)
    as_seen = np.where(table.thirds[..., None] > 0, draws, 1 - draws)
    likely = fits * np.where(chose[..., None], as_seen, 1).prod(axis=1)
    hands = (PAIR_COUNT * table.thirds + RANKS * (table.field[:, None] - 1))[..., None] + ranks
    values = outcomes.player.of_hand[hands] * bets[..., None]
    pair = (RANKS * (table.dealer[:, 0] - 1) + table.dealer[:, 1] - 1)[:, None, None]

    odds = np.zeros((2, *bets.shape))
    for harmless, payoffs in zip(*_by_voids(outcomes), strict=True):
        weights = likely * harmless[values].all(axis=1)
        for column in range(bets.shape[2]):
            ways, paid = _ways(stock, weights, column), payoffs[pair, values[:, :, column]]
            odds[0, :, :, column] -= np.einsum("rst,rps->rp", ways, paid[..., 0])
            odds[1, :, :, column] -= np.einsum("rst,rpst->rp", ways, paid[..., 1:])
    ways = _ways(stock, likely, 0).sum(axis=(1, 2))
    # Where terms cancel, rounding leaves a little of a row that is impossible.
    possible = ways > 1e-12 * (likely * stock[:, None]).sum(axis=2).prod(axis=1)
    return np.asarray(odds / np.where(possible, ways * HUNDREDTHS, np.nan)[:, None, None])


def _by_voids(outcomes: Outcomes) -> tuple[Mask, Floats]:
    """For each set of voided hands: the values that void no others, and a share of the payoffs.

    That no column voids anything outside a set is a product over the columns. The shares of all
    the sets that contain the table's own add up to its payoffs.
    """
    joined, payoffs = outcomes.among_bets
    harmless = joined == np.arange(len(joined))[:, None]
    contained = (harmless[:, None] <= harmless).all(axis=2)
    return harmless, np.einsum("ab,b...->a...", np.linalg.inv(contained), payoffs)


def _ways(stock: Wholes, weights: Floats, column: int) -> Floats:
    """Of dealing all the hidden cards, by [row, this column's second card, the dealer's third]."""

    @cache
    def on_one_card(columns: Sequence[int]) -> Floats:
        each = np.asarray(prod(weights[:, at] for at in columns))
        return np.asarray(
            (stock * each).sum(axis=1)[:, None, None] - each[..., None] - each[:, None]
        )

    @cache
    def on_different_cards(columns: Sequence[int]) -> Floats | int:
        first, rest = columns[:1], columns[1:]
        terms = (
            (-1) ** size
            * factorial(size)
            * on_one_card((*first, *same))
            * on_different_cards(tuple(at for at in rest if at not in same))
            for size in range(len(columns))
            for same in combinations(rest, size)
        )
        return sum(terms) if columns else 1

    own = (stock * weights[:, column])[..., None] * (stock[:, None] - np.eye(RANKS))
    others = tuple(at for at in range(weights.shape[1]) if at != column)
    ways = np.asarray(own * on_different_cards(others))
    for each in (on_one_card, on_different_cards):
        each.cache_clear()  # they refer to themselves, so their arrays would wait for the collector
    return ways
