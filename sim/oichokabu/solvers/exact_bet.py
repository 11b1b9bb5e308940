"""The exact results of a table with one bet."""

from functools import cached_property, partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from oichokabu.game.hands import HUNDREDTHS
from oichokabu.output.progress import Bars
from oichokabu.solvers.exact.fields import picked_hand_chances, values_by_field
from oichokabu.solvers.exact.game import BetValues, OneBetGame
from oichokabu.solvers.glimpse import bottom_cards
from oichokabu.solvers.solver import Solver
from oichokabu.strategy.outcomes import Outcomes
from oichokabu.strategy.placing import bet_weights
from oichokabu.strategy.seating import Seating
from oichokabu.strategy.space import Floats, Mask, heeds_field
from oichokabu.table.resolved import ResolvedTable


def has_exact_value(seating: Seating) -> bool:
    """The exact engine knows one bet, from a deck in uniform order."""
    return seating.one_bet and not (seating.rules.deck.carried or seating.watches_table)


class ExactBet:
    """Seats that never get a bet in change nothing, so the one that does stands for the table.

    `weights` count its bets, and `by_stake` weighs them too, where their stakes differ.
    """

    def __init__(
        self, game: OneBetGame, seating: Seating, takes_bottom: Mask | None = None
    ) -> None:
        """`takes_bottom` is by card, for a dealer who has glimpsed the bottom one."""
        self.game, self.dealer, self.takes_bottom = game, seating.dealer, takes_bottom
        bets = [bet for book in seating.books for bet in book]
        seat, stakes = bets[0].seat if bets else 0, {bet.stake for bet in bets}
        self.player = seating.players[seat]
        self.stake, self.flat = max(stakes, default=0), len(stakes) < 2
        slots = [slot for own, slot in seating.slots if own == seat]
        weights = partial(bet_weights, seating.rules, seating.bet_space, slots)
        self.weights = weights()
        self.by_stake = self.weights if self.flat else weights(by_stake=True) / self.stake
        self._policies = self.player.draw.chances, self.dealer.chances

    @cached_property
    def _hands(self) -> Floats:
        return self._hand_chances(self.weights)

    @cached_property
    def _staked_hands(self) -> Floats:
        return self._hands if self.flat else self._hand_chances(self.by_stake)

    def _hand_chances(self, weights: Floats) -> Floats:
        def chances(game: OneBetGame, weights: Floats) -> Floats:
            return picked_hand_chances(game, *self._policies, weights)

        if self.takes_bottom is None:
            return chances(self.game, weights)
        hands = chances(self.game, weights * self.takes_bottom[:, None])
        for card, chance in bottom_cards(self.game).items():
            if not self.takes_bottom[card - 1]:
                hands += chances(self.game.without(card), weights * chance)
        return hands

    def worth(self, game: OneBetGame) -> BetValues:
        """Of the bets that this seat's rule makes, in a game whose deck may be another."""
        worth = values_by_field if heeds_field(self.weights) else OneBetGame.bet_values
        return worth(game, *self._policies).weighted(self.by_stake)

    @cached_property
    def bet_share(self) -> float:
        """The share of rounds with a bet."""
        return min(round(float(self._hands.sum()), 13), 1.0)

    @cached_property
    def staked_share(self) -> float:
        """What a round stakes on average, over the full stake."""
        return self.bet_share if self.flat else float(self._staked_hands.sum())

    @cached_property
    def outcome_chances(self) -> Floats:
        """Given that a bet is made."""
        return self.game.showdowns.outcomes.chances(self._hands) / (self.bet_share or np.nan)

    @cached_property
    def round_payoffs(self) -> tuple[NDArray[np.int32], Floats]:
        """Each payoff that a round can have, and its chance. A round with no bet has 0."""
        payoffs = np.append(self.game.showdowns.outcomes.payoffs, 0)
        chances = np.append(self.outcome_chances * self.bet_share, 1 - self.bet_share)
        met, which = np.unique(payoffs[chances > 0], return_inverse=True)
        return met, np.bincount(which, chances[chances > 0]).astype(np.float64)

    @cached_property
    def outcome_stakes(self) -> Floats:
        """Each outcome's share of all that is staked."""
        if self.flat:
            return self.outcome_chances
        return self.game.showdowns.outcomes.chances(self._staked_hands) / self.staked_share

    @cached_property
    def ev(self) -> float:
        return self.ev_scored_by(self.game.showdowns.outcomes)

    def ev_scored_by(self, outcomes: Outcomes) -> float:
        """The ev of the same cards and choices, under these rules for the showdown."""
        # `sum` adds in pairs. A long dot product can be off by 1e-12.
        gain = (outcomes.chances(self._staked_hands) * outcomes.payoffs).sum() / HUNDREDTHS
        return float(gain / (self.staked_share or np.nan))


class KnownValue(NamedTuple):
    """What a simulation keeps of an `ExactBet`, whose other arrays are large."""

    ev: float
    outcome_stakes: Floats


def known_value(game: OneBetGame, seating: Seating) -> KnownValue | None:
    if not has_exact_value(seating):
        return None
    exact = ExactBet(game, seating)
    return KnownValue(exact.ev, exact.outcome_stakes)


def seat_and_value(request: ResolvedTable, bars: Bars) -> tuple[Seating, KnownValue | None]:
    """The table to be dealt, and its exact value if it has one."""
    solver = Solver(request.rules, bars)
    seating = solver.seat(request)
    return seating, known_value(solver.game, seating)
