"""The perfect counter, who works out every column and draw from the cards that he has not seen."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from oichokabu.game.cards import COPIES
from oichokabu.solvers.exact.any_deck import AnyDeck
from oichokabu.strategy.bets import AskedBet, Slot
from oichokabu.strategy.seating import Seating
from oichokabu.strategy.space import DrawPolicy
from oichokabu.strategy.table_view import TableView
from oichokabu.strategy.vectorized import Vectorized


def column_values(values: AnyDeck, t: TableView) -> Any:
    return np.take_along_axis(values.bets(COPIES - t.seen, t.dealer_first), t.field - 1, axis=1)


def backing(best: Any, columns: int) -> Any:
    """A stake of 1 on these columns, which count from 0."""
    return np.arange(columns) == best[:, None]


def with_lone_bet(seating: Seating, function: Any) -> Seating:
    """With one slot, the deck is played as far as it is for any other lone bet."""
    bet = AskedBet("perfect", Vectorized(function, None), [Slot.always(1)])
    return replace(seating, players=(seating.players[0].with_flat(bet),))


def perfect(seating: Seating, values: AnyDeck) -> Seating:
    player = seating.players[0]
    either_way = DrawPolicy.limited("perfect", player.draw.space, np.array(0.5))
    policy = replace(either_way, function=Vectorized(partial(_draw, values), None))
    drawing = replace(seating, players=(replace(player, draw=policy),))
    return with_lone_bet(drawing, partial(_bet, values))


def _bet(values: AnyDeck, t: TableView) -> Any:
    return backing(column_values(values, t).argmax(axis=1), t.field.shape[1])


def _draw(values: AnyDeck, t: TableView) -> Any:
    _ = t.special  # where he gives one up, he knows the cards that make that right
    return values.draw_gains(COPIES - t.seen, t.dealer_first, t.field_card, t.player_second) > 0
