"""An equilibrium of the game of one bet.

Both sides see the field card, and the dealer's first where it is open, so each value of those is
a game of its own. So is each layout of the other field cards, when both sides heed them.
"""

from collections.abc import Callable
from itertools import islice

import numpy as np

from oichokabu.solvers.exact.game import OneBetGame
from oichokabu.solvers.exact.layout import STOOD, Layout
from oichokabu.solvers.exact.saddle import Games, solve_games
from oichokabu.strategy.outcomes import RANKS
from oichokabu.strategy.space import Chances, Floats

_LAYOUTS_AT_ONCE = 5


def equilibrium(
    game: OneBetGame, *, field_aware: bool, advance: Callable[[int], None]
) -> tuple[Chances, Chances]:
    """The player's and the dealer's tables of chances. `advance` is told of each layout solved."""
    open_cards, seconds = (
        len(game.player.axes["dealer_first"]),
        len(game.dealer.axes["player_second"]),
    )
    layouts = (layout for _, layout in game.layouts(by_field=field_aware))
    players, dealers = [], []
    while some := list(islice(layouts, _LAYOUTS_AT_ONCE)):
        x, y = solve_games(_as_games(game, some, open_cards))
        players.append(x.reshape(len(some), open_cards, RANKS, RANKS))
        by_open_card = y.reshape(len(some), open_cards, RANKS, seconds, RANKS + 1, -1)
        dealers.append(by_open_card.transpose(0, 3, 2, 4, 1, 5).reshape(-1, *game.dealer.shape[1:]))
        advance(len(some))
    return np.concatenate(players), np.concatenate(dealers)


def _as_games(game: OneBetGame, layouts: list[Layout], open_cards: int) -> Games:
    """One game for each layout, open card and field card.

    x is by s. y is by (t, hidden cards), and first by s too where the dealer sees it.
    """
    # As [s that he sees, s]: which of the player's second cards each of his views can hide.
    hides = np.eye(RANKS) if len(game.dealer.axes["player_second"]) > 1 else np.ones((1, RANKS))

    def by_game(array: Floats) -> Floats:
        """From [layout, f, s, t, d, e] to [game, 1, (t, hidden cards), s]."""
        split = array.reshape(*array.shape[:4], open_cards, -1)
        return split.transpose(0, 4, 1, 3, 5, 2).reshape(
            len(array) * open_cards * RANKS, 1, -1, RANKS
        )

    def by_view(array: Floats) -> Floats:
        """To [game, y, x]."""
        return np.asarray(by_game(array) * hides[:, None]).reshape(count * RANKS, -1, RANKS)

    # Drawing takes the player out of the deals with t = 0, and into the others.
    sign = np.where(STOOD, -1.0, 1.0)
    stands = np.array([layout.if_dealer_stands for layout in layouts])
    change = np.array([layout.change_if_dealer_draws for layout in layouts])
    player, dealer, count = game.player, game.dealer, len(layouts) * open_cards
    y_low, y_high = (
        np.tile(by_game(np.broadcast_to(each, change.shape))[:, 0, :, 0], len(hides)).astype(
            np.float64
        )
        for each in (dealer.must_draw, ~dealer.must_stand)
    )
    return Games(
        own=by_game(stands * sign).sum(axis=(1, 2)),
        cross=by_view(change * sign),
        other=by_view(change * STOOD).sum(axis=2),
        x_low=np.tile(player.must_draw, (count, 1)).astype(np.float64),
        x_high=np.tile(~player.must_stand, (count, 1)).astype(np.float64),
        y_low=y_low,
        y_high=y_high,
    )
