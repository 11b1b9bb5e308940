"""The game of one bet: what each choice is worth, summed over all deals.

Policies come as tables of chances, whose first axis is the other field cards. Where neither side
looks at those, one layout (the whole deck) serves for all of them.
"""

from collections.abc import Iterator
from copy import copy
from dataclasses import dataclass
from functools import cached_property
from math import comb, prod

import numpy as np

from oichokabu.game.cards import CARD_VALUES, COPIES, Cards
from oichokabu.game.hands import HUNDREDTHS
from oichokabu.game.round import TIE
from oichokabu.game.rulebook import scoring_key
from oichokabu.game.rules import Rules
from oichokabu.game.views import other_fields
from oichokabu.solvers.exact.layout import Layout, Showdowns, dealer_draws, reach
from oichokabu.strategy.outcomes import Outcomes
from oichokabu.strategy.space import Chances, Floats, Space, heeds_field

# They are large and slow to make, and one study often plays many tables that score alike.
_latest: dict[str, Showdowns] = {}


def stock_without(cards: Cards) -> Floats:
    return np.array([COPIES - cards.count(card) for card in CARD_VALUES], np.float64)


@dataclass(frozen=True)
class ActionValues:
    """For each view of one side: its probability, and that times his gain by each choice.

    The axes are those of the side's table. The player's has all ten dealer's cards, open or not.
    """

    probability: Floats
    stand: Floats
    draw: Floats

    def summed(self, *axes: int) -> "ActionValues":
        return ActionValues(*(each.sum(axis=axes, keepdims=True) for each in vars(self).values()))

    def as_seen(self, space: Space, *, field_aware: bool) -> "ActionValues":
        """Merge the views that the side cannot tell apart."""
        unseen = [axis for axis, size in enumerate(space.shape) if size == 1 and axis]
        return self.summed(*unseen) if field_aware else self.summed(0, *unseen)

    def following(self, chances: Chances) -> Floats:
        """Each view's part of the side's expected gain."""
        return np.asarray(self.stand + chances * (self.draw - self.stand))

    def of_bet(self, player: Chances) -> "BetValues":
        """A player's worth before he has seen his second card."""
        return BetValues(self.probability.sum(axis=-1), self.following(player).sum(axis=-1))

    def given_view(self, parts: Floats) -> Floats:
        """Turn parts of the expected gain into values in each view; NaN where it is not reached."""
        return np.asarray(parts / np.where(self.probability > 0, self.probability, np.nan))

    @property
    def gain_from_drawing(self) -> Floats:
        """Exactly 0 for a tie, or a view that is not reached."""
        gain = self.given_view(self.draw - self.stand)
        return np.where(np.abs(gain) > TIE, gain, 0.0)

    def best_value(self, space: Space) -> float:
        """The side's expected gain if he always takes the better choice that the rules allow."""
        draws = space.must_draw | (~space.must_stand & (self.draw > self.stand))
        return float(np.where(draws, self.draw, self.stand).sum())


class OneBetGame:
    """`out` is the cards that are not in the deck."""

    def __init__(self, rules: Rules, out: Cards = ()) -> None:
        self.rules, self.out = rules, out
        self.player, self.dealer = Space(rules, "player"), Space(rules, "dealer")

    def without(self, card: int) -> "OneBetGame":
        game = copy(self)
        game.out = (*self.out, card)
        vars(game).pop("whole_deck", None)
        return game

    @property
    def stock(self) -> Floats:
        """How many of each rank can be dealt."""
        return stock_without(self.out + self.rules.table.field)

    @cached_property
    def showdowns(self) -> Showdowns:
        scoring = scoring_key(self.rules)
        if (showdowns := _latest.get(scoring)) is None:
            _latest.clear()
            showdowns = _latest[scoring] = Showdowns(Outcomes(self.rules))
        return showdowns

    @cached_property
    def whole_deck(self) -> Layout:
        """The layout that serves where nobody heeds the other field cards, or they are fixed."""
        field = self.rules.table.field
        return Layout(self.showdowns, self.stock, COPIES - stock_without(field) if field else None)

    def layouts(self, *, by_field: bool) -> Iterator[tuple[float, Layout]]:
        """Each layout of the other field cards, and what turns its ways into probabilities."""
        if self.rules.table.field or not by_field:
            yield 1 / self.whole_deck.deals, self.whole_deck
            return
        stock = self.stock
        for others in other_fields(self.rules):
            ways = prod(comb(int(stock[card - 1]), others.count(card)) for card in set(others))
            layout = Layout(self.showdowns, stock_without(self.out + others))
            yield ways / comb(int(stock.sum()), len(others)) / layout.deals, layout

    def player_values(self, dealer: Chances, *, by_field: bool = False) -> ActionValues:
        layouts = self.layouts(by_field=by_field or heeds_field(dealer))
        return stacked(
            [
                player_values(layout, in_layout(dealer, at), unit)
                for at, (unit, layout) in enumerate(layouts)
            ]
        )

    def dealer_values(self, player: Chances, *, by_field: bool = False) -> ActionValues:
        layouts = self.layouts(by_field=by_field or heeds_field(player))
        return stacked(
            [
                dealer_values(layout, in_layout(player, at), self.dealer, unit)
                for at, (unit, layout) in enumerate(layouts)
            ]
        )

    def values_against(
        self, opponent: Space, chances: Chances, *, field_aware: bool
    ) -> ActionValues:
        """What the other side's choices are worth, in the views that he can tell apart."""
        if opponent.side == "dealer":
            worth, space = self.player_values(chances, by_field=field_aware), self.player
        else:
            worth, space = self.dealer_values(chances, by_field=field_aware), self.dealer
        return worth.as_seen(space, field_aware=field_aware)

    def guarantee(self, side: Space, chances: Chances, *, field_aware: bool) -> float:
        """A side's expected gain against a best response to these chances."""
        responder = self.player if side.side == "dealer" else self.dealer
        return -self.values_against(side, chances, field_aware=field_aware).best_value(responder)

    def bet_values(
        self, player: Chances, dealer: Chances, *, by_field: bool = False
    ) -> "BetValues":
        return self.player_values(dealer, by_field=by_field or heeds_field(player)).of_bet(player)


@dataclass(frozen=True)
class BetValues:
    """A bet's probability and part of the ev, by [other field, dealer's first, field card]."""

    probability: Floats
    part: Floats

    def weighted(self, weights: Floats) -> "BetValues":
        return BetValues(self.probability * weights, self.part * weights)

    def values(self, *summed_axes: int) -> Floats:
        """The value of a bet given the axes that are not summed; NaN where none is made."""
        probability = self.probability.sum(axis=summed_axes, keepdims=True)
        part = self.part.sum(axis=summed_axes, keepdims=True)
        return np.asarray(part / np.where(probability > 0, probability, np.nan))

    @property
    def ev(self) -> float:
        return float(self.values(0, 1, 2).item())

    def as_seen(self, rules: Rules) -> Floats:
        """The value of a column to one who is about to bet."""
        return self.values() if rules.dealer.first_card == "open" else self.values(1)


def in_layout(table: Floats, at: int) -> Floats:
    return np.asarray(table[at if heeds_field(table) else 0])


def player_values(layout: Layout, dealer: Chances, unit: float = 1.0) -> ActionValues:
    """In one layout, as [d, f, s]."""
    gain = np.einsum("fstde,fstde->tdfs", layout.change_if_dealer_draws, dealer_draws(dealer))
    gain += np.einsum("fstde->tdfs", layout.if_dealer_stands)
    gain *= unit / HUNDREDTHS
    ways = np.einsum("fsde->dfs", layout.ways[:, :, 0])
    return ActionValues(ways * unit, gain[0], gain[1:].sum(axis=0))


def dealer_values(layout: Layout, player: Chances, space: Space, unit: float = 1.0) -> ActionValues:
    """In one layout, as [s, f, t, d, e]; summed over s unless the rules open it."""
    acts, seen = reach(player) * unit, len(space.axes["player_second"]) > 1
    ways, stand, change = (
        np.einsum(f"fstde,fstd->{'s' * seen}ftde", each, acts).reshape(space.shape[1:])
        for each in (layout.ways, layout.if_dealer_stands, layout.change_if_dealer_draws)
    )
    return ActionValues(ways, -stand / HUNDREDTHS, -(stand + change) / HUNDREDTHS)


def stacked(parts: list[ActionValues]) -> ActionValues:
    return ActionValues(
        *(np.stack([vars(part)[name] for part in parts]) for name in vars(parts[0]))
    )
