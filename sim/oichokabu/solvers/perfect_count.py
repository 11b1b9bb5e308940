"""The perfect counter, who works out every column and draw from the cards that he has not seen."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from oichokabu.game.cards import COPIES
from oichokabu.solvers.exact.any_deck import AnyDeck
from oichokabu.strategy.bet_policy import LiveBet, Slot
from oichokabu.strategy.draw_policy import LiveDraw
from oichokabu.strategy.seating import Seating
from oichokabu.strategy.table_view import TableView
from oichokabu.strategy.vectorized import Vectorized


def column_values(values: AnyDeck, t: TableView) -> Any:
    return np.take_along_axis(values.bets(COPIES - t.seen, t.dealer_first), t.field - 1, axis=1)


def backing(best: Any, columns: int) -> Any:
    """A stake of 1 on these columns, which count from 0."""
    return np.arange(columns) == best[:, None]


def with_lone_bet(seating: Seating, function: Any) -> Seating:
    """For the first seat. With one slot, the deck is played as far as for any other such bet."""
    bet = LiveBet("perfect", [Slot.always(1)], Vectorized(function, None))
    return replace(seating, players=(seating.players[0].with_flat(bet), *seating.players[1:]))


def perfect(seating: Seating, values: AnyDeck) -> Seating:
    player = seating.players[0]
    policy = LiveDraw("perfect", player.draw.space, Vectorized(partial(_draw, values), None))
    drawing = replace(seating, players=(replace(player, draw=policy), *seating.players[1:]))
    return with_lone_bet(drawing, partial(_bet, values))


def _bet(values: AnyDeck, t: TableView) -> Any:
    return backing(column_values(values, t).argmax(axis=1), t.field.shape[1])


def _draw(values: AnyDeck, t: TableView) -> Any:
    _ = t.special  # where he gives one up, he knows the cards that make that right
    return values.draw_gains(COPIES - t.seen, t.dealer_first, t.field_card, t.player_second) > 0
