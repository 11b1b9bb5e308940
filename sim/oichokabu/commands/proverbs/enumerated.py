"""The exact engine's side of the evidence."""

from functools import cached_property

import numpy as np

from oichokabu.game.hands import Side
from oichokabu.solvers.exact.distribution import outcome_chances
from oichokabu.solvers.exact.game import ActionValues
from oichokabu.solvers.solver import Solver
from oichokabu.stats.cases import Cases
from oichokabu.strategy.seating import Seating
from oichokabu.strategy.space import Chances, Floats, Mask, Situation, Space, heeds_field


class Enumerated:
    def __init__(self, solver: Solver, seating: Seating) -> None:
        self.solver, self.game = solver, solver.game
        self.player, self.dealer = seating.players[0].draw, seating.dealer
        self._values: dict[tuple[Side, bool], ActionValues] = {}
        self._stood: dict[bytes, Cases] = {}

    @cached_property
    def played(self) -> Cases:
        return self._hands(self.player.chances, self.dealer.chances)

    @cached_property
    def drawn(self) -> Cases:
        """The player's cards if he always draws. They do not depend on the dealer's play."""
        cases = self._hands(
            self.game.player.by_pair(np.ones(())), self.game.dealer.by_pair(np.zeros(()))
        )
        own = "field_card", "player_second", "player_third", "total", "final_total"
        return Cases({name: cases.hands[name] for name in own}, cases.weights, cases.rounds)

    def stood(self, pairs: Mask) -> Cases:
        """Good for the hands that begin with these pairs, on which the player then stands."""
        if (key := pairs.tobytes()) not in self._stood:
            standing = np.where(pairs, 0.0, self.player.chances)
            self._stood[key] = self._hands(standing, self.dealer.chances)
        return self._stood[key]

    def choice(self, situation: Situation) -> tuple[Cases, Cases]:
        """Standing, and drawing."""
        worth = self.worth(situation.side, by_field=heeds_field(situation.views))
        sign = 1 if situation.side == "player" else -1
        stand, draw = (
            _cases(self.solver.space(situation.side), situation, worth, sign * each)
            for each in (worth.stand, worth.draw)
        )
        return stand, draw

    def backed(self, situation: Situation) -> Cases:
        """The bets made in a player's situation, played as his policy has it."""
        worth = self.worth("player", by_field=heeds_field(situation.views, self.player.chances))
        return _cases(self.game.player, situation, worth, worth.following(self.player.chances))

    def worth(self, side: Side, *, by_field: bool = False) -> ActionValues:
        if (side, by_field) not in self._values:
            self._values[side, by_field] = (
                self.game.player_values(self.dealer.chances, by_field=by_field)
                if side == "player"
                else self.game.dealer_values(self.player.chances, by_field=by_field)
            )
        return self._values[side, by_field]

    def _hands(self, player: Chances, dealer: Chances) -> Cases:
        chances = outcome_chances(self.game, player, dealer)
        return Cases.enumerated(self.game.showdowns.outcomes, chances)


def _cases(space: Space, situation: Situation, worth: ActionValues, parts: Floats) -> Cases:
    """By the field card, and the player's second card or, for the dealer, his third."""
    player = space.side == "player"
    kept = "player_second" if player else "player_third"
    chance, part = (
        (each * situation.views).sum(axis=space.axes_but("field_card", kept))
        for each in (worth.probability, parts)
    )
    field, other = arises = np.nonzero(chance > 0)
    hands = {"field_card": field + 1, kept: other + player, "gain": part[arises] / chance[arises]}
    return Cases.weighted(hands, chance[arises])
