"""Effects of removal, as the weights that a counter plays by.

What a choice is worth is nearly linear in the make-up of the deck. Say it is worth g from the N
cards that a view leaves, and h(r) with one more of rank r out. Let w(r) = N g - (N - 1) h(r).
The mean of w over the unseen cards is exact with one other card seen, and close with any.
"""

from collections.abc import Callable, Iterable

import numpy as np

from oichokabu.game.cards import CARD_VALUES
from oichokabu.solvers.exact.game import OneBetGame
from oichokabu.strategy.counts import Weights, as_weights
from oichokabu.strategy.space import Chances, Floats, Space

# Each view's probability in a game, and that times what the choice gains.
_Parts = Callable[[OneBetGame], tuple[Floats, Floats]]


def draw_weights(game: OneBetGame, space: Space, opponent: Chances) -> Weights:
    """Of drawing over standing, laid out as the side's table is."""
    other = game.player if space.side == "dealer" else game.dealer
    if space.side == "dealer":
        opponent = other.with_slips(opponent)

    def parts(game: OneBetGame) -> tuple[Floats, Floats]:
        values = game.values_against(other, opponent, field_aware=False)
        return values.probability, values.draw - values.stand

    return as_weights(_linear(game, parts, lambda card: _held(space, card, space.axes)))


def bet_effects(game: OneBetGame, player: Chances, dealer: Chances) -> Floats:
    """The weights of a bet, unrounded, by [dealer's open card, field card, rank]."""
    unseen = (0, 1) if game.rules.dealer.first_card == "hidden" else (0,)

    def parts(game: OneBetGame) -> tuple[Floats, Floats]:
        values = game.bet_values(player, dealer)
        return (
            values.probability.sum(axis=unseen, keepdims=True)[0],
            values.part.sum(axis=unseen, keepdims=True)[0],
        )

    shown = "dealer_first", "field_card"
    return _linear(game, parts, lambda card: _held(game.player, card, shown)[0, ..., 0])


def _linear(game: OneBetGame, parts: _Parts, held: Callable[[int], Floats]) -> Floats:
    """`held` gives the copies of a card that each view has taken from the deck."""
    probability, part = parts(game)
    reached = np.where(probability > 0, probability, np.inf)
    left = np.stack([game.stock[card - 1] - held(card) for card in CARD_VALUES], axis=-1)
    size, weights = left.sum(axis=-1), np.zeros((*part.shape, len(CARD_VALUES)))
    for rank in np.flatnonzero(game.stock).tolist():
        # By Bayes's rule: that this card is out, before and after the view's cards are known.
        before, after = game.stock[rank] / game.stock.sum(), left[..., rank] / size
        without = parts(game.without(rank + 1))[1] * before / np.where(after > 0, after, np.inf)
        weights[..., rank] = (size * part - (size - 1) * without) / reached * (after > 0)
    return weights


def _held(space: Space, card: int, names: Iterable[str]) -> Floats:
    dealt = {*names} - {"other_field", "field_card" if space.rules.table.field else ""}
    return np.asarray(sum(1.0 * space.holding(name, card) for name in dealt))
