"""The dealer's choice against several bets."""

from typing import NamedTuple

import numpy as np

from oichokabu.commands.advise.faced_bets import dealt_to
from oichokabu.commands.advise.known_cards import KnownCards
from oichokabu.game.cards import total
from oichokabu.game.round import TIE
from oichokabu.game.views import DealerView, other_field
from oichokabu.inputs.errors import InputError
from oichokabu.solvers.exact.dealer_odds import Facing, dealer_odds
from oichokabu.solvers.exact.game import OneBetGame, stock_without
from oichokabu.strategy.seating import Seating
from oichokabu.strategy.space import Floats


class Weighed(NamedTuple):
    """`stand` and `draw` are what he gains on a point of each bet."""

    stand: Floats
    draw: Floats
    drawn_against: Floats  # 1 for each bet that a third card would best be drawn against
    policy_draws: float
    expected: bool  # whether the players' policies lead here


def weigh_bets(game: OneBetGame, seating: Seating, known: KnownCards) -> Weighed:
    """`seating` has a seat for each bet."""
    facing, draws = _facing(game, known), _players_chances(seating, known)
    odds = dealer_odds(game, facing, draws[0])
    if not (expected := not np.isnan(odds).any()):
        odds = dealer_odds(game, facing, draws[1])
    if np.isnan(odds).any():
        raise InputError(
            "player_third: with the cards that are left, the rules let the players do no such "
            "thing. Check it, and the cards in --seen."
        )
    stand, draw = odds[:, facing.stakes > 0]
    gains = (draw - stand) * [bet.stake for bet in known.bets]
    against = np.ones(len(gains))
    if game.rules.dealer.showdown == "per-hand":
        against *= (gains > TIE) if gains.max() > TIE else gains == gains.max()
    return Weighed(stand, draw, against, _dealers_chance(seating, known), expected)


def _facing(game: OneBetGame, known: KnownCards) -> Facing:
    by_column = {bet.column: bet for bet in known.bets}
    _, field, seconds, *_ = np.transpose(list(by_column.values()))
    columns, _, _, thirds, stakes = np.transpose(known.bets)
    on = columns[:, None] == list(by_column)
    out = (known.field or tuple(field)) + known.hand + known.seen + dealt_to(game.rules, known.bets)
    rows = (
        stock_without(out),
        known.hand,
        field,
        seconds,
        on * stakes[:, None],
        on * thirds[:, None],
    )
    return Facing(*(np.array([each], np.int64) for each in rows))


def _players_chances(seating: Seating, known: KnownCards) -> Floats:
    """As their policies have them, and with slips; each as `dealer_odds` takes them."""
    chances = []
    for player, bet in zip(seating.players, known.bets, strict=True):
        space, others = player.draw.space, other_field(known.field, bet.column)
        beside = space.index_of["other_field"].get(others, 0)
        tables = player.draw.chances, space.with_slips(player.draw.chances)
        shown = (known.hand[0] - 1) % space.shape[1]
        chances.append(
            [
                np.broadcast_to(each, space.shape)[beside, shown, bet.field_card - 1]
                for each in tables
            ]
        )
    return np.swapaxes(chances, 0, 1)[:, None, :, None]


def _dealers_chance(seating: Seating, known: KnownCards) -> float:
    """Of taking a third card, against any bet."""
    chances, gains, stakes = [], [], [bet.stake for bet in known.bets]
    first, second = known.hand
    for seat, (column, card, shown, third, _) in enumerate(known.bets):
        others = other_field(known.field, column) or seating.dealer.space.axes["other_field"][0]
        view = DealerView(
            first, second, total(known.hand), card, third or None, others, shown or None
        )
        chances.append(seating.dealer.facing(seat)(view))
        gains.append(seating.dealer.facing(seat).gain(view))
    if seating.rules.dealer.showdown == "per-hand":
        return max(chances)
    return float(seating.dealer.together(*np.average([gains, chances], 1, stakes)))
