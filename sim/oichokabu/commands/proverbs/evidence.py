"""The questions that a proverb can ask of a table. Each is put to both engines, apart."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial

import numpy as np

from oichokabu.commands.proverbs.enumerated import Enumerated
from oichokabu.commands.proverbs.several_bets import SeveralBets
from oichokabu.commands.proverbs.simulated import Deck, Simulated
from oichokabu.game.cards import DECK_SIZE
from oichokabu.game.hands import HandValue, Side
from oichokabu.game.routine import UNIFORM
from oichokabu.game.rules import PLAIN
from oichokabu.game.views import RESULTS
from oichokabu.solvers.lone_bet import dealer_has_an_answer
from oichokabu.stats.cases import Cases, Column, Hands, every_hand, gain, holding
from oichokabu.stats.ratio import Ratio
from oichokabu.stats.summary import Before
from oichokabu.strategy.space import Mask, Situation, Space

Engine = Enumerated | Simulated | SeveralBets

# Of the study's rounds. Decks that are carried are several times slower to deal.
_OWN_CARRIED_SHARE, _UNIFORM_LINK_SHARE, _UNIFORM_POSITION_SHARE = 0.5, 0.1, 0.2


@dataclass(frozen=True)
class Quantity:
    """A figure from either engine or both. `frequency` is how often its rarest part arises."""

    exact: float = math.nan
    sampled: Ratio | None = None
    frequency: float = 1.0

    def __neg__(self) -> "Quantity":
        return Quantity(0.0 - self.exact, self.sampled and -self.sampled, self.frequency)

    def __sub__(self, other: "Quantity") -> "Quantity":
        sampled = self.sampled and other.sampled and self.sampled - other.sampled
        return Quantity(self.exact - other.exact, sampled, min(self.frequency, other.frequency))

    @property
    def value(self) -> float:
        """The exact one, if there is one."""
        return self.sampled.value if self.sampled and math.isnan(self.exact) else self.exact

    @property
    def arises(self) -> bool:
        return self.frequency > 0


NEVER = Quantity(frequency=0.0)


class Evidence:
    """Of one bet on a fixed column; or of a table with `several` bets, and no exact values.

    Without `dealt`, nothing else is simulated.
    """

    def __init__(
        self,
        enumerated: Enumerated,
        margin: float,
        dealt: Simulated | None = None,
        several: SeveralBets | None = None,
    ) -> None:
        self.enumerated, self.margin, self.dealt, self.several = enumerated, margin, dealt, several
        self.solver, self.rules = enumerated.solver, enumerated.game.rules

    def space(self, side: Side) -> Space:
        return self.solver.space(side)

    def mean(self, column: Column, where: Column = every_hand) -> Quantity:
        """Over the hands as they are played. The mean of an event is its chance."""
        return self._mean(lambda engine: engine.played, column, where)

    def spread(self, column: Column, where: Column) -> Quantity:
        return self._asked(lambda engine: engine.played, Cases.spread, column, where)

    def on_drawing(self, event: Column, pairs: Mask) -> Quantity:
        """Its chance for a player who draws on these pairs, where the rules let him."""
        allowed = holding(pairs & ~self.space("player").must_stand)
        return self._mean(lambda engine: engine.drawn, event, allowed)

    def on_standing(self, event: Column, pairs: Mask, where: Column) -> Quantity:
        """Likewise for one who stands on them."""
        pairs = pairs & ~self.space("player").must_draw
        return self._mean(
            lambda engine: engine.stood(pairs),
            event,
            lambda hands: holding(pairs)(hands) & where(hands),
        )

    def standing_and_drawing(
        self, situation: Situation, where: Column = every_hand
    ) -> tuple[Quantity, Quantity]:
        """What each is worth to the side that decides, on the same decks."""
        both = cache(lambda engine: engine.choice(situation))
        stand = self._mean(lambda engine: both(engine)[0], gain, where)
        draw = self._mean(lambda engine: both(engine)[1], gain, where)
        return (stand, draw) if situation.side == "player" else (-stand, -draw)

    def stand_minus_draw(self, situation: Situation, where: Column = every_hand) -> Quantity:
        stand, draw = self.standing_and_drawing(situation, where)
        return stand - draw

    def backing(self, situation: Situation, where: Column = every_hand) -> Quantity:
        return self._mean(lambda engine: engine.backed(situation), gain, where)

    def free(self, side: Side, pairs: Mask) -> Situation:
        """Holding one of these pairs, where the choice is the side's."""
        space = self.space(side)
        return Situation(side, space.by_pair(pairs & space.has_choice))

    def unlimited(self, pairs: Mask) -> Situation:
        """The player on one of these pairs, with the rules' limits lifted."""
        space = self.space("player")
        unknown = space.must_draw & (not dealer_has_an_answer(space, "stand"))
        unknown |= space.must_stand & (not dealer_has_an_answer(space, "draw"))
        return Situation("player", space.by_pair(pairs & ~unknown))

    @property
    def unsimulated(self) -> "Evidence":
        """With several bets, the figures are all dealt already."""
        return Evidence(self.enumerated, self.margin, several=self.several)

    def by_open_card(self, situation: Situation) -> dict[int, Situation]:
        """A player's situation against each first card of the dealer's; nothing if it is hidden."""
        space = self.space("player")
        return {
            card: situation._replace(views=situation.views & space.holding("dealer_first", card))
            for card in filter(None, space.axes["dealer_first"])
        }

    def round_after(self, hands: frozenset[HandValue], deck: Deck | None = None) -> Quantity:
        """The ev after the dealer held one of these, minus after any other hand."""
        # No round leaves 39 cards, so that too reshuffles each time, but keeps the round before.
        uniform = Deck(UNIFORM, DECK_SIZE - 1, _UNIFORM_LINK_SHARE, every_column=False)
        return self._carried(lambda dealt, each: dealt.after(hands, each), deck, uniform)

    def by_round_before(
        self, wanted: Before, situation: Situation, *, betting: bool
    ) -> list[Quantity]:
        """A bet's worth, or standing minus drawing: after a wanted round, and after another."""
        usual = (self.unsimulated.backing if betting else self.unsimulated.stand_minus_draw)(
            situation
        )
        own, gaps = self.rules.deck, []
        share = _OWN_CARRIED_SHARE if own.carried else _UNIFORM_LINK_SHARE
        deck = Deck(own.shuffle, own.reshuffle_below, share, every_column=False)
        for before in (wanted, lambda hand, result: not wanted(hand, result)):
            often = usual.frequency * self.enumerated.played.frequency(partial(_ended_so, before))
            sampled = (
                self.dealt.gap_after(before, deck, situation, betting=betting)
                if self.dealt and often
                else None
            )
            gaps.append(Quantity(math.nan if own.carried else usual.exact, sampled, often))
        return gaps

    def drawing_from(self, position: str, deck: Deck | None = None) -> Quantity:
        """The ev with this draw position, minus that with the top card."""

        def shift(dealt: Simulated, each: Deck) -> Ratio:
            return dealt.drawing_from(position, each) - dealt.drawing_from("top", each)

        return self._carried(
            shift, deck, Deck(UNIFORM, DECK_SIZE, _UNIFORM_POSITION_SHARE, every_column=False)
        )

    def _carried(
        self, measure: Callable[[Simulated, Deck], Ratio], deck: Deck | None, uniform: Deck
    ) -> Quantity:
        """With no `deck`, under the table's own."""
        own = self.rules.deck
        if deck is None and own.carried:
            deck = Deck(own.shuffle, own.reshuffle_below, _OWN_CARRIED_SHARE, every_column=False)
        # A uniform deck is the same from every position, and whatever was dealt before it.
        exact = 0.0 if deck is None else math.nan
        return Quantity(exact, measure(self.dealt, deck or uniform) if self.dealt else None)

    def _mean(self, cases: Callable[[Engine], Cases], column: Column, where: Column) -> Quantity:
        return self._asked(cases, Cases.mean, column, where)

    def _asked(
        self,
        cases: Callable[[Engine], Cases],
        measure: Callable[[Cases, Column, Column], Ratio],
        column: Column,
        where: Column,
    ) -> Quantity:
        found = cases(self.several or self.enumerated)
        rows = where(found.hands)
        if not (frequency := found.frequency(lambda _: rows)) > 0:
            return NEVER
        own = measure(found, column, lambda _: rows)
        if self.several:
            return Quantity(math.nan, own, frequency)
        dealt = measure(cases(self.dealt), column, where) if self.dealt else None
        return Quantity(float(np.round(own.value, 14)), dealt, frequency)


def _ended_so(wanted: Before, hands: Hands) -> list[bool]:
    wanted = cache(wanted)
    ends = zip(
        *(hands[k].tolist() for k in ("dealer_final_total", "dealer_special", "gain")), strict=True
    )
    return [
        wanted(
            HandValue(total, None if special == PLAIN else special), RESULTS[(net >= 0) + (net > 0)]
        )
        for total, special, net in ends
    ]
