"""The exact chance of every pair of final hands."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from oichokabu.solvers.exact.game import OneBetGame, in_layout
from oichokabu.solvers.exact.layout import ON_TABLE, Layout, dealer_draws, reach
from oichokabu.strategy.bet_policy import BLIND
from oichokabu.strategy.outcomes import HAND_COUNT, RANKS
from oichokabu.strategy.space import Chances, Floats, heeds_field

_LAYOUTS_AT_ONCE = 16


def hand_chances(game: OneBetGame, player: Chances, dealer: Chances, weights: Floats) -> Floats:
    """The chance of each [player hand, dealer hand] in a round. `weights` are `bet_weights`."""
    chances = np.zeros((HAND_COUNT, HAND_COUNT))
    by_third = dealers_third_first(chances)
    if heeds_field(player, dealer, weights) and not game.rules.table.field:
        by_third[0], by_third[1:] = _over_every_layout(game, player, dealer, weights)
    else:
        for third, each in enumerate(by_dealers_third(game, player, dealer, weights)):
            by_third[third] = each
    return chances


def dealers_third_first(by_hands: NDArray[Any]) -> NDArray[Any]:
    """A view of [player hand, dealer hand] as [g, f, s, t, d, e], where g is 0 if he stood."""
    return by_hands.reshape((RANKS + 1, RANKS, RANKS) * 2).transpose(3, 1, 2, 0, 4, 5)


def by_dealers_third(
    game: OneBetGame, player: Chances, dealer: Chances, weights: Floats = BLIND
) -> Iterator[Floats]:
    """Where the other field cards play no part: chances as [f, s, t, d, e], first of his standing
    and then of his drawing each card. One at a time, they stay in the processor's cache.
    """
    layout = game.whole_deck
    stands, draws = _choices(layout, 1 / layout.deals, player[0], dealer[0], weights[0])
    yield stands
    for rank in range(RANKS):
        yield draws * layout.copies_left(rank)


def _choices(
    layout: Layout, unit: float, player: Chances, dealer: Chances, weights: Floats
) -> tuple[Floats, Floats]:
    """The chance that the dealer stands, and that he draws any one card that is left."""
    backed = np.broadcast_to(weights, (RANKS, RANKS)).T[:, None, None, :]
    reached, chance = (unit * backed * reach(player))[..., None], dealer_draws(dealer)
    return reached * layout.ways * (1 - chance), reached * layout.ways_to_choice * chance


def _over_every_layout(
    game: OneBetGame, player: Chances, dealer: Chances, weights: Floats
) -> tuple[Floats, Floats]:
    stands, draws = np.zeros(ON_TABLE.shape[1:]), np.zeros(ON_TABLE.shape)
    layouts = enumerate(game.layouts(by_field=True))
    while some := list(islice(layouts, _LAYOUTS_AT_ONCE)):
        drawing = []
        for at, (unit, layout) in some:
            own = (in_layout(each, at) for each in (player, dealer, weights))
            standing, drawn = _choices(layout, unit, *own)
            stands += standing
            drawing.append(drawn)
        # The dealer's third card is any in the stock that is not on the table.
        stocks = np.array([layout.stock for _, (_, layout) in some])
        draws += np.tensordot(stocks, np.array(drawing), axes=(0, 0))
        draws -= np.sum(drawing, axis=0) * ON_TABLE
    # That difference can leave a rounding error where no such card is left.
    draws[draws < 1e-19] = 0
    return stands, draws


def outcome_chances(game: OneBetGame, player: Chances, dealer: Chances) -> Floats:
    """Of a blind bet. It is quicker than summing `hand_chances`."""
    if heeds_field(player, dealer):
        return game.showdowns.outcomes.chances(hand_chances(game, player, dealer, BLIND))
    showdowns = game.showdowns
    by_value = sum(
        np.tensordot(chances, has_value, 2)
        for chances, has_value in zip(
            by_dealers_third(game, player, dealer), showdowns.has_value, strict=True
        )
    )
    found = np.bincount(showdowns.outcome.ravel(), np.ravel(by_value), showdowns.outcomes.count)
    return np.asarray(found, np.float64)
