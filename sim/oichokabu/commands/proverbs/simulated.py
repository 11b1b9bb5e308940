"""The kernel's side of the evidence. Nothing here comes from the exact engine."""

from dataclasses import replace
from typing import NamedTuple

from oichokabu.analysis.lone_bet import Action, forced, lone_bet
from oichokabu.game.hands import HandValue, Side
from oichokabu.game.rulebook import changed
from oichokabu.game.rules import Rules
from oichokabu.inputs.errors import InputError
from oichokabu.policy.bets import FixedBet
from oichokabu.policy.outcomes import PAIR_COUNT
from oichokabu.policy.seating import Seating
from oichokabu.policy.space import Situation
from oichokabu.running.blind_bet import blind_cases
from oichokabu.running.sampler import Sampler
from oichokabu.stats.batches import batched_ev, ev_after
from oichokabu.stats.cases import Cases, holding
from oichokabu.stats.ratio import Ratio


class Deck(NamedTuple):
    """How a table keeps its deck, and what share of the study's rounds it is dealt."""

    shuffle: str
    reshuffle_below: int
    share: float
    # A lone bet's column is gathered first whoever won, so only a full table sorts the cards.
    every_column: bool = True


class Simulated:
    def __init__(self, seating: Seating, rounds: int, sampler: Sampler) -> None:
        self.rounds, self._seating, self._sampler = rounds, seating, sampler
        self._lone = lone_bet(seating.rules, seating.players[0].draw, seating.dealer)
        self._runs: dict[object, Cases] = {}
        self._longer: dict[int, Simulated] = {1: self}
        self._after: dict[tuple[Deck, frozenset[HandValue]], Ratio] = {}
        self._positions: dict[tuple[Deck, str], Ratio] = {}

    def longer(self, times: int) -> "Simulated":
        if times not in self._longer:
            self._longer[times] = Simulated(self._seating, times * self.rounds, self._sampler)
        return self._longer[times]

    @property
    def played(self) -> Cases:
        return self._run()

    @property
    def drawn(self) -> Cases:
        return self._run(("player", "draw"))

    def choice(self, situation: Situation) -> tuple[Cases, Cases]:
        side = situation.side
        return self._run((side, "stand"), situation), self._run((side, "draw"), situation)

    def backed(self, situation: Situation) -> Cases:
        return self._run(None, situation)

    def after(self, hands: frozenset[HandValue], deck: Deck) -> Ratio:
        """The ev of a round after the dealer held one of these, minus that after any other."""
        if (deck, hands) not in self._after:
            tally = self._sampler.tally(self._table(deck), self._rounds(deck))
            self._after[deck, hands] = ev_after(tally, lambda hand, _: hand in hands) - ev_after(
                tally, lambda hand, _: hand not in hands
            )
        return self._after[deck, hands]

    def drawing_from(self, position: str, deck: Deck) -> Ratio:
        if (deck, position) not in self._positions:
            table = self._table(deck, {"deck.draw_from": position})
            tally = self._sampler.tally(table, self._rounds(deck))
            self._positions[deck, position] = batched_ev(tally)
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
        columns = tuple(range(1, rules.table.columns + 1 if every_column else 2))
        player = replace(self._seating.players[0], bet=FixedBet("", columns))
        return Seating(rules, (player,), self._seating.dealer)
