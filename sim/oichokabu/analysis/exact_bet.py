"""The exact results of a table with one bet."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from oichokabu.analysis.glimpse import EACH_CARD
from oichokabu.analysis.solver import Solver
from oichokabu.exact.fields import picked_hand_chances, values_by_field
from oichokabu.exact.game import BetValues, OneBetGame
from oichokabu.game.cards import Cards
from oichokabu.game.hands import HUNDREDTHS
from oichokabu.output.progress import Bars
from oichokabu.policy.bets import bet_weights
from oichokabu.policy.outcomes import Outcomes
from oichokabu.policy.seating import Seating, SeatingRequest
from oichokabu.policy.space import Floats, Mask, heeds_field


def has_exact_value(seating: Seating) -> bool:
    """The exact engine knows one bet, from a deck in uniform order."""
    return seating.one_bet and not seating.rules.deck.carried


class ExactBet:
    """Seats that never get a bet in change nothing, so the one that does stands for the table."""

    def __init__(
        self, game: OneBetGame, seating: Seating, takes_bottom: Mask | None = None
    ) -> None:
        """`takes_bottom` is by card, for a dealer who has glimpsed the bottom one."""
        self.game, self.dealer = game, seating.dealer
        bet = next((bet for book in seating.books for bet in book), None)
        self.player = seating.players[bet.seat if bet else 0]
        self.stake = bet.stake if bet else 0
        self.weights = bet_weights(self.player.bet)
        self._game_and_policies = game, self.player.draw.chances, self.dealer.chances
        self.takes_bottom = takes_bottom

    @cached_property
    def _hands(self) -> Floats:
        if self.takes_bottom is None:
            return picked_hand_chances(*self._game_and_policies, self.weights)
        hands = picked_hand_chances(
            *self._game_and_policies, self.weights * self.takes_bottom[:, None]
        )
        for card in (np.flatnonzero(~self.takes_bottom) + 1).tolist():
            hands += picked_hand_chances(
                *self._game_and_policies, self.weights * EACH_CARD, (card,)
            )
        return hands

    def worth(self, out: Cards = ()) -> BetValues:
        """Of the bets that this seat's rule makes, with these cards out of the deck."""
        worth = values_by_field if heeds_field(self.weights) else OneBetGame.bet_values
        return worth(*self._game_and_policies, out=out).weighted(self.weights)

    @cached_property
    def bet_share(self) -> float:
        """The share of rounds with a bet."""
        return min(round(float(self._hands.sum()), 13), 1.0)

    @cached_property
    def outcome_chances(self) -> Floats:
        """Given that a bet is made."""
        return self.game.showdowns.outcomes.chances(self._hands) / (self.bet_share or np.nan)

    @cached_property
    def ev(self) -> float:
        return self.ev_scored_by(self.game.showdowns.outcomes)

    def ev_scored_by(self, outcomes: Outcomes) -> float:
        """The ev of the same cards and choices, under these rules for the showdown."""
        # `sum` adds in pairs. A dot product of a million terms can be off by 1e-12.
        gain = (self._hands * outcomes.payoffs[outcomes.of_lone_bet]).sum() / HUNDREDTHS
        return float(gain / (self.bet_share or np.nan))


class KnownValue(NamedTuple):
    """What a simulation keeps of an `ExactBet`, whose other arrays are large."""

    ev: float
    outcome_chances: Floats


def known_value(game: OneBetGame, seating: Seating) -> KnownValue | None:
    if not has_exact_value(seating):
        return None
    exact = ExactBet(game, seating)
    return KnownValue(exact.ev, exact.outcome_chances)


def seat_and_value(request: SeatingRequest, bars: Bars) -> tuple[Seating, KnownValue | None]:
    """The table to be dealt, and its exact value if it has one."""
    solver = Solver(request.rules, bars)
    seating = solver.seat(request)
    return seating, known_value(solver.game, seating)
