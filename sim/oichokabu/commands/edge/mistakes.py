"""Where a policy gives up most against the given opponent, for a blind bet."""

from collections.abc import Iterator
from itertools import product

import numpy as np
import pandas as pd

from oichokabu.game.cards import TOTALS
from oichokabu.game.views import OWN_CARDS
from oichokabu.solvers.exact.game import OneBetGame
from oichokabu.strategy.draw_policy import DrawPolicy
from oichokabu.strategy.space import PAIR_TOTALS, Mask, Space

COLUMNS = ["side", "total", "against", "cards", "better", "probability", "cost_each_time", "cost"]
# The card that a side's situations are told apart by, beside its total.
_AGAINST = {"player": "dealer_first", "dealer": "player_third"}


def mistakes(game: OneBetGame, player: DrawPolicy, dealer: DrawPolicy) -> pd.DataFrame:
    """The dearest first. A side's costs add up to what its best response would gain."""
    rows = [*_of_side(game, player, dealer), *_of_side(game, dealer, player)]
    return pd.DataFrame(rows, columns=COLUMNS).sort_values(
        "cost", ascending=False, ignore_index=True
    )


def _of_side(game: OneBetGame, own: DrawPolicy, other: DrawPolicy) -> Iterator[tuple[object, ...]]:
    space, name = own.space, _AGAINST[own.space.side]
    values = game.values_against(other.space, other.chances, field_aware=own.field_aware)
    gain = values.gain_from_drawing * space.has_choice
    for better, wrongly in (
        ("draw", (gain > 0) * (1 - own.chances)),
        ("stand", (gain < 0) * own.chances),
    ):
        summed = space.axes_but(name, *OWN_CARDS[space.side])
        chance, cost = (
            (each * wrongly * values.probability).sum(axis=summed) for each in (1, np.abs(gain))
        )
        for (at, card), total, flee in product(enumerate(space.axes[name]), TOTALS, (False, True)):
            pairs = (total == PAIR_TOTALS) & (space.flees == flee)
            erring = chance[at] * pairs
            if not erring.any():
                continue
            lost, often = float((cost[at] * pairs).sum()), float(erring.sum())
            against = "none" if card is None and space.side == "dealer" else str(card or "")
            action = "flee" if flee and better == "stand" else better
            yield (
                space.side,
                total,
                against,
                _cards(space, erring > 0, pairs),
                action,
                often,
                lost / often,
                lost,
            )


def _cards(space: Space, erring: Mask, pairs: Mask) -> str:
    """The pairs that it errs on; nothing if that is every plain pair of the total."""
    wrong, could = erring, pairs & space.has_choice & space.pairs_dealt
    if (wrong != (could & ~space.special)).any():
        return " ".join(f"{first}-{second}" for first, second in np.argwhere(wrong) + 1)
    return ""
