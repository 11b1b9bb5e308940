"""Each side's best reply when it heeds the whole field, and the best answer to that reply.

Layouts are taken one at a time, because the dealer's values in all of them would fill the memory.
"""

from typing import NamedTuple

import numpy as np

from oichokabu.game.round import TIE
from oichokabu.solvers.exact.game import (
    ActionValues,
    OneBetGame,
    dealer_values,
    in_layout,
    player_values,
    stacked,
)
from oichokabu.solvers.exact.layout import Layout
from oichokabu.strategy.sayings.policies import USUAL_TOTAL
from oichokabu.strategy.space import PAIR_TOTALS, Chances, Floats, Space


class Replies(NamedTuple):
    """The last four are parts of the player's ev, by [other field, dealer's open card, field card].

    In `answered`, the other side has changed his draws to meet the best reply.
    """

    worth: ActionValues  # the player's, in each layout
    player: Floats
    player_answered: Floats
    dealer: Floats
    dealer_answered: Floats


def best_replies(game: OneBetGame, player: Chances, dealer: Chances) -> Replies:
    worths, parts = [], []
    for at, (unit, layout) in enumerate(game.layouts(by_field=True)):
        worth, best_player, own = _reply(game.player, layout, unit, in_layout(dealer, at))
        _, best_dealer, theirs = _reply(game.dealer, layout, unit, in_layout(player, at))
        answered = _reply(game.dealer, layout, unit, best_player)[2]
        parts.append([own, answered, theirs, _reply(game.player, layout, unit, best_dealer)[2]])
        worths.append(worth)
    return Replies(stacked(worths), *np.swapaxes(parts, 0, 1))


def _reply(
    space: Space, layout: Layout, unit: float, opponent: Chances
) -> tuple[ActionValues, Chances, Floats]:
    open_card = space.rules.dealer.first_card == "open"
    if space.side == "player":
        worth = player_values(layout, opponent, unit)
        worth = worth if open_card else worth.summed(0)
    else:
        worth = dealer_values(layout, opponent, space, unit)
    # In a view that is never reached he draws as anyone would, or he would seem easy to exploit.
    gain, usual = worth.draw - worth.stand, (PAIR_TOTALS < USUAL_TOTAL) & ~space.special
    wishes = np.where(np.abs(gain) > TIE * worth.probability, gain > 0, usual)
    chances = (space.must_draw | (wishes & ~space.must_stand)).astype(np.float64)
    parts = worth.following(chances)
    if space.side == "player":
        return worth, chances, parts.sum(axis=-1)
    by_cards = -parts.sum(axis=(0, 2, 4)).T
    return worth, chances, by_cards if open_card else by_cards.sum(axis=0, keepdims=True)
