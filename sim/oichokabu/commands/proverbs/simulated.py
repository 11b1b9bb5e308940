"""The kernel's side of the evidence. Nothing here comes from the exact engine."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from oichokabu.execution.blind_bet import blind_cases, on_each_column
from oichokabu.execution.sampler import Sampler
from oichokabu.game.hands import HandValue, Side
from oichokabu.game.routine import LIKELY_ROUTINE
from oichokabu.game.rulebook import changed
from oichokabu.game.rules import Rules
from oichokabu.inputs.errors import InputError
from oichokabu.solvers.lone_bet import Action, forced, lone_bet
from oichokabu.solvers.whole_table import without_history
from oichokabu.stats.cases import Cases, holding
from oichokabu.stats.ratio import Ratio
from oichokabu.stats.summary import Before, Summary
from oichokabu.strategy.bet_policy import BetTable
from oichokabu.strategy.draw_policy import DrawTable
from oichokabu.strategy.outcomes import PAIR_COUNT
from oichokabu.strategy.seating import Seating
from oichokabu.strategy.space import Mask, Situation


class Deck(NamedTuple):
    """How a table keeps its deck, and what share of the study's rounds it is dealt."""

    shuffle: str
    reshuffle_below: int
    share: float
    # A lone bet's column is gathered first whoever won, so only a full table sorts the cards.
    every_column: bool = True


class Simulated:
    """A lone bet's. If `several_bets`, the table's own deck is dealt to the table's own seats.

    Draw positions get `position_rounds` or more with the table's own deck, or else the likely one.
    """

    def __init__(
        self,
        seating: Seating,
        rounds: int,
        sampler: Sampler,
        *,
        several_bets: bool = False,
        position_rounds: int = 0,
    ) -> None:
        self._has_several_bets, self._position_rounds = several_bets, position_rounds
        self.rounds, self._seating, self._sampler = rounds, seating, sampler
        self._lone = lone_bet(seating.rules, seating.players[0].draw, seating.dealer)
        self._runs: dict[object, Cases] = {}
        self._longer: dict[int, Simulated] = {}
        self._after: dict[tuple[Deck, frozenset[HandValue]], Ratio] = {}
        self._links: dict[object, list[Summary]] = {}
        self._positions: dict[tuple[Deck, str], Ratio] = {}

    def longer(self, times: int) -> "Simulated":
        if times == 1:
            return self
        if times not in self._longer:
            self._longer[times] = Simulated(self._seating, times * self.rounds, self._sampler)
        return self._longer[times]

    @property
    def played(self) -> Cases:
        return self._run()

    @property
    def drawn(self) -> Cases:
        return self._run(("player", "draw"))

    def stood(self, pairs: Mask) -> Cases:
        return self._run(("player", "stand"))

    def choice(self, situation: Situation) -> tuple[Cases, Cases]:
        side = situation.side
        return self._run((side, "stand"), situation), self._run((side, "draw"), situation)

    def backed(self, situation: Situation) -> Cases:
        return self._run(None, situation)

    def after(self, hands: frozenset[HandValue], deck: Deck) -> Ratio:
        """The ev of a round after the dealer held one of these, minus that after any other."""
        if (deck, hands) not in self._after:
            found = self._sampler.edges(self._table(deck), self._rounds(deck))
            held = found.paired_after(lambda hand, _: hand in hands)
            self._after[deck, hands] = held - found.paired_after(lambda hand, _: hand not in hands)
        return self._after[deck, hands]

    def gap_after(
        self, before: Before, deck: Deck, situation: Situation, *, betting: bool
    ) -> Ratio:
        """In the rounds after such a one: a bet's ev, or standing minus drawing to the side."""

        def after(chance: float | None) -> Ratio:
            first, *others = self._linked(deck, situation, chance)
            return first.paired_after(before, *others)

        if betting:
            return after(None)
        stand, draw = after(0.0), after(1.0)
        return stand - draw if situation.side == "player" else draw - stand

    def _linked(self, deck: Deck, situation: Situation, chance: float | None) -> list[Summary]:
        """The choice is forced in the situation alone, because it changes the decks that follow."""
        side, views = situation
        if (key := (deck, side, views.shape, views.tobytes(), chance)) not in self._links:
            table = replace(self._table(deck), remembers=True)
            if chance is not None:
                own = table.dealer if side == "dealer" else table.players[0].draw
                own = DrawTable.limited("", own.space, np.where(views, chance, own.chances))
                player = replace(table.players[0], draw=own)
                table = (
                    replace(table, dealer=own)
                    if side == "dealer"
                    else replace(table, players=(player,))
                )
            columns = on_each_column(table, self._sampler)
            rounds = -(-self._rounds(deck) // len(columns))
            self._links[key] = [sampler.edges(each, rounds, situation) for each, sampler in columns]
        return self._links[key]

    def drawing_from(self, position: str, deck: Deck) -> Ratio:
        if (deck, position) not in self._positions:
            table = self._table(deck, {"deck.draw_from": position})
            carried = self._seating.rules.deck.carried
            telling = not deck.every_column if carried else deck.shuffle == LIKELY_ROUTINE
            rounds = max(self._rounds(deck), self._position_rounds * telling)
            self._positions[deck, position] = self._sampler.edges(table, rounds).paired()
        return self._positions[deck, position]

    def _run(
        self, force: tuple[Side, Action] | None = None, only: Situation | None = None
    ) -> Cases:
        if only is not None and only.side == "player" and only.views.size == PAIR_COUNT:
            # A tally tells the player's pairs apart, so all such situations share one run.
            return self._run(force).only(holding(only.views.squeeze()))
        key = force, only and (only.views.shape, only.views.tobytes())
        if key not in self._runs:
            seating = forced(self._lone, *force) if force else self._lone
            self._runs[key] = blind_cases(seating, self._sampler, self.rounds, only)
        return self._runs[key]

    def _rounds(self, deck: Deck) -> int:
        return round(deck.share * self.rounds)

    def _table(self, deck: Deck, changes: dict[str, object] | None = None) -> Seating:
        keys = {"deck.shuffle": deck.shuffle, "deck.reshuffle_below": deck.reshuffle_below}
        rules = changed(self._seating.rules, keys | (changes or {}))
        try:
            return self._seated(rules, deck.every_column)
        except InputError:  # so many cards are burnt that this table could run out
            return self._seated(changed(rules, {"table.burn": "none"}), deck.every_column)

    def _seated(self, rules: Rules, every_column: bool) -> Seating:
        if self._has_several_bets and not every_column:
            return Seating(rules, without_history(self._seating).players, self._seating.dealer)
        columns = tuple(range(1, rules.table.columns + 1 if every_column else 2))
        player = self._seating.players[0].with_flat(BetTable.blind(columns))
        return Seating(rules, (player,), self._seating.dealer)
