"""The exact chance of every pair of final hands."""

from itertools import islice

import numpy as np

from oichokabu.solvers.exact.game import OneBetGame, in_layout
from oichokabu.solvers.exact.layout import dealer_draws, endings, reach
from oichokabu.strategy.bet_policy import BLIND
from oichokabu.strategy.outcomes import HAND_COUNT, RANKS
from oichokabu.strategy.space import Chances, Floats, heeds_field

_LAYOUTS_AT_ONCE = 16


def hand_chances(game: OneBetGame, player: Chances, dealer: Chances, weights: Floats) -> Floats:
    """The chance of each [player hand, dealer hand] in a round. `weights` are `bet_weights`."""
    showdowns = game.showdowns
    stands = np.zeros(showdowns.if_stands.shape)
    draws = np.zeros(showdowns.if_draws.shape)
    layouts = enumerate(game.layouts(by_field=heeds_field(player, dealer, weights)))
    while some := list(islice(layouts, _LAYOUTS_AT_ONCE)):
        drawing = []
        for at, (unit, layout) in some:
            backed = np.broadcast_to(in_layout(weights, at), (RANKS, RANKS)).T[:, None, None, :]
            reached = (unit * backed * reach(in_layout(player, at)))[..., None]
            chance = dealer_draws(in_layout(dealer, at))
            stands += reached * layout.ways * (1 - chance)
            drawing.append(reached * layout.ways_to_choice * chance)
        # The dealer's third card is any in the stock that is not on the table.
        stocks = np.array([layout.stock for _, (_, layout) in some])
        draws += np.tensordot(np.array(drawing), stocks, axes=(0, 0))
        draws -= np.sum(drawing, axis=0)[..., None] * showdowns.on_table
        if game.rules.table.field:  # its card is on the table, but not from the stock
            draws[range(RANKS), ..., range(RANKS)] += np.sum(drawing, axis=0)
    # That difference can leave a rounding error where no such card is left.
    draws[draws < 1e-19] = 0
    chances = np.concatenate([stands[..., None], draws], axis=-1)
    return chances.transpose(2, 0, 1, 5, 3, 4).reshape(HAND_COUNT, HAND_COUNT)


def outcome_chances(game: OneBetGame, player: Chances, dealer: Chances) -> Floats:
    """Of a blind bet. It is far quicker than summing `hand_chances` for each pair of policies."""
    if heeds_field(player, dealer):
        return game.showdowns.outcomes.chances(hand_chances(game, player, dealer, BLIND))
    reached, draws = reach(player[0])[..., None], dealer_draws(dealer[0])
    choices = np.concatenate([reached * (1 - draws), reached * draws], None)
    return np.asarray(endings(game.whole_deck) @ choices / game.whole_deck.deals)
